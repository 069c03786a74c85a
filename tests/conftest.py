import subprocess
import sys

import pytest
from hypothesis import settings

from training.corpora import DATA

settings.register_profile("quick", derandomize=True, max_examples=80, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the corpora are not here; set RENOME_DATA to their folder")
    return DATA


@pytest.fixture
def run(tmp_path):
    """Runs the command line as a user does, in a scratch folder."""

    def command(*arguments, env=None):
        line = [sys.executable, "-m", "renome", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", env=env, check=False)

    return command
