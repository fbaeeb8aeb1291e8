"""Any report, of a run or of an experiment: one HTML file, with its figures in a folder."""

import os
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from childsim.experiments.experiment import Experiment
from childsim.files import expanded, new_file, new_folder, refuse_existing
from childsim.results.results import Results
from childsim.views.figures.chart import Chart, save_charts
from childsim.views.reporting import Finding, ReportTable
from childsim.views.templates import template

_TEMPLATE = template(Path(__file__).with_name("report.html"))


class ReplaySection(NamedTuple):
    words: str  # what is shown, or why nothing is
    steps: Mapping[str, list[str]] = {}  # by the learners shown side by side: each step's HTML
    glossary: str = ""  # HTML
    css: str = ""


@dataclass
class Report:
    """All is plain text, and whatever is empty is left out."""

    results: Results | Experiment  # the report also shows their notes, versions and users' rules
    title: str
    lede: str  # what was done, in a line
    headline: str  # what came of it
    findings: Mapping[str, Sequence[Finding]]  # by heading
    charts: Sequence[Chart]
    tables: Sequence[ReportTable]
    methods: Sequence[str]  # paragraphs
    method_tables: Sequence[ReportTable]
    commands: Mapping[str, tuple[str, Sequence[str]]]  # by name: a sentence, and a command's words
    replay: ReplaySection | None = None
    choices: Sequence[str] = ()
    references: Mapping[str, str] = field(default_factory=dict)  # by authors

    @property
    def cited(self) -> list[str]:
        text = " ".join([*self.methods, *self.choices])
        return sorted(work for authors, work in self.references.items() if authors in text)

    def write(self, out: str | Path) -> Path:
        """`out` is a folder, or the HTML file's name. Nothing is overwritten."""
        html, pictures = _places(expanded(out))
        refuse_existing(html)
        refuse_existing(pictures)
        with new_file(html) as draft, new_folder(pictures) as drafts:
            save_charts(self.charts, drafts)
            images = [(drafts / f"{chart.name}.svg").read_bytes() for chart in self.charts]
            text = _TEMPLATE.render(report=self, images=[b64encode(x).decode() for x in images])
            draft.write_text(text, encoding="utf-8")
        return html


def _places(out: Path) -> tuple[Path, Path]:
    if out.suffix.lower() == ".html" and not out.is_dir():
        return out, out.with_name(f"{out.stem}-figures")
    endings = (f"-{number}" if number > 1 else "" for number in count(1))
    pairs: Iterator[tuple[Path, Path]]
    pairs = ((out / f"report{ending}.html", out / f"figures{ending}") for ending in endings)
    # An experiment's folder has figures/ from the start.
    pairs = chain([next(pairs), (out / "report.html", out / "report-figures")], pairs)
    return next(pair for pair in pairs if not any(map(os.path.lexists, pair)))
