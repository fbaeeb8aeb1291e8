"""Tables and progress for a terminal. Users' text is never read as markup."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table

QUIET_SECONDS = 1.0  # shorter work shows no progress
LINE_SECONDS = 5.0  # between lines of progress, where there is no terminal to redraw


def console() -> Console:
    return Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120
    )


def table(
    headers: Sequence[str], rows: Iterable[Sequence[str]], numbers: Iterable[int] = ()
) -> Table:
    """`numbers` are the columns to align right."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for place, header in enumerate(headers):
        made.add_column(header, justify="right" if place in numbers else "left", overflow="fold")
    for row in rows:
        made.add_row(*row)
    return made


def print_table(
    title: str,
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    numbers: Iterable[int] = (),
    note: str = "",
) -> None:
    out = console()
    out.print(f"\n{title}", style="bold")
    out.print(table(headers, rows, numbers))
    if note:
        out.print(note)


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. It shows on stderr, once the work is long."""
    from rich.progress import Progress

    errors, shown = Console(stderr=True), time.monotonic()
    bar = Progress(console=errors, transient=True)
    task = bar.add_task(doing, total=1)
    # By the clock, since the first run compiles for some seconds before it has anything to report.
    appear = threading.Timer(QUIET_SECONDS, bar.start)

    def update(share: float) -> None:
        nonlocal shown
        bar.update(task, completed=share)
        if not errors.is_terminal and time.monotonic() - shown > LINE_SECONDS and share < 1:
            shown = time.monotonic()
            print(f"{doing}: {share:.0%}", file=sys.stderr)

    if errors.is_terminal:
        appear.start()
    try:
        yield update
    finally:
        if errors.is_terminal:
            appear.cancel()
            appear.join()
        if bar.live.is_started:
            bar.stop()
