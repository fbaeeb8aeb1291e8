"""Counts files just below and just above each limit of the readers, with memory and time capped.

python scripts/check_corpus_limits.py [a word from the names of the cases to run]
"""

import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

# Of address space. Arrow reserves 1 GB that it does not use, and OpenBLAS spins if it gets none.
MOST_GB, MOST_SECONDS = 5, 300
HEAD = "@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n"
TURN = (
    "*MOT:\tput it on the red one .\n%mor:\tv|put pro|it prep|on det|the adj|red pro|one .\n"
    "%gra:\t1|0|ROOT 2|1|OBJ 3|1|JCT 4|6|DET 5|6|MOD 6|3|POBJ 7|1|PUNCT\n"
)
SENTENCE = "# speaker_role = Mother\n1\tit\tit\tPRON\t_\t_\t0\troot\t_\t_\n\n"
XML = '<CHAT><participant id="MOT" role="Mother"/>{}</CHAT>'
XML_TURN = '<u who="MOT"><w>it</w></u>'
COLUMNS = "transcript_id,utterance_order,gloss,stem,part_of_speech,speaker_role,note\n"


def chat(turn: str, times: float) -> str:
    return HEAD + turn * int(times) + "@End\n"


def table(rows: float, width: int = 0) -> str:
    lines = (f"{n // 500},{n % 500 + 1},yes,yes,co,Mother,".ljust(width) for n in range(int(rows)))
    return COLUMNS + "\n".join(lines)


def parquet(path: Path, rows: float, gloss: str) -> None:
    numbers = pd.Series(range(int(rows)), dtype="int32")
    columns = {"transcript_id": numbers // 500, "utterance_order": numbers % 500 + 1}
    pd.DataFrame(columns | {"gloss": gloss, "speaker_role": "Mother"}).to_parquet(path)


def archive(path: Path, files: float, text: str) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for number in range(int(files)):
            zipped.writestr(f"{number}.cha", text)


# Each makes a file at a share of its limit.
CASES: dict[str, Callable[[Path, float], object]] = {
    "50 MB.cha": lambda p, x: p.write_text(chat(TURN, x * 50e6 / len(TURN))),
    "50 MB.conllu": lambda p, x: p.write_text(SENTENCE * int(x * 50e6 / len(SENTENCE))),
    "50 MB.xml": lambda p, x: p.write_text(XML.format(XML_TURN * int(x * 50e6 / len(XML_TURN)))),
    "3,000,000 lines.cha": lambda p, x: p.write_text(chat("*MOT:\tyes .\n", x * 3e6)),
    "200 MB.csv": lambda p, x: p.write_text(table(x * 1e6, 199)),
    "3,000,000 rows.csv": lambda p, x: p.write_text(table(x * 3e6)),
    "3,000,000 rows.parquet": lambda p, x: parquet(p, x * 3e6, "yes"),
    "200 MB unpacked.parquet": lambda p, x: parquet(p, x * 200e6 / 5022, "yes " + "a" * 4996),
    "1,000 MB unpacked.zip": lambda p, x: archive(
        p, x * 100, chat(f"{TURN}%com:\t{'a' * 99_840}\n", 100)
    ),
    "50,000 files.zip": lambda p, x: archive(p, x * 50_000, chat(TURN, 1)),
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_GB * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)


def count(path: Path) -> tuple[int, str, str]:
    """The exit status, what it cost, and what was said on stderr."""
    command = [sys.executable, "-m", "childsim", "corpus", "count", path.name, "--json"]
    with subprocess.Popen(
        [*command, "--tagger", "off", "--workers", "1"],
        cwd=path.parent,
        env=os.environ | {"CHILDSIM_CORPUS_CACHE": "off"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=cap,
    ) as process:
        said = process.stderr.read() if process.stderr else ""
        _, status, used = os.wait4(process.pid, 0)
    return status, f"{used.ru_utime + used.ru_stime:6.1f} CPU s {used.ru_maxrss // 1000:5} MB", said


def main(wanted: str = "") -> int:
    failures = 0
    for name in (name for name in CASES if wanted in name):
        for share in 0.99, 1.01:
            with tempfile.TemporaryDirectory() as folder:
                CASES[name](path := Path(folder, name), share)
                status, cost, said = count(path)
            right = "limit" in said and said.count("\n") == 1 if share > 1 else status == 0
            failures += not right
            print(f"{name:24} x {share} {cost}", "ok" if right else f"FAILED: {said[-200:]}")
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
