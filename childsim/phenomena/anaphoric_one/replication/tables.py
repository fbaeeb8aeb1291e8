"""The replication, for the terminal."""

from typing import Any

from childsim.phenomena.anaphoric_one.replication import Replication
from childsim.views.terminal import console, table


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
