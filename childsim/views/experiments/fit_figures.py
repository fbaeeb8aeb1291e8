"""The figures of a fit."""

from collections.abc import Iterator

import numpy as np

from childsim.experiments.fitting.fit import Fit
from childsim.views.experiments.curves import in_groups
from childsim.views.experiments.fit_words import observation_names
from childsim.views.figures.chart import TEXT, Chart, new_figure
from childsim.views.figures.marks import Style, chart, dot, name_axes, panels, rows_figure, wrapped
from childsim.views.style import INK, as_label, colour

DRAWN_OBSERVATIONS, DRAWN_SETTINGS, BINS = 24, 9, 24


def charts(fit: Fit) -> Iterator[Chart]:
    learners = fit.learners.learner.tolist()
    if len(learners) > 1:
        yield _probabilities(fit, learners)
    for ending, some in in_groups(learners):
        yield _predictions(fit, some, ending)
        yield from _posteriors(fit, some, ending)
    if len(fit.recovery) > 1:
        yield _recovery(fit, learners)


def _probabilities(fit: Fit, learners: list[str]) -> Chart:
    figure = rows_figure([learners], 1, 0.3)
    (axes,), rows = figure.axes, fit.learners
    colours = [colour(place) for place in range(len(rows))]
    axes.barh(range(len(rows)), rows.probability, 0.6, color=colours, xerr=rows.probability_error)
    axes.set_xlim(0, 1.02)
    name_axes(axes, x="Probability, among these learners")
    note = "All were equally probable beforehand. Lines are Monte Carlo errors."
    return chart("learners", "How probable each learner is", figure, note)


def _predictions(fit: Fit, learners: list[str], ending: str) -> Chart:
    """The measures may differ in scale, so each has its own plot."""
    table = fit.predictions.assign(name=observation_names(fit.predictions))
    every = len(fit.study.observations)
    table = table.groupby("learner", sort=False).head(DRAWN_OBSERVATIONS)
    data = table[table.learner == learners[0]].groupby("measure", sort=False)
    figure = rows_figure([own.name.tolist() for _, own in data], 1, 0.13 * (len(learners) + 2))
    offsets = np.linspace(-0.4, 0.4, len(learners) + 3)[1:-1]
    for axes, (measure, own) in zip(figure.axes, data, strict=True):
        for y, row in enumerate(own.to_dict("records")):
            ends = row["observed"] + np.array([-1.96, 1.96]) * row["standard_error"]
            axes.plot(ends, [y + offsets[0]] * 2, color=INK, linewidth=1, marker="|")
            axes.plot(row["observed"], y + offsets[0], "*", color=INK, label="Observed", ms=8)
        for place, learner in enumerate(learners):
            rows = table[(table.learner == learner) & (table.measure == measure)]
            for y, row in enumerate(rows.to_dict("records")):
                dot(axes, row, y + offsets[place + 1], place, learner)
        name_axes(axes, x=fit.phenomenon.describe(str(measure)).label)
    note = "The data have ±1.96 standard errors. Predictions have the middle 95% of the posterior."
    if every > DRAWN_OBSERVATIONS:
        note += f" These are the first {DRAWN_OBSERVATIONS} of {every}."
    title = "The data, and the fitted predictions"
    return chart(f"predictions{ending}", title, figure, note)


def _posteriors(fit: Fit, learners: list[str], ending: str) -> Iterator[Chart]:
    draws = {learner: fit.posterior(learner) for learner in learners}
    names = list(dict.fromkeys(name for own in draws.values() for name in own))
    for further, some in in_groups(names, DRAWN_SETTINGS):
        figure = panels(len(some))
        for axes, name in zip(figure.axes, some, strict=True):
            having = {k: own[name].ravel() for k, own in draws.items() if name in own}
            every = np.concatenate(list(having.values()))
            chosen = fit.manifest["priors"][name].lower().startswith("choice")
            for learner, values in having.items():
                place = learners.index(learner)
                style: Style = {"color": colour(place), "label": as_label(learner)}
                if chosen:
                    options = np.unique(every)
                    shares = [np.mean(values == each) for each in options]
                    axes.plot([as_label(each) for each in options], shares, "o", **style)
                else:
                    ends = np.quantile(every, [0.001, 0.999])
                    counts, edges = np.histogram(values, BINS, tuple(ends))
                    axes.stairs(counts / len(values), edges, linewidth=1.5, **style)
            axes.set_ylim(0)
            axes.locator_params("y", nbins=4)
            axes.set_title(wrapped(f"Prior: {fit.manifest['priors'][name]}", 26), fontsize=TEXT)
            name_axes(axes, x=name)
        name_axes(figure.axes[0], y="Share of the posterior")
        note = "How probable each value is, given the data and the learner."
        title = "The posterior of each setting"
        yield chart(f"posteriors{ending}{further and '-part'}{further}", title, figure, note)


def _recovery(fit: Fit, learners: list[str]) -> Chart:
    shares = fit.recovery.share.to_numpy().reshape(len(learners), -1)
    figure = new_figure(1, 1, 1.6 + 0.45 * len(learners))
    (axes,) = figure.axes
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (y, x), share in np.ndenumerate(shares):
        ink = "white" if share > 0.6 else INK
        axes.text(x, y, f"{share:.0%}", color=ink, fontsize=TEXT, ha="center", va="center")
    names = [wrapped(name, 18) for name in learners]
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), names)
    name_axes(axes, x="The most probable learner", y="Simulated from")
    note = f"Each row is {fit.manifest['recover']:,} simulated studies of the data's size."
    return chart("recovery", "How often the right learner comes back", figure, note)
