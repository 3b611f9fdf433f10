"""What a new issue is told of pull requests, through the running service and through `analyze`."""

import json

import pytest
from click.testing import CliRunner

from tests.fake_model import says
from tests.harness import sqlite_only
from tests.program import isolate
from tests.reports import CONFIG, KEY_ERROR, KEY_ERROR_REWORDED, LOST_EVENTS, LOST_EVENTS_REWORDED, TYPO
from tests.reviewing import BASE, history, site  # noqa: F401
from tracetriage.cli import main
from tracetriage.engine.marker import without_markers

pytestmark = sqlite_only

CHANGE = (
    "Keep recurring events in the calendar when the timezone changes",
    "Sync dropped recurring events after a timezone change, so weekly meetings vanished from the calendar.",
)
OTHERS = [
    ("Bump the linter", "Routine."),
    ("Speed up the icon cache", "Icons load lazily."),
    ("Tidy the changelog", ""),
]
ACTING = {CONFIG: "ping:\n  default: on-call\nlabels:\n  duplicate: [duplicate]\n"}


def text(issue):
    return "".join(without_markers(each.body) for each in issue.bot_comments)


def running(version):
    return LOST_EVENTS[0], f"{LOST_EVENTS[1]}\n\nwidgets version: {version}"


@pytest.fixture
async def bot(start_bot, model, request):
    model.answer = says({CHANGE[0]: "same"})
    return await start_bot(**model.settings | {"llm_wait_seconds": 60} if getattr(request, "param", None) else {})


with_model = pytest.mark.parametrize("bot", ["model"], indirect=True)


@pytest.fixture
async def repo(bot, github):
    repo = await bot.install(files=ACTING, labels=["duplicate"], history=history(TYPO))
    for each in OTHERS:
        github.open_pull_request(repo, *each)
    return repo


async def released(bot, github, repo, change=CHANGE):
    """A pull request that is in 1.1.0, and not in 1.0.0."""
    github.clock.skew = -30
    github.release(repo, "v1.0.0")
    github.clock.skew = -20
    pull = github.open_pull_request(repo, *change, files=["calendar/sync.py"], by="author-of-the-change")
    github.merge(pull)
    github.clock.skew = -10
    github.release(repo, "v1.1.0")
    github.clock.skew = 0
    await bot.settle()
    return pull


async def test_a_likely_duplicate_leads_to_its_open_pull_request(bot, github, repo):
    first = await bot.open_issue(repo, *KEY_ERROR)
    pull = github.open_pull_request(repo, "Default the theme, cc @everyone", f"Fixes #{first.number}", draft=True)
    await bot.settle()
    issue = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="another")
    assert f"**A change for #{first.number} is proposed:** [pull request {pull.number}](" in text(issue)
    assert "Default the theme, cc `@everyone` (draft)" in text(issue)
    assert "fixed" not in text(issue).lower()

    github.edit_issue(pull, title="Give the theme a default")
    await bot.settle()
    assert ("everyone" in text(issue), "Give the theme a default" in text(issue)) == (False, True)


async def test_an_abandoned_pull_request_is_not_named(bot, github, repo):
    first = await bot.open_issue(repo, *KEY_ERROR)
    github.close_issue(github.open_pull_request(repo, "Default the theme", f"Fixes #{first.number}"))
    await bot.settle()
    issue = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="another")
    assert (f"#{first.number}" in text(issue), "pull request" in text(issue)) == (True, False)


async def test_a_guess_goes_to_the_inbox_alone_and_its_release_is_looked_up_there(site, bot, github, repo):  # noqa: F811
    pull = await released(bot, github, repo)
    issue = await bot.open_issue(repo, *running("1.0.0"))
    assert (issue.bot_comments, github.calls("repos/compare-commits")) == ([], [])
    page = await (await site.visitor("maintainer")).get(f"{BASE}/inbox?issue={issue.number}")
    assert f"May address it #{pull.number} {CHANGE[0]} Merged · in v1.1.0" in page.text
    assert CHANGE[0] not in json.dumps(await bot.store.analyses.get(repo.id, issue.number))


@with_model
@pytest.mark.parametrize("rejection", ["/triage not-duplicate", "/triage not-duplicate #{}"])
async def test_a_verdict_names_an_open_one_and_calls_nobody(bot, github, repo, model, rejection):
    pull = github.open_pull_request(repo, *CHANGE)
    await bot.settle()
    issue = await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    assert f"**A pull request may address this:** [pull request {pull.number}](" in text(issue)
    assert "A language model compared" in text(issue)
    assert (github.pings(issue), list(issue.labels), len(model.calls)) == ([], [], 1)
    (sent,) = (each for each in model.calls[0]["candidates"] if each["title"] == CHANGE[0])
    assert (sent["kind"], sent["text"]) == ("pull request", CHANGE[1])

    await bot.say(issue, rejection.format(pull.number))
    assert "pull request" not in text(issue)


@with_model
async def test_staff_reject_a_pull_request_in_the_inbox_and_can_undo_that(site, bot, github, repo):  # noqa: F811
    pull = github.open_pull_request(repo, *CHANGE)
    await bot.settle()
    issue = await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    staff, opened = await site.visitor("maintainer"), f"{BASE}/inbox?issue={issue.number}"
    await staff.submit(f"{BASE}/inbox", on=opened, issue=issue.number, answer=f"not-duplicate {pull.number}")
    assert "May address it" not in (await staff.get(opened)).text
    await bot.settle()
    assert "pull request" not in text(issue)
    await staff.submit(f"{BASE}/undo", on=opened)
    await bot.settle()
    assert f"May address it #{pull.number}" in (await staff.get(opened)).text


