import json
from datetime import UTC, datetime

import pytest

from tests.cli.test_analyze import analyze, lines, saved
from tests.harness import sqlite_only
from tests.mirror.test_upstream import FILES, REPORT, TRACE
from tests.reports import CONFIG, export_crash
from tests.reviewing import BASE, history, site  # noqa: F401
from tracetriage.mirror.fixes import FRESH_FOR
from tracetriage.store.findings import Regression
from tracetriage.store.tables import releases

RULES = "labels: {duplicate: dup, regression: regression}\nping: {regression: release-owner, default: []}"
LOOKUPS = ("repos/list-releases", "repos/list-tags", "repos/compare-commits")


async def reported(bot):
    repo = await bot.install(files={CONFIG: RULES}, labels=["dup", "regression"])
    bot.github.release(repo, "v2.12.0")
    return repo, await bot.open_issue(repo, *export_crash("2.12.0"), by="first")


async def report(bot, repo, version):
    await bot.settle()
    issue = await bot.open_issue(repo, *export_crash(version), by=f"user{len(repo.issues)}")
    return issue, issue.bot_comments[0].body


async def test_one_crash_is_an_upgrade_a_regression_or_a_question(bot, github):
    repo, first = await reported(bot)
    github.comment(first, "As a workaround, pass `--skip-empty` like @someone did.", by="maintainer")
    pull = github.merge_fix(first).pull_request
    github.release(repo, "v2.13.0-rc.1", prerelease=True)
    github.release(repo, "v2.12.1", after="v2.12.0")
    github.release(repo, "v2.13.0")
    github.tag(repo, "v2.15.0")

    older, comment = await report(bot, repo, "2.12.1")
    assert f"**Fixed in 2.13.0** by [pull request {pull.number}](" in comment and "you run 2.12.1" in comment
    assert comment.count("pass `--skip-empty` like") == 1
    assert (older.labels, github.pings(older)) == (["dup"], [])

    before = len(github.requests)
    newer, comment = await report(bot, repo, "2.15.0")
    assert "**Possible regression.** This was fixed in 2.13.0" in comment and f"#{first.number} " in comment
    assert "duplicate" not in comment.lower() and "--skip-empty" not in comment
    assert (newer.labels, github.pings(newer)) == (["regression"], ["release-owner"])
    assert not [each for each in github.requests[before:] if each.operation in LOOKUPS or "closer" in str(each.body)]
    assert await bot.store.suggestions.regressions(repo.id) == [Regression(newer.number, 1, "2.13.0", "2.15.0")]
    assert newer.number not in {each.number for each in await bot.store.suggestions.all(repo.id)}

    unsure, comment = await report(bot, repo, None)
    assert "Which version do you run?" in comment and unsure.labels == []
    await bot.say(unsure, "widgets version: 2.13.0-rc.1", by=unsure.author)
    assert "**Possible regression.**" in unsure.bot_comments[0].body and unsure.labels == ["regression"]


@sqlite_only
@pytest.mark.parametrize("hears_of_releases", [True, False])
async def test_a_fix_is_unreleased_until_a_release_holds_it(bot, github, hears_of_releases):
    async def let_time_pass():
        if not hears_of_releases:
            await bot.store.database.change(releases.update().values(fetched_at=datetime.now(UTC) - FRESH_FOR))

    repo, first = await reported(bot)
    commit = github.merge_fix(first, pull_request=False)
    _, comment = await report(bot, repo, "2.12.0")
    assert "not yet released" in comment and commit.sha in comment
    if not hears_of_releases:
        github.app.events.remove("release")
    await let_time_pass()
    github.release(repo, "v2.13.0")
    assert "**Fixed in 2.13.0**" in (await report(bot, repo, "2.12.0"))[1]
    await let_time_pass()
    before = sum(len(github.calls(name)) for name in LOOKUPS)
    await report(bot, repo, "2.12.0")
    assert sum(len(github.calls(name)) for name in LOOKUPS) - before == (0 if hears_of_releases else 2)


