"""A scene, drawn. Each thing is named too, so that nothing rests on colour alone."""

from collections.abc import Sequence
from html import escape

from childsim.phenomena.anaphoric_one.events import Thing
from childsim.views.chain.explainer import Picture

PAINTS = {
    "red": "#D7301F",
    "purple": "#8E44AD",
    "blue": "#3B8FE0",
    "green": "#2CA25F",
    "yellow": "#F5D130",
    "orange": "#F08C1E",
    "pink": "#F4A6C6",
    "brown": "#8B5A2B",
    "black": "#444444",
}
# Outlines in a square of side 48.
SHAPES = {
    "bottle": "M20 3h8v5h-1v6q7 4 7 11v18q0 3-3 3h-14q-3 0-3-3v-18q0-7 7-11v-6h-1zM14 28h20"
    "M14 38h20",
    "ball": "M6 28a18 18 0 1 1 36 0a18 18 0 1 1-36 0zM24 10q-14 18 0 36M24 10q14 18 0 36",
    "cup": "M8 16h26v22q0 8-8 8h-10q-8 0-8-8zM34 20q11 0 11 9t-11 10v-4q7-1 7-6t-7-5z",
    "block": "M6 20l10-9h26v26l-10 9h-26zM6 20h26M32 20v26M32 20l10-9",
    "hat": "M13 39v-21q0-4 11-4t11 4v21h11v6h-44v-6zM13 33h22M13 39h22",
    "car": "M2 40v-9q0-3 8-4l6-9h15l7 9q8 1 8 5v8zM10 27h28M24 18v9"
    "M8 41a5 5 0 1 1 10 0a5 5 0 1 1-10 0zM30 41a5 5 0 1 1 10 0a5 5 0 1 1-10 0z",
}
BLOB = "M6 30q0-18 18-18t18 18q0 16-18 16t-18-16z"  # for any other noun that a student types
LETTER = 7.5  # roughly, the width of one


def picture(caption: str, things: Sequence[Thing], data: object) -> Picture:
    names = [f"{thing.colour} {thing.noun}".strip() for thing in things]
    place = max(52, 4 + LETTER * max(map(len, " ".join(names).split()), default=0))
    parts = [
        f'<g transform="translate({place * (number + 0.5)})">'
        f'<path transform="translate(-20) scale(.83)" d="{SHAPES.get(thing.noun, BLOB)}" '
        f'fill="{PAINTS.get(thing.colour, "#FFFFFF")}" stroke="#222" stroke-width="1.4"/>'
        f'<text y="52">{escape(thing.colour)}</text><text y="67">{escape(thing.noun)}</text></g>'
        for number, thing in enumerate(things)
    ] or [f'<text x="{place / 2}" y="40">nothing</text>']
    words, width = ", ".join(f"a {name}" for name in names) or "nothing", place * len(parts)
    svg = (
        f'<svg viewBox="0 0 {width} 70" style="width:{width / 14:.2f}em" '
        f'role="img" aria-label="{escape(words)}">{"".join(parts)}</svg>'
    )
    return Picture(caption, words, svg, data)
