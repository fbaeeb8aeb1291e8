"""Which figures a run gets, and their captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from childsim.views.figures import lines, rows
from childsim.views.figures.chart import Chart
from childsim.views.figures.factors import Factor, factors
from childsim.views.figures.study import Study


def results_charts(study: Study) -> list[Chart]:
    charts, seen = [], Counter[str]()
    for chart in _charts(study):
        seen[chart.name] += 1
        number = seen[chart.name]
        charts.append(chart._replace(name=f"{chart.name}-{number}") if number > 1 else chart)
    return charts


def _charts(study: Study) -> Iterator[Chart]:
    yield Chart(
        "outcomes",
        f"What infants believe {study.when}",
        f"{rows.outcomes_note(study)}. A row is empty where its learner has no such measure.",
        rows.outcomes(study),
    )
    if study.scenario.generations:
        for page in study.pages:
            yield Chart(
                "generations",
                "From generation to generation",
                f"{lines.generations_note(study)}. Each generation is shown at 18 months. The "
                "first hears the corpus; each later one hears speakers from the one before.",
                lines.generations(study, page),
            )
    for page in study.pages:
        yield Chart(
            "learning",
            "How beliefs change with age",
            f"{lines.learning_note(study)}. Beliefs are measured every eighth of a month.",
            lines.learning(study, page),
        )
    yield Chart(
        "intake",
        "What infants hear, and what their filters let in",
        f"{rows.intake_note(study)}, by the type that the infant took them for. Uninformative "
        "speech and missed events are left out.",
        rows.intake(study),
    )
    if study.size > 1:
        yield Chart(
            "spread",
            "How much infants differ",
            f"{rows.spread_note(study)}. A single spike means that the infants end alike.",
            rows.spread(study),
        )
    for page in study.pages:
        alike: dict[tuple[str, str, bool], list[Factor]] = defaultdict(list)
        for factor in (each for population in page for each in factors(study, population)):
            alike[factor.words, factor.population.lead, factor.continuous].append(factor)
        yield from (_by_factor(study, each) for each in alike.values())


def _by_factor(study: Study, alike: list[Factor]) -> Chart:
    first = alike[0]
    split = "in equal groups by their draw" if first.continuous else "group by group"
    note = f"{study.spread(study.examined)}, {split}, {study.when}{study.mix_caveat}"
    draw = lines.by_draw if first.continuous else rows.by_group
    name = "by-" + re.sub("[^a-z0-9]", "-", first.name.lower())[:40]
    return Chart(name, f"Outcome by {first.words}", f"{note}.", draw(study, alike, note))
