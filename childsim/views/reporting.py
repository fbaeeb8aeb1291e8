"""What a phenomenon adds to figures and reports."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from childsim.learning.phenomenon import Phenomenon

if TYPE_CHECKING:
    from childsim.views.figures.chart import Chart
    from childsim.views.run_view import PopulationResults, RunView

MAX_PANELS = 9


class Finding(NamedTuple):
    subject: str
    text: str
    verdict: str = ""  # succeeds, fails, unclear or divided
    tag: str = ""  # the verdict in the phenomenon's words


class ReportTable(NamedTuple):
    """Each row's first cell names it. A cell's lines after its first are set smaller."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    numeric: bool = False


class Reporting:
    """`Phenomenon.report()` returns one. Override only what the defaults get wrong."""

    verb, goal = "meet", ""  # as in "infants meet the goal"; by default, the criterion itself
    references: Mapping[str, str] = {}  # by authors; listed where the methods name them

    def reference_lines(self, measure: str) -> Mapping[str, float]:
        """Values to mark by name, in place of the adult's."""
        return {}

    def unit(self, measure: str) -> str:
        """An axis's label. Without one, a measure named p_... is shown from 0 to 1."""
        return ""

    def plotted(self, measures: Sequence[str]) -> Sequence[str]:
        """The measures that get a plot each."""
        return measures[:MAX_PANELS]

    def claim(self, run: "RunView", population: "PopulationResults") -> str:
        """For the headline, where there is no verdict: a sentence to go before "under LEARNER"."""
        return ""

    def remarks(self, run: "RunView", population: "PopulationResults") -> Iterable[str]:
        """More sentences on one learner's outcome."""
        return ()

    def methods(self, run: "RunView") -> Iterable[str]:
        """The sentences of a paragraph."""
        return ()

    def choices(self, run: "RunView") -> Iterable[str]:
        """What was decided here, where the papers are silent."""
        return ()

    def tables(self, run: "RunView") -> Iterable[ReportTable]:
        """For the methods."""
        return ()

    def charts(self, run: "RunView") -> Iterable["Chart"]:
        return ()


def sentences_of(given: Iterable[str] | None) -> list[str]:
    """A user's method may return one text, which must not be taken letter by letter."""
    return [given] if isinstance(given, str) else list(given or ())


def reporting(phenomenon: Phenomenon) -> Reporting:
    return phenomenon.report() if phenomenon.report else Reporting()
