import gc
import os
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fake_github.fixtures", "tests.fake_model", "tests.harness"]

os.environ["SENTENCE_MODEL"] = "off"  # a test that needs it names `needs.sentence_model()`

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_cache_and_no_progress(monkeypatch, tmp_path_factory):
    """No test sees another's files, or a developer's. A slow machine adds no lines to a command's output."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "caches" / uuid4().hex))
    monkeypatch.setattr("tracetriage.cli._progress.LINE_SECONDS", 3600)


def pytest_collection_finish():
    # Otherwise the collector walks the imported libraries and GitHub's schemas again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if "postgres" in item.fixturenames or any(
            value == "postgresql" for value in parameters if isinstance(value, str)
        ):
            item.add_marker(pytest.mark.slow)
