"""Publication figures, of a run's results or of the replication."""

from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from childsim.experiments.results import Results, load
from childsim.views.figures.of_results import results_charts
from childsim.views.figures.study import Study

if TYPE_CHECKING:
    from childsim.experiments.replication import Replication


def figures(source: "Results | Replication | str | Path") -> dict[str, Figure]:
    """matplotlib figures by name, for results, a results folder or `childsim.replicate()`."""
    if isinstance(source, str | Path):
        source = load(source)
    if isinstance(source, Results):
        charts = results_charts(Study(source))
    else:
        # Only this needs the simulator, which is slow to import.
        from childsim.experiments.replication_curves import trace
        from childsim.views.figures.of_replication import replication_charts

        charts = replication_charts(source, trace(source))
    return {chart.name: chart.figure for chart in charts}
