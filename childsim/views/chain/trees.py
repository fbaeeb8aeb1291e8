"""The competing antecedents, each as a part of the mentioned phrase's tree, and their drawing."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from childsim.learning.rule import Reading
from childsim.phenomena.anaphoric_one.events import Event

if TYPE_CHECKING:
    from nltk import Tree

COLUMN, LEVEL = 38, 21  # pixels between words, and between a node and its parent


class Antecedent(NamedTuple):
    category: str
    words: str
    weight: float
    phrase: str  # the whole mentioned phrase, in brackets
    position: tuple[int, ...]  # of the antecedent in that tree


def antecedents(
    event: Event, readings: Sequence[Reading], *, in_dp: bool
) -> tuple[Antecedent, ...]:
    noun = f"(N′ (N⁰ {event.noun}))"
    modified = f"(Adj {event.modifier}) {noun}" if event.modifier else noun
    if in_dp:
        phrase = f"(DP (D a) (NP {modified}))"
    else:
        phrase = f"(NP (Det a) {f'(N′ {modified})' if event.modifier else noun})"
    tree, found = _parse(phrase), []
    for category, with_property, weight in readings:
        nodes = [at for at in tree.treepositions() if _label(tree[at]) == category]
        position = nodes[0 if with_property else -1]  # of two N′, the upper holds the property
        words = " ".join(tree[position].leaves())
        found.append(Antecedent(category, words, float(weight), phrase, position))
    return tuple(found)


def tree_svg(antecedent: Antecedent) -> str:
    """The phrase's tree, with the antecedent's part marked `in` and the rest `out`."""
    tree, top = _parse(antecedent.phrase), antecedent.position
    leaves = tree.treepositions("leaves")
    x = {at: COLUMN * (number + 0.5) for number, at in enumerate(leaves)}
    parts = []
    for at in tree.treepositions("postorder"):
        if at not in x:
            x[at] = (x[(*at, 0)] + x[(*at, len(tree[at]) - 1)]) / 2
    for at, across in x.items():
        down, inside = LEVEL * len(at) + 11, at[: len(top)] == top
        classes = ("in" if inside else "out") + (" word" if at in leaves else "")
        text = escape(_label(tree[at]))
        parts.append(f'<text x="{across}" y="{down}" class="{classes}">{text}</text>')
        if at:
            parts.append(
                f'<path d="M{x[at[:-1]]} {down - LEVEL + 3}L{across} {down - 11}" '
                f'class="{"in" if inside and at != top else "out"}"/>'
            )
    width, height = COLUMN * len(leaves) + 8, LEVEL * (tree.height() - 1) + 15
    label = escape(f"{antecedent.words} as {antecedent.category}")
    return (
        f'<svg class="tree" viewBox="-4 0 {width} {height}" style="width:{width / 14:.2f}em" '
        f'role="img" aria-label="{label}">{"".join(parts)}</svg>'
    )


def _parse(phrase: str) -> "Tree":
    from nltk import Tree  # slow to import

    return Tree.fromstring(phrase)


def _label(node: "Tree | str") -> str:
    return node if isinstance(node, str) else node.label()
