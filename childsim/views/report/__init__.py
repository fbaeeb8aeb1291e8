"""`childsim.report`: one HTML file to share, with its figures in a folder beside it."""

import os
from pathlib import Path

from childsim.errors import InputError
from childsim.results.results import Results, load


def report(results: Results | str | Path, out: str | Path | None = None) -> Path:
    """Writes report.html and figures/, and returns the report's path.

    They go in the folder `out`: by default the results' own, or the current one for results that
    were not opened from a folder. Nothing is overwritten, so the next are report-2.html and
    figures-2/. An `out` such as paper.html names the report, with its figures in paper-figures/.
    """
    from childsim.views.report.of_run import run_report  # the replay loads the simulator

    if isinstance(results, Results):
        file = results.infants_file
        folder = file.parent if isinstance(file, Path) else Path()
        shown = folder.name  # the rest of its path is no business of the report's readers
    elif not isinstance(results, str | os.PathLike):
        raise InputError("a report is of a run; for a sweep or a search, use childsim.figures")
    else:
        folder, shown, results = Path(results), str(results), load(results)
    return run_report(results, shown).write(folder if out is None else out)
