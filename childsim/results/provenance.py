"""What a result records about how it was made."""

import platform
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import islice
from typing import Any

from childsim import __version__
from childsim.engine.plan import Plan
from childsim.learning.inspection import source
from childsim.learning.phenomenon import MAX_SETTABLE_TYPES, Phenomenon
from childsim.learning.settings import Drawn
from childsim.learning.theory import Theory
from childsim.results.manifest import FORMAT
from childsim.results.notes import cautions, notes
from childsim.scenario.planner import Planner

PACKAGES = ("mesa", "numba", "numpy", "pandas", "pyarrow", "scipy")


def manifest(planner: Planner, plans: Sequence[Plan]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "versions": dict(_versions()),
        "seed": planner.scenario.seed,
        "phenomenon": described(planner.phenomenon),
        "period": list(plans[0].environment.period),
        "scenario": stored_scenario(planner),
        "counts": {
            key: [each.stored(with_text=planner.scenario.quote) for each in found]
            for key, found in planner.counts.items()
        },
        "populations": [_population(plan) for plan in plans],
        "own_rules": own_rules(planner),
        "notes": [*notes(plans), *cautions(planner, plans)],
    }


@cache
def _versions() -> dict[str, str]:
    ours = {"childsim": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in PACKAGES}


def stored_scenario(planner: Planner) -> dict[str, Any]:
    """With defaults spelt out, and users' filters as lists of types, so that they need no code."""
    built_in = [None, *planner.catalogue.built_in_filters.values()]
    learners = [
        learner
        if learner.mix or mix[0].theory.filter in built_in
        else learner.model_copy(update={"filter": list(mix[0].theory.passes)})
        for learner, mix in zip(planner.learners, planner.mixes, strict=True)
    ]
    spelt_out = {"learners": learners, "infants": planner.scenario.population}
    spelt_out["tracked"] = planner.tracked
    return planner.scenario.model_copy(update=spelt_out).stored()


def own_rules(planner: Planner) -> dict[str, str]:
    """Their source, for the record only: it is never run."""
    rules = (theory.rule for mix in planner.mixes for theory, _, _ in mix)
    return {each.name: source(each.update) for each in rules if each.own}


def described(phenomenon: Phenomenon) -> dict[str, Any]:
    """Enough to show its results where its code is not at hand."""
    return {
        "name": phenomenon.name,
        "title": phenomenon.title,
        # Where there are more, the counts name them all.
        "types": dict(islice(phenomenon.types.items(), MAX_SETTABLE_TYPES)),
        "measures": {name: each._asdict() for name, each in phenomenon.measures.items()},
        "success": phenomenon.success,
    }


def _population(plan: Plan) -> dict[str, Any]:
    def plain(settings: Any) -> dict[str, Any]:
        return {k: str(v) if isinstance(v, Drawn) else v for k, v in settings.items()}

    def learner(theory: Theory, share: float) -> dict[str, Any]:
        return {
            "name": theory.name,
            "share": share,
            "rule": theory.rule.name,
            "filter": theory.filter_words,
            "passes": list(theory.passes),
            "settings": plain(theory.settings),
        }

    return {
        "learner": plan.learner,
        "corpus": plan.corpus,
        "labels": dict(plan.labels),
        "variant_of": plan.variant_of,
        "variant": dict(plan.variant),
        "input": plain(plan.environment.settings),
        "theories": list(map(learner, plan.theories, plan.shares)),
    }
