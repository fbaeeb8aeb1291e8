"""Time and memory of `childsim corpus count`, against pylangacq only loading the same files.

python scripts/benchmarks/corpus.py [FOLDER of tagged CHAT, in place of the invented speech]
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from childsim.files import CORPORA

MEGABYTES = 40
UTTERANCES_PER_FILE = 1000
COUNT = "from childsim.cli.corpus import app; app()"
LOAD = "import pylangacq, sys; pylangacq.read_chat(sys.argv[1], strict=False)"


def invent_corpus(folder: Path) -> None:
    """The example's utterances, reordered, with Zipf-distributed nouns and a %gra tier."""
    header, *turns = (CORPORA / "example.cha").read_text().split("\n*")
    turns = [turn.partition("\n@")[0] for turn in turns]
    rng = random.Random(1)
    folder.mkdir()
    size = 0
    while size < MEGABYTES * 10**6:
        lines = [header]
        for turn in rng.choices(turns, k=UTTERANCES_PER_FILE):
            for noun in re.findall(r"\bn\|(\w+)", turn):
                variant = "".join(chr(97 + int(digit)) for digit in str(int(300 ** rng.random())))
                turn = re.sub(rf"\b{noun}", variant + noun, turn)
            items = range(1, turn.count("|") + turn.count("~") + 2)
            lines.append(f"*{turn}\n%gra:\t" + " ".join(f"{i}|{i - 1}|JCT" for i in items))
        size += (folder / f"{size}.cha").write_text("\n".join([*lines, "@End\n"]))


def measure(code: str, *arguments: object) -> tuple[float, float]:
    """Seconds from start to finish, and the most MB that any one process held."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-c", code, *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, *(each.memory_info().rss for each in family))
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"failed: {command}")
    return time.perf_counter() - start, peak / 10**6


def main(given: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(given or f"{scratch}/corpus")
        if given is None:
            invent_corpus(corpus)
        files = {path: path.read_bytes() for path in corpus.rglob("*.cha")}
        tenfold = Path(scratch, "tenfold")
        tenfold.mkdir()
        for index, data in enumerate(list(files.values()) * 10):
            (tenfold / f"{index}.cha").write_bytes(data)
        print(f"{sum(map(len, files.values())) / 10**6:.0f} MB of CHAT in {len(files)} files")

        # The best of three, taken in turn, so that a busy moment hits neither side alone.
        turns = [(measure(LOAD, corpus), measure(COUNT, "count", corpus)) for _ in range(3)]
        load, count = (min(side) for side in zip(*turns, strict=True))
        results = {
            "pylangacq, loading only": load,
            "childsim, start to finish": count,
            "childsim, one process": measure(COUNT, "count", corpus, "--workers", 1),
            "childsim, ten times the input": (large := measure(COUNT, "count", tenfold)),
            "childsim, example.cha": measure(COUNT, "count", CORPORA / "example.cha"),
        }
    for name, (seconds, megabytes) in results.items():
        print(f"{name:32}{seconds:6.1f} s{megabytes:7.0f} MB{seconds / load[0]:7.2f} x pylangacq")
    print(f"Ten times the input takes {large[1] / count[1]:.2f} times the memory")


if __name__ == "__main__":
    main(*sys.argv[1:])
