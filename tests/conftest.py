import csv
import os
import shutil
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["CHILDSIM_CORPUS_CACHE"] = "off"  # tests leave the user's cache alone
# A background job ignores Ctrl-C, and so would the servers that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def command(tmp_path):
    """Runs the real command line in a scratch folder."""

    def run(*args, **options):
        line = [sys.executable, "-m", "childsim", *map(str, args)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="module")
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not path and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def edit():
    """Gives a CSV sheet's rows, after any change that a person makes to them."""

    def read(path, change=None):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        if change:
            change(rows)
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list({name: 0 for row in rows for name in row}))
                writer.writeheader()
                writer.writerows(rows)
        return rows

    return read