@with_model
@pytest.mark.parametrize(
    ("version", "said"),
    [
        ("1.0.0", "It is in 1.1.0, and you run 1.0.0. Upgrading may help."),
        ("unknown", "It is in 1.1.0. If your version is older, upgrading may help."),
        ("1.1.0", None),
    ],
)
async def test_a_merged_one_is_named_only_if_the_reporter_may_lack_it(bot, github, repo, version, said):
    await released(bot, github, repo)
    issue = await bot.open_issue(repo, *running(version))
    assert said in text(issue) if said else not issue.bot_comments
    assert "fixed" not in text(issue).lower()


@with_model
async def test_one_that_is_not_released_yet(bot, github, repo):
    github.release(repo, "v1.0.0")
    github.merge(github.open_pull_request(repo, *CHANGE))
    await bot.settle()
    assert "It is in no release yet." in text(await bot.open_issue(repo, *LOST_EVENTS_REWORDED))


@with_model
async def test_a_reporter_is_not_told_of_what_they_wrote_or_cite(bot, github, repo):
    pull = github.open_pull_request(repo, *CHANGE, by="contributor")
    await bot.settle()
    own = await bot.open_issue(repo, *LOST_EVENTS, by="contributor")
    citing = await bot.open_issue(repo, LOST_EVENTS_REWORDED[0], f"{LOST_EVENTS_REWORDED[1]} See #{pull.number}.")
    assert "pull request" not in text(own) + text(citing)


async def test_a_regression_gets_suspects_in_the_inbox_and_pings_no_author(site, bot, github, repo):  # noqa: F811
    github.clock.skew = -40
    before = github.open_pull_request(repo, "Calendar sync of recurring events", "The first version, with timezones.")
    github.merge(before)
    pull = await released(bot, github, repo, ("Store recurring calendar events in the local timezone", ""))
    issue = await bot.open_issue(repo, LOST_EVENTS[0], f"{LOST_EVENTS[1]} It works in 1.0.0 but fails in 1.1.0.")
    page = await (await site.visitor("maintainer")).get(f"{BASE}/inbox?issue={issue.number}")
    assert "It works in 1.0.0 and fails in 1.1.0. Compare the two" in page.text
    assert f"Suspect #{pull.number} Store recurring" in page.text
    assert f"{github.web_url}/acme/widgets/compare/v1.0.0...v1.1.0" in page.response.text
    suspects = (await bot.store.analyses.get(repo.id, issue.number))["suspects"]
    assert [each["number"] for each in suspects["pulls"]] == [pull.number]
    assert "author-of-the-change" not in text(issue)


def analyzed(folder, report, *flags, environment=None, **files):
    for name, lines in (files | {"new": [{"title": report[0], "body": report[1]}]}).items():
        (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    arguments = ["analyze", "new", "--json", "--repository", "acme/widgets", *(f"--{name}={name}" for name in files)]
    return json.loads(CliRunner().invoke(main, [*arguments, *flags], env=environment, catch_exceptions=False).stdout)


RELEASES = [
    {"tag_name": "v1.0.0", "published_at": "2024-01-01T00:00:00Z"},
    {"tag_name": "v1.1.0", "published_at": "2024-03-01T00:00:00Z"},
]
MERGED = {
    "number": 9,
    "created_at": "2024-01-20T00:00:00Z",
    "closed_at": "2024-02-01T00:00:00Z",
    "state": "closed",
    "pull_request": {"merged_at": "2024-02-01T00:00:00Z"},
    "release": "v1.1.0",
}


def test_analyze_follows_a_closed_duplicate_to_the_release_of_its_pull_request(tmp_path, monkeypatch, database):
    isolate(monkeypatch, tmp_path)
    closed = history(KEY_ERROR)[0] | {"number": 1, "state": "closed", "closed_at": "2024-02-01T00:00:00Z"}
    report = KEY_ERROR_REWORDED[0], f"{KEY_ERROR_REWORDED[1]}\n\nwidgets version: 1.0.0"
    pull = MERGED | {"title": "Default the theme", "closes": [1]}
    line = analyzed(tmp_path, report, history=[closed], pulls=[pull], releases=RELEASES)
    assert "**Fixed in 1.1.0** by [pull request 9]" in line["comment"]
    assert line["pulls"][0].items() >= {"number": 9, "title": pull["title"], "state": "merged", "through": 1}.items()


def test_analyze_needs_no_history_and_sends_no_pull_request_that_may_be_private(tmp_path, monkeypatch, model, database):
    isolate(monkeypatch, tmp_path)
    model.answer = says({CHANGE[0]: "same"})
    files = {"pulls": [MERGED | {"title": CHANGE[0], "body": CHANGE[1]}], "releases": RELEASES}
    line = analyzed(tmp_path, running("1.0.0"), environment=model.environment(), **files)
    assert ([each["release"] for each in line["pulls"]], line["comment"], model.requests) == (["v1.1.0"], None, [])
    line = analyzed(tmp_path, running("1.0.0"), environment=model.environment(llm_private=True), **files)
    assert "It is in 1.1.0, and you run 1.0.0." in line["comment"]
