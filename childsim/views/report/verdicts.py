"""Whether infants succeed. The mean's 95% interval decides."""

from itertools import groupby

from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.words import counted, listed

DIVIDED = "divided"
NEARLY_ALL = 0.95
CLAIMS = {
    SUCCEEDS: "Infants {verb} the {goal}",
    DIVIDED: "Infants are divided over the {goal}",
    FAILS: "Infants do not reach the {goal}",
    UNCLEAR: "It is unclear whether infants {verb} the {goal}",
}
TAGS = {SUCCEEDS: "✓ {goal}", DIVIDED: "divided", FAILS: "✕ not reached", UNCLEAR: "? unclear"}


def goal(run: RunView) -> str:
    if run.reporting.goal and not run.scenario.success:
        return run.reporting.goal
    return f"criterion {run.criterion}"


def worded(run: RunView, text: str) -> str:
    return text.format(verb=run.reporting.verb, goal=goal(run))


def share_succeeding(run: RunView, each: PopulationResults) -> float:
    assert run.criterion
    infants = each.infants.dropna(subset=run.criterion.measures)
    return float(run.criterion.met({name: {"mean": infants[name]} for name in infants}).mean())


def by_generation(run: RunView, each: PopulationResults) -> list[str]:
    """Of each generation's mean. Empty where there is nothing to judge by."""
    if not run.criterion or not all(map(each.has, run.criterion.measures)):
        return []
    values = each.infants[each.outcome].dropna()
    if each.outcome.startswith("p_") and not values.between(-1e-9, 1 + 1e-9).all():
        return []  # a user's rule that gives no probability
    if run.intervals_too_narrow:
        return [UNCLEAR] * run.generations
    return list(run.criterion.verdict(each.by_generation))


def verdict(run: RunView, each: PopulationResults) -> str:
    *_, last = by_generation(run, each) or [""]
    if last in (SUCCEEDS, FAILS):
        share = share_succeeding(run, each)
        alike = share >= NEARLY_ALL if last == SUCCEEDS else 1 - share >= NEARLY_ALL
        return last if alike else DIVIDED
    return last


def across_generations(verdicts: list[str], goal: str) -> str:
    """What became of the goal, given each generation's verdict."""
    spans = [(name, len(list(same))) for name, same in groupby(verdicts)]
    first, last, settled = verdicts[0], verdicts[-1], len(verdicts) - spans[-1][1] + 1
    if len(spans) == 1:
        return {
            SUCCEEDS: f"The {goal} survives all {counted(len(verdicts), 'generation')}.",
            FAILS: f"No generation's mean reaches the {goal}.",
            UNCLEAR: f"In every generation, it is unclear whether the mean reaches the {goal}.",
        }[last]
    if len(spans) == 2 and UNCLEAR not in (first, last):
        return f"The {goal} {'emerges' if last == SUCCEEDS else 'is lost'} in generation {settled}."
    state = {SUCCEEDS: "held", FAILS: "not held", UNCLEAR: "in doubt"}
    ends = [f"{state[first]} at first", f"{state[last]} from generation {settled}"]
    turns = len(list(groupby(each for each in verdicts if each != UNCLEAR))) - 1
    verb = "comes and goes: it is" if turns > 1 else "is"
    return f"The {goal} {verb} {listed(ends)}."
