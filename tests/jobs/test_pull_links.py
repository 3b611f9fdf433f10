"""What follows from an open pull request: its links on the review pages, and the optional comment."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.fixing import BACKLOG, ROUNDING_FIX, SNAPPING, SNAPPING_FIX
from tests.harness import sqlite_only
from tests.reports import CONFIG
from tests.reviewing import BASE, site  # noqa: F401
from tracetriage.domain.issue import Issue, Repository, Thread
from tracetriage.domain.link import Link
from tracetriage.domain.project import Project
from tracetriage.domain.pull import PullRequest
from tracetriage.domain.reason import Reason
from tracetriage.engine.marker import without_markers
from tracetriage.engine.pull_comment import as_thread, write_pull_comment
from tracetriage.engine.quotes import Sources

PULLS = f"{BASE}/pulls"
ON = "pull_requests:\n  comment: true\n"


async def install(bot, config=ON, may_write=True):
    if may_write:
        bot.github.app.permissions["pull_requests"] = "write"
    return await bot.install(history=BACKLOG, files={CONFIG: config})


async def propose(bot, repo, story=SNAPPING_FIX, **options):
    pull = bot.github.open_pull_request(repo, *story, **options)
    await bot.settle()
    return pull


async def addressing(bot, repo, number=1):
    return [each.link.pull for each in await bot.store.links.addressing(repo.id, number)]


def text(pull):
    (comment,) = pull.bot_comments
    return without_markers(comment.body)


async def test_links_follow_the_pull_requests_and_nothing_is_posted(bot, github):
    repo = await install(bot, config="")
    pull = await propose(bot, repo, draft=True)
    assert await addressing(bot, repo) == []
    github.set_draft(pull, False)
    named = await propose(bot, repo, ("Tidy up", "Fixes #1, and fixes #999"))
    assert await addressing(bot, repo) == [named.number, pull.number]
    github.edit_issue(pull, title=ROUNDING_FIX[0], body=ROUNDING_FIX[1])
    github.close_issue(named)
    await bot.settle()
    assert (await addressing(bot, repo), await addressing(bot, repo, 2)) == ([], [pull.number])
    github.close_issue(repo.issues[2])
    await bot.settle()
    assert await addressing(bot, repo, 2) == []
    assert pull.bot_comments == named.bot_comments == []


@sqlite_only
async def test_reasons_go_with_their_text(bot, github):
    repo = await install(bot, config="")
    await propose(bot, repo, ("Respect the zoom when a ruler guide snaps", SNAPPING_FIX[1]))
    (listed,) = await bot.store.links.addressing(repo.id, 1)
    assert "ruler" in repr(listed.link).lower()
    github.edit_issue(repo.issues[1], title=SNAPPING[0].replace("Ruler ", ""), body=SNAPPING[1].replace("ruler ", ""))
    await bot.settle()
    (listed,) = await bot.store.links.addressing(repo.id, 1)
    assert listed.link.reasons and "ruler" not in repr(listed.link).lower()


@sqlite_only
async def test_the_pages_show_them_and_a_dismissal_reaches_the_comment(site, bot):  # noqa: F811
    repo = await install(bot)
    pull, visitor = await propose(bot, repo), await site.visitor("maintainer")
    named = await propose(bot, repo, ("Tidy up", "Fixes #1"))
    assert f"Also named by #{named.number} Tidy up" in (await visitor.get(PULLS)).text
    assert re.search(f"In progress.*#{pull.number} Make ruler", (await visitor.get(f"{BASE}/inbox?issue=1")).text)
    assert "This may address issue 1" in text(pull) and f"pull request {named.number} may address" in text(pull)
    assert "Other work on issue 1" in text(named)

    dismissal = {"answer": "not-fixed", "issue": 1, "other": pull.number}
    assert "Nothing to point out" in (await visitor.submit(PULLS, on=PULLS, **dismissal)).text
    assert "answered already" in (await visitor.submit(PULLS, on=PULLS, **dismissal)).text
    await bot.settle()
    assert "no longer" in text(pull) and "no longer" in text(named)
    await visitor.submit(f"{BASE}/undo", on=PULLS)
    await bot.settle()
    assert "This may address issue 1" in text(pull)


def test_the_comment_links_and_closes_nothing():
    project = Project(Repository(7, "acme/widgets"))
    issue = Issue("Fixes #3 and closes acme/widgets#4, says @someone", "In `walk_tree`.", 12)
    pull, other = (
        PullRequest("Mend walk_tree", number=30),
        PullRequest("Resolves https://github.com/a/b/issues/5", number=31),
    )
    link = Link(12, 30, 0.9, reasons=(Reason("both mention", ("walk_tree",)), Reason("both mention", ("erased_name",))))
    sources = Sources(project, as_thread(pull), {12: Thread(issue)}, beside={31: other})
    note = write_pull_comment([(link, [31])], sources)
    prose = re.sub(r"`[^`]*`", "", note.text)
    assert re.findall(r"https://[^)\s]+", prose) == [
        "https://redirect.github.com/acme/widgets/issues/12",
        "https://redirect.github.com/acme/widgets/pull/31",
    ]
    assert not re.search(r"[#@]|(?i:clos|fix|resolv)\w*:? +\[", prose)
    assert "`walk_tree`" in note.text and "erased_name" not in note.text
    assert (note.record.named, sources.removed(note.record)) == ((12, 31), set())


@sqlite_only
@pytest.mark.parametrize(
    ("config", "options"),
    [
        (f"{ON}mode: silent", {}),
        (f"{ON}ignore:\n  authors: [contributor]", {}),
        (ON, {"by": "updater[bot]"}),
        (ON, {"draft": True}),
        (f"{ON}mode: loud", {}),
    ],
)
async def test_it_stays_silent(bot, config, options):
    assert (await propose(bot, await install(bot, config), **options)).bot_comments == []


@sqlite_only
async def test_a_pull_request_from_before_the_installation_gets_none(bot, github):
    github.app.permissions["pull_requests"] = "write"
    repo = github.create_repository("acme/widgets", files={CONFIG: ON})
    github.seed(repo, BACKLOG)
    pull = github.open_pull_request(repo, *SNAPPING_FIX)
    pull.created_at -= 3600
    github.install(repo)
    await bot.settle()
    assert (await addressing(bot, repo), pull.bot_comments) == ([pull.number], [])


async def test_it_is_posted_once_and_stays_deleted(bot, github):
    repo = await install(bot)
    github.faults.add("lost-502", on="issues/create-comment")
    pull = await propose(bot, repo)
    github.edit_issue(pull, title=ROUNDING_FIX[0], body=ROUNDING_FIX[1])
    await bot.settle()
    assert "issue 2" in text(pull) and "issue 1" not in text(pull)
    github.delete_comment(pull.bot_comments[0])
    github.edit_issue(pull, title=SNAPPING_FIX[0], body=SNAPPING_FIX[1])
    await bot.settle()
    assert pull.bot_comments == []


@sqlite_only
async def test_it_waits_for_a_cap(start_bot):
    bot = await start_bot(cap_per_person=1)
    repo = await install(bot)
    first, second = await propose(bot, repo), bot.github.open_pull_request(repo, *ROUNDING_FIX)
    await bot.settle(horizon=datetime.now(UTC) + timedelta(minutes=5))
    assert (len(first.bot_comments), second.bot_comments) == (1, [])
    assert [each.job.number for each in await bot.service.queue.waiting()] == [second.number]


@sqlite_only
async def test_under_review_it_names_only_what_staff_approved(site, bot):  # noqa: F811
    repo = await install(bot, f"{ON}mode: review")
    pull, visitor = await propose(bot, repo), await site.visitor("maintainer")
    assert pull.bot_comments == []
    assert "answered already" in (await visitor.submit(PULLS, on=PULLS, answer="approve", names="2")).text
    await visitor.submit(PULLS, on=PULLS, answer="approve")
    await bot.settle()
    assert "Say this" not in (await visitor.get(PULLS)).text
    other = await propose(bot, repo, ("Tidy up", "Fixes #1"))
    assert "issue 1" in text(pull) and "Tidy up" not in text(pull) and other.bot_comments == []


@sqlite_only
@pytest.mark.parametrize("change", ["edit", "delete"])
async def test_removed_text_leaves_it_after_a_merge(site, bot, github, change):  # noqa: F811
    repo = await install(bot)
    github.edit_issue(repo.issues[1], title=f"{SNAPPING[0]} at Initech")
    await bot.settle()
    pull, visitor = await propose(bot, repo), await site.visitor("maintainer")
    github.merge(pull)
    github.edit_issue(repo.issues[1], body=f"{SNAPPING[1]} Always.")
    await bot.settle()
    assert "Initech" in text(pull)
    if change == "edit":
        github.edit_issue(repo.issues[1], title=SNAPPING[0])
    else:
        github.delete_issue(repo.issues[1])
    await bot.settle()
    assert "Initech" not in text(pull)
    page = await visitor.get(f"{BASE}/exposed")
    assert f"/pull/{pull.number}#issuecomment-{pull.bot_comments[0].id}" in page.response.text
    assert (
        "Nothing is exposed" in (await visitor.submit(f"{BASE}/exposed", issue=pull.number, on=f"{BASE}/exposed")).text
    )


@sqlite_only
async def test_a_refusal_is_shown_and_not_repeated(site, bot, github):  # noqa: F811
    repo = await install(bot, may_write=False)
    pull = await propose(bot, repo)
    await bot.say(repo.issues[1], "Any news?", by="bystander")
    assert pull.bot_comments == []
    assert sum(each.operation == "issues/create-comment" for each in github.requests) == 1
    assert "GitHub refused the comment" in (await (await site.visitor("maintainer")).get(PULLS)).text
