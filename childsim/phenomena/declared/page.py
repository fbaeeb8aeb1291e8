"""A declared phenomenon on the live page: each event weighs its hypotheses."""

from heapq import nlargest
from types import SimpleNamespace

from childsim.errors import some
from childsim.learning.rule import Settings
from childsim.model.agents import Infant
from childsim.phenomena.declared.hypotheses import Hypotheses
from childsim.views.chain.explainer import Explainer, WeighedReading

SHOWN = 8  # hypotheses
CHANGES = {
    "conservative": "Each belief moves 1/(t + 1) of the way towards its weight.",
    "counting": "Each hypothesis's count grows by its weight, so belief moves towards that.",
    "bayes": "By exact Bayes, these weights are the new beliefs.",
    "variational": "It samples one hypothesis, which gains if it allows the event, or else loses.",
}


class DeclaredExplainer(Explainer):
    glossary = {
        "Likelihood": "how often an event would be heard if a hypothesis were true.",
        "Filter": "decides which events a learner learns from.",
        "Weight": "belief in a hypothesis times the event's likelihood, as a share of all.",
    }

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses = hypotheses

    def reason(self, event: object, kind: str) -> str:
        each = [f"{x:.3g} under {name}" for name, x in self._likelihoods(kind).items()]
        return f"its likelihood is {some(each, SHOWN)}"

    def _likelihoods(self, kind: str, settings: Settings = None) -> dict[str, float]:
        table = self.hypotheses.likelihoods(settings or SimpleNamespace())
        row = table[self.hypotheses.types.index(kind), :, 0].tolist()
        return dict(zip(self.hypotheses.names, row, strict=True))

    def readings(self, infant: Infant) -> list[WeighedReading]:
        if _rule(infant) not in ("conservative", "counting", "bayes") or _has_stopped(infant):
            return []
        beliefs, kind = infant.measures(infant.before), str(infant.kind)
        likelihoods = self._likelihoods(kind, infant.settings)
        joint = {name: beliefs[f"p_{name}"] * each for name, each in likelihoods.items()}
        total = sum(joint.values())
        shown = list(joint) if len(joint) <= SHOWN else nlargest(SHOWN, joint, joint.__getitem__)
        return [WeighedReading(name, joint[name] / total) for name in shown if total]

    def change(self, infant: Infant) -> str:
        if _has_stopped(infant):
            return "This learner uses only its first t events, and has had them."
        return CHANGES.get(_rule(infant), "")


def _rule(infant: Infant) -> str:
    return infant.peers.theory.rule.name


def _has_stopped(infant: Infant) -> bool:
    return _rule(infant) == "conservative" and infant.before[-1] <= 0
