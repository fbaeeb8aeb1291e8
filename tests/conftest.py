import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def command(tmp_path):
    """Runs the real command line in a scratch folder."""

    def run(*args, **options):
        line = [sys.executable, "-m", "childsim", *map(str, args)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, **options)

    return run
