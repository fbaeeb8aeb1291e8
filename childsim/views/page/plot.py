"""A small plot, written straight to SVG: matplotlib would take most of each step's time.

Places are percentages, so the plot stretches to its box while text and marks keep their size.
"""

from html import escape
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from childsim.views.style import COLOURS, colour

# Five marks and seven colours make 35 pairs.
MARKS = (
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-4-4h8v8h-8z",
    "M0-5l5 9h-10z",
    "M0-5l5 5l-5 5l-5-5z",
    "M0 5l5-9h-10z",
)
DASHES = ("none", "7 5", "1 5")


class PlotAxis(NamedTuple):
    label: str
    low: float
    high: float
    whole: bool = False  # ticks only at whole numbers

    def holding(self, values: ArrayLike) -> "PlotAxis":
        """Widened if need be: users' own measures needn't be probabilities."""
        found = np.append(values, (self.low, self.high))
        found = found[np.isfinite(found)]
        low, high = (found.min(), found.max()) if len(found) else (0, 1)
        margin = 1 if low == high else 0
        return self._replace(low=low - margin, high=high + margin)

    def ticks(self) -> list[float]:
        found = MaxNLocator(5, steps=[1, 2, 5, 10], integer=self.whole).tick_values(
            self.low, self.high
        )
        return [tick for tick in found if self.low - 1e-9 <= tick <= self.high + 1e-9]

    def percent(self, values: ArrayLike) -> np.ndarray:
        return np.asarray(np.interp(np.asarray(values, float), (self.low, self.high), (0, 100)))


def mark(plan: int) -> str:
    return f'<path class="mark" fill="{colour(plan)}" d="{MARKS[plan % len(MARKS)]}"/>'


class SvgPlot:
    def __init__(self, x: PlotAxis, y: PlotAxis) -> None:
        self.x, self.y = x, y
        self.stretched: list[str] = []
        self.fixed: list[str] = []
        for tick in x.ticks():
            self._at(tick, y.low, f'<text y="1.25em">{tick:g}</text>')
        for tick in y.ticks():
            self._path("grid", [x.low, x.high], [tick, tick])
            self._at(x.low, tick, f'<text class="end" x="-.4em" y=".35em">{tick:.4g}</text>')
        self._path("axes", [x.low, x.low, x.high], [y.high, y.low, y.low])

    def band(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, plan: int) -> None:
        self._path("band", [*x, *x[::-1]], [*low, *high[::-1]], f"fill:{colour(plan)}")

    def line(self, x: ArrayLike, y: ArrayLike, plan: int) -> None:
        dashes = DASHES[plan // len(COLOURS) % len(DASHES)]
        self._path("line", x, y, f"stroke:{colour(plan)};stroke-dasharray:{dashes}")

    def dots(self, x: ArrayLike, y: ArrayLike, plan: int) -> None:
        dots = "".join(f"M{pair}h.01" for pair in dict.fromkeys(self._pairs(x, y)))
        self.stretched.append(f'<path class="dots" style="stroke:{colour(plan)}" d="{dots}"/>')

    def mark(self, x: float, y: float, plan: int, *, ringed: bool = False) -> None:
        ring = '<circle r="7"/>' if ringed else ""
        self._at(x, y, ring + mark(plan))

    def level(self, y: float, label: str, *, below: bool = False) -> None:
        self._path("level", [self.x.low, self.x.high], [y, y])
        place = f'x=".4em" y="{1.1 if below else -0.35}em"'
        self._at(self.x.low, y, f'<text class="start note" {place}>{escape(label)}</text>')

    def target(self, x: float, y: float, label: str) -> None:
        text = f'<text class="end note" x="-.7em" y="-.5em">{escape(label)}</text>'
        self._at(x, y, f'<path class="target" d="M-6-6l12 12M6-6l-12 12"/>{text}')

    def html(self) -> str:
        x, y = escape(self.x.label), escape(self.y.label)
        return (
            f'<div class="plot-box"><span class="upright">{y}</span>'
            f'<svg class="plot" role="img" aria-label="{y} against {x}">'
            f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{"".join(self.stretched)}</svg>'
            f"{''.join(self.fixed)}</svg><span>{x}</span></div>"
        )

    def _pairs(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        pairs = zip(self.x.percent(x).tolist(), self.y.percent(y).tolist(), strict=True)
        return [f"{across:.1f} {100 - up:.1f}" for across, up in pairs]

    def _path(self, kind: str, x: ArrayLike, y: ArrayLike, style: str = "") -> None:
        outline = "L".join(self._pairs(x, y))
        self.stretched.append(f'<path class="{kind}" style="{style}" d="M{outline}"/>')

    def _at(self, x: float, y: float, drawing: str) -> None:
        across, down = self.x.percent(x), 100 - self.y.percent(y)
        self.fixed.append(f'<svg x="{across:.1f}%" y="{down:.1f}%">{drawing}</svg>')
