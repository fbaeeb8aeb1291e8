"""A run's results arranged for showing: population by population, with words for their names."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from childsim.errors import InputError
from childsim.experiments.populations.statistics import RANGE_FROM
from childsim.experiments.runs.groups import Grouping, groupings
from childsim.learning.rule import Rule
from childsim.learning.settings import Setting
from childsim.results.manifest import is_grouped
from childsim.results.results import Results, read_parquet
from childsim.scenario.settings import input_settings
from childsim.views.reporting import reporting
from childsim.views.style import COLOURS


@dataclass(eq=False)
class PopulationResults:
    """One learner on one corpus."""

    learner: str
    corpus: str
    label: str
    variant: dict[str, Any]  # the coding choice that was changed, if any
    input: dict[str, Any]
    theories: list[dict[str, Any]]
    summary: Any  # indexed by measure
    outcome: str  # the measure that findings go by
    intake: pd.DataFrame
    generations: pd.DataFrame
    trajectories: pd.DataFrame
    infants: pd.DataFrame
    place: int = 0  # among the lines of a plot, which gives its colour and marker

    def has(self, measure: str) -> bool:
        return measure in self.summary.index

    @property
    def settings(self) -> list[dict[str, Any]]:
        """The input's, then each theory's."""
        return [self.input, *(theory["settings"] for theory in self.theories)]

    @cached_property
    def by_generation(self) -> dict[str, Any]:
        """For each measure, a row for each generation."""
        return {str(k): x.set_index("generation") for k, x in self.generations.groupby("measure")}

    @cached_property
    def groupings(self) -> list[Grouping]:
        """The outcome by each thing that was drawn for the infants."""
        return groupings(self.infants, self.outcome, self.settings)


class RunView:
    def __init__(self, results: Results) -> None:
        self.results, self.scenario = results, results.scenario
        self.phenomenon = results.phenomenon
        self.inputs = input_settings(self.phenomenon, generations=bool(self.scenario.generations))
        self.reporting = reporting(self.phenomenon)
        self.criterion = results.criterion
        self.grouped = is_grouped(results.manifest)
        self.size = self.scenario.population
        self.tracked = min(self.size, self.scenario.tracked)
        self.examined = min(self.size, RANGE_FROM)  # so that memory doesn't grow with the run
        self.generations = self.scenario.generations.count if self.scenario.generations else 1
        infants = read_parquet(results.infants_file, filters=[("infant", "<", self.examined)])
        tables = results.summary, results.intake, results.generations, results.trajectories, infants
        try:
            frames = [table.groupby(["learner", "corpus"]) for table in tables]
            self.populations = [
                self._population(each, frames) for each in results.manifest["populations"]
            ]
        except (AttributeError, KeyError, IndexError, TypeError):
            raise self._mismatch() from None
        self.outcomes = list(dict.fromkeys(each.outcome for each in self.populations))
        found = list(results.summary.measure.unique())
        self.measures = sorted(found, key=[*self.outcomes, *self.phenomenon.measures, *found].index)
        self.corpora = {each.name: each for found in results.counts.values() for each in found}
        self.plots = _plots(self.populations)
        for plot in self.plots:
            for place, population in enumerate(plot):
                population.place = place

    @property
    def by_learner(self) -> dict[str, list[PopulationResults]]:
        learners = dict.fromkeys(each.learner for each in self.populations)
        return {name: [x for x in self.populations if x.learner == name] for name in learners}

    @property
    def group_noun(self) -> tuple[str, str]:
        labels = {name for each in self.results.manifest["populations"] for name in each["labels"]}
        return ("child", "children") if labels - {"corpus"} == {"child"} else ("group", "groups")

    @property
    def rules(self) -> dict[str, list[str]]:
        """Each rule's name, with the learners that use it."""
        users: dict[str, dict[str, None]] = {}
        for theory in (theory for each in self.populations for theory in each.theories):
            users.setdefault(theory["rule"], {})[theory["name"]] = None
        return {rule: list(names) for rule, names in users.items()}

    @property
    def sampled(self) -> bool:
        """Whether any input is a sample of speech, and so uncertain."""
        return any(each.utterances for each in self.corpora.values())

    @property
    def counts_as_exact(self) -> bool:
        """Whether the infants all heard a sample's own counts, so that they hide its error."""
        return self.sampled and not self.scenario.resample

    @property
    def drifts(self) -> bool:
        spec = self.scenario.generations
        return bool(spec and spec.count > 1 and spec.network != "chain")

    @property
    def intervals_too_narrow(self) -> bool:
        """Those stored in format 1 allow neither for a sample's size nor for drift."""
        return self.results.manifest["format"] == 1 and (self.sampled or self.drifts)

    def words(self, measure: str) -> str:
        return self.phenomenon.describe(measure).label

    def type_words(self, kind: str) -> str:
        return self.phenomenon.types.get(kind, kind).partition(":")[0]

    def rule(self, name: str) -> Rule | None:
        """One of the phenomenon's own, if its code is at hand."""
        return next((each for each in self.phenomenon.rules if each.name == name), None)

    def takes(self, theory: dict[str, Any]) -> tuple[Setting, ...]:
        rule = self.rule(theory["rule"])
        return rule.settings if rule else ()

    def draw_words(self, population: PopulationResults, name: str) -> str:
        if name in self.phenomenon.types:
            return f"the number of “{self.type_words(name)}” events"
        known = [*(x for theory in population.theories for x in self.takes(theory)), *self.inputs]
        meaning = next((each.meaning for each in known if each.name == name), "")
        return f"{name} ({meaning})" if meaning else name.removeprefix("drawn_")

    def who(self, count: int) -> str:
        """Names the first `count` infants of a population."""
        if count < self.size:
            return f"the first {count:,} of {self.size:,} infants"
        return "one infant" if count == 1 else f"{count:,} infants"

    def spread(self, count: int) -> str:
        """What a mark and the range around it stand for."""
        if self.size == 1:
            return "One infant"
        resampled = ", each hearing its own resampling" if self.scenario.resample else ""
        return f"Mean and middle 95% of {self.who(count)}{resampled}"

    @property
    def mix_caveat(self) -> str:
        """The learners in a mix need not have the same measures or settings."""
        rules = ({theory["rule"] for theory in each.theories} for each in self.populations)
        differ = any(len(each) > 1 for each in rules)
        return ". In a mix, a measure or draw is of the infants who have it" if differ else ""

    @property
    def last_generation(self) -> str:
        return f", in generation {self.generations}" if self.generations > 1 else ""

    @property
    def period(self) -> str:
        return "from {:g} to {:g} months".format(*self.results.period)

    @property
    def when(self) -> str:
        return f"at {self.results.period[1]:g} months{self.last_generation}"

    def _population(self, entry: dict[str, Any], frames: list[Any]) -> PopulationResults:
        results, learner, corpus = self.results, entry["learner"], entry["corpus"]

        summary, *others = (frame.get_group((learner, corpus)) for frame in frames)
        summary = summary.set_index("measure")
        judged = self.criterion.first.measure if self.criterion else ""
        population = PopulationResults(
            learner,
            corpus,
            results.label(learner, corpus),
            entry["variant"],
            entry["input"],
            entry["theories"],
            summary,
            judged if judged in summary.index else summary.index[0],
            *others,
        )
        if not self._consistent(population):
            raise self._mismatch()
        return population

    def _consistent(self, each: PopulationResults) -> bool:
        """A file copied in from another run would give a figure that is silently wrong."""
        name, ages = each.outcome, each.trajectories.age
        mean, ends = each.summary["mean"][name], each.trajectories[ages == ages.max()]
        last = each.generations[each.generations.measure == name]["mean"].iloc[-1]
        finals = each.infants.set_index("infant")[name]
        return (
            (len(finals), len(ends), last) == (self.examined, self.tracked, mean)
            and (self.examined < self.size or np.isclose(finals.mean(), mean))
            and np.allclose(finals[ends.infant], ends.get(name, np.nan), equal_nan=True)
        )

    def _mismatch(self) -> InputError:
        folder = getattr(self.results.infants_file, "parent", "results")
        return InputError(
            f"{folder}: its tables are not all from the same run; childsim rerun makes them again"
        )


def _plots(populations: list[PopulationResults]) -> list[list[PopulationResults]]:
    """Groups with few enough lines to tell apart. A learner's corpora stay together."""
    groups: dict[str | None, list[PopulationResults]] = {}
    for each in populations:
        apart = len(populations) > len(COLOURS) and each.label != each.learner
        groups.setdefault(each.learner if apart else None, []).append(each)
    plots = []
    for group in groups.values():
        length = ceil(len(group) / ceil(len(group) / len(COLOURS)))
        plots += [group[start : start + length] for start in range(0, len(group), length)]
    return plots
