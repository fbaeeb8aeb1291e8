"""Options and counts that don't go together, and would otherwise be ignored or misread."""

from collections.abc import Collection, Sequence

from childsim.engine.environment import IN_ORDER
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.scenario.scenario import Scenario
from childsim.tables import plain_name


def refuse_conflicts(scenario: Scenario, plans: Sequence[Plan], given: Collection[str]) -> None:
    """`given` names the input's settings that the user set."""
    by = {plain_name(each).partition(":")[0] for each in scenario.by}
    if scenario.follow_age and by & {"age", "age_band", "age_months"}:
        raise InputError("follow_age gives one population every age in turn; leave age out of by")
    if scenario.sampling in IN_ORDER:
        _refuse_changes_to_real_order(scenario, plans, given)
    if "events" not in given:
        _refuse_proportions(plans)
    if any(plan.environment.samples for plan in plans):
        return
    whole = "applies to a sample of speech, but this corpus is an infant's whole input"
    if scenario.resample:
        raise InputError(f"resample {whole}; name transcripts, a coding sheet or a sample")
    for name in "exposure", "per_month":
        if name in given:
            raise InputError(f"{name} {whole}; set talk or events to scale it")


def _refuse_changes_to_real_order(
    scenario: Scenario, plans: Sequence[Plan], given: Collection[str]
) -> None:
    options = ["families", "generations", "resample"]
    settings = list(plans[0].environment.phenomenon.settable_types)
    if scenario.sampling == "as-heard":
        options.append("follow_age")
        settings += ["exposure", "per_month", "events", "talk"]
    clashes = [x for x in options if getattr(scenario, x)] + [x for x in settings if x in given]
    if clashes:
        raise InputError(
            f"sampling {scenario.sampling} replays real events, so leave {clashes[0]} out"
        )
    for corpus in (each for plan in plans for each in plan.environment.distributions):
        if not corpus.heard:
            raise InputError(f"{corpus.name}: has no order to replay; give sampling by itself")
    if not any(each.recordings for plan in plans for each in plan.environment.stretches):
        raise InputError("period: no recording falls within these months; leave it out")


def _refuse_proportions(plans: Sequence[Plan]) -> None:
    for corpus in (each for plan in plans for each in plan.environment.distributions):
        counts = corpus.counts.values()
        if not corpus.utterances and sum(counts) <= 1.02 and any(count % 1 for count in counts):
            raise InputError(
                f"{corpus.name}: these are proportions, not counts; give counts, or say how many "
                "events an infant hears with --set events=N"
            )