@sqlite_only
async def test_staffs_word_counts_until_the_issue_is_reopened(bot, github):
    repo, first = await reported(bot)
    github.release(repo, "v2.13.0")
    github.close_issue(first)
    assert "Fixed" not in (await report(bot, repo, "2.12.0"))[1]  # closed is not fixed
    said = github.comment(first, "Fixed in 2.13.0.", by="maintainer")
    assert f"#issuecomment-{said.id}); you run 2.12.0" in (await report(bot, repo, "2.12.0"))[1]
    github.clock.skew = 5
    github.reopen_issue(first)
    assert "regression" not in (await report(bot, repo, "2.13.0"))[1]
    github.close_issue(first)
    assert "regression" not in (await report(bot, repo, "2.13.0"))[1]


@sqlite_only
@pytest.mark.parametrize("times", [1, 100])
async def test_a_failed_lookup_costs_only_its_section(bot, github, times):
    repo, first = await reported(bot)
    github.merge_fix(first)
    github.release(repo, "v2.13.0")
    github.faults.add("503", on="repos/compare-commits", times=times)
    issue, _ = await report(bot, repo, "2.12.0")
    versions = issue.bot_comments[0].history
    assert "#1 " in versions[0] and "Fixed" not in versions[0]
    assert ("**Fixed in 2.13.0**" in versions[-1]) == (times == 1)
    assert issue.labels == ["dup"] * (times == 1)  # it might have been a regression


@sqlite_only
@pytest.mark.parametrize(("broken", "is_named"), [("v2.15.0", True), ("v2.12.0", True), ("v2.13.0", False)])
async def test_a_tag_that_cannot_be_compared_matters_only_if_it_may_be_the_first_fixed(bot, github, broken, is_named):
    repo = await bot.install()
    github.clock.skew = -3600
    github.release(repo, "v2.12.0")
    github.clock.skew = 0
    github.merge_fix(await bot.open_issue(repo, *export_crash("2.12.0"), by="first"))
    for name in ("v2.13.0", "v2.14.0", "v2.15.0"):
        github.tag(repo, name)
    repo.tags[broken].is_comparable = False
    _, comment = await report(bot, repo, "2.12.0")
    assert ("Fixed in 2.13.0" in comment, "Fixed" in comment) == (is_named, is_named)


@sqlite_only
async def test_the_backlog_has_regressions_and_a_group_shows_its_fix(site, bot, github):  # noqa: F811
    repo = github.create_repository()
    first, *_ = github.seed(repo, history(*map(export_crash, ["2.12.0", "2.9.1", "2.12.0", "2.15.0"])))
    github.merge_fix(first)
    github.release(repo, "v2.13.0")
    github.install(repo)
    await bot.settle()
    assert await bot.store.suggestions.regressions(repo.id) == [Regression(4, 1, "2.13.0", "2.15.0")]
    page = await (await site.visitor("maintainer")).get(f"{BASE}/groups")
    assert "widgets 2.9.1 ×1 2.12.0 ×2 Fixed in 2.13.0 Back in 2.15.0 ×1" in page.text


@sqlite_only
@pytest.mark.parametrize("evidence", ["commit", "reply"])
async def test_a_dependencys_fix_is_named_to_those_on_an_older_version(bot, github, evidence):
    dependency = github.create_repository("makers/gridlib")
    theirs = github.open_issue(dependency, "AssertionError when rendering merged cells", TRACE)
    github.release(dependency, "gridlib-4.1.0")
    if evidence == "commit":
        github.merge_fix(theirs)
    else:
        github.comment(theirs, "Fixed in gridlib 4.2.0.", by="maintainer")
        github.close_issue(theirs)
    github.release(dependency, "gridlib-4.2.0")
    repo, (title, body) = await bot.install(files=FILES), REPORT
    older, newer = [await bot.open_issue(repo, title, f"{body}\n\ngridlib=={each}") for each in ("4.1.0", "4.2.0")]
    assert "**Fixed upstream** in gridlib 4.2.0" in older.bot_comments[0].body
    assert "Fixed upstream" not in newer.bot_comments[0].body


