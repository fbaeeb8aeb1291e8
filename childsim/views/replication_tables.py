"""The replication, for the terminal, as JSON and as a folder."""

import json
from pathlib import Path
from typing import Any

from childsim.files import new_folder, refuse_existing
from childsim.phenomena.anaphoric_one.replication import Replication, recompute
from childsim.phenomena.anaphoric_one.replication_curves import trace
from childsim.results.results import write_csv
from childsim.views.terminal import console, table


def replicate(
    *, seed: int = 1, workers: int | None = None, out: str | Path | None = None
) -> Replication:
    """Recomputes both papers. With `out`, their tables and figures are saved in that new folder."""
    folder = None if out is None else Path(out)
    if folder:
        refuse_existing(folder)
    replication = recompute(seed=seed, workers=workers)
    if folder:
        save(replication, folder)
    return replication


def as_json(replication: Replication) -> dict[str, Any]:
    return {
        "figures": replication.figures.to_dict("records"),
        "examples": replication.examples.to_dict("records"),
        "differences": replication.differences,
        "notes": replication.notes,
        "seed": replication.seed,
    }


def save(replication: Replication, folder: Path) -> None:
    # Printing the tables needs no matplotlib, which is slow to import.
    from childsim.views.figures.chart import save_charts
    from childsim.views.figures.of_replication import replication_charts

    curves = trace(replication)
    with new_folder(folder) as draft:
        save_charts(replication_charts(replication, curves), draft)
        write_csv(curves.learning, draft / "pearl-lidz-figures-20-21.csv")
        write_csv(curves.periods, draft / "pearl-lidz-figure-a1.csv")
        write_csv(replication.figures, draft / "figures.csv")
        write_csv(replication.examples, draft / "examples.csv")
        (draft / "replication.json").write_text(json.dumps(as_json(replication), indent=1))


def show(replication: Replication) -> None:
    out = console()
    for source, figures in replication.figures.groupby("source", sort=False):
        rows = [
            [
                row["id"],
                f"{row['published']:.3f}",
                f"{row['value']:.3f}",
                row["published_sd"],
                f"{row['sd']:.4f}",
                _verdict(row),
            ]
            for row in figures.to_dict("records")
        ]
        out.print(str(source), style="bold")
        out.print(
            table(["Figure", "Published", "Ours", "Its sd", "Our sd", "Mean"], rows, range(1, 5))
        )
        out.print()
    rows = [
        [
            row["example"],
            row["measure"],
            f"{row['published']:g}",
            f"{row['value']:.6f}",
            _verdict(row),
        ]
        for row in replication.examples.to_dict("records")
    ]
    out.print("Worked examples", style="bold")
    out.print(table(["Example", "Measure", "Published", "Ours", ""], rows, (2, 3)))
    out.print("\nWhere the papers and their own equations part", style="bold")
    for number, text in enumerate(replication.differences, start=1):
        out.print(f"{number}. {text}")
    out.print("", *replication.notes, "", sep="\n")
    out.print(replication.verdict, style="bold")


def _verdict(row: dict[Any, Any]) -> str:
    known = row.get("known_difference", "").startswith("mean")
    return "agrees" if row["agrees"] else "differs (known)" if known else "DIFFERS"
