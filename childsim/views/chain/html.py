"""Chains as HTML. Put CHAIN_CSS in the document once; sizes follow its font size."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from childsim.engine.plan import Plan
from childsim.views.chain import Chain
from childsim.views.chain.explainer import WeighedReading, explainer
from childsim.views.templates import template

MOST_BELIEFS = 8
CHAIN_CSS = Path(__file__).with_name("chain.css").read_text(encoding="utf-8")
_TEMPLATE = template(Path(__file__).with_name("chain.html"))


def chain_html(*chains: Chain, colours: Sequence[str] = ()) -> str:
    """Learners who heard the same event are shown together, and any others below them."""
    groups: list[list[tuple[Chain, str]]] = []
    for chain, colour in zip(chains, colours or ["#999"] * len(chains), strict=True):
        for group in groups:
            if (group[0][0].heard, group[0][0].kind) == (chain.heard, chain.kind):
                group.append((chain, colour))
                break
        else:
            groups.append([(chain, colour)])
    return "".join(
        _TEMPLATE.render(learners=group, weights=_weights(group), most_moved=_most_moved)
        for group in groups
    )


def glossary_html(plan: Plan) -> str:
    terms = explainer(plan.environment.phenomenon).glossary.items()
    rows = "".join(f"<p><b>{escape(term)}</b>: {escape(text)}</p>" for term, text in terms)
    return f'<div class="glossary">{rows}</div>' if rows else ""


def _weights(group: list[tuple[Chain, str]]) -> dict[WeighedReading, list[tuple[str, str, float]]]:
    """Each reading once, with every learner that weighs it."""
    found: dict[WeighedReading, list[tuple[str, str, float]]] = {}
    for chain, colour in group:
        for reading in chain.readings:
            weighers = found.setdefault(reading._replace(weight=0), [])
            weighers.append((chain.learner, colour, reading.weight))
    return found


def _most_moved(chain: Chain) -> list[str]:
    """A measure that is larger than any probability goes by its change for its size."""
    after, before = chain.after, chain.before
    moved = sorted(after, key=lambda x: -abs(after[x] - before[x]) / max(abs(after[x]), 1))
    return [name for name in chain.after if name in moved[:MOST_BELIEFS]]