def test_analyze_reads_the_fix_from_a_history(tmp_path):
    def line(version, **fields):
        return json.dumps(dict(zip(("title", "body"), export_crash(version), strict=True)) | fields)

    reply = {"user": {"login": "owner"}, "author_association": "OWNER", "body": "Fixed in 2.13.0"}
    history = saved(tmp_path, "history.jsonl", line("2.12.0", number=1, state="closed", comments=[reply]))
    reports = saved(tmp_path, "new.jsonl", "\n".join(map(line, ["2.12", "2.15", None])))
    results = lines(analyze(reports, "--history", history, "--repository", "acme/widgets", "--json"))
    found = [(each["duplicates"][0]["fixed_in"], each["duplicates"][0]["outlook"]) for each in results]
    assert found == [("2.13.0", "upgrade"), ("2.13.0", "regression"), ("2.13.0", None)]
    assert all(each["comment"] for each in results)


@sqlite_only
async def test_an_old_commit_in_no_release_is_not_called_unreleased(bot, github):
    repo, first = await reported(bot)
    github.merge_fix(first).created_at -= 200 * 86_400
    assert "Fixed" not in (await report(bot, repo, "2.12.0"))[1]


@sqlite_only
async def test_a_fix_is_found_behind_repeats_that_were_closed_with_no_mark(bot, github):
    repo, first = await reported(bot)
    github.merge_fix(first)
    github.release(repo, "v2.13.0")
    for _ in range(3):
        repeat, _ = await report(bot, repo, "2.12.0")
        github.close_issue(repeat)
    _, comment = await report(bot, repo, "2.12.0")
    assert "**Fixed in 2.13.0**" in comment


@sqlite_only
@pytest.mark.parametrize("strays", [["v9.0"], ["v7.1", "v7.2", "v7.3"]])
async def test_an_old_tag_with_a_high_number_hides_no_fix(bot, github, strays):
    repo = await bot.install()
    for tag in [*strays, "v2.12.0"]:
        github.tag(repo, tag)
    github.merge_fix(await bot.open_issue(repo, *export_crash("2.12.0"), by="first"))
    github.tag(repo, "v2.13.0")
    _, comment = await report(bot, repo, "2.12.0")
    assert "**Fixed in 2.13.0**" in comment


@sqlite_only
async def test_a_report_from_before_the_fix_does_not_repeat_the_regression(bot, github):
    repo, first = await reported(bot)
    github.merge_fix(first)
    github.release(repo, "v2.13.0")
    regression, _ = await report(bot, repo, "2.13.0")
    _, comment = await report(bot, repo, "2.12.0")
    shown = comment.partition("<details>")[0]
    assert f"#{first.number} " in shown and f"#{regression.number} " not in shown


@sqlite_only
async def test_the_forms_and_releases_tell_whose_version_it_is_at_no_cost_to_later_issues(bot, github):
    form = "body:\n- {type: input, id: version, attributes: {label: About box}}"
    files = {CONFIG: "releases: {oldest_supported: 2.10}", ".github/ISSUE_TEMPLATE/bug.yml": form}
    repo = await bot.install(files=files)
    for tag in ("v2.9.3", "v2.12.0"):
        github.release(repo, tag)
    old = await bot.open_issue(repo, "Rows vanish", "### About box\n\n2.9.3", by="first")
    before = len(github.requests)
    other = await bot.open_issue(repo, "No sound", "Version: 1.20.6", by="second")
    assert "You run 2.9.3" in old.bot_comments[0].body
    assert not [each for each in other.bot_comments if "1.20.6" in each.body]
    assert not [each for each in github.requests[before:] if each.operation in (*LOOKUPS, "repos/get-content")]


@sqlite_only
async def test_under_review_an_upgrade_does_not_turn_into_a_regression_unapproved(bot, github):
    repo, first = await reported(bot)
    github.merge_fix(first)
    github.release(repo, "v2.13.0")
    issue, _ = await report(bot, repo, "2.12.0")
    github.push(repo, {CONFIG: f"{RULES}\nmode: review"})
    await bot.settle()

    github.edit_issue(issue, body=export_crash("2.13.0")[1])
    await bot.settle()

    assert "Possible regression" not in issue.bot_comments[0].body and "2.12.0" not in issue.bot_comments[0].body
    assert (github.pings(issue), await bot.store.triages.held(repo.id)) == ([], [issue.number])
