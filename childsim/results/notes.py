"""What a reader of any results must be told about the input, the settings and the intervals."""

from collections.abc import Iterator, Sequence

from childsim.corpus.distribution import Distribution
from childsim.engine.plan import Plan
from childsim.learning.settings import VARIED, shown
from childsim.scenario.planner import Planner


def notes(plans: Sequence[Plan]) -> list[str]:
    """About the input. Corpora that share a note are named together."""
    about: dict[str, dict[str, None]] = {}
    for plan in plans:
        for corpus in plan.environment.distributions:
            for note in (_use_of(corpus, plan), *corpus.notes, *_statistics(corpus, plan)):
                about.setdefault(note, {})[corpus.name] = None
    return [f"{'; '.join(names)}: {note}" for note, names in about.items()]


def cautions(planner: Planner, plans: Sequence[Plan]) -> Iterator[str]:
    rules = {each.theory.rule.name: each.theory.rule for mix in planner.mixes for each in mix}
    own = {setting for rule in rules.values() if rule.own for setting in rule.settings}
    for name in planner.scenario.settings:
        called = set(planner.settings_called(name))
        if "." not in name and (others := planner.unreached_by(name)):
            yield f"The setting {name} has no effect on {', '.join(others)}."
        if called & own and called - own:
            yield (
                f"The setting {name} went to your rule and to childsim's own {name}. "
                f"To give it to one learner, write LEARNER.{name}."
            )
    yield from (f"Under {name}, {rule.note}" for name, rule in rules.items() if rule.note)
    if planner.scenario.population == 1:
        yield "One infant shows nothing of how infants differ."
    if any(plan.environment.samples for plan in plans):
        yield "Each 95% interval allows for the corpus being only a sample of such speech."
    if planner.lineage.branches:
        yield (
            "Whole communities drift, so the mean is that of one community, and its interval "
            "holds the means of 95% of communities like it."
        )


def _use_of(corpus: Distribution, plan: Plan) -> str:
    environment = plan.environment
    changes = list(_changes(corpus, plan))
    if corpus.utterances is None:
        use = "An infant's whole input" + ("" if changes else ", used as it stands")
    else:
        exposure = environment.settings["exposure"]
        scale = "each exposure" if exposure == VARIED else shown(exposure)
        use = f"A sample of {corpus.utterances:,.0f} utterances, scaled to {scale}"
        use += ", and resampled for each infant" if environment.resample else ""
    return f"{use}{', but ' * bool(changes)}{'; '.join(changes)}."


def _changes(corpus: Distribution, plan: Plan) -> Iterator[str]:
    """How what an infant hears departs from the corpus's counts."""
    environment = plan.environment
    usual = {"events": None, "talk": 1} | dict.fromkeys(environment.phenomenon.types)
    usual |= {each.name: each.default for each in environment.phenomenon.settings}
    given = {name: environment.settings[name] for name in usual}
    if changed := [f"{k}={shown(v)}" for k, v in given.items() if v != usual[k]]:
        yield f"for {', '.join(changed)}"
    heard = [
        (household.talk, [each for voice in household.voices for _, each in voice.schedule])
        for household in environment.households
    ]
    if any(talk != 1 for talk, corpora in heard if corpus in corpora):
        yield "scaled by each family's talk"
    if any(each != corpus for _, corpora in heard if corpus in corpora for each in corpora):
        yield "mixed with other speech, by caregiver or by age"
    if plan.lineage.count > 1:
        yield "after generation 1, reshaped by what the speakers learnt"


def _statistics(corpus: Distribution, plan: Plan) -> Iterator[str]:
    """Whether a setting that the corpus itself can give was taken from it."""
    for theory in plan.theories:
        for setting in (s for s in theory.rule.settings if s.statistic in corpus.statistics):
            own, value = corpus.statistics[setting.statistic], theory.settings[setting.name]
            against = theory.settings.get(setting.ratio_to, 1)
            one, other = ("1 : ", f"{shown(against)} : ") if setting.ratio_to else ("", "")
            if value == own:
                yield (
                    f"With {setting.name}=corpus, {setting.label} is the corpus's own, "
                    f"{one}{own:.1f}."
                )
            elif VARIED not in (value, against):
                yield (
                    f"{setting.label} is {other}{shown(value)}, not the corpus's own "
                    f"{one}{own:.1f} (for that, set {setting.name}=corpus)."
                )
