"""Which simulated population, measure and age each row of the data stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from unicodedata import normalize

from childsim.engine.plan import Plan, label_columns
from childsim.errors import InputError, errors_at, some, unknown
from childsim.experiments.fitting.data import Entry
from childsim.experiments.fitting.likelihood import Study
from childsim.experiments.side_by_side import check_age, common_measures, no_such_measure
from childsim.tables import plain_name

LABELS = ("group", "child", "corpus", "family")
MAX_AGES = 200


def label_names(plans: Sequence[Plan]) -> set[str]:
    """The columns that tell rows of the data apart."""
    return {*LABELS, *(name for plan in plans for name in label_columns(plan.labels))}


def checked(entries: Sequence[Entry], plans: Sequence[Plan]) -> list[Entry]:
    """With each measure spelt as the learners spell it. An error names the row."""
    learners = by_learner(plans)
    known = {name: [common_measures(x) for x in own] for name, own in learners.items()}
    names = label_names(plans)

    @cache
    def spelt(measure: str, labels: tuple[tuple[str, str], ...]) -> str:
        for learner, own in learners.items():
            measures = known[learner][population_for(dict(labels), own)[0]]
            alike = [each for each in measures if plain_name(each) == plain_name(measure)]
            if not alike:
                raise no_such_measure(learner, measure, measures)
            measure = measure if measure in alike else alike[0]
        return measure

    found, dated = [], any("age" in each.numbers for each in entries)
    for entry in entries:
        labels = tuple(item for item in entry.texts.items() if item[0] in names)
        with errors_at(entry.place):
            if "age" in entry.numbers:
                check_age(entry.numbers["age"], plans[0])
            elif dated:
                raise InputError("the age is missing, though other rows have one")
            found.append(entry._replace(measure=spelt(entry.measure, labels)))
    if len({each.numbers.get("age") for each in found}) > MAX_AGES:
        raise InputError(f"the data have over {MAX_AGES} different ages; round them")
    return found


def by_learner(plans: Sequence[Plan]) -> dict[str, list[Plan]]:
    found: dict[str, list[Plan]] = {}
    for plan in plans:
        found.setdefault(plan.learner, []).append(plan)
    return found


def population_for(labels: Mapping[str, str], plans: Sequence[Plan]) -> tuple[int, str]:
    """Which of one learner's plans, and which of its families, or "" for all of them."""
    numbers, family = list(range(len(plans))), ""
    for column, text in labels.items():
        fitting = [n for n in numbers if _plain(text) in map(_plain, _names(plans[n], column))]
        homes = [each.name for each in plans[numbers[0]].environment.households]
        own = [name for name in homes if _plain(name) == _plain(text) and len(homes) > 1]
        if fitting:
            numbers = fitting
        elif own:
            family = own[0]
        elif column != "group" or "group" in plans[0].labels:  # else it only names some infants
            known = homes if column == "family" else [_names(plans[n], column)[0] for n in numbers]
            error = unknown(column, text, dict.fromkeys(known))
            hint = " (child says whose corpus was heard; call a column of participants infant)"
            raise InputError(f"{error}{hint}") if column == "child" else error
    if len(numbers) > 1:
        raise InputError(
            f"this row could be about {some([plans[n].corpus for n in numbers], 5)}; "
            "say which in a column called child, corpus or group"
        )
    return numbers[0], family


def notes(study: Study, plans: Sequence[Plan]) -> list[str]:
    """A group whose name was meant as a family's would otherwise pass unnoticed."""
    if len(plans[0].environment.households) == 1:
        return []
    named = (each.labels for each in study.observations if "group" in each.labels)
    groups = list(dict.fromkeys(x["group"] for x in named if not population_for(x, plans)[1]))
    if not groups:
        return []
    return [f"These groups name no family, so they stand for all: {some(groups)}."]


def in_family(plan: Plan, family: str) -> Plan:
    own = [each for each in plan.environment.households if each.name == family]
    if not own:
        return plan
    households = (own[0]._replace(share=1.0),)
    return replace(plan, environment=replace(plan.environment, households=households))


def _names(plan: Plan, column: str) -> list[str]:
    """What a cell in this column may call the plan's corpus."""
    labels = {name: str(value) for name, value in label_columns(plan.labels).items()}
    if column in labels:
        return [labels[column], plan.corpus]
    return [plan.corpus, *labels.values()] if column in LABELS else [plan.corpus]


def _plain(text: str) -> str:
    return plain_name(normalize("NFC", text).replace("/", ", ")).removesuffix(".0")
