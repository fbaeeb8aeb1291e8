"""Publication figures."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from childsim.experiments.experiment import Experiment
from childsim.experiments.stored import load
from childsim.results.results import Results
from childsim.views.experiments import view_of
from childsim.views.figures import marks as marks  # public, for a phenomenon's own figures
from childsim.views.figures.of_results import results_charts
from childsim.views.run_view import RunView


def figures(source: Any) -> dict[str, Figure]:
    """matplotlib figures by name: of a run or an experiment, its folder, or a replication."""
    if isinstance(source, str | Path):
        source = load(source)
    if isinstance(source, Results):
        charts = results_charts(RunView(source))
    elif isinstance(source, Experiment):
        charts = list(view_of(source).charts(source))
    else:
        charts = source.charts()
    return {chart.name: chart.figure for chart in charts}
