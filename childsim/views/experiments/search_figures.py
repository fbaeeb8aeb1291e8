"""The figures of a filter search and of a threshold search."""

from collections.abc import Iterator

from childsim.experiments.searches.filters import LETS_IN, SEARCH, FilterSearch
from childsim.experiments.searches.threshold import ThresholdSearch
from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR
from childsim.results.manifest import population_names
from childsim.views.experiments.curves import INTERVALS, curve, in_groups, level, x_axis
from childsim.views.experiments.search_words import search_name
from childsim.views.figures.chart import TEXT, Chart, new_figure
from childsim.views.figures.marks import chart, name_axes, panels, scale, title
from childsim.views.style import COLOURS, FAINT, INK, as_label, pen

DRAWN_SETS = 32
PENS = {SUCCEEDS: 0, FAILS: 1, UNCLEAR: 2}


def filter_charts(search: FilterSearch) -> Iterator[Chart]:
    """For each search: the best sets, over a grid of the types that each lets in."""
    criterion, measure = search.criterion, search.criterion.first.measure
    for ending, ((key, sets),) in in_groups(list(search.sets.groupby(SEARCH, sort=False)), 1):
        types = [name for name in sets if name.startswith(LETS_IN) and sets[name].any()]
        best = sets.sort_values("mean", ascending=criterion.first.sign == "<", kind="stable")
        best = best.head(DRAWN_SETS)
        heights = [2.2, 0.2 * len(types) + 0.2]
        figure = new_figure(2, 1, sum(heights) + 0.5, height_ratios=heights, sharex=True)
        above, below = figure.axes
        for place, row in enumerate(best.to_dict("records")):
            ink, label = PENS[row["verdict"]], row["verdict"].capitalize()
            above.plot(place, row["mean"], label=label, **pen(ink))[0].set_linestyle("none")
            above.vlines(place, row["ci_low"], row["ci_high"], color=COLOURS[ink])
            shades = [INK if row[kind] else FAINT for kind in types]
            below.scatter([place] * len(types), range(len(types)), c=shades)
        level(above, criterion, measure)
        heading = search_name(key)
        scale(above, "y", measure, heading)
        name_axes(above, y=measure)
        above.tick_params(axis="x", length=0)
        below.set(xticks=[], ylim=(len(types) - 0.5, -0.5))
        names = [as_label(kind.removeprefix(LETS_IN)) for kind in types]
        below.set_yticks(range(len(types)), names, fontsize=TEXT)
        below.tick_params(length=0)
        below.spines[:].set_visible(False)
        note = "Each column is a filter, which lets in the dark types. Bars are 95% intervals."
        if len(sets) > len(best):
            note += f" These are the best {len(best)} of {len(sets)}."
        yield chart(f"filters{ending}", heading, figure, note)


def threshold_charts(search: ThresholdSearch) -> Iterator[Chart]:
    manifest, names = search.manifest, population_names(search.manifest)
    criterion, setting = search.criterion, manifest["setting"]
    measure = criterion.first.measure
    for ending, keys in in_groups(list(names)):
        figure = panels(2)
        belief, age = figure.axes
        for place, key in enumerate(keys):
            rows, found = (
                frame[(frame[["learner", "corpus"]] == list(key)).all(axis=1)]
                for frame in (search.curve, search.thresholds)
            )
            curve(belief, rows.value, rows, place, names[key])
            for row in found.dropna(subset="threshold").to_dict("records"):
                belief.axvline(row["threshold"], color=COLOURS[place], linestyle=":", linewidth=1)
            ages = rows.assign(mean=rows.age, ci_low=rows.age_low, ci_high=rows.age_high)
            curve(age, rows.value, ages, place, names[key])
        level(belief, criterion, measure)
        scale(belief, "y", measure, f"{measure} at {manifest['by_age']:g} months")
        title(age, "Age from which it succeeds")
        name_axes(age, y="Months")
        age.set_ylim(search.period[0] - 0.2, search.period[1] + 0.2)
        for axes in figure.axes:
            x_axis(axes, setting, manifest["scan"])
        age.set_xlim(belief.get_xlim())
        note = f"{INTERVALS} Dotted lines are thresholds."
        heading = f"What value of {setting} is needed"
        yield chart(f"threshold{ending}", heading, figure, note, [names[key] for key in keys])
