"""From a key to the next row in Chromium, on a sheet of 100,000 rows against one of 1,000."""

import shutil
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import childsim
from childsim.corpus.sheets.writing import sheet_to_write, write_sheet
from childsim.corpus.tally import Row, Tally

EXAMPLE = Path(__file__).parents[2] / "corpora" / "example.cha"
ANSWERS = 60
# From the key to the frame after the next row is shown, while earlier answers are being saved.
TIME_A_KEY = """async () => {
    const progress = () => document.getElementById('progress').textContent;
    const frame = () => new Promise(requestAnimationFrame);
    const before = progress(), start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}));
    while (progress() == before) await frame();
    await frame();
    return performance.now() - start;
}"""


def make_sheet(path: Path, rows: int) -> Path:
    """Of the example's rows, as if from many transcripts."""
    count, tally = childsim.count_corpus(EXAMPLE), Tally()
    example = count.rows
    for number in range(rows):
        row, file = example[number % len(example)], f"{number // 250}.cha"
        cells = row.cells | {"file": file, "line": str(number), "key": f"k{number}"}
        tally.rows.append(Row(group := row.group._replace(file=file), cells))
        tally.utterances[group] += 4
    write_sheet(sheet_to_write(path, count.coder), tally, count.coder, audit=0)
    return path


def main(suffix: str) -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        medians = []
        for rows in (1_000, 100_000):
            sheet = make_sheet(Path(scratch, f"{rows}{suffix}"), rows)
            start = time.process_time()
            with childsim.review(sheet, browser=False, wait=False) as served:
                opening = time.process_time() - start
                page = browser.new_page()
                page.goto(served.url)
                page.wait_for_selector(".token")
                times = [page.evaluate(TIME_A_KEY) for _ in range(ANSWERS)]
            assert served.summary.checked == ANSWERS and served.review.saver.is_saved()
            medians.append(median(times))
            print(
                f"{rows:7,} rows: opens in {opening:.1f} s of CPU; key to next row "
                f"{median(times):.0f} ms (95th percentile {quantiles(times, n=20)[-1]:.0f}, "
                f"slowest {max(times):.0f})"
            )
        print(f"large to small: {medians[1] / medians[0]:.2f}")


if __name__ == "__main__":
    main(".xlsx" if "xlsx" in sys.argv else ".csv")
