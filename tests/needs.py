"""What some tests need and a user may lack. They are skipped without it, except in CI."""

import os
from functools import cache
from pathlib import Path

import pytest

from tracetriage.embeddings import NoModel, model_folder
from tracetriage.settings import Settings

ROOT = Path(__file__).parent.parent


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("TRACETRIAGE_NO_SKIPS") else pytest.skip)(f"needs {what}")


def sample(name):
    """A file from the sample data beside the checkout, such as "trackers/shellcheck.jsonl.gz"."""
    path = Path(os.environ.get("TRACETRIAGE_SAMPLES", ROOT.parent / "shared"), name)
    require(path.exists(), f"the sample data ({name})")
    return path


@cache
def sentence_model():
    """The model's folder. It is fetched once, by name, into pytest's cache."""
    try:
        return model_folder(Settings(data_dir=ROOT / ".pytest_cache", sentence_model=None), fetch=True)
    except NoModel as reason:
        return require(False, f"the sentence model ({reason})")
