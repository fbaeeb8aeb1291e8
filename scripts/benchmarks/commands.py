"""Every command and Python call, in CPU time and as a multiple of `import mesa`.

python scripts/benchmarks/commands.py [PART OF A NAME ...]

Each is timed three ways: the first time on a tiny input, again, and on ten times the usual input.
A command's first time has nothing compiled. A call's is the first in its process, with the imports.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from corpus import invent_corpus
from joblib import cpu_count

from childsim.files import CORPORA


class Case(NamedTuple):
    """{n} is one of the sizes. {size} names the inputs of that size, and {out} is a new name."""

    command: str = ""
    call: str = ""
    sizes: tuple[int, int] = (10, 10_000)


EO, ONE_EO = "--learner dir-eo --infants {n}", "learners='dir-eo', infants={n}"
CASES = [
    Case("--help", "__version__"),
    Case("list", "list()"),
    Case("examples"),
    Case("run --infants {n}", "run(infants={n})"),
    Case("run --infants {n} --out {out}", "run(infants={n}, out={out})"),
    Case("run --infants {n} --generations 10"),
    Case("run --infants {n} --corpus ../talk-{size} --set exposure=20000"),
    Case("run --phenomenon wh-dependencies --infants {n}", sizes=(10, 1000)),
    Case("run --trace {n}", sizes=(5, 200)),
    Case("rerun ../run-{size}", "rerun('../run-{size}')"),
    Case(call="load('../run-{size}').infants"),
    Case("report ../run-{size} --out {out}", "report('../run-{size}', {out})"),
    Case(call="figures('../run-{size}')"),
    Case("replicate", "replicate()"),
    Case("replicate --out {out}"),
    Case("check --learner indir-pro", "check(learners='indir-pro')"),
    Case(
        f"sweep {EO} --vary s=2,5,7,10,20,49 --out {{out}}",
        f"sweep({ONE_EO}, vary=dict(s=[2, 5, 7, 10, 20, 49]))",
    ),
    Case("search-filters --infants {n}", "search_filters(infants={n})", (30, 10_000)),
    Case(
        f"search-threshold {EO} --setting dir_unamb --between 0 2000",
        f"search_threshold({ONE_EO}, setting='dir_unamb', between=(0, 2000))",
        (30, 10_000),
    ),
    Case("looking --infants {n}", "looking(infants={n})", (30, 10_000)),
    Case(
        "fit --learner dir-eo --data ../data-{size}.csv --prior s=uniform(2,20)",
        "fit(learners='dir-eo', data='../data-{size}.csv', priors=dict(s=(2, 20)))",
    ),
    Case(
        "sensitivity --learner dir-eo --range s=2:20 --range n=1:6 --samples {n}",
        "sensitivity(learners='dir-eo', ranges=dict(s=(2, 20), n=(1, 6)), samples={n})",
        (64, 2048),
    ),
    Case("corpus count ../talk-{size}", "count_corpus('../talk-{size}')"),
    Case("corpus count ../talk-{size} --sheet {out}.xlsx"),
    Case(call="read_transcripts('../talk-{size}')"),
    Case("corpus agree ../{size}.csv --blank-agrees", "agree('../{size}.csv', blank_agrees=True)"),
    Case("corpus review ../{size}.csv --summary", "review_summary('../{size}.csv')"),
    Case("corpus review ../{size}.csv --no-browser"),
    Case("corpus cache"),
    Case("view --infants {n} --no-browser", "Model(infants={n}).step()"),
]
SIZES = ("tiny", "tiny", "large")
MEGABYTES = 3  # of the large corpus
MANY_INFANTS = (200_000, 2_000_000)  # to show that memory doesn't grow with them
CALLS = """
import sys, time
times = [time.process_time()]
import childsim
for call in sys.argv[1:]:
    eval("childsim." + call)
    times.append(time.process_time())
print(*(after - before for before, after in zip(times, times[1:])))
"""


class Used(NamedTuple):
    seconds: float
    megabytes: float
    last_line: str


def python(arguments: list[str], folder: Path, cache: Path) -> Used:
    """Runs Python in a folder. A server is stopped once it has printed its address."""
    settings = {"NUMBA_CACHE_DIR": str(cache), "CHILDSIM_CORPUS_CACHE": "off"}
    process = subprocess.Popen(
        [sys.executable, "-u", *arguments],
        cwd=folder,
        env=os.environ | settings | {"OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    line, serving = "", False
    for line in process.stdout or ():
        if serving := "--no-browser" in arguments and "http://" in line:
            process.terminate()
            break
    _, status, usage = os.wait4(process.pid, 0)
    if status and not serving:
        raise SystemExit(f"{shlex.join(arguments)} failed: {line}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Used(usage.ru_utime + usage.ru_stime, megabytes, line)


def childsim(command: str, folder: Path, cache: Path) -> Used:
    return python(["-m", "childsim", *command.split()], folder, cache)


def make_inputs(folder: Path) -> None:
    (folder / "talk-tiny").mkdir()
    shutil.copy(CORPORA / "example.cha", folder / "talk-tiny")
    invent_corpus(folder / "talk-large", MEGABYTES)
    for size, infants, tested in ("tiny", 10, 12), ("large", 10_000, 240):
        looks = [f"p_beh,{0.3 + infant % 12 / 25:.2f}" for infant in range(tested)]
        (folder / f"data-{size}.csv").write_text("\n".join(["measure,value", *looks]))
        childsim(f"run --infants {infants} --out run-{size}", folder, folder / "cache")
        childsim(f"corpus count talk-{size} --sheet {size}.csv", folder, folder / "cache")


def time_case(case: Case, inputs: Path) -> list[tuple[str, list[float]]]:
    def empty() -> Path:
        return Path(tempfile.mkdtemp(dir=inputs))

    def filled(text: str, out: str) -> list[str]:
        return [
            text.format(n=case.sizes[size == "large"], size=size, out=out.format(number))
            for number, size in enumerate(SIZES if "{n}" in text or "{size}" in text else SIZES[:2])
        ]

    cache, rows = empty(), []
    if case.command:
        lines = filled(case.command, "command{}")
        seconds = [childsim(line, empty(), cache).seconds for line in lines]
        rows.append((lines[0], seconds))
    if case.call:
        calls = filled(case.call, "'call{}'")
        printed = python(["-c", CALLS, *calls], empty(), cache).last_line
        rows.append((f"  childsim.{calls[0]}", [float(each) for each in printed.split()]))
    return rows


def main(wanted: list[str]) -> None:
    cases = [c for c in CASES if not wanted or any(w in c.command + c.call for w in wanted)]
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(cpu_count()) as pool:
        make_inputs(folder := Path(name))
        cache = folder / "cache"
        imports = pool.map(lambda _: python(["-c", "import mesa"], folder, cache), range(6))
        mesa = min(each.seconds for each in imports)
        print(f"{f'import mesa takes {mesa:.2f} s':60}{'first':>16}{'again':>16}{'large':>16}")
        for rows in pool.map(lambda case: time_case(case, folder), cases):
            for what, seconds in rows:
                times = "".join(f"{each:7.2f} s {each / mesa:4.1f} x" for each in seconds)
                print(f"{what[:59]:60}{times}", flush=True)
        for infants in () if wanted else MANY_INFANTS:
            command = f"run --learner indir-pro --infants {infants} --out many{infants}"
            used = childsim(command, folder, cache)
            print(f"{command:60}{used.seconds:7.2f} s, peak {used.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
