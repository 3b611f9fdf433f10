"""Sibling repositories on the review pages, as visibility, access and the installation change."""

import re

import pytest
from playwright.async_api import expect

from tests.harness import sqlite_only
from tests.reports import CONFIG, KEY_ERROR, KEY_ERROR_REWORDED, LOST_EVENTS_REWORDED, TYPO
from tests.reviewing import BASE, history, sign_in
from tests.siblings.family import NAMED, TITLE, family, written

INBOX = f"{BASE}/inbox"
ROLES = {"roles": {"outsider": "write", "reader": "triage"}, "sibling_roles": {"reader": "read"}}


async def answer(visitor, issue, kind, value=NAMED):
    return await visitor.submit(INBOX, on=f"{INBOX}?issue={issue.number}", answer=kind, value=value)


async def showing(visitor, issue):
    """The pages that give anything of the sibling away."""
    paths = {
        "inbox": f"{INBOX}?issue={issue.number}&show=all",
        "finding": f"{INBOX}/finding?issue={issue.number}&key=Issue+{NAMED.replace('#', '%23')}",
        "why": f"{BASE}/issues/{issue.number}",
        **{name: f"{BASE}/{name}" for name in ("issues", "held", "exposed", "scoreboard", "groups")},
        "pairs": BASE,
        "home": "/review",
    }
    pages = {name: await visitor.get(path) for name, path in paths.items()}
    pages["try"] = await visitor.submit(f"{BASE}/try", on=f"{BASE}/try", title="Broken", body=KEY_ERROR_REWORDED[1])
    assert {page.status for page in pages.values()} == {200}
    signs = "saved project", "saved last week", "engine#", "engine%23", "engine/issues"
    return {name for name, page in pages.items() if any(sign in page.response.text for sign in signs)}


ALL = {"inbox", "finding", "why", "try"}


async def test_a_private_sibling_shows_only_to_those_who_may_read_it(site, bot, github):
    home, engine = await family(bot, sibling_private=True, **ROLES)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    reader, outsider = await site.visitor("reader"), await site.visitor("outsider")
    assert (await showing(reader, issue), await showing(outsider, issue)) == (ALL, set())
    page = await reader.get(f"{INBOX}?issue={issue.number}")
    assert f"{NAMED} {TITLE} Private Likely" in page.text
    assert not [attributes for _, attributes in page.tags if "data-cite" in attributes]

    engine.roles = {"maintainer": "admin", "outsider": "read"}
    assert (await showing(reader, issue), await showing(outsider, issue)) == (set(), ALL)
    github.remove_repositories(github.installation_for(engine), engine)
    await bot.settle()
    assert await showing(outsider, issue) == set()
    assert await bot.store.sibling_matches.of(home.id, issue.number) == []


@sqlite_only
@pytest.mark.parametrize("mode", ["comment", "review", "silent"])
async def test_a_sibling_that_turns_private_leaves_the_pages(site, bot, github, mode):
    home, engine = await family(bot, f"siblings: acme/engine\nmode: {mode}", **ROLES)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    outsider = await site.visitor("outsider")
    assert await showing(outsider, issue) >= ALL
    github.set_private(engine)
    await bot.settle()
    assert await showing(outsider, issue) == set()
    assert await showing(await site.visitor("reader"), issue) == ALL


@sqlite_only
async def test_a_match_is_not_shown_once_the_config_drops_its_sibling_or_github_does_not_say(site, bot, github):
    home, _ = await family(bot, sibling_private=True, **ROLES)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    reader = await site.visitor("reader")
    github.faults.add("500", on="repos/get")
    assert TITLE not in (await reader.get(f"{INBOX}?issue={issue.number}")).text
    assert TITLE in (await reader.get(f"{INBOX}?issue={issue.number}")).text
    github.push(home, {CONFIG: "siblings: []"})
    await bot.settle()
    assert await showing(reader, issue) == set()


