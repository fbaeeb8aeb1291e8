"""Time and memory of `childsim corpus count`, against pylangacq only loading the same files.

python scripts/benchmarks/corpus.py [FOLDER of tagged CHAT, in place of the invented speech]
"""

import os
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

MEGABYTES = 20
UTTERANCES_PER_FILE = 1000
MESS = [
    "{0} [/] {0}",
    "<and the> [//] {}",
    "uh [: {}] [*]",
    "(.) {}",
    "&-um {}",
    "{} xxx",
    "{} [!]",
]
RELATIONS = ["SUBJ", "OBJ", "JCT", "DET", "MOD", "COM"]
COUNT = "import sys; sys.argv.insert(1, 'corpus'); from childsim.cli import main; main()"
LOAD = "import pylangacq, sys; pylangacq.read_chat(sys.argv[1], strict=False)"


def invent_corpus(folder: Path, megabytes: float = MEGABYTES) -> None:
    """The example's utterances, joined and reordered, and as messy as real transcripts."""
    header, *turns = (CORPORA / "example.cha").read_text().split("\n*")
    clauses = re.findall(r"(\w+):\t(.*) [.?!]\n%mor:\t(.*) [.?!]", "\n".join(turns))
    rng = random.Random(1)
    folder.mkdir()
    size = 0
    while size < megabytes * 10**6:
        lines = [header, *(invent_utterance(clauses, rng) for _ in range(UTTERANCES_PER_FILE))]
        size += (folder / f"{size}.cha").write_text("\n".join([*lines, "@End\n"]))


def invent_utterance(clauses: list[tuple[str, str, str]], rng: random.Random) -> str:
    chosen = rng.choices(clauses, k=rng.choice([1, 1, 1, 2]))
    speaker = "CHI" if rng.random() < 0.3 else chosen[0][0]
    if rng.random() < 0.05:
        return f"*{speaker}:\t{rng.choice(['xxx', 'xxx', '0 [=! laughs]', '&=cries'])} ."
    main, mor = (" ".join(clause[tier] for clause in chosen) for tier in (1, 2))
    for noun in re.findall(r"\bn\|(\w+)", mor):  # a Zipf-distributed vocabulary
        variant = "".join(chr(97 + int(digit)) for digit in str(int(300 ** rng.random())))
        main, mor = (re.sub(rf"\b{noun}", variant + noun, tier) for tier in (main, mor))
    words = [
        rng.choice(MESS).format(word) if word.isalpha() and rng.random() < 0.08 else word
        for word in main.split()
    ]
    start = rng.randrange(10**6)
    code, bullet = rng.choice([""] * 9 + [" [+ IMIT]"]), f" \x15{start}_{start + 1500}\x15"
    parts = len(re.split("[ ~]", mor))
    gra = " ".join(f"{n}|1|{rng.choice(RELATIONS)}" for n in range(2, parts + 1))
    tiers = [
        f"*{speaker}:\t{' '.join(words)} .{code}{bullet}",
        f"%mor:\t{mor} .",
        f"%gra:\t1|0|ROOT {gra} {parts + 1}|1|PUNCT",
        *["%act:\tpoints at the toy"] * (rng.random() < 0.15),
    ]
    # CLAN wraps long lines, though not inside a [code].
    return "\n".join(re.sub(r"(.{75}[^ \[\]]*) (?![^\[]*\])", "\\1\n\t", tier) for tier in tiers)


def measure(code: str, *arguments: object) -> tuple[float, float, float]:
    """Seconds from start to finish, the most MB that any one process held, and CPU seconds."""
    start, peak, cpu = time.perf_counter(), 0, {}
    command = [sys.executable, "-c", code, *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, *(each.memory_info().rss for each in family))
            cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"failed: {command}")
    return time.perf_counter() - start, peak / 10**6, sum(cpu.values())


def main(given: str | None = None) -> None:
    os.environ["CHILDSIM_CORPUS_CACHE"] = "off"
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
    for name, (seconds, megabytes, cpu) in results.items():
        ratios = f"{seconds / load[0]:7.2f} x pylangacq's time{cpu / load[2]:7.2f} x its CPU"
        print(f"{name:32}{seconds:6.1f} s{cpu:6.1f} CPU s{megabytes:7.0f} MB{ratios}")
    print(f"Ten times the input takes {large[1] / count[1]:.2f} times the memory")


if __name__ == "__main__":
    main(*sys.argv[1:])
