"""Publication figures, of a run's results or of the replication."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from childsim.experiments.stored import load
from childsim.results.results import Results
from childsim.views.figures import marks as marks  # public, for a phenomenon's own figures
from childsim.views.figures.of_results import results_charts
from childsim.views.run_view import RunView


def figures(source: Any) -> dict[str, Figure]:
    """matplotlib figures by name: of a run, a sweep or their folder, a search or a replication."""
    if isinstance(source, str | Path):
        source = load(source)
    if isinstance(source, Results):
        charts = results_charts(RunView(source))
    elif hasattr(source, "charts"):
        charts = source.charts()
    else:
        from childsim.views.experiments.charts import experiment_charts  # needs the simulator

        charts = experiment_charts(source)
    return {chart.name: chart.figure for chart in charts}
