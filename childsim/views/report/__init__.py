"""`childsim.report`: one HTML file to share, with its figures in a folder beside it."""

import os
from itertools import count
from pathlib import Path

from childsim.errors import InputError
from childsim.files import expanded, new_file, new_folder, refuse_existing
from childsim.results.results import Results, load
from childsim.views.figures.chart import save_charts
from childsim.views.figures.of_results import results_charts
from childsim.views.figures.study import Study
from childsim.views.report.page import page


def report(results: Results | str | Path, out: str | Path | None = None) -> Path:
    """Writes report.html and figures/, and returns the report's path.

    They go in the folder `out`: by default the results' own, or the current one for results that
    were not opened from a folder. Nothing is overwritten, so the next are report-2.html and
    figures-2/. An `out` such as paper.html names the report, with its figures in paper-figures/.
    """
    if isinstance(results, Results):
        file = results.infants_file
        folder = file.parent if isinstance(file, Path) else Path()
        shown = folder.name  # the rest of its path is no business of the report's readers
    elif not isinstance(results, str | os.PathLike):
        raise InputError("a report is of a run; for a sweep or a search, use childsim.figures")
    else:
        folder, shown, results = Path(results), str(results), load(results)
    html, pictures = _places(expanded(folder if out is None else out))
    refuse_existing(html)
    refuse_existing(pictures)
    study = Study(results)
    charts = results_charts(study)
    with new_file(html) as draft, new_folder(pictures) as drafts:
        save_charts(charts, drafts)
        draft.write_text(page(study, charts, drafts, shown), encoding="utf-8")
    return html


def _places(out: Path) -> tuple[Path, Path]:
    if out.suffix.lower() == ".html" and not out.is_dir():
        return out, out.with_name(f"{out.stem}-figures")
    endings = (f"-{number}" if number > 1 else "" for number in count(1))
    pairs = ((out / f"report{ending}.html", out / f"figures{ending}") for ending in endings)
    return next(pair for pair in pairs if not any(map(os.path.lexists, pair)))
