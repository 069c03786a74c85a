import shutil
import subprocess
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.sites import Site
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


@pytest.fixture
def tiny_encoder(tmp_path):
    """Saves an untrained DistilBERT that knows the given words, and gives its folder."""
    transformers = pytest.importorskip("transformers")

    def saved(words):
        vocabulary = {
            word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
        }
        transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(tmp_path / "encoder")
        config = transformers.DistilBertConfig(
            vocab_size=len(vocabulary), dim=32, hidden_dim=32, n_layers=1, n_heads=2
        )
        transformers.set_seed(0)
        transformers.DistilBertModel(config).save_pretrained(tmp_path / "encoder")
        return str(tmp_path / "encoder")

    return saved


@pytest.fixture
def site():
    made = Site()
    yield made
    made.server.shutdown()
    made.server.server_close()


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context()
