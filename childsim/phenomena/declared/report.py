"""What a report says of a phenomenon that is declared as a table of likelihoods."""

from collections.abc import Iterator

from childsim.phenomena.declared.hypotheses import Declaration
from childsim.phenomena.references import REFERENCES
from childsim.views.reporting import Reporting, ReportTable
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.words import listed, settings


class DeclaredReporting(Reporting):
    references = REFERENCES

    def claim(self, run: RunView, population: PopulationResults) -> str:
        names = {f"p_{name}": name for name in _table(run).rows()}
        if not all(map(population.has, names)):
            return ""
        rows = population.summary.loc[list(names)]
        top = rows["mean"].idxmax()
        apart = rows.ci_low[top] > rows.ci_high.drop(top).max() + 1e-9
        if apart and not run.intervals_too_narrow:
            return f"Mean belief is highest in {names[top]}"
        return "It is unclear which hypothesis is believed most"

    def methods(self, run: RunView) -> Iterator[str]:
        yield (
            f"The hypotheses were {listed(_table(run).rows())}, with the likelihoods below. "
            "One is called the most believed when its 95% interval lies above all the others'."
        )
        if run.generations > 1 and _table(run).speakers_choose == "each-utterance":
            yield "For each utterance, an adult sampled a hypothesis from her beliefs."
        elif run.generations > 1:
            yield (
                "Each adult spoke from one hypothesis, sampled from her beliefs, and her events "
                "were drawn independently."
            )

    def tables(self, run: RunView) -> Iterator[ReportTable]:
        table = _table(run)
        rows = [
            [name, str(table.priors.get(name, "equal")), settings(row)]
            for name, row in table.rows().items()
        ]
        yield ReportTable("Hypotheses", ["Hypothesis", "Prior", "Likelihood of each event"], rows)


def _table(run: RunView) -> Declaration:
    return Declaration(**run.results.manifest["scenario"]["phenomenon"])
