"""Fills the report's template. Everything that it needs is inside it."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from childsim.learning.measures import MEASURES
from childsim.views.chain.html import CHAIN_CSS
from childsim.views.figures.chart import Chart
from childsim.views.figures.study import Study
from childsim.views.report import commands, methods, references, words
from childsim.views.report.findings import findings
from childsim.views.report.replay import replay
from childsim.views.templates import template

_TEMPLATE = template(Path(__file__).with_name("report.html"))


def page(study: Study, charts: Sequence[Chart], pictures: Path, folder: str) -> str:
    """`pictures` holds the saved charts. `folder` names the results, or is "" if they have none."""
    paragraphs, choices = methods.paragraphs(study), methods.choices(study)
    return _TEMPLATE.render(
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
