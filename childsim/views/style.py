"""The colours and markers of every picture, in figures and on the live page."""

import re
from typing import Any

# Okabe and Ito's (2008) palette for colour-blind readers, less its yellow: too faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vPX"  # so that lines can be told apart without colour
INK, GREY, FAINT = "#222222", "#666666", "#E6E6E6"


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def marker(place: int) -> str:
    """Shifted each time that the colours start again, so that 49 lines all differ."""
    return MARKERS[(place + place // len(COLOURS)) % len(MARKERS)]


def pen(place: int) -> dict[str, Any]:
    """matplotlib's keywords for the line in this place, counted from 0."""
    dashes = ("-", "--", ":", "-.")[place // len(COLOURS) % 4]
    return {"color": colour(place), "marker": marker(place), "linestyle": dashes, "markersize": 4.5}


def as_label(text: object) -> str:
    """Text that matplotlib shows as it is, where two dollar signs would start a formula."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f]", " ", str(text))  # these would make an SVG file invalid
    # The font's own prime is so small that it is missed; this twin of it is larger.
    return text.replace("$", r"\$").replace("′", "ʹ")
