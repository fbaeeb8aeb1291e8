"""What the results say, in plain words. Every sentence is worked out from the numbers."""

from collections.abc import Iterator
from typing import Any

from childsim.experiments.runs.groups import Grouping
from childsim.learning.settings import T
from childsim.results.criterion import UNCLEAR
from childsim.results.reversals import corpora_in, sentences
from childsim.views.report import verdicts
from childsim.views.report.verdicts import CLAIMS, TAGS, goal, verdict, worded
from childsim.views.reporting import MAX_PANELS, Finding, sentences_of
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.words import counted, events, interval, listed, number, percent, quoted

CHANCE = 0.001  # strict, since a report may try many draws on many learners

MAX_DESCRIBED, MAX_NAMED = 14, 8


def headline(run: RunView) -> str:
    """Each learner is named once. Its corpora and codings are told apart further down."""
    if run.intervals_too_narrow:
        return (
            "These results were saved by an older childsim, whose intervals were too narrow to "
            "judge by. To get verdicts, save them anew with childsim rerun --out."
        )
    alike: dict[str, list[str]] = {}
    recoded = []
    for learner, own in run.by_learner.items():
        claims = [_claim(run, each) for each in own if not each.variant]
        noun, plural = run.group_noun if run.grouped else ("corpus", "corpora")
        clear = set(claims) - {worded(run, CLAIMS[UNCLEAR])}
        if len(clear) == 1 < len(set(claims)):  # the unclear ones may be no different
            claim = f"{clear.pop()} for some {plural}, and for the rest it is unclear,"
            alike.setdefault(claim, []).append(learner)
        elif len(clear) > 1:
            alike.setdefault(f"The verdict differs from {noun} to {noun}", []).append(learner)
        else:
            alike.setdefault(claims[0], []).append(learner)
            if any(_claim(run, each) != claims[0] for each in own):
                recoded.append(learner)
    order = [*(worded(run, claim) for claim in CLAIMS.values()), *alike]
    said = [f"{claim} under {listed(alike[claim])}." for claim in sorted(alike, key=order.index)]
    if recoded:
        said.append(f"For {listed(recoded)}, another coding choice gives another verdict.")
    elif any(each.variant for each in run.populations):
        said.append("None of the other coding choices that were tried changes that.")
    if reversed_ := _reversed(run):
        said.append(reversed_)
    if run.generations > 1:
        said.insert(0, f"In generation {run.generations}:")
    return " ".join(said)


def findings(run: RunView) -> dict[str, list[Finding]]:
    # With many groups, the figures and tables give each one, and the words only sum them up.
    described = [] if run.grouped and len(run.populations) > MAX_DESCRIBED else run.populations
    sections = {
        "What the conclusion rests on": list(_reversals(run)),
        "Across generations": [
            Finding(each.label, _survival(run, each)) for each in described if run.generations > 1
        ],
        f"Learner by learner, {run.when}": [_outcome(run, each) for each in described],
        "How much the corpus matters": list(_corpora(run)),
        "Who differs, and why": [
            Finding(each.label, " ".join(_difference(run, each, x) for x in each.groupings))
            for each in described
            if each.groupings
        ],
        "Before comparing learners": [*_unlike_input(run), *_unequal_steps(run)],
    }
    return {title: found for title, found in sections.items() if found}


def _reversed(run: RunView) -> str:
    """Under the corpus's own statistics. Other codings are populations, and are told as such."""
    rows = run.results.reversals
    if run.scenario.coding_choices or rows.empty or (rows := rows[rows.reverses]).empty:
        return ""
    sure = rows[(rows.verdict != UNCLEAR) | (rows.changed_verdict != UNCLEAR)]
    where = " on some or all of the inputs" * (corpora_in(run.results.manifest) > 1)
    if sure.empty:
        return (
            f"With {' or '.join(rows.change_words.unique())}, the mean crosses the level for "
            f"{listed(rows.learner.unique())}{where}, but the intervals are too wide to settle it."
        )
    return (
        f"But with {' or '.join(sure.change_words.unique())}, whether {sure.success.iloc[0]} "
        f"reverses for {listed(sure.learner.unique())}{where}."
    )


def _reversals(run: RunView) -> Iterator[Finding]:
    rows = run.results.reversals
    for learner in rows.learner[rows.reverses].unique() if len(rows) else ():
        said = sentences(rows[rows.learner == learner], corpora_in(run.results.manifest))
        yield Finding(learner, " ".join(said))


def _claim(run: RunView, each: PopulationResults) -> str:
    if found := verdict(run, each):
        return worded(run, CLAIMS[found])
    return run.reporting.claim(run, each) or "With no criterion of success, there is no verdict"


def _outcome(run: RunView, each: PopulationResults) -> Finding:
    said = [
        *_belief(run, each),
        _intake(run, each),
        *sentences_of(run.reporting.remarks(run, each)),
    ]
    found = verdict(run, each)
    return Finding(each.label, " ".join(said), found, worded(run, TAGS.get(found, "")))


def estimate(row: Any) -> str:
    exact = number(row["ci_low"]) == number(row["ci_high"])
    return number(row["mean"]) + ("" if exact else f" (95% interval {interval(row)})")


