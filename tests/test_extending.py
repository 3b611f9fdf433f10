"""As docs/architecture.md says: a new finding, added to a copy of the package."""

import json
import shutil
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from benchmarks.processes import UNPACED, Process
from tests.needs import ROOT
from tests.program import run
from tests.reports import CONFIG, DEVICE_ASSERT
from tests.reviewing import BASE, Site

FEATURE = """
from ...domain.config import Section
from ..feature import Feature, Trigger


class ShoutingConfig(Section):
    loudest: int = 3


class Shouting(Feature[int]):
    name = "shouting"
    nothing = 0
    config = ShoutingConfig
    template = "shouting.md.j2"

    def find(self, case, found):
        title = case.thread.issue.title
        if "boom" in title:
            raise RuntimeError("the toy broke")
        return title.count("!") if title.count("!") > case.project.config.of(ShoutingConfig).loudest else 0

    def triggers(self, case, stated):
        return [Trigger("shouting")] if stated[self] else []

    def values(self, case, stated):
        return {"marks": stated[self]}

    def analysis(self, found, stated):
        return {"marks": found[self]}

    def prediction(self, found):
        return {"marks": found[self]}


FEATURE = Shouting()
"""
TEMPLATE = "{% if marks %}**Loud:** {{ marks }} exclamation marks.{% endif %}"
LOUD = "Loud: 4 exclamation marks."


@pytest.fixture(scope="module")
def with_toy(tmp_path_factory):
    """The environment in which `python -m tracetriage` runs the copy."""
    package = tmp_path_factory.mktemp("toy") / "tracetriage"
    shutil.copytree(ROOT / "bot", package)
    for name in ("models", "templates"):
        (package / name).symlink_to(ROOT / name)
    (folder := package / "features" / "shouting").mkdir()
    (folder / "feature.py").write_text(FEATURE)
    (folder / "shouting.md.j2").write_text(TEMPLATE)
    listing = package / "features" / "__init__.py"
    listing.write_text(listing.read_text().replace('    "labels",\n', '    "labels",\n    "shouting",\n'))
    return {"PYTHONPATH": str(package.parent), "SENTENCE_MODEL": "off"}


async def test_analyze_and_replay_show_it(with_toy, tmp_path):
    (tmp_path / "history.jsonl").write_text(json.dumps({"number": 1, "title": "Help!!!!"}))
    _, output = await run(tmp_path, with_toy, "analyze", "--json", "history.jsonl")
    assert json.loads(output)["marks"] == 4
    assert json.loads(output)["comment"].startswith("**Loud:** 4 exclamation marks.")
    _, output = await run(tmp_path, with_toy, "replay", "history.jsonl")
    assert json.loads(output.splitlines()[-1])["marks"] == 4


async def test_the_service_and_try_it_show_it_and_its_failure_costs_only_its_section(with_toy, github, tmp_path):
    async with Process(github, tmp_path, **UNPACED, **with_toy) as service, AsyncExitStack() as clients:
        github.webhook_url = service.webhook_url
        repo = github.create_repository(files={CONFIG: "loudest: 1"})
        github.install(repo)
        loud = await github.wait_for_comment(github.open_issue(repo, "Help!!", "Please."))
        assert "2 exclamation marks" in loud.body
        broken = await github.wait_for_comment(github.open_issue(repo, "It goes boom!!!!", DEVICE_ASSERT[1]))
        assert "device-side assert" in broken.body and "Loud" not in broken.body
        assert "the feature shouting failed" in service.log.read_text()

        maintainer = await Site(SimpleNamespace(url=service.url), clients).visitor("maintainer")
        assert LOUD in (await maintainer.submit(f"{BASE}/try", on=f"{BASE}/try", title="Help!!!!", body="")).text
