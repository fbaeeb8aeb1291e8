"""The replication, for the terminal."""

from collections.abc import Sequence
from typing import Any

from childsim.phenomena.anaphoric_one.replication import Replication
from childsim.views.terminal import console, print_table


def show(replication: Replication) -> None:
    for source, figures in replication.figures.groupby("source", sort=False):
        cells = "{id}", "{published:.3f}", "{value:.3f}", "{published_sd}", "{sd:.4f}"
        headers = ["Figure", "Published", "Ours", "Its sd", "Our sd", "Mean"]
        print_table(str(source), headers, _rows(figures, cells), range(1, 5))
    rows = _rows(replication.examples, ["{example}", "{measure}", "{published:g}", "{value:.6f}"])
    print_table("Worked examples", ["Example", "Measure", "Published", "Ours", ""], rows, (2, 3))
    out = console()
    out.print("\nWhere the papers and their own equations part", style="bold")
    for number, text in enumerate(replication.differences, start=1):
        out.print(f"{number}. {text}")
    out.print("", *replication.notes, "", sep="\n")
    out.print(replication.verdict, style="bold")


def _rows(frame: Any, cells: Sequence[str]) -> list[list[str]]:
    rows = frame.to_dict("records")
    return [[*(each.format_map(row) for each in cells), _verdict(row)] for row in rows]


def _verdict(row: dict[Any, Any]) -> str:
    known = row.get("known_difference", "").startswith("mean")
    return "agrees" if row["agrees"] else "differs (known)" if known else "DIFFERS"
