"""The population's half of the page: plots and tables, as HTML."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from childsim.engine.cohort import beliefs_of
from childsim.engine.plan import Plan
from childsim.views.chain.explainer import explainer
from childsim.views.page.live_run import CurvePoint, LiveRun
from childsim.views.page.plot import PlotAxis, SvgPlot, mark
from childsim.views.reporting import reporting
from childsim.views.templates import template

MOST_DOTS = 1000  # for each learner
_TEMPLATE = template(Path(__file__).with_name("population.html"))


def plan_labels(plans: Sequence[Plan]) -> list[str]:
    several = len({plan.corpus for plan in plans}) > 1
    return [f"{plan.learner} on {plan.corpus}" if several else plan.learner for plan in plans]


class DotCloud(NamedTuple):
    """Some infants, plotted on two measures."""

    plan: int
    measures: list[str]
    infants: np.ndarray
    values: np.ndarray  # a row for each measure


class PopulationHalf:
    def __init__(self, run: LiveRun) -> None:
        self.run, self.explainer = run, explainer(run.model.phenomenon)
        self.describe = run.model.phenomenon.describe
        self.reporting = reporting(run.model.phenomenon)
        names = dict.fromkeys(name for each in run.history[0].spreads for name in each)
        marked = [name for name in names if self.reporting.reference_lines(name)]
        self.own_plots = [] if len(marked) > 1 else marked  # several wouldn't fit
        offered = [name for name in names if name not in self.own_plots] or self.own_plots
        offered = sorted(offered, key=lambda name: name != self.explainer.headline)
        self.measures = {name: self.describe(name).label for name in offered}

    def html(self, measure: str) -> str:
        run, plans, shown = self.run, self.run.plans, dict.fromkeys([measure, *self.own_plots])
        ages = PlotAxis("Age in months", *run.ages, whole=True)
        plots = [("belief", "Belief over age", "", self._curves(run.history, ages, measure))]
        if plane := self._plane():
            whose = f"The first {MOST_DOTS:,}" if plans[0].infants > MOST_DOTS else "Each infant"
            plots.append(("plane", whose, f"(number {run.number} is ringed)", plane))
        if (count := plans[0].lineage.count) > 1:
            axis = PlotAxis(f"Generation, at {ages.high:g} months", 1, count, whole=True)
            survival = self._curves(run.generations, axis, measure, marked=slice(None))
            extension = "childsim's extension of the papers"
            plots.append(("generations", "Does the grammar survive?", extension, survival))
        for name in list(shown)[1:]:
            lines = self.reporting.reference_lines(name).items()
            key = "; ".join(f"{label}, {level:g}" for label, level in lines)
            plots.append(("behaviour", "Behaviour", key, self._curves(run.history, ages, name)))
        tallies = [run.tally(number) for number in range(len(plans))]
        kinds = dict.fromkeys(kind for each in tallies for kind in each)
        return _TEMPLATE.render(
            plots=plots,
            measures={name: self.describe(name) for name in shown},
            labels=plan_labels(plans),
            mark=mark,
            now=run.history[-1].spreads,
            tallies=tallies,
            kinds={
                kind: self.explainer.label(kind) if kind in run.kinds else kind for kind in kinds
            },
        )

    def _axis(self, measure: str, values: Iterable[float], label: str = "") -> PlotAxis:
        """From 0 to 1 for a probability, unless it has reference lines to close in on."""
        levels = list(self.reporting.reference_lines(measure).values())
        low, high = (0, 1) if measure.startswith("p_") else (inf, -inf)
        if levels:
            margin = (max(levels) - min(levels)) / 5
            low, high = min(levels) - margin, max(levels) + margin
        return PlotAxis(label or self.describe(measure).label, low, high).holding(list(values))

    def _curves(
        self, points: list[CurvePoint], x: PlotAxis, measure: str, marked: slice = np.s_[-1:]
    ) -> SvgPlot:
        rows = defaultdict(list)
        for point in points:
            for plan, spreads in enumerate(point.spreads):
                if measure in spreads:
                    rows[plan].append((point.at, *spreads[measure]))
        curves = {plan: np.array(own).T for plan, own in rows.items()}
        values = (value for own in rows.values() for row in own for value in row[1:])
        plot = SvgPlot(x, self._axis(measure, values))
        for plan, (at, _, low, high) in curves.items():
            plot.band(at, low, high, plan)
        lines = self.reporting.reference_lines(measure)
        for level in lines.values():
            plot.level(level, f"{level:g}", below=level < max(lines.values()))
        for adult in {self.run.plans[plan].adult(measure) for plan in curves if not lines}:
            if adult is not None and plot.y.low <= adult <= plot.y.high:
                usual = adult == self.describe(measure).adult
                plot.level(adult, "adult" if usual else "adult, for some rules")
        for plan, (at, mean, _, _) in curves.items():
            plot.line(at, mean, plan)
            for pair in zip(at[marked], mean[marked], strict=True):
                plot.mark(*pair, plan)
        return plot

    def _plane(self) -> SvgPlot | None:
        """Learners that lack either measure are left out."""
        run, axes = self.run, self.explainer.plane
        own = list(run.history[0].spreads[run.lead])
        if not axes or not all(set(names) & set(own) for names in axes.values()):
            axes = {name: [name] for name in own[:2]}
        clouds = list(self._clouds(list(axes.values()))) if len(axes) == 2 else []
        if not clouds:
            return None
        x, y = (self._side(clouds, side, label) for side, label in enumerate(axes))
        plot = SvgPlot(x, y)
        widest_first = sorted(clouds, key=lambda each: -each.values.std(axis=1).sum())
        for cloud in widest_first:
            across, up = cloud.values
            drawn = cloud.infants < MOST_DOTS
            plot.dots(across[drawn], up[drawn], cloud.plan)
            for row in np.flatnonzero(cloud.infants == run.number):
                plot.mark(across[row], up[row], cloud.plan, ringed=True)
        (across, up), *others = {tuple(map(run.plans[x.plan].adult, x.measures)) for x in clouds}
        if across is not None and up is not None and not others:
            plot.target(across, up, "adult")
        return plot

    def _clouds(self, axes: list[Sequence[str]]) -> Iterator[DotCloud]:
        """Each axis has the names that different rules give its measure."""
        for plan in range(len(self.run.plans)):
            for group in beliefs_of(self.run.model.cohorts, plan):
                beliefs = group.measures()
                names = [next((name for name in each if name in beliefs), "") for each in axes]
                if all(names):
                    values = np.array([beliefs[name] for name in names])
                    yield DotCloud(plan, names, group.input.infants, values)

    def _side(self, clouds: list[DotCloud], side: int, label: str) -> PlotAxis:
        """It takes `label` only where the learners' measures have different names."""
        names = [cloud.measures[side] for cloud in clouds]
        values = np.concatenate([cloud.values[side] for cloud in clouds])
        ends = values.min(), values.max()
        return self._axis(names[0], ends, label if len(set(names)) > 1 else "")
