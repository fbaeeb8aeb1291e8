"""Results arranged for showing: population by population, with words for their names."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from childsim.errors import InputError
from childsim.experiments.statistics import RANGE_FROM
from childsim.learning.measures import MEASURES, describe
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.results.results import Results, read_parquet
from childsim.views.style import COLOURS


@dataclass(eq=False)
class Population:
    """One learner on one corpus."""

    learner: str
    corpus: str
    label: str
    input: dict[str, Any]
    theories: list[dict[str, Any]]
    summary: Any  # indexed by measure
    lead: str  # the measure that findings go by
    intake: pd.DataFrame
    generations: pd.DataFrame
    trajectories: pd.DataFrame
    infants: pd.DataFrame
    place: int = 0  # on its page, which gives its colour and marker

    def has(self, measure: str) -> bool:
        return measure in self.summary.index

    @property
    def settings(self) -> list[dict[str, Any]]:
        """The input's, then each theory's."""
        return [self.input, *(theory["settings"] for theory in self.theories)]

    @property
    def draws(self) -> list[str]:
        """The columns of `infants` that hold what was drawn for each."""
        columns = list(self.infants)
        between = columns[columns.index("infant") + 1 : columns.index("heard")]
        return [name for name in between if self.infants[name].nunique() > 1]


class Study:
    def __init__(self, results: Results) -> None:
        self.results, self.scenario = results, results.scenario
        self.declared = self.scenario.phenomenon
        self.size = self.scenario.population
        self.tracked = min(self.size, self.scenario.tracked)
        self.examined = min(self.size, RANGE_FROM)  # so that memory doesn't grow with the run
        infants = self._first_infants()
        try:
            self.populations = [
                self._population(each, infants) for each in results.manifest["populations"]
            ]
        except (AttributeError, KeyError, IndexError, TypeError):
            raise self._mismatch() from None
        known = [] if self.declared else ["p_adult", *MEASURES]
        found = list(results.summary.measure.unique())
        self.measures = sorted(found, key=[*known, *found].index)
        self.leads = list(dict.fromkeys(each.lead for each in self.populations))
        self.pages = _pages(self.populations)
        for page in self.pages:
            for place, population in enumerate(page):
                population.place = place

    def words(self, measure: str) -> str:
        """A declared hypothesis may share a name with a measure of *one*, but not its meaning."""
        if not self.declared:
            return describe(measure).label
        name = measure.removeprefix("p_")
        return f"Belief in {name}" if name in self.declared.likelihoods else measure

    def type_words(self, kind: str) -> str:
        return kind if self.declared else TYPES.get(kind, kind).partition(":")[0]

    def is_looking(self, measure: str) -> bool:
        return measure == "p_beh" and not self.declared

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
        return ". In a mix, a measure or draw is of the infants who have it" * differ

    @property
    def when(self) -> str:
        generations = self.scenario.generations
        return f"at 18 months{f', in generation {generations.count}' if generations else ''}"

    def _population(self, entry: dict[str, Any], infants: pd.DataFrame) -> Population:
        results, learner, corpus = self.results, entry["learner"], entry["corpus"]

        def own(frame: pd.DataFrame) -> pd.DataFrame:
            return frame[(frame.learner == learner) & (frame.corpus == corpus)]

        summary = own(results.summary).set_index("measure")
        lead = "p_adult" if "p_adult" in summary.index and not self.declared else summary.index[0]
        tables = map(own, (results.intake, results.generations, results.trajectories, infants))
        label = results.label(learner, corpus)
        population = Population(
            learner, corpus, label, entry["input"], entry["theories"], summary, lead, *tables
        )
        if not self._consistent(population):
            raise self._mismatch()
        return population

    def _consistent(self, each: Population) -> bool:
        """A file copied in from another run would give a figure that is silently wrong."""
        mean, ends = each.summary["mean"][each.lead], each.trajectories.query("age == age.max()")
        last = each.generations[each.generations.measure == each.lead]["mean"].iloc[-1]
        finals = each.infants.set_index("infant")[each.lead]
        return (
            (len(finals), len(ends), last) == (self.examined, self.tracked, mean)
            and (self.examined < self.size or np.isclose(finals.mean(), mean))
            and np.allclose(finals[ends.infant], ends.get(each.lead, np.nan), equal_nan=True)
        )

    def _first_infants(self) -> pd.DataFrame:
        return read_parquet(self.results.infants_file, filters=[("infant", "<", self.examined)])

    def _mismatch(self) -> InputError:
        folder = getattr(self.results.infants_file, "parent", "results")
        return InputError(
            f"{folder}: its tables are not all from the same run; childsim rerun makes them again"
        )


def _pages(populations: list[Population]) -> list[list[Population]]:
    """Groups with few enough lines to tell apart. A learner's corpora stay together."""
    groups: dict[str | None, list[Population]] = {}
    for each in populations:
        apart = len(populations) > len(COLOURS) and each.label != each.learner
        groups.setdefault(each.learner if apart else None, []).append(each)
    pages = []
    for group in groups.values():
        length = ceil(len(group) / ceil(len(group) / len(COLOURS)))
        pages += [group[start : start + length] for start in range(0, len(group), length)]
    return pages
