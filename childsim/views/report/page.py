"""Fills the report's template. Everything that it needs is inside it."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from childsim.learning.measures import MEASURES
from childsim.views.chain_html import CHAIN_CSS
from childsim.views.figures.chart import Chart
from childsim.views.figures.study import Study
from childsim.views.report import commands, methods, references, words
from childsim.views.report.findings import findings
from childsim.views.report.replay import replay

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(study: Study, charts: Sequence[Chart], pictures: Path, folder: str) -> str:
    """`pictures` holds the saved charts. `folder` names the results, or is "" if they have none."""
    paragraphs, choices = methods.paragraphs(study), methods.choices(study)
    return _TEMPLATES.get_template("report.html").render(
        study=study,
        manifest=study.results.manifest,
        findings=findings(study),
        charts=charts,
        picture=lambda chart: b64encode((pictures / f"{chart.name}.svg").read_bytes()).decode(),
        replay=replay(study),
        paragraphs=paragraphs,
        learners=methods.learners(study),
        choices=choices,
        references=references.cited([*paragraphs, *choices]),
        commands=commands.commands(study.results, folder),
        folder=folder,
        known_measures=MEASURES,
        words=words,
        chain_css=CHAIN_CSS,
    )
