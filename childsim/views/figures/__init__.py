"""Publication figures, of a run's results or of the replication."""

from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from childsim.experiments.stored import load
from childsim.results.results import Results
from childsim.views.figures.of_results import results_charts
from childsim.views.figures.study import Study

if TYPE_CHECKING:
    from childsim.experiments.searches.findings import Findings
    from childsim.experiments.sweeps.sweep import Sweep
    from childsim.phenomena.anaphoric_one.replication import Replication


def figures(source: "Results | Replication | Sweep | Findings | str | Path") -> dict[str, Figure]:
    """matplotlib figures by name: of a run, a sweep or their folder, a search or a replication."""
    if isinstance(source, str | Path):
        source = load(source)
    if isinstance(source, Results):
        charts = results_charts(Study(source))
    else:
        # Only these need the simulator, which is slow to import.
        from childsim.phenomena.anaphoric_one.replication import Replication
        from childsim.phenomena.anaphoric_one.replication_curves import trace
        from childsim.views.experiments.charts import experiment_charts
        from childsim.views.figures.of_replication import replication_charts

        if isinstance(source, Replication):
            charts = replication_charts(source, trace(source))
        else:
            charts = experiment_charts(source)
    return {chart.name: chart.figure for chart in charts}
