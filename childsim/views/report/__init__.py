"""`childsim.report`: one HTML file to share, with its figures in a folder beside it."""

from pathlib import Path
from typing import Any

from childsim.errors import InputError
from childsim.experiments.experiment import Experiment
from childsim.experiments.stored import load
from childsim.results.results import Results


def report(
    results: Results | Experiment | str | Path, out: str | Path | None = None, *, code: Any = None
) -> Path:
    """Writes report.html and figures/, and returns the report's path.

    They go in the folder `out`: by default the results' own, or the current one for results that
    were not opened from a folder. Nothing is overwritten, so the next are report-2.html and
    figures-2/. An `out` such as paper.html names the report, with its figures in paper-figures/.
    `code` names the files that hold a folder's own rules or phenomenon.
    """
    if isinstance(results, str | Path):
        folder, shown, found = Path(results), str(results), load(results, code=code)
    elif isinstance(results, Results | Experiment):
        folder, found = results.folder or Path(), results
        shown = folder.name  # the rest of its path is no business of the report's readers
    else:
        raise InputError("a report is of a run or an experiment, or of its folder")
    place = folder if out is None else out
    if isinstance(found, Experiment):
        from childsim.views.report.of_experiment import experiment_report

        return experiment_report(found, shown).write(place)
    import mesa  # noqa: F401 (first, since its import looks through every module loaded so far)

    from childsim.views.report.of_run import run_report

    return run_report(found, shown).write(place)