@sqlite_only
async def test_somebody_elses_private_repository_is_out_of_reach_even_for_one_who_may_read_it(site, bot):
    await bot.install("victim/engine", history(TYPO, KEY_ERROR), private=True)
    home = await bot.install(files={CONFIG: "siblings: victim/engine"})
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    assert await showing(maintainer, issue) == set()
    assert "nothing was changed" in (await answer(maintainer, issue, "duplicate", "victim/engine#2")).text


async def test_closing_for_a_public_siblings_issue_and_undoing_it(site, bot, github):
    home, engine = await family(bot, "siblings: acme/engine\nmode: silent")
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    await answer(maintainer, issue, "duplicate", f"{github.web_url}/acme/engine/issues/2")
    await bot.settle()
    assert (issue.state, issue.state_reason, issue.duplicate_of) == ("closed", "duplicate", engine.issues[2])
    assert f"closed this as a duplicate. Please follow {NAMED}, and add" in written(issue)
    assert "Closed #2 for an issue in another repository" in (await maintainer.get(INBOX)).text
    await maintainer.undo()
    await bot.settle()
    assert (issue.state, "took that back" in written(issue), NAMED in written(issue)) == ("open", True, False)

    await answer(maintainer, issue, "duplicate")
    await bot.settle()
    github.set_private(engine)
    await bot.settle()
    assert (issue.state, "engine" in written(issue), '"sibling"' in written(issue)) == ("closed", False, False)


@sqlite_only
@pytest.mark.parametrize("turns_private_unannounced", [False, True])
async def test_the_note_for_a_private_siblings_issue_names_nothing(site, bot, github, turns_private_unannounced):
    config = "siblings: acme/engine\nmode: silent"
    home, engine = await family(bot, config, sibling_private=not turns_private_unannounced, **ROLES)
    issue = await bot.open_issue(home, *LOST_EVENTS_REWORDED)
    engine.private = True
    reader, outsider = await site.visitor("reader"), await site.visitor("outsider")
    refusals = [(await answer(outsider, issue, "duplicate", name)).text for name in (NAMED, "acme/engine#99")]
    assert refusals[0] == refusals[1]
    assert "nothing was changed" in refusals[0]
    await answer(reader, issue, "duplicate")
    await bot.settle()
    assert (issue.state, issue.state_reason, issue.duplicate_of) == ("closed", "duplicate", None)
    assert "The maintainers track it outside this repository." in written(issue)
    assert not re.search("engine|#2|sibling", written(issue))
    assert await showing(outsider, issue) == set()
    await reader.undo()
    await bot.settle()
    assert issue.state == "open"


@sqlite_only
async def test_a_private_issue_leaves_no_trace_in_a_public_sibling(site, bot, github):
    home, engine = await family(bot, private=True)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    page = await maintainer.get(f"{INBOX}?issue={issue.number}")
    assert [attributes["data-cite"] for _, attributes in page.tags if "data-cite" in attributes] == [f"`{NAMED}`"]
    await answer(maintainer, issue, "duplicate")
    await bot.settle()
    assert (issue.state, issue.duplicate_of, engine.issues[2].events) == ("closed", None, [])
    assert f"Please follow `{NAMED}`" in written(issue)


@sqlite_only
@pytest.mark.parametrize("fault", ["422", "lost-502"])
async def test_a_close_outlasts_a_refused_mark_and_a_lost_answer(site, bot, github, fault):
    home, _ = await family(bot)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    github.faults.add(fault, on="issues/update")
    await answer(maintainer, issue, "duplicate")
    await bot.settle()
    assert (issue.state, written(issue).count("Please follow")) == ("closed", 1)
    await maintainer.undo()
    await bot.settle()
    assert issue.state == "open"


@sqlite_only
async def test_a_close_that_no_longer_makes_sense_is_refused(site, bot, github):
    home, engine = await family(bot)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")

    async def refusal(value=NAMED):
        await answer(maintainer, issue, "duplicate", value)
        await bot.settle()
        return (await maintainer.get(INBOX)).text

    github.close_issue(engine.issues[2], "duplicate", duplicate_of=issue)
    await bot.settle()
    assert "the other issue has been closed as a duplicate itself" in await refusal()
    del engine.issues[1]
    assert "the bot can no longer read the other issue" in await refusal("acme/engine#1")
    github.reopen_issue(engine.issues[2])
    github.close_issue(issue, "duplicate")
    await bot.settle()
    assert "somebody had closed it" in await refusal()
    assert "Please follow" not in written(issue)


