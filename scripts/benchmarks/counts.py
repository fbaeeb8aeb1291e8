"""What the cache saves, and how the time of a breakdown grows with the number of children."""

import os
import tempfile
import time
from pathlib import Path

import corpus

import childsim
from childsim.files import CORPORA


def seconds(folder: Path, by: str = "") -> float:
    start = time.process_time()
    childsim.count_corpus(folder, workers=1).as_json([by] if by else [])
    return time.process_time() - start


def main() -> None:
    example = (CORPORA / "example.cha").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CHILDSIM_CORPUS_CACHE"] = f"{scratch}/cache"
        seconds(CORPORA / "example.cha")  # start-up
        corpus.invent_corpus(talk := Path(scratch, "talk"), 10)
        first, second = seconds(talk), seconds(talk)
        print(f"10 MB: {first:.2f} s, then {second:.3f} s from the cache: {second / first:.3f}")
        os.environ["CHILDSIM_CORPUS_CACHE"] = "off"
        for children in (100, 1000):
            (folder := Path(scratch, str(children))).mkdir()
            for number in range(2 * children):
                text = example.replace("Robin", f"Child{number // 2}")
                (folder / f"{number}.cha").write_text(text)
            print(
                f"{children:5} children: {1000 * seconds(folder, 'child') / children:.1f} ms each"
            )


if __name__ == "__main__":
    main()
