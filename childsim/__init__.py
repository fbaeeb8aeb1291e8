"""childsim: an agent-based simulator of language learning.

    import childsim
    childsim.run(infants=500).summary

Names load on first use, so that importing childsim is quick.
"""

from importlib import import_module
from typing import Any

from childsim.phenomena import EXPORTS

__version__ = "0.1.0"

_HOMES = {
    "run": "experiments.runs.run",
    "rerun": "experiments.stored",
    "load": "experiments.stored",
    "Results": "results.results",
    "replicate": "experiments.replicate",
    "sweep": "experiments.sweeps.sweep",
    "Sweep": "experiments.sweeps.sweep",
    "search_filters": "experiments.searches.filters",
    "search_threshold": "experiments.searches.threshold",
    "fit": "experiments.fitting.fit",
    "sensitivity": "experiments.sensitivity",
    "figures": "views.figures",
    "Explainer": "views.chain.explainer",
    "Reporting": "views.reporting",
    "Picture": "views.chain.explainer",
    "Chart": "views.figures.chart",
    "save_charts": "views.figures.chart",
    "marks": "views.figures",
    "ReportTable": "views.reporting",
    "RunView": "views.run_view",
    "PopulationResults": "views.run_view",
    "report": "views.report",
    "count_corpus": "corpus.counts.counting",
    "read_transcripts": "corpus.readers.frames",
    "coder": "corpus.coding.own_coder",
    "Coder": "corpus.coder",
    "Utterance": "corpus.utterance",
    "Word": "corpus.utterance",
    "lazily": "phenomena",
    "view": "views.page.launch",
    "review": "views.review.server",
    "review_summary": "views.review.summary",
    "agree": "corpus.sheets.agreement",
    "check": "checks",
    "Scenario": "scenario.scenario",
    "Learner": "scenario.learners",
    "Model": "model.model",
    "Caregiver": "model.agents",
    "Infant": "model.agents",
    "Phenomenon": "learning.phenomenon",
    "Measure": "learning.phenomenon",
    "NamedLearner": "learning.phenomenon",
    "BuiltInCorpus": "learning.phenomenon",
    "Speech": "learning.phenomenon",
    "Change": "learning.phenomenon",
    "Setting": "learning.settings",
    "Rule": "learning.rule",
    "Array": "learning.arrays",
    "EventColumns": "learning.event_columns",
    "rule": "learning.own_rule",
    "intake_filter": "learning.filters",
    "InputError": "errors",
} | EXPORTS
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "list":  # kept out of __all__, where it would hide Python's own
        return import_module("childsim.views.terminal.listing").frames
    if name not in _HOMES:
        raise AttributeError(f"module 'childsim' has no attribute '{name}'")
    return getattr(import_module(f"childsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
