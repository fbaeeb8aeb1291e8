"""Chains as HTML. Put CHAIN_CSS in the document once; sizes follow its font size."""

from pathlib import Path

from childsim.learning.measures import describe
from childsim.views.chain import Chain
from childsim.views.chain.scene import scene_svg
from childsim.views.chain.trees import tree_svg
from childsim.views.templates import template

CHAIN_CSS = Path(__file__).with_name("chain.css").read_text(encoding="utf-8")
_TEMPLATE = template(Path(__file__).with_name("chain.html"))
_TEMPLATE.globals.update(describe=describe, scene_svg=scene_svg, tree_svg=tree_svg)


def chain_html(*chains: Chain, colours: tuple[str, ...] = ()) -> str:
    """One chain, or several side by side. What they have in common is shown once."""
    shared = len({(each.heard, each.kind) for each in chains}) == 1
    return _TEMPLATE.render(chains=chains, hearers=chains[: 1 if shared else None], colours=colours)
