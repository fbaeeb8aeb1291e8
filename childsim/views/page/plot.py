"""A small plot, written straight to SVG: matplotlib would take most of each step's time."""

from html import escape
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

WIDTH, HEIGHT = 300, 214
LEFT, RIGHT, TOP, BOTTOM = 46, 292, 14, 178


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    whole: bool = False  # ticks only at whole numbers

    def holding(self, values: ArrayLike) -> "Axis":
        """Widened if need be: users' own measures needn't be probabilities."""
        found = np.append(values, (self.low, self.high))
        return self._replace(low=found.min(), high=found.max())

    def ticks(self) -> list[float]:
        found = MaxNLocator(5, steps=[1, 2, 5, 10], integer=self.whole).tick_values(*self[1:3])
        return [tick for tick in found if self.low - 1e-9 <= tick <= self.high + 1e-9]


class Plot:
    def __init__(self, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y
        self.parts: list[str] = []
        self.labels: list[str] = []  # drawn last, so that no data hides one
        for tick in x.ticks():
            self._text(self._across(tick), BOTTOM + 15, f"{tick:g}")
        for tick in y.ticks():
            self._path(f"M{LEFT} {self._up(tick):.1f}H{RIGHT}", "grid")
            self._text(LEFT - 6, self._up(tick) + 4, f"{tick:g}", "end")
        self._path(f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}", "axes")
        self._text((LEFT + RIGHT) / 2, HEIGHT - 5, x.label)
        self._text(-(TOP + BOTTOM) / 2, 11, y.label, "upright")

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        outline = self._pairs(x, low) + self._pairs(x, high)[::-1]
        self._path(f"M{'L'.join(outline)}Z", "band", colour)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str) -> None:
        self._path(f"M{'L'.join(self._pairs(x, y))}", "line", colour)

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, kind: str = "dots") -> None:
        self._path("".join(f"M{pair}h0" for pair in dict.fromkeys(self._pairs(x, y))), kind, colour)

    def level(self, y: float, label: str, *, below: bool = False) -> None:
        self._path(f"M{LEFT} {self._up(y):.1f}H{RIGHT}", "level")
        self._text(LEFT + 5, self._up(y) + (12 if below else -4), label, "start note")

    def ring(self, x: float, y: float) -> None:
        self.parts.append(f'<circle cx="{self._across(x):.1f}" cy="{self._up(y):.1f}" r="4.5"/>')

    def target(self, x: float, y: float, label: str) -> None:
        across, up = self._across(x), self._up(y)
        self._path(f"M{across - 5} {up}l5-5l5 5l-5 5z", "target")
        self._text(across - 8, up - 4, label, "end note")

    def svg(self) -> str:
        label = escape(f"{self.y.label} against {self.x.label}")
        return (
            f'<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">'
            f"{''.join(self.parts + self.labels)}</svg>"
        )

    def _across(self, x: ArrayLike) -> np.ndarray:
        return np.asarray(np.interp(np.asarray(x, float), self.x[1:3], (LEFT, RIGHT)))

    def _up(self, y: ArrayLike) -> np.ndarray:
        return np.asarray(np.interp(np.asarray(y, float), self.y[1:3], (BOTTOM, TOP)))

    def _pairs(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        pairs = zip(self._across(x).tolist(), self._up(y).tolist(), strict=True)
        return [f"{across:.1f} {up:.1f}" for across, up in pairs]

    def _path(self, outline: str, kind: str, colour: str = "inherit") -> None:
        self.parts.append(f'<path class="{kind}" style="color:{colour}" d="{outline}"/>')

    def _text(
        self, x: float | np.ndarray, y: float | np.ndarray, text: str, kind: str = ""
    ) -> None:
        self.labels.append(f'<text x="{x:.1f}" y="{y:.1f}" class="{kind}">{escape(text)}</text>')
