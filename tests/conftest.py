import gc
import os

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
