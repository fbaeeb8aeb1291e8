"""What a reader of any results must be told about the input, the settings and the intervals."""

from collections.abc import Iterator, Sequence

from childsim.corpus.coder import UNCODED
from childsim.corpus.distribution import Distribution, statistic_of
from childsim.engine.plan import Plan
from childsim.errors import some
from childsim.learning.event_columns import EventColumns
from childsim.learning.phenomenon import held_in
from childsim.learning.settings import VARIED, shown
from childsim.scenario.planner import Planner

MANY = 8  # corpora. Past this, each one's own figures are left to the tables.
ALLOWS_FOR_SAMPLE = "Each 95% interval allows for the corpus being only a sample of such speech."


def notes(plans: Sequence[Plan]) -> list[str]:
    """About the input. Corpora that share a note are named together."""
    about: dict[str, dict[str, None]] = {}
    many = len({each.name for plan in plans for each in plan.environment.distributions}) > MANY
    for plan in plans:
        for corpus in plan.environment.distributions:
            for note in (_use_of(corpus, plan, many), *corpus.notes, *_statistics(plan, many)):
                about.setdefault(note, {})[corpus.name] = None
    rare = [note for note, names in about.items() if many and len(names) <= 2][MANY:]
    for note in rare:
        del about[note]
    found = [f"{_named(list(names))}: {note}" for note, names in about.items()]
    more = f"{len(rare):,} more notes on single groups are with their counts, in manifest.json."
    return [*found, more] if rare else found


def _named(names: list[str]) -> str:
    return "; ".join(names) if len(names) <= MANY else f"{names[0]} and {len(names) - 1:,} more"


def cautions(planner: Planner, plans: Sequence[Plan]) -> Iterator[str]:
    rules = {each.theory.rule.name: each.theory.rule for mix in planner.mixes for each in mix}
    own = {setting for rule in rules.values() if rule.own for setting in rule.settings}
    for name in planner.scenario.settings:
        called = set(planner.settings.called(name))
        if "." not in name and (others := planner.settings.unreached_by(name)):
            yield f"The setting {name} has no effect on {', '.join(others)}."
        if called & own and called - own:
            yield (
                f"The setting {name} went to your rule and to childsim's own {name}. "
                f"To give it to one learner, write LEARNER.{name}."
            )
    yield from (f"Under {name}, {rule.note}" for name, rule in rules.items() if rule.note)
    yield from _odd_texts(planner)
    if planner.scenario.population == 1:
        yield "There is only one infant, so each interval holds 95% of infants like it."
    if any(plan.environment.samples for plan in plans):
        yield ALLOWS_FOR_SAMPLE
    if planner.lineage.branches:
        yield (
            "Whole communities drift, so the mean is that of one community, and its interval "
            "holds the means of 95% of communities like it."
        )


def _odd_texts(planner: Planner) -> Iterator[str]:
    """Each may be meant, but a slip in a table or a test item would give a number too."""
    columns, phenomenon = planner.given_phenomenon.event_named, planner.phenomenon
    if not isinstance(columns, EventColumns):
        return
    fields = [field for field, (kind, _) in columns.fields.items() if kind is str]
    heard = {field: held_in(phenomenon.repertoire, field) for field in fields}
    for field, texts in heard.items():
        if "" in texts:
            yield f"Some events have an empty {field}, which counts like any other text."
        if twins := sorted(x for x in map(str, texts) if x.lower() != x and x.lower() in texts):
            yield f"In {field}, these count apart from the same in lower case: {some(twins, MANY)}."
    unheard = [
        f"{name} has the {field} {text!r}"
        for name, item in phenomenon.test_items.items()
        for field in fields
        for text in sorted(held_in([item], field) - heard[field] - {None}, key=str)
    ]
    if unheard:
        yield f"Test items hold texts that no event of the input has: {some(unheard, MANY)}."


def _use_of(corpus: Distribution, plan: Plan, many: bool) -> str:
    environment = plan.environment
    changes = list(_changes(corpus, plan))
    if environment.sampling == "as-heard":
        use = "Its events are replayed once, in order and unscaled"
        if any(UNCODED in each.types for each in corpus.heard):
            use += ", without those that are uncoded"
        first, last = environment.period
        if outside := sum(x.age is not None and not first <= x.age < last for x in corpus.heard):
            which = "those" if many else f"{outside:,} of its {len(corpus.heard):,} recordings,"
            changes.append(f"not {which} from before {first:g} months or from {last:g} on")
    elif corpus.utterances is None:
        use = "An infant's whole input" + ("" if changes else ", used as it stands")
        if environment.period != environment.phenomenon.ages:
            use += ", and spread from {:g} to {:g} months".format(*environment.period)
    else:
        exposure, per_month = environment.settings["exposure"], environment.settings["per_month"]
        scale = "each exposure" if VARIED in (exposure, per_month) else shown(exposure)
        size = "" if many else f" of {corpus.utterances:,.0f} utterances"
        use = f"A sample{size}, scaled to {scale}"
        if environment.sampling == "recordings":
            use += " by drawing whole recordings"
        if environment.resample:
            use += ", and resampled for each infant"
    return f"{use}, but {'; '.join(changes)}." if changes else f"{use}."


def _changes(corpus: Distribution, plan: Plan) -> Iterator[str]:
    """How what an infant hears departs from the corpus's counts."""
    environment = plan.environment
    usual = {"events": None, "talk": 1} | dict.fromkeys(environment.phenomenon.settable_types)
    usual |= {each.name: each.default for each in environment.phenomenon.settings}
    given = {name: environment.settings[name] for name in usual}
    if changed := [f"{k}={shown(v)}" for k, v in given.items() if v not in (usual[k], VARIED)]:
        yield f"for {', '.join(changed)}"
    if varied := [name for name, value in given.items() if value == VARIED]:
        yield f"with {', '.join(varied)} varied"
    heard = [
        (household.talk, [each for voice in household.voices for _, each in voice.schedule])
        for household in environment.households
    ]
    if any(talk != 1 for talk, corpora in heard if corpus in corpora):
        yield "scaled by each family's talk"
    if any(each != corpus for _, corpora in heard if corpus in corpora for each in corpora):
        by_age = all(len(household.voices) == 1 for household in environment.households)
        yield "heard for only a part of the period" if by_age else "mixed with other speech"
    if plan.lineage.count > 1:
        yield "after generation 1, reshaped by what the speakers learnt"


def _statistics(plan: Plan, many: bool) -> Iterator[str]:
    """Whether a setting that the corpus itself can give was taken from it."""
    for theory in plan.theories:
        for setting in (each for each in theory.rule.settings if each.statistic):
            own = statistic_of(plan.environment.distributions, setting.statistic)
            value, against = theory.settings[setting.name], theory.settings.get(setting.ratio_to, 1)
            if own is None or VARIED in (value, against):
                continue
            one, other = ("1 : ", f"{shown(against)} : ") if setting.ratio_to else ("", "")
            its_own = "the corpus's own" + ("" if many else f" {one}{own:.1f}")
            if value == own:
                yield f"With {setting.name}=corpus, {setting.label} is {its_own}."
            else:
                used = f"{setting.label} is {other}{shown(value)}"
                yield f"{used}, not {its_own} (for that, set {setting.name}=corpus)."
