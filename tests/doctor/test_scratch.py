import asyncio

import pytest
from click.testing import CliRunner

from tests.program import isolate
from tracetriage.cli import main


@pytest.fixture
def repo(github):
    repo = github.create_repository("acme/scratch", private=True, files={"README.md": "Scratch"})
    github.merge_fix(github.open_issue(repo, "Somebody's own issue"))
    github.release(repo, "v1.0")
    github.answer(github.open_discussion(repo, "Is it safe?"), "Yes.")
    return repo


@pytest.fixture
def doctor(github, monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)

    async def run(answer="y", token=None, name="acme/scratch"):
        given = github.environment() | {"WRITE_INTERVAL_SECONDS": "0", "RETRY_SECONDS": "0.01"}
        if token:
            given = {key: value for key, value in given.items() if key.endswith(("_URL", "_SECONDS"))}
            given["GITHUB_TOKEN"] = token
        arguments = ["doctor", "--scratch", name]
        return await asyncio.to_thread(CliRunner().invoke, main, arguments, answer, given, catch_exceptions=False)

    return run


def marked(result, mark):
    return [line[6:].partition(":")[0] for line in result.stdout.splitlines() if line.startswith(mark)]


@pytest.mark.parametrize(("github", "is_app"), [("github.com", True), ("enterprise", False)], indirect=["github"])
async def test_every_assumption_holds_on_the_fake_and_it_tidies_up(github, repo, doctor, is_app):
    github.install(repo)
    result = await doctor(token=None if is_app else github.personal_token("maintainer"))
    assert (result.exit_code, marked(result, "FAIL")) == (0, []), result.output
    assert marked(result, "skip") == ([] if is_app else ["authorship"])
    assert {"closing as duplicate", "replies", "releases", "fixes", "pull requests"} <= set(marked(result, "ok"))
    assert {"assigning", "issue types", "deleting a comment", "file texts", "discussions"} <= set(marked(result, "ok"))
    assert "mark an issue? Yes." in result.stdout
    opened = [issue for issue in repo.issues.values() if issue.title.startswith("tracetriage check")]
    assert [(issue.state, issue.labels, issue.assignees) for issue in opened] == [("closed", [], [])] * 2
    assert (repo.issues[1].comments, github.notifications) == ([], [])


async def test_it_says_what_it_will_write_and_asks_first(github, repo, doctor):
    assert "not installed on acme/scratch" in (await doctor()).output
    github.install(repo)
    github.requests.clear()
    result = await doctor("n")
    assert (result.exit_code, github.requests) == (1, [])
    assert "opens two issues" in result.stderr
    assert "OWNER/NAME" in (await doctor(name="../app")).output


async def test_a_failed_assumption_is_named_and_costs_no_other(github, repo, doctor):
    github.install(repo)
    github.graphql_enabled = False
    result = await doctor()
    assert result.exit_code == 1
    assert {"replies", "closing as duplicate", "marks"} <= set(marked(result, "FAIL"))
    assert {"commenting", "editing", "releases", "closing as not planned"} <= set(marked(result, "ok"))
