import re
import shutil
import subprocess

import pytest
import yaml

from tests.needs import ROOT, require

EXAMPLE = ROOT / "examples" / "tracetriage-workflow.yml"


@pytest.fixture
def lint(tmp_path):
    require(shutil.which("actionlint"), "actionlint")
    (tmp_path / ".git").mkdir()
    (tmp_path / ".github" / "workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path)

    def run(workflow):
        (tmp_path / ".github" / "workflows" / "tracetriage.yml").write_text(workflow)
        done = subprocess.run(["actionlint", "-oneline"], cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


def test_the_example_workflow_is_valid_with_this_action(lint):
    assert lint(EXAMPLE.read_text()) == (0, "")
    local = EXAMPLE.read_text().replace("OWNER/tracetriage@main", "./")
    assert lint(local + "        with: {token: x, login: x}\n") == (0, "")
    assert "nonsense" in lint(local + "        with: {nonsense: x}\n")[1]


def test_the_schedule_has_a_file_of_its_own(lint):
    history = EXAMPLE.with_name("tracetriage-history.yml").read_text()
    assert lint(history) == (0, "")
    assert "schedule" in history
    assert "schedule" not in EXAMPLE.read_text()


@pytest.mark.parametrize("file", ["action.yml", ".github/workflows/ci.yml"])
def test_other_actions_are_pinned_by_commit(file):
    versions = re.findall(r"uses: \S+@(\S+)", (ROOT / file).read_text())
    assert {len(version) for version in versions} == {40}


def test_the_projects_own_workflow_is_valid(lint):
    assert lint((ROOT / ".github/workflows/ci.yml").read_text()) == (0, "")


def test_the_steps_of_the_action_are_valid(lint):
    """actionlint reads only a workflow's steps, so they are put into one."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    workflow = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"triage": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}},
    }
    assert lint(yaml.safe_dump(workflow)) == (0, "")
    assert not any("${{" in step.get("run", "") for step in action["runs"]["steps"])


def test_the_caches_path_is_the_same_on_every_runner():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    paths = [
        path for step in steps if (path := step.get("with", {}).get("path") or step.get("env", {}).get("DATA_DIR"))
    ]
    assert paths == [".tracetriage-data"] * 3
