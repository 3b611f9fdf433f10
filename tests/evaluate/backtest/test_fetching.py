import asyncio
import math
import os
import stat
from pathlib import Path

import pytest

from tests import manual
from tests.evaluate.backtest.past import LINES, backtest
from tests.fixing import BACKLOG, SNAPPING_FIX
from tests.program import killed
from tests.reports import KEY_ERROR, KEY_ERROR_REWORDED
from tracetriage.files.histories import read_history
from tracetriage.files.pulls import read_pulls
from tracetriage.github import retry
from tracetriage.read.pages import MAX_PAGE_BYTES


@pytest.fixture
def run(github, tmp_path, monkeypatch):
    monkeypatch.setattr(retry, "FIRST_PAUSE", 0.001)
    monkeypatch.chdir(tmp_path)

    async def run(name="acme/widgets", *options, by="maintainer", token=None):
        settings = {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": token or github.personal_token(by)}
        return await asyncio.to_thread(backtest, name, "--save-history", "saved.jsonl.gz", *options, **settings)

    return run


def marks():
    return {issue.number: issue.duplicate_of for issue in read_history("saved.jsonl.gz").issues if issue.duplicate_of}


@pytest.mark.parametrize("github", ["enterprise"], indirect=True)
async def test_it_only_reads_and_the_saved_history_gives_the_same_report(github, run, tmp_path):
    github.seed(github.create_repository(), [*LINES, {"title": "Fix the sync", "pull_request": True}])
    fetched = await run(f"{github.web_url}/acme/widgets.git")
    assert "3 of 6 issues" in fetched.stdout
    assert marks() == {2: 1}
    posts = [request for request in github.requests if request.method != "GET"]
    assert {(post.operation, post.body["query"].split("(")[0].strip()) for post in posts} == {("graphql", "query")}

    page = (tmp_path / "backtest.html").read_text()
    assert f'href="{github.web_url}/acme/widgets/issues/5"' in page
    assert (await asyncio.to_thread(backtest, "saved.jsonl.gz")).stdout == fetched.stdout
    assert (tmp_path / "backtest.html").read_text() == page


@pytest.mark.parametrize("trouble", [None, "no GraphQL", "no comparisons"])
async def test_pull_requests_are_saved_too_and_only_those_shown_are_compared(github, run, tmp_path, trouble):
    repo = github.create_repository()
    github.seed(repo, BACKLOG)
    github.clock.skew = -60
    github.release(repo, "v1.0.0")
    github.clock.skew = 0
    fix, other = (github.open_pull_request(repo, *text, files=["a.py"]) for text in (SNAPPING_FIX, ("Bump a tool", "")))
    commit, _ = github.merge(fix), github.merge(other)
    github.release(repo, "v1.0.1", after="v1.0.0")
    github.release(repo, "v1.1.0")
    github.graphql_enabled = trouble != "no GraphQL"
    if trouble == "no comparisons":
        github.faults.add("forbidden", on="repos/compare-commits")
    fetched = await run()
    assert "may have fixed 1 open issue" in fetched.stdout
    assert ("release" in fetched.stderr) == bool(trouble)
    assert all(each.path.endswith(commit.sha) for each in github.calls("repos/compare-commits"))
    saved = read_pulls("saved.pulls.jsonl.gz")
    assert [each.release for each in saved] == [None if trouble else "v1.1.0", None]
    assert saved[0].files == (() if trouble == "no GraphQL" else ("a.py",))

    assert ("1.1.0" in (tmp_path / "backtest.html").read_text()) == (not trouble)
    assert (await asyncio.to_thread(backtest, "saved.jsonl.gz")).stdout == fetched.stdout
    assert ("1.1.0" in (tmp_path / "backtest.html").read_text()) == (not trouble)


async def test_a_saved_history_has_the_replies_and_label_events(github, run):
    issue = github.open_issue(github.create_repository(), "Slow start", labels=["bug"])
    github.comment(issue, "Which version?", by="maintainer")
    github.unlabel(issue, "bug")
    await run()
    (thread,) = read_history("saved.jsonl.gz").threads
    assert ([(each.author, each.body) for each in thread.comments], thread.staff) == (
        [("maintainer", "Which version?")],
        {"maintainer"},
    )
    assert [(each.label, each.added, each.actor) for each in thread.label_events] == [
        ("bug", True, "reporter"),
        ("bug", False, "maintainer"),
    ]


async def test_the_repositorys_config_applies_unless_another_is_given(github, run, tmp_path):
    files = {".github/tracetriage.yml": "footer: Theirs"}
    github.seed(github.create_repository(private=True, files=files), LINES)
    await run()
    assert "Theirs" in (page := (tmp_path / "backtest.html").read_text())
    assert "Quotes a private repository" in page
    (tmp_path / "mine.yml").write_text("footer: Mine")
    await run("acme/widgets", "--config", "mine.yml")
    assert "Theirs" not in (page := (tmp_path / "backtest.html").read_text())
    assert "Mine" in page


@pytest.mark.parametrize(("holder", "expected"), [("maintainer", {2: 1, 3: 1}), ("passer-by", {2: 1})])
async def test_only_marks_by_staff_count(github, run, holder, expected):
    repository = github.create_repository()
    original = github.open_issue(repository, "Original")
    people = [("reporter", "maintainer"), ("maintainer",) * 2, ("reporter",) * 2, ("reporter", "closer[bot]")]
    for author, closer in people:
        github.close_issue(
            github.open_issue(repository, "Again", by=author), "duplicate", duplicate_of=original, by=closer
        )
    await run(by=holder)
    assert marks() == expected


@pytest.mark.parametrize(("holder", "expected"), [("maintainer", {2: 1, 4: 1}), ("passer-by", {2: 1, 5: 1})])
async def test_without_graphql_marks_come_from_comments(github, run, tmp_path, holder, expected):
    github.graphql_enabled = False

    def marked(by, state):
        return {"title": "Again", "state": state, "comments": [{"body": "Duplicate of #1", "user": {"login": by}}]}

    chatter = [{"body": "Me too", "created_at": f"2020-01-01T00:{n // 60:02}:{n % 60:02}Z"} for n in range(110)]
    others = [("maintainer", "closed"), ("reporter", "closed"), ("maintainer", "open"), ("bystander", "closed")]
    github.seed(github.create_repository(), [{"title": "First", "comments": chatter}, *(marked(*it) for it in others)])
    await run(by=holder)
    assert marks() == expected
    page = (tmp_path / "backtest.html").read_text()
    assert "GraphQL was not available" in page
    assert ("could not see roles" in page) == (holder == "passer-by")


async def test_limits_and_outages_are_waited_out_over_several_pages(github, run):
    filler = [{"title": f"Option{number}"} for number in range(99)]
    github.seed(github.create_repository(), [*LINES, *filler, {"title": "Last", "duplicate_of": 6}])
    github.faults.add("502", on="repos/get", times=3)
    github.faults.add("secondary-403", on="graphql", skip=2)
    github.faults.add("disconnect", on="issues/list-for-repo", skip=1, times=3)
    result = await run()
    assert "of 106 issues" in result.stdout
    assert "rate limit is used up: waiting until" in result.stderr
    assert marks() == {2: 1, 106: 6}


def saved_answers():
    return sorted(Path(os.environ["XDG_CACHE_HOME"]).glob("tracetriage/backtests/*/*"))


def answered(github):
    """The requests for the history that got an answer since the last call."""
    requests = [*github.calls("issues/list-for-repo"), *github.calls("graphql")]
    github.requests.clear()
    return sorted(repr((each.query, each.body)) for each in requests if each.status == 200)


@pytest.mark.parametrize("how", ["outage", "rate limit", pytest.param("killed", marks=pytest.mark.slow)])
async def test_an_interrupted_fetch_asks_only_for_the_rest_and_gives_the_same_report(github, run, tmp_path, how):
    github.seed(github.create_repository(private=True), [*LINES, *({"title": f"Option{n}"} for n in range(99))])
    whole, page, needed = await run(), (tmp_path / "backtest.html").read_text(), answered(github)
    assert not saved_answers()
    if how == "killed":
        settings = {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": github.personal_token("maintainer")}
        await killed(github, tmp_path, settings, "backtest", "acme/widgets", on="graphql", skip=4)
    else:
        github.faults.add("disconnect" if how == "outage" else "secondary-403", skip=16, times=math.inf, seconds=0)
        assert "The same command goes on from here" in (await run()).stderr
        github.faults.clear()
    before, files = answered(github), saved_answers()
    assert 2 < len(before) == len(files) < len(needed)
    private = [*files, files[0].parent, tmp_path / "backtest.html", tmp_path / "saved.jsonl.gz"]
    assert not any(each.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for each in private)

    resumed = await run()
    assert f"delete {files[0].parent}" in resumed.stderr
    assert sorted(before + answered(github)) == needed
    assert (resumed.stdout, (tmp_path / "backtest.html").read_text()) == (whole.stdout, page)
    assert not saved_answers()


@pytest.mark.parametrize("since", ["damaged", "a day has passed", "access has ended"])
async def test_saved_answers_are_not_used_when_they_cannot_be_trusted(github, run, since):
    repo = github.create_repository(private=True)
    github.seed(repo, LINES)
    github.faults.add("disconnect", on="repos/list-releases", times=retry.ATTEMPTS)
    assert (await run()).exit_code == 1
    first, files = answered(github), saved_answers()
    if since == "access has ended":
        assert "may not read its issues" in (await run(by="passer-by")).stderr
    else:
        if since == "damaged":
            for file in files:
                file.write_bytes(file.read_bytes()[:-9])
        else:
            os.utime(files[0].parent, (0, 0))
        assert "3 of 6 issues" in (await run()).stdout
        assert answered(github) == first
    assert files and not saved_answers()


async def test_a_cache_folder_that_cannot_be_written_costs_one_warning(github, run, tmp_path, monkeypatch, caplog):
    github.seed(github.create_repository(), LINES)
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a-file"))
    assert "3 of 6 issues" in (await run()).stdout
    assert caplog.text.count("it will start over") == 1


async def test_what_cannot_be_read_gets_one_line(github, run):
    github.create_repository()
    github.create_repository("acme/secret", private=True)
    results = {
        "does not accept GITHUB_TOKEN": await run(token="ghp_mistyped"),
        "set GITHUB_TOKEN": await run(token=" "),
        "acme/gadgets: there is no such repository": await run("acme/gadgets"),
        "may not read its issues": await run("acme/secret", by="passer-by"),
        "has no issues": await run(),
        "set GITHUB_API_URL": await run("https://elsewhere.invalid/acme/widgets"),
    }
    github.faults.add("503", times=math.inf)
    assert "503" in (await run()).stderr.splitlines()[-1]
    for words, result in results.items():
        (said,) = result.stderr.splitlines()
        assert (result.exit_code, words in said) == (1, True), said


async def test_docs_and_discussions_are_fetched_and_each_source_has_its_say(github, run, tmp_path):
    repo = github.create_repository(files=manual.PAGES | {"docs/all.md": " " * (MAX_PAGE_BYTES + 1)})

    def next_day():
        github.clock.skew += 86_400

    github.clock.skew = -10 * 86_400
    asked, outdated = (github.open_discussion(repo, *KEY_ERROR) for _ in range(2))
    github.close_discussion(github.answer(outdated, "Reinstall."), "outdated")
    next_day()
    github.open_issue(repo, *KEY_ERROR, by="too-early")  # it has no answer yet
    next_day()
    github.answer(asked, "Clear the cache.")
    next_day()
    github.comment(github.open_issue(repo, *KEY_ERROR_REWORDED), f"See #{asked.number}.", by="maintainer")
    link = f"{github.web_url}/acme/widgets/blob/main/docs/sync.md"
    github.comment(github.open_issue(repo, *manual.PROXY), f"See {link}.", by="maintainer")
    github.clock.skew = 0

    fetched = await run()
    assert "docs/all.md is skipped" in fetched.stderr
    for source in ("Docs", "Discussions"):
        assert (
            f"{source} would have added a guess to the inbox on 1 of the issues, and to the comment on 0."
            in fetched.stdout
        )
    page = (tmp_path / "backtest.html").read_text()
    assert page.count('<span class="badge good">Borne out</span>') == 2 and "/discussions/1#discussioncomment-" in page
    assert "Pull requests: there were none to search" in page and "It searched today's docs" in page
    assert (await asyncio.to_thread(backtest, "saved.jsonl.gz")).stdout == fetched.stdout
    assert (tmp_path / "backtest.html").read_text() == page

    without = await run(token=github.actions_token(repo, {"issues": "read", "contents": "read"}))
    assert "Discussions are left out" in without.stderr and "Discussions would" not in without.stdout
    assert (await asyncio.to_thread(backtest, "saved.jsonl.gz")).stdout == without.stdout