def _belief(run: RunView, each: PopulationResults) -> Iterator[str]:
    judged, means = verdict(run, each), each.summary["mean"]
    mean = "mean " if run.size > 1 else ""
    for name in _measures_named(run, each):
        yield f"{run.words(name)}: {mean}{estimate(each.summary.loc[name])}."
    if not judged and len(means) > len(_measures_named(run, each)):
        yield (
            f"The {len(means)} measures' means run from {number(means.min())} "
            f"({run.words(means.idxmin())}) to {number(means.max())} ({run.words(means.idxmax())})."
        )
    if judged and run.size > 1:
        share = verdicts.share_succeeding(run, each)
        who = run.who(run.examined) if run.examined < run.size else "the infants"
        if each.summary.infants[each.outcome] < run.size:
            who += " who have that measure"
        many = "all" if share == 1 else percent(share) if share else "none"
        start = "Taking the counts as exact" if run.counts_as_exact else "In this run"
        yield f"{start}, {many} of {who} {run.reporting.verb} the {goal(run)}."


def _measures_named(run: RunView, each: PopulationResults) -> list[str]:
    """The measures whose values go in sentences."""
    if run.criterion and verdict(run, each):
        return run.criterion.measures
    return list(each.summary.index) if len(each.summary) <= MAX_PANELS else [each.outcome]


def _intake(run: RunView, each: PopulationResults) -> str:
    heard, taken = each.intake.heard.sum(), each.intake.set_index("type").taken_in
    if not heard:
        return "Nothing was learnt: no informative event was heard."
    who = "The infant" if run.size == 1 else "The average infant"
    start = f"{who} heard {counted(heard, 'event')}"
    if not taken.sum():
        return f"Nothing was learnt. {start}, and its filter let in none."
    return (
        f"{start}, and its filter let in {'all' if taken.sum() == heard else events(taken.sum())}; "
        f"{percent(taken.max() / taken.sum())} of that intake was of the type "
        f"“{run.type_words(str(taken.idxmax()))}”."
    )


def _survival(run: RunView, each: PopulationResults) -> str:
    found = []
    if held := verdicts.by_generation(run, each):
        found.append(verdicts.across_generations(held, goal(run)))
    for name in _measures_named(run, each):
        rows = each.by_generation[name]
        ends = (f"{estimate(rows.loc[n])} in generation {n}" for n in (1, run.generations))
        found.append(f"{run.words(name)}: {listed(ends)}.")
    return " ".join(found)


def _corpora(run: RunView) -> Iterator[Finding]:
    for learner, own in run.by_learner.items():
        if len(own) == 1:
            continue
        ranked = sorted((each.summary["mean"][each.outcome], each.corpus) for each in own)
        (low, worst), (high, best) = ranked[0], ranked[-1]
        text = f"from {number(low)} on “{worst}” to {number(high)} on “{best}”."
        text = f"{number(low)} on each corpus." if number(low) == number(high) else text
        alike: dict[str, list[str]] = {}
        for each in own:
            alike.setdefault(_claim(run, each), []).append(each.corpus)
        if len(alike) > 1:
            text += "".join(
                f" {claim} on {_some(names, len(own))}." for claim, names in alike.items()
            )
        elif verdict(run, own[0]):
            text += " The verdict is the same on all."
        yield Finding(learner, f"{run.words(own[0].outcome)}: {text}")


def _some(names: list[str], of: int) -> str:
    return quoted(names) if len(names) <= MAX_NAMED else f"{len(names):,} of the {of:,} inputs"


def _difference(run: RunView, each: PopulationResults, grouping: Grouping) -> str:
    def contrast(found: Grouping) -> str:
        low, *_, high = found.groups.sort_values("mean").to_dict("records")
        ends = (
            f"{number(row['mean'])}, for {row['name']} ({counted(row['infants'], 'infant')})"
            for row in (low, high)
        )
        return (
            f"the group means of “{run.words(each.outcome)}” differ by up to "
            f"{high['mean'] - low['mean']:.2g}, from {', to '.join(ends)}."
        )

    words = run.draw_words(each, grouping.draw)
    if grouping.p_value < CHANCE:
        return f"By {words}, {contrast(grouping)}"
    for other in (x for x in each.groupings if x is not grouping):
        parts = grouping.within(other)
        for name, part in parts.items():
            if part.p_value * len(parts) < CHANCE:
                where = f"{run.draw_words(each, other.draw)} is {name}"
                return f"By {words}, among infants whose {where}, {contrast(part)}"
    return f"This run does not show whether {words} matters."


def _unlike_input(run: RunView) -> Iterator[Finding]:
    heard: dict[str, list[str]] = {}
    for learner, own in run.by_learner.items():
        heard.setdefault(listed(x.corpus for x in own if not x.variant), []).append(learner)
    if len(heard) > 1:
        who = "; ".join(f"{listed(names)} heard {corpus}" for corpus, names in heard.items())
        yield Finding("They heard different input", f"{who}. Name a corpus to give all the same.")


def _unequal_steps(run: RunView) -> Iterator[Finding]:
    """Among rules that move a belief 1 / (t + 1) of the way at each event."""
    periods: dict[str, list[str]] = {}
    for first, *_ in run.by_learner.values():
        theory, *mixed = first.theories
        if not mixed and T in run.takes(theory):
            t = theory["settings"]["t"]
            t = first.intake.taken_in.sum() if t is None else t
            periods.setdefault(t if isinstance(t, str) else f"{t:,.0f}", []).append(first.label)
    if len(periods) > 1:
        sizes = "; ".join(f"{t} for {listed(names)}" for t, names in periods.items())
        yield Finding(
            "They take steps of different sizes",
            f"A step is 1 / (t + 1) of the way, and t is on average {sizes}. So step size, as "
            "well as the filter, may explain how they differ. Set t to give all the same.",
        )
