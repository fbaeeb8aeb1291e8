"""The population's half of the page: plots and tables, as HTML."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path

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


class PopulationHalf:
    def __init__(self, run: LiveRun) -> None:
        self.run, self.explainer = run, explainer(run.model.phenomenon)
        self.describe, self.reporting = (
            run.model.phenomenon.describe,
            reporting(run.model.phenomenon),
        )
        names = dict.fromkeys(name for each in run.history[0].spreads for name in each)
        marked = [name for name in names if self.reporting.reference_lines(name)]
        self.own_plots = [] if marked[1:] else marked  # several wouldn't fit, so they are chosen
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
        clouds = []
        for plan in range(len(run.plans) if len(axes) == 2 else 0):
            for group in beliefs_of(run.model.cohorts, plan):
                beliefs, infants = group.measures(), group.input.infants
                names = [next((n for n in each if n in beliefs), "") for each in axes.values()]
                if all(names):
                    clouds.append((plan, names, infants, np.array([beliefs[n] for n in names])))
        if not clouds:
            return None
        x, y = (
            self._axis(
                clouds[0][1][side],
                (edge for *_, xy in clouds for edge in (xy[side].min(), xy[side].max())),
                label if len({names[side] for _, names, *_ in clouds}) > 1 else "",
            )
            for side, label in enumerate(axes)
        )
        plot = SvgPlot(x, y)
        clouds.sort(key=lambda cloud: -cloud[3].std(axis=1).sum())  # tight ones on top
        for plan, _, infants, (across, up) in clouds:
            plot.dots(across[infants < MOST_DOTS], up[infants < MOST_DOTS], plan)
            for row in np.flatnonzero(infants == run.number):
                plot.mark(across[row], up[row], plan, ringed=True)
        (across, up), *others = {tuple(map(run.plans[p].adult, names)) for p, names, *_ in clouds}
        if across is not None and up is not None and not others:
            plot.target(across, up, "adult")
        return plot
