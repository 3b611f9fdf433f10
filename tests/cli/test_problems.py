"""`tracetriage problems`."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tracetriage.cli import main

RULE = """
signs:
  - {text: lock file is stale, unless: retrying}
advice: Delete it.
issue: 7
examples: ["fatal: lock file is stale"]
look_alikes: ["lock file is stale, retrying", The lock is broken]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path(".github/tracetriage/problems")
    path.mkdir(parents=True)
    (path / "stale-lock.yml").write_text(RULE, encoding="utf-8-sig")
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["problems", *arguments])


def test_list_shows_where_each_problem_comes_from(folder):
    (folder / "hang.yml").write_text("disabled: yes")
    (folder / "cuda-oom.yml").write_text("issue: 3")
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in run("list").output.splitlines()}
    assert rows["stale-lock"] == "cause own Stale lock (#7)"
    assert rows["hang"] == "symptom disabled Hang"
    assert rows["cuda-oom"] == "cause changed GPU out of memory (#3)"
    assert rows["numpy-abi"].startswith("cause shipped")


def test_explains_each_example():
    result = run("test")
    assert result.exit_code == 0
    _, first, second, third = result.output.splitlines()
    assert "examples[1]: match" in first
    assert 'the sign in "fatal: lock file is stale"' in first
    assert "when, unless or title_only rules that out" in second
    assert "none of the signs" in third


def test_a_missed_example_fails_the_run():
    Path("draft.yml").write_text("signs: disk is full\nexamples: [No space left]")
    result = run("test", "draft.yml")
    assert result.exit_code == 1
    assert "FAIL examples[1]" in result.output
    assert "stale-lock" not in result.output


def test_explains_matches_and_misses_in_a_history():
    issues = [
        ("Broken \x1b[2J", "lock file is stale"),
        ("Feature request: auto-clean", "When the lock file is stale"),
        ("Typo", "teh"),
        ("It hangs", "lock file is stale"),
    ]
    lines = [
        json.dumps({"number": number, "title": title, "body": body}) for number, (title, body) in enumerate(issues, 1)
    ]
    Path("history.jsonl").write_text("\n".join(lines))
    output = run("test", "stale-lock", "hang", "--history", "history.jsonl").output
    assert "reads as: requested" in output
    assert "but stale-lock comes first" in output
    assert "stale-lock matches 2 of 4 issues." in output
    assert "#3" not in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope"], "no enabled problem has the id nope"),
        (["gone.yml"], "gone.yml: No such file"),
        (["--history", "gone.jsonl"], "cannot read gone.jsonl"),
        (["--folder", "."], "nothing to test"),
    ],
)
def test_bad_input_gets_one_line(arguments, message):
    result = run("test", *arguments)
    assert result.exit_code == 1
    assert message in result.output
    assert len(result.output.splitlines()) == 1


@pytest.mark.parametrize(
    "rule",
    [
        "signs: disk is full\nlook_alikes: ['error: disk is full']",
        "signs: disk is full\nunless: disk",
        "signs: [{pattern: disk is full, unless: full}]",
        "signs: [{text: disk is full, when: linux, unless: full}]",
    ],
)
def test_a_sign_that_cannot_match_fails_the_run(rule):
    Path("draft.yml").write_text(rule)
    result = run("test", "draft.yml")
    assert (result.exit_code, "FAIL signs[1]" in result.output) == (1, True)
