"""A competing antecedent, drawn as a part of the mentioned phrase's tree."""

from html import escape
from itertools import accumulate
from typing import Any

from childsim.phenomena.anaphoric_one.events import Event, Reading
from childsim.phenomena.anaphoric_one.page.scene import LETTER
from childsim.views.chain.explainer import WeighedReading

Tree = tuple[Any, ...]  # a label, and then each daughter: a tree or a word
Place = tuple[int, ...]  # which daughter to take at each step from the root

LEVEL = 21  # from a node to its parent
PRIME = '<tspan dy="3" style="font-size:20px">′</tspan>'  # large, or N′ looks like N⁰


def weighed(event: Event, reading: Reading, *, in_dp: bool) -> WeighedReading:
    nodes = _nodes(_noun_phrase(event, in_dp=in_dp))
    places = sorted(at for at, node in nodes.items() if _label(node) == reading.category)
    top = places[0 if reading.with_property else -1]  # of two N′, the upper holds the property
    words = (node for at, node in nodes.items() if isinstance(node, str) and at[: len(top)] == top)
    antecedent = " ".join(words)
    return WeighedReading(antecedent, float(reading.weight), reading.category, _svg(nodes, top))


def _noun_phrase(event: Event, *, in_dp: bool) -> Tree:
    noun = ("N′", ("N⁰", event.noun))
    parts = (("Adj", event.modifier), noun) if event.modifier else (noun,)
    if in_dp:
        return "DP", ("D", "a"), ("NP", *parts)
    return "NP", ("Det", "a"), ("N′", *parts) if event.modifier else noun


def _nodes(tree: Tree | str, at: Place = ()) -> dict[Place, Tree | str]:
    """Each after its daughters."""
    found: dict[Place, Tree | str] = {}
    for number, daughter in enumerate(() if isinstance(tree, str) else tree[1:]):
        found |= _nodes(daughter, (*at, number))
    return found | {at: tree}


def _svg(nodes: dict[Place, Tree | str], top: Place) -> str:
    """The part under `top` is bold."""
    words = [at for at, node in nodes.items() if isinstance(node, str)]
    widths = [LETTER * max(len(nodes[at]), 4) for at in words]
    x = {at: end - w / 2 for at, w, end in zip(words, widths, accumulate(widths), strict=True)}
    for at, node in nodes.items():
        if at not in x:
            x[at] = (x[(*at, 0)] + x[(*at, len(node) - 2)]) / 2
    parts = []
    for at, across in x.items():
        down, inside = LEVEL * len(at) + 12, at[: len(top)] == top
        style = "font-weight:700" if inside else "fill:#666"
        style += ";font-style:italic" if at in words else ";font-size:14px"
        text = escape(_label(nodes[at])).replace("′", PRIME)
        parts.append(f'<text x="{across}" y="{down}" style="{style}">{text}</text>')
        if at:
            parts.append(
                f'<path d="M{x[at[:-1]]} {down - LEVEL + 3}L{across} {down - 12}" '
                f'stroke="{"#222" if inside and at != top else "#aaa"}"/>'
            )
    width, height = sum(widths), LEVEL * max(map(len, words)) + 16
    return (
        f'<svg class="tree" viewBox="0 0 {width} {height}" style="width:{width / 14:.2f}em" '
        f'aria-hidden="true">{"".join(parts)}</svg>'
    )


def _label(node: Tree | str) -> str:
    return node if isinstance(node, str) else node[0]
