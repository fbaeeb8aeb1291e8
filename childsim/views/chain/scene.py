"""A scene, drawn. Each thing is named too, so that nothing rests on colour alone."""

from collections.abc import Sequence
from html import escape

from childsim.phenomena.anaphoric_one.events import Thing

PAINTS = {
    "red": "#D7301F",
    "purple": "#8E44AD",
    "blue": "#3B8FE0",
    "green": "#2CA25F",
    "yellow": "#F5D130",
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
PLACE = 80  # the width that a thing and its name take


def thing_name(thing: Thing) -> str:
    return f"{thing.colour} {thing.noun}".strip()


def scene_words(things: Sequence[Thing]) -> str:
    return ", ".join(f"a {thing_name(thing)}" for thing in things) or "nothing"


def scene_svg(things: Sequence[Thing]) -> str:
    parts = [
        f'<g transform="translate({PLACE * (place + 0.5)})">'
        f'<path transform="translate(-24)" d="{SHAPES[thing.noun]}" '
        f'fill="{PAINTS.get(thing.colour, "#FFFFFF")}"/>'
        f'<text y="60">{escape(thing_name(thing))}</text></g>'
        for place, thing in enumerate(things)
    ] or [f'<text x="{PLACE / 2}" y="36">nothing</text>']
    width = PLACE * len(parts)
    return (
        f'<svg class="scene" viewBox="0 0 {width} 64" style="width:{width / 14:.2f}em" '
        f'role="img" aria-label="{escape(scene_words(things))}">{"".join(parts)}</svg>'
    )
