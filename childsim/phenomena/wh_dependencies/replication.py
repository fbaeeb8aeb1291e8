"""Sets the authors' own run beside a population of our infants."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import childsim
from childsim.files import new_folder
from childsim.phenomena.wh_dependencies import PHENOMENON, TAKEN_AS_EXACT, authors
from childsim.phenomena.wh_dependencies.islands import ISLANDS, LOG_PROBABILITY, SHORT
from childsim.results.results import write_csv
from childsim.views.terminal import console, print_table

INFANTS = 1000
METHOD = (
    f"The authors' figures are from one run of their program, on {authors.EVENTS:,} draws. Ours "
    f"are of {INFANTS:,} infants who each draw as many. A figure agrees when it is within their "
    "range, from the lowest to the highest.",
    "The paths that test each island were recalled, not read from the paper.",
    TAKEN_AS_EXACT,
)


@dataclass(repr=False, eq=False)
class WhReplication:
    figures: pd.DataFrame  # each path's log10 probability
    islands: pd.DataFrame  # each island's interaction
    summary: pd.DataFrame  # of our run
    seed: int
    notes: tuple[str, ...] = METHOD

    @property
    def verdict(self) -> str:
        return (
            f"{self.figures.agrees.sum()} of the authors' {len(self.figures)} figures are within "
            f"our infants' range. Every infant shows {(self.islands.lowest > 0).sum()} of the "
            f"{len(self.islands)} islands."
        )

    def as_json(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("figures", "islands")}
        return tables | {"notes": self.notes, "seed": self.seed}

    def show(self) -> None:
        titles = {"Path": LOG_PROBABILITY, "Island": "interaction"}
        for (name, unit), frame in zip(titles.items(), (self.figures, self.islands), strict=True):
            rows = [
                [label, *(f"{x:.3f}" for x in numbers), "agrees" if agrees else "DIFFERS"]
                for label, *numbers, agrees in frame.itertuples(index=False)
            ]
            headers = [name, "Authors' run", "Our mean", "Lowest", "Highest", ""]
            title = f"Pearl & Sprouse (2013): each {name.lower()}'s {unit}"
            print_table(title, headers, rows, range(1, 5))
        console().print("", *self.notes, "", sep="\n")
        console().print(self.verdict, style="bold")

    def charts(self) -> list[Any]:
        from childsim import Chart, marks
        from childsim.phenomena.wh_dependencies import figures  # matplotlib is slow

        rings: dict[str, Any] = {"marker": "o", "markersize": 9, "fillstyle": "none"}
        rings |= {"color": "black", "linestyle": "none", "label": "The authors' run"}
        plots = figures.island_plots([self.summary.set_index("measure")])
        for axes, each in zip(plots.axes, ISLANDS.values(), strict=True):
            paths = SHORT, each.no_island, each.island
            axes.plot([0, 1, 1], [authors.RUN[path] for path in paths], **rings)
        note = f"Mean of {INFANTS:,} infants. {figures.READING}"
        islands = Chart("islands", figures.TITLE, f"{note}.", marks.legend(plots, note))

        rows = self.figures.sort_values("published", ascending=False, ignore_index=True)
        dots = marks.rows_figure([list(rows.id)], 1, 0.2)
        ranges = rows.rename(columns={"value": "mean", "lowest": "low", "highest": "high"})
        for y, row in enumerate(ranges.to_dict("records")):
            marks.dot(dots.axes[0], row, y, 0, "Our infants")
        dots.axes[0].plot(rows.published, rows.index, **rings)
        marks.name_axes(dots.axes[0], x=LOG_PROBABILITY)
        note = f"Mean and whole range of {INFANTS:,} infants"
        return [islands, Chart("paths", "Every path tested", f"{note}.", marks.legend(dots, note))]

    def save(self, folder: Path) -> None:
        from childsim import save_charts

        with new_folder(folder) as draft:
            save_charts(self.charts(), draft)
            write_csv(self.figures, draft / "figures.csv")
            write_csv(self.islands, draft / "islands.csv")
            (draft / "replication.json").write_text(json.dumps(self.as_json(), indent=1))

    def __repr__(self) -> str:
        return self.verdict


def recompute(*, seed: int = 1, workers: int | None = None) -> WhReplication:
    results = childsim.run(
        phenomenon=PHENOMENON,
        learners=["trigrams"],
        sampling="draw",
        settings={"events": authors.EVENTS},
        infants=INFANTS,
        tracked=1,
        seed=seed,
        workers=workers,
    )
    published = PHENOMENON.with_contrasts(authors.RUN)
    ours = results.infants[list(published)]
    rows = pd.DataFrame(
        {"published": published, "value": ours.mean(), "lowest": ours.min(), "highest": ours.max()}
    ).rename_axis("id")
    # The authors print three decimals.
    rows["agrees"] = rows.published.between(rows.lowest - 0.0005, rows.highest + 0.0005)
    figures, islands = (rows.loc[list(names)].reset_index() for names in (authors.RUN, ISLANDS))
    return WhReplication(figures, islands, results.summary, seed)
