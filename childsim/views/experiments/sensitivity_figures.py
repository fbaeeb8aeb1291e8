"""The figures of a sensitivity analysis."""

from collections.abc import Iterator

from childsim.experiments.sensitivity import Sensitivity
from childsim.experiments.sobol import INDICES
from childsim.views.experiments.sensitivity_words import KEY, MEANING, each_measure
from childsim.views.figures import marks
from childsim.views.figures.chart import TEXT, Chart
from childsim.views.style import as_label

DRAWN, DRAWN_SETTINGS = 12, 9


def charts(result: Sensitivity) -> Iterator[Chart]:
    varying = [each for each in each_measure(result) if each.indices.total.notna().any()][:DRAWN]
    if not varying:
        return
    figure = marks.rows_figure([each.indices.setting.tolist() for each in varying], 1, 0.34)
    for axes, (name, spread, own) in zip(figure.axes, varying, strict=True):
        for y, row in enumerate(own.to_dict("records")):
            for place, (index, label) in enumerate(zip(INDICES, ("Alone", "In all"), strict=True)):
                ends = {end: row[f"{index}_{end}"] for end in ("low", "high")}
                marks.dot(axes, ends | {"mean": row[index]}, y + 0.3 * place - 0.15, place, label)
        axes.set_xlim(-0.03, 1.03)
        title = f"{name} (mostly {spread['low']:.3g} to {spread['high']:.3g})"
        axes.set_title(marks.wrapped(title, 70), fontsize=TEXT + 1)
    marks.name_axes(figure.axes[-1], x="Share of the variance")
    note = f"{MEANING} Bars are 95% intervals."
    yield marks.chart("indices", "Which settings matter", figure, note)
    effects = result.effects.groupby([*KEY, "setting"], sort=False)
    for number, (name, spread, own) in enumerate(varying, start=1):
        settings = own.setting.tolist()[:DRAWN_SETTINGS]
        figure = marks.panels(len(settings))
        for axes, setting in zip(figure.axes, settings, strict=True):
            rows = effects.get_group((*(spread[key] for key in KEY), setting))
            x = rows.label.map(as_label) if rows.value.isna().any() else rows.value
            marks.band(axes, x, rows, 0, name)
            axes.sharey(figure.axes[0])
            marks.name_axes(axes, x=setting)
        marks.name_axes(figure.axes[0], y=result.phenomenon.describe(spread["measure"]).label)
        note = "The mean as the other settings vary, in a band that holds 95% of their points."
        yield marks.chart(f"effects-{number}", f"What moves {name}", figure, note)
