"""What a result records about how it was made."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from childsim import __version__
from childsim.corpus.distribution import Distribution
from childsim.engine.environment import Environment
from childsim.learning.filters import BUILT_IN_FILTERS, FILTERS
from childsim.learning.inspection import source
from childsim.learning.settings import Drawn, shown
from childsim.learning.theory import Theory
from childsim.results.manifest import FORMAT
from childsim.scenario.plan import Plan, Planner
from childsim.tables import plain_name

FEW_INFANTS = 30  # below this, the normal interval for a mean is too narrow
PACKAGES = ("mesa", "numba", "numpy", "pandas", "pyarrow", "scipy")


def manifest(planner: Planner, plans: Sequence[Plan]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "versions": {"childsim": __version__, "python": platform.python_version()}
        | {name: version(name) for name in PACKAGES},
        "seed": planner.scenario.seed,
        "scenario": stored_scenario(planner),
        "counts": {key: list(map(asdict, found)) for key, found in planner.shelf.items()},
        "populations": [_population(plan) for plan in plans],
        "own_rules": own_rules(planner),
        "notes": [*notes(plans), *_cautions(planner)],
    }


def stored_scenario(planner: Planner) -> dict[str, Any]:
    """With defaults spelt out, and users' filters as lists of types, so that they need no code."""
    built_in = [None, *(FILTERS[name] for name in BUILT_IN_FILTERS)]
    learners = [
        learner
        if learner.mix or mix[0][0].filter in built_in
        else learner.model_copy(update={"filter": list(mix[0][0].passes)})
        for learner, mix in zip(planner.learners, planner.mixes, strict=True)
    ]
    spelt_out = {"learners": learners, "infants": planner.scenario.population}
    return planner.scenario.model_copy(update=spelt_out).stored()


def own_rules(planner: Planner) -> dict[str, str]:
    """Their source, for the record only: it is never run."""
    rules = (theory.rule for mix in planner.mixes for theory, _, _ in mix)
    return {each.name: source(each.update) for each in rules if each.name in planner.catalogue.own}


def _cautions(planner: Planner) -> Iterator[str]:
    for name in planner.known_settings():
        if plain_name(name) in planner.scenario.settings and (others := planner.unreached_by(name)):
            yield f"The setting {name} has no effect on {', '.join(others)}."
    rules = {theory.rule.name: theory.rule for mix in planner.mixes for theory, _, _ in mix}
    yield from (f"Under {name}, {rule.note}" for name, rule in rules.items() if rule.note)
    if planner.scenario.population < FEW_INFANTS:
        yield f"With fewer than {FEW_INFANTS} infants, deviations and intervals are unreliable."
    if planner.lineage.branches:
        yield (
            "Infants who share forebears are not independent, so the mean's interval is that of "
            "95% of the infants. Vary the seed to see how much whole communities differ."
        )


def notes(plans: Sequence[Plan]) -> list[str]:
    """What a reader must know about the input. Corpora that share a note are named together."""
    about: dict[str, dict[str, None]] = {}
    for plan in plans:
        for corpus in plan.environment.distributions:
            for note in _notes_on(corpus, plan):
                about.setdefault(note, {})[corpus.name] = None
    return [f"{'; '.join(names)}: {note}" for note, names in about.items()]


def _notes_on(corpus: Distribution, plan: Plan) -> Iterator[str]:
    environment = plan.environment
    if corpus.utterances is None:
        use = "An infant's whole input, used as it stands"
    else:
        exposure = shown(environment.settings["exposure"])
        use = f"A sample of {corpus.utterances:,.0f} utterances, scaled to {exposure}"
        use += ", and resampled for each infant" if environment.resample else ""
    yield f"{use}{_changes(environment)}."
    yield from corpus.notes
    own = corpus.statistics.get("bare_per_modified")
    for values in (each.settings for each in plan.theories if own and "m" in each.settings):
        if values["n"] == own:
            yield f"With n=corpus, m : n is the corpus's own, 1 : {own:.1f}."
        else:
            ratio = f"{shown(values['m'])} : {shown(values['n'])}"
            yield f"m : n is {ratio}, not the corpus's own 1 : {own:.1f} (for that, set n=corpus)."


def _changes(environment: Environment) -> str:
    names = ["events", "talk", *environment.phenomenon.types]
    values = {name: environment.settings[name] for name in names}
    changed = [f"{k}={shown(v)}" for k, v in values.items() if v != (1 if k == "talk" else None)]
    return f", but for {', '.join(changed)}" if changed else ""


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
        "input": plain(plan.environment.settings),
        "theories": list(map(learner, plan.theories, plan.shares)),
    }
