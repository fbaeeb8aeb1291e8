"""What a report says of wh-dependencies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from childsim import Reporting, ReportTable, RunView
from childsim.phenomena.references import REFERENCES
from childsim.phenomena.wh_dependencies import authors
from childsim.phenomena.wh_dependencies.islands import ISLANDS, LOG_PROBABILITY
from childsim.views.report.methods import differences


class WhReporting(Reporting):
    verb, goal = "show", "full set of islands"
    references = REFERENCES

    def reference_lines(self, measure: str) -> Mapping[str, float]:
        return {"No interaction": 0} if measure in ISLANDS else {}

    def unit(self, measure: str) -> str:
        if measure in ISLANDS:
            return "Interaction (log10)"
        return LOG_PROBABILITY if measure in authors.RUN else ""

    def plotted(self, measures: Sequence[str]) -> Sequence[str]:
        own = [name for name in measures if name not in authors.RUN]
        return super().plotted(own or measures)

    def charts(self, run: RunView) -> Iterable[Any]:
        from childsim.phenomena.wh_dependencies import figures  # matplotlib is slow

        return figures.charts(run)

    def methods(self, run: RunView) -> Iterator[str]:
        yield (
            "An event is a wh-dependency, and its type is its path: the phrases that hold the gap "
            "but not the wh-word. An island's interaction is how much more a long dependency costs "
            "with the island than without it, in log10 probability. The complex NP and subject "
            "islands' paths are longer than their controls, so a trigram learner shows those two "
            "before it has heard anything. The whether and adjunct islands need evidence."
        )
        if run.generations > 1:
            yield (
                "An adult built each path from her own trigram counts, choosing each phrase given "
                "the two before it, among the paths that Pearl & Sprouse (2013) count or test."
            )

    def tables(self, run: RunView) -> Iterator[ReportTable]:
        headers = ["Island", "Long, no island", "Long, island", "Example"]
        note = "The short dependency is IP, with or without the island."
        yield ReportTable("The paths that test each island", headers, list(ISLANDS.values()), note)

    def choices(self, run: RunView) -> Iterator[str]:
        yield (
            "The learner follows the program of Pearl & Sprouse (2013). The paths that test each "
            "island, the ages and the exposure were recalled, not read from the paper."
        )
        if any(each.coder == "wh-dependencies" for each in run.corpora.values()):
            yield "The coder is childsim's. It finds no path into an island, even if one is said."
        if (run.results.intake.taken_in < run.results.intake.heard).any():
            yield "The intake filters are childsim's: the authors' learner takes in every path."
        if differences(run):
            yield "Households, noise and differences between infants are childsim's additions."
        if any(each.input.get("mistake_rate") for each in run.populations):
            yield "An infant who mistakes a question doesn't catch its complementizers."
        if run.generations > 1:
            yield "Generations, and how an adult speaks, are childsim's extension of the paper."