@sqlite_only
async def test_an_undo_leaves_somebody_elses_close_alone(site, bot, github):
    home, _ = await family(bot)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    await answer(maintainer, issue, "duplicate")
    await bot.settle()
    github.reopen_issue(issue)
    github.close_issue(issue, "duplicate")
    await bot.settle()
    await maintainer.undo()
    await bot.settle()
    assert issue.state == "closed"
    assert "somebody else has closed it since" in (await maintainer.get(INBOX)).text


@sqlite_only
async def test_a_rejected_match_leaves_the_inbox_and_the_comment_until_the_undo(site, bot):
    home, _ = await family(bot)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    maintainer = await site.visitor("maintainer")
    await answer(maintainer, issue, "not-elsewhere")
    await bot.settle()
    assert TITLE not in written(issue) + (await maintainer.get(f"{INBOX}?issue={issue.number}")).text
    assert "not the same as a match in another repository" in (await maintainer.get(f"{BASE}/issues/2")).text
    await maintainer.undo()
    await bot.settle()
    assert TITLE in written(issue)


@sqlite_only
@pytest.mark.parametrize("is_private", [False, True])
async def test_a_pull_request_and_where_a_report_belongs(site, bot, github, is_private):
    def about(subject):
        titles = [f"{wish} the {subject} {part}" for wish in ("Hide", "Rename", "Document") for part in "abcdefghijkl"]
        return [{"title": title, "body": "", "created_at": "2024-01-01T12:00:00Z"} for title in titles]

    mobile = await bot.install("acme/mobile", about("android"), private=is_private)
    home = await bot.install(history=about("desktop"), files={CONFIG: "siblings: acme/mobile"}, roles=ROLES["roles"])
    report = "Android battery drains overnight", "The wakelock of the poller keeps the radio on until the morning."
    github.open_pull_request(mobile, "Fix the battery drain overnight on Android", report[1])
    await bot.settle()
    issue = await bot.open_issue(home, *report)
    page = await (await site.visitor("maintainer")).get(f"{INBOX}?issue={issue.number}")
    assert re.search(r"May belong in acme/mobile (Private )?far more of its issues mention Android", page.text)
    assert "May address it acme/mobile#37 Fix the battery drain" in page.text
    cited = {attributes["data-cite"] for _, attributes in page.tags if "data-cite" in attributes}
    assert cited == (
        set() if is_private else {"acme/mobile#37", f"This may belong in [acme/mobile]({github.web_url}/acme/mobile)."}
    )
    assert (
        "mobile" in (await (await site.visitor("outsider")).get(f"{INBOX}?issue={issue.number}")).text
    ) != is_private
    assert not issue.bot_comments


@sqlite_only
@pytest.mark.slow
async def test_a_siblings_issue_is_opened_cited_and_closed_for_in_a_browser(site, bot, github, page):
    await bot.install("acme/secret", history(("Layout upgrade drops the grid", KEY_ERROR[1])), private=True)
    home, _ = await family(bot, "siblings: acme/engine acme/secret")
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    await sign_in(page, bot, f"{INBOX}?issue={issue.number}")
    public, private = (page.locator(".found li", has_text=name) for name in (NAMED, "acme/secret#1"))
    await expect(private.get_by_role("button", name="Cite")).to_have_count(0)
    await public.locator("summary").click()
    await expect(public).to_contain_text("Opening a project that I saved last week fails")
    await public.get_by_role("button", name="Cite").click()
    await expect(page.locator("textarea[name=text]")).to_have_value(NAMED)
    await public.get_by_role("button", name="Duplicate").click()
    await expect(page.locator("#last")).to_contain_text("for an issue in another repository")
    await bot.settle()
    assert f"Please follow {NAMED}" in written(issue)
