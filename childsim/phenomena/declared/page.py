"""A declared phenomenon on the live page: each event weighs its hypotheses."""

from collections.abc import Mapping

from childsim.model.agents import Infant
from childsim.views.chain.explainer import Explainer, WeighedReading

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

    def __init__(self, likelihoods: Mapping[str, Mapping[str, float]]) -> None:
        self.likelihoods = likelihoods

    def reason(self, event: object, kind: str) -> str:
        each = (f"{row[kind]:.3g} under {name}" for name, row in self.likelihoods.items())
        return f"its likelihood is {', '.join(each)}"

    def readings(self, infant: Infant) -> list[WeighedReading]:
        if _rule(infant) not in ("conservative", "counting", "bayes") or _has_stopped(infant):
            return []
        beliefs, kind = infant.measures(infant.before), str(infant.kind)
        joint = {name: beliefs[f"p_{name}"] * row[kind] for name, row in self.likelihoods.items()}
        total = sum(joint.values())
        return [WeighedReading(name, each / total) for name, each in joint.items() if total]

    def change(self, infant: Infant) -> str:
        if _has_stopped(infant):
            return "This learner uses only its first t events, and has had them."
        return CHANGES.get(_rule(infant), "")


def _rule(infant: Infant) -> str:
    return infant.peers.theory.rule.name


def _has_stopped(infant: Infant) -> bool:
    return _rule(infant) == "conservative" and infant.before[-1] <= 0
