"""A competing antecedent, drawn as a part of the mentioned phrase's tree."""

from html import escape
from itertools import accumulate

from nltk import Tree

from childsim.phenomena.anaphoric_one.events import Event, Reading
from childsim.phenomena.anaphoric_one.page.scene import LETTER
from childsim.views.chain.explainer import WeighedReading

LEVEL = 21  # from a node to its parent
PRIME = '<tspan dy="3" style="font-size:20px">′</tspan>'  # large, or N′ looks like N⁰


def weighed(event: Event, reading: Reading, *, in_dp: bool) -> WeighedReading:
    noun = Tree("N′", [Tree("N⁰", [event.noun])])
    words = [Tree("Adj", [event.modifier]), noun] if event.modifier else [noun]
    if in_dp:
        tree = Tree("DP", [Tree("D", ["a"]), Tree("NP", words)])
    else:
        tree = Tree("NP", [Tree("Det", ["a"]), Tree("N′", words) if event.modifier else noun])
    nodes = [at for at in tree.treepositions() if _label(tree[at]) == reading.category]
    top = nodes[0 if reading.with_property else -1]  # of two N′, the upper holds the property
    antecedent = " ".join(tree[top].leaves())
    return WeighedReading(antecedent, float(reading.weight), reading.category, _svg(tree, top))


def _svg(tree: Tree, top: tuple[int, ...]) -> str:
    """The part under `top` is bold."""
    leaves, widths = tree.treepositions("leaves"), [LETTER * max(len(w), 4) for w in tree.leaves()]
    x = {at: end - w / 2 for at, w, end in zip(leaves, widths, accumulate(widths), strict=True)}
    for at in tree.treepositions("postorder"):
        if at not in x:
            x[at] = (x[(*at, 0)] + x[(*at, len(tree[at]) - 1)]) / 2
    parts = []
    for at, across in x.items():
        down, inside = LEVEL * len(at) + 12, at[: len(top)] == top
        style = "font-weight:700" if inside else "fill:#666"
        style += ";font-style:italic" if at in leaves else ";font-size:14px"
        text = escape(_label(tree[at])).replace("′", PRIME)
        parts.append(f'<text x="{across}" y="{down}" style="{style}">{text}</text>')
        if at:
            parts.append(
                f'<path d="M{x[at[:-1]]} {down - LEVEL + 3}L{across} {down - 12}" '
                f'stroke="{"#222" if inside and at != top else "#aaa"}"/>'
            )
    width, height = sum(widths), LEVEL * (tree.height() - 1) + 16
    return (
        f'<svg class="tree" viewBox="0 0 {width} {height}" style="width:{width / 14:.2f}em" '
        f'aria-hidden="true">{"".join(parts)}</svg>'
    )


def _label(node: Tree | str) -> str:
    return node if isinstance(node, str) else node.label()
