"""Whole commands: the first time (with nothing compiled) and again, against importing Mesa."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from childsim.files import CORPORA

EXAMPLE = shlex.quote(str(CORPORA / "example.cha"))
# {n} differs from try to try, since nothing is ever overwritten.
COMMANDS = [
    "--help",
    "list",
    "run",
    "run --infants 10",
    "run --infants 10000",
    "run --out run{n}",
    "run --generations 10",
    f"run --corpus {EXAMPLE} --set exposure=20000",
    "rerun run0",
    "replicate",
    "replicate --out replication{n}",
    "report run{n}",
    f"corpus count {EXAMPLE}",
    f"corpus count {EXAMPLE} --sheet sheet{{n}}.xlsx",
    "run --trace 5",
    "search-filters",
    "search-threshold --learner dir-eo --setting dir_unamb --between 0 2000",
    "looking",
    "sweep --learner dir-eo --vary s=2,5,7,10,20,49 --out sweep{n}",
]
LARGE = [f"run --infants {infants} --out large{infants}" for infants in (10**6, 10**7)]
TRIES = 4


def measure(arguments: list[str], folder: Path, cache: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / cache)}
    quiet = subprocess.DEVNULL
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, env=environment, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {shlex.join(arguments)}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mesa = min(measure(["-c", "import mesa"], folder, "none")[0] for _ in range(TRIES))
        print(f"{'import mesa':66} {mesa:13.2f} s")
        for number, command in enumerate(COMMANDS):
            lines = [["-m", "childsim", *shlex.split(command.format(n=n))] for n in range(TRIES)]
            first, *again = (measure(line, folder, f"cache{number}")[0] for line in lines)
            shown = command.replace(EXAMPLE, "example.cha").format(n="")
            times = f"first {first:5.2f} again {min(again):.2f} s"
            print(f"{shown:62} {times} = {min(again) / mesa:.2f} x import mesa", flush=True)
        for command in LARGE:
            seconds, peak = measure(["-m", "childsim", *command.split()], folder, "cache2")
            print(f"{command:62} {seconds:17.2f} s, peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
