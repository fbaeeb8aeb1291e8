"""The methods, written from what the results record of their own making."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from childsim.learning.settings import shown
from childsim.views.report import corpora
from childsim.views.report.findings import CHANCE
from childsim.views.report.verdicts import NEARLY_ALL, goal, verdict
from childsim.views.reporting import ReportTable, sentences_of
from childsim.views.run_view import RunView
from childsim.views.words import counted, listed, quoted, settings

INTAKE = "the events expected to pass the filter"
SAMPLINGS = {
    "shuffle": "Each infant was dealt its input's counts, rounded, in its own random order.",
    "draw": "Each event was drawn independently, at the input's frequencies.",
    "as-heard": "Each infant heard the corpus's events once, in order, and nothing was scaled.",
    "recordings": "Each infant heard whole recordings, drawn at random with replacement.",
}


def paragraphs(run: RunView) -> list[str]:
    parts = (_design, _input, _generations, run.reporting.methods, _reading)
    return [text for part in parts if (text := " ".join(sentences_of(part(run))))]


def learners(run: RunView) -> ReportTable:
    usual = {each.name: each.default for each in run.inputs}
    names: dict[tuple[str, str, str], list[str]] = {}
    for each in run.populations:
        changed = {name: x for name, x in each.input.items() if x != usual.get(name)}
        for theory in each.theories:
            values = theory["settings"] | changed
            values |= {
                x.name: INTAKE
                for x in run.takes(theory)
                if x.follows_intake and values.get(x.name) is None
            }
            role = f", as {theory['name']}" if len(each.theories) > 1 else ""
            row = names.setdefault((theory["filter"], theory["rule"], settings(values)), [])
            row.append(each.label + role)
    rows = [["; ".join(labels), *cells] for cells, labels in names.items()]
    headers = ["Learner", "Its filter passes", "Rule", "Settings"]
    return ReportTable("Learners and settings", headers, rows)


def _design(run: RunView) -> Iterator[str]:
    manifest = run.results.manifest
    yield (
        f"We simulated the learning of {run.phenomenon.title} {run.period} with childsim "
        f"{manifest['versions'].get('childsim', '')}, using {run.who(run.size)} for each "
        f"learner and corpus (seed {run.scenario.seed})."
    )
    yield "A learner is a filter, which chooses the events to learn from, and an update rule."
    for name, users in run.rules.items():
        rule = run.rule(name)
        meaning = f": {rule.meaning}" if rule and rule.meaning else ""
        own = "our own, " if name in manifest["own_rules"] and not rule else ""
        yield f"For {listed(users)}, the rule was {own}{name}{meaning}."


def _input(run: RunView) -> Iterator[str]:
    yield from corpora.sentences(run)
    if by := run.scenario.by:
        yield f"The corpus was split by {listed(by)}, and each part was heard by its own infants."
    if months := run.scenario.follow_age:
        yield (
            f"Speech was counted in bands of {counted(months, 'month')} of the child's age. At "
            "each age, infants heard the band whose recordings were nearest."
        )
    yield SAMPLINGS[run.scenario.sampling]
    if run.scenario.resample:
        yield (
            "The sample's counts were resampled for each infant, so ranges include the sample's "
            "own uncertainty."
        )
    yield from differences(run)


def differences(run: RunView) -> list[str]:
    """How households, noise and infants were made to differ."""
    said = list(_families(run))
    for each in run.populations:
        if len(each.theories) > 1:
            parts = (f"{x['name']} ({shown(100 * round(x['share'], 3))}%)" for x in each.theories)
            said.append(f"Each infant of {each.learner} drew its learner from {listed(parts)}.")
    for setting in (each for each in run.inputs if each.name.endswith("_rate")):
        rates = {each.learner: each.input.get(setting.name, 0) for each in run.populations}
        if any(rates.values()):
            alike = set(map(shown, rates.values()))
            apart = (f"{shown(rate)} for {learner}" for learner, rate in rates.items())
            values = listed(apart if len(alike) > 1 else alike)
            said.append(f"{setting.meaning.capitalize()} was {values}.")
    given = [values for each in run.populations for values in each.settings]
    drawn = {f"{k} from {v}": 0 for each in given for k, v in each.items() if "(" in str(v)}
    if drawn:
        said.append(f"Infants drew {listed(drawn)}, within each setting's allowed range.")
    return list(dict.fromkeys(said))


def _families(run: RunView) -> Iterator[str]:
    def details(part: Any, whole: str) -> str:
        said = [f"{shown(100 * part.share)}% of the {whole}"] if part.share is not None else []
        said += [f"{shown(part.talk)} times the talk"] if getattr(part, "talk", 1) != 1 else []
        said += _speech(part)
        said += [f"age bands {listed(part.age_bands)} in turn"] if part.age_bands else []
        said += [
            f"from {each.from_age:g} months, {', '.join(_speech(each)) or 'the usual corpus'}"
            for each in part.schedule
        ]
        return f" ({'; '.join(said)})" if said else ""

    for number, family in enumerate(run.scenario.families, start=1):
        caregivers = [
            quoted([each.name or f"caregiver {place}"]) + details(each, "talk")
            for place, each in enumerate(family.caregivers, start=1)
        ]
        who = "" if caregivers == ["“caregiver 1”"] else f": {listed(caregivers)}"
        name = f"The family “{family.name}”" if family.name else f"Family {number}"
        many = counted(len(caregivers), "caregiver")
        yield f"{name}{details(family, 'infants')} had {many}{who}."


def _speech(part: Any) -> list[str]:
    corpus, coding = part.corpus, part.coding() | (part.corpus.coding() if part.corpus else {})
    named = [corpus.name or Path(corpus.source or "own counts").name] if corpus else []
    return named + [f"{k} {listed(v) if isinstance(v, list) else v}" for k, v in coding.items()]


def _generations(run: RunView) -> Iterator[str]:
    spec = run.scenario.generations
    if not spec or run.generations == 1:
        return
    caregivers = {
        "chain": "one adult of the generation before, in separate chains",
        "community": f"{counted(spec.caregivers, 'adult')} drawn at random from the generation "
        "before",
        "graph": "its neighbours from the generation before, in a graph",
    }
    yield (
        f"We ran {spec.count:,} generations. The first heard the corpus; each later infant heard "
        f"{caregivers[spec.network]}. Results are those of the last generation, unless they are "
        "given by generation."
    )


def _reading(run: RunView) -> Iterator[str]:
    allowed = ["the number of infants"]
    if not run.intervals_too_narrow:
        if run.sampled and run.scenario.sampling != "as-heard":
            allowed.append("the size of the sample of speech")
        if run.drifts:
            allowed.append("drift")
    yield f"A 95% interval is that of the mean over infants, and allows for {listed(allowed)}."
    if run.criterion and any(verdict(run, each) for each in run.populations):
        verb = run.reporting.verb
        yield (
            f"An infant is said to {verb} the {goal(run)} when its {run.criterion}. A verdict is "
            f"unclear when the mean's interval includes that level. Otherwise infants {verb} it, "
            f"or do not reach it, when the interval and at least {NEARLY_ALL:.0%} of the infants "
            "lie on that side; when fewer do, they are divided."
        )
        if run.generations > 1:
            yield "A generation is judged by its interval alone."
        yield "These thresholds are childsim's."
    if run.tracked < run.size:
        yield f"Curves over age are of {run.who(run.tracked)}."
    if run.examined < run.size:
        yield (
            "Final means and deviations are of all infants; ranges, shares and groups are of "
            f"{run.who(run.examined)}."
        )
    if any(each.groupings for each in run.populations):
        yield (
            f"A draw's effect is reported where a one-way analysis of variance gives p < {CHANCE}, "
            "over all infants or, with Bonferroni's correction, within one group of another draw. "
            "A continuous draw was cut into up to ten equal groups. Other draws can hide an effect."
        )
