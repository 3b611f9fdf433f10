import asyncio
import re

import pytest
from yarl import URL

from tests.demo_history import history as demo_history
from tests.harness import sqlite_only
from tests.reports import (
    CONFIG,
    DEVICE_ASSERT,
    HANG,
    KEY_ERROR,
    KEY_ERROR_REWORDED,
    PING_ON_CALL,
    RANDOM_DEVICE,
    SEGFAULT,
    TYPO,
)
from tests.reviewing import BASE, ONE_PAIR, history
from tracetriage.text.html import preview

HELD = f"{BASE}/held"
IN_REVIEW = {CONFIG: "mode: review\n" + PING_ON_CALL[CONFIG]}


async def figures(visitor):
    text = (await visitor.get(f"{BASE}/scoreboard")).text
    return {
        name: int(value)
        for name, value in re.findall(r"(Confirmed|Rejected|Unanswered|Missed|👍|👎)[a-zA-Z ]* (\d+)", text)
    }


async def test_a_comment_is_held_until_the_very_text_is_approved(site, bot, github):
    repo = await bot.install(files=IN_REVIEW)
    issue = await bot.open_issue(repo, *HANG)
    maintainer = await site.visitor("maintainer")
    earlier = (await maintainer.get(HELD)).fields
    github.edit_issue(issue, title=DEVICE_ASSERT[0], body=DEVICE_ASSERT[1])
    await bot.settle()

    assert "had changed" in (await maintainer.post(HELD, **earlier, answer="approve")).text
    await bot.settle()
    assert (issue.bot_comments, github.pings(issue)) == ([], [])

    assert "No comment is waiting" in (await maintainer.submit(HELD, on=HELD, answer="approve")).text
    await bot.settle()
    assert ["device-side assert" in comment.body for comment in issue.bot_comments] == [True]
    assert "maintainer approved the comment" in (await maintainer.get(f"{BASE}/issues/1")).text


@sqlite_only
@pytest.mark.parametrize("is_old", [False, True])
async def test_under_review_a_reporters_command_waits_for_approval(site, bot, github, is_old):
    earlier = [{"title": DEVICE_ASSERT[0], "body": DEVICE_ASSERT[1], "user": {"login": "reporter"}}] * is_old
    repo = await bot.install(files=IN_REVIEW, history=earlier)
    issue = repo.issues[1] if is_old else await bot.open_issue(repo, *DEVICE_ASSERT)
    await bot.say(issue, "/triage", by="reporter")
    assert (issue.bot_comments, github.pings(issue)) == ([], [])

    await (await site.visitor("maintainer")).submit(HELD, on=HELD, answer="approve")
    await bot.settle()
    assert ["device-side assert" in comment.body for comment in issue.bot_comments] == [True]


@sqlite_only
@pytest.mark.parametrize("approval", ["click", "command"])
async def test_under_review_a_posted_comment_gains_no_finding_until_staff_say_so(site, bot, github, approval):
    files = {CONFIG: IN_REVIEW[CONFIG] + "\nlabels: {problems: {random-device: entropy}}"}
    issue = await bot.open_issue(await bot.install(files=files, labels=["entropy"]), *DEVICE_ASSERT)
    maintainer = await site.visitor("maintainer")
    await maintainer.submit(HELD, on=HELD, answer="approve")
    await bot.settle()
    (comment,) = issue.bot_comments

    github.edit_issue(issue, title=RANDOM_DEVICE[0], body=RANDOM_DEVICE[1])
    await bot.say(issue, "/triage", by="reporter")
    await bot.say(issue, "/triage not-duplicate")
    assert "Withdrawn" in comment.body and issue.labels == []

    if approval == "click":
        await maintainer.submit(HELD, on=HELD, answer="approve")
        await bot.settle()
    else:
        await bot.say(issue, "/triage")
    assert "random_device" in comment.body and (issue.bot_comments, issue.labels) == ([comment], ["entropy"])


@sqlite_only
async def test_a_discarded_comment_stays_away_until_that_is_undone(site, bot):
    repo = await bot.install(files=IN_REVIEW)
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    maintainer = await site.visitor("maintainer")
    discarded = await maintainer.submit(HELD, on=HELD, answer="discard")
    await bot.say(issue, "Any news?", by="reporter")
    assert "No comment is waiting" in (await maintainer.get(HELD)).text
    assert "Post this comment on #1?" in (await maintainer.post(HELD, **discarded.fields, answer="undo")).text
    await bot.say(issue, "/triage mute")
    assert "No comment is waiting" in (await maintainer.get(HELD)).text
    assert issue.bot_comments == []


async def test_the_scoreboard_counts_verdicts_from_every_source_and_thumbs(site, bot, github):
    repo = await bot.install(history=history(KEY_ERROR, DEVICE_ASSERT, SEGFAULT, HANG, TYPO))
    confirmed, rejected, commanded, _ = [
        await bot.open_issue(repo, *report) for report in (KEY_ERROR, DEVICE_ASSERT, SEGFAULT, HANG)
    ]
    maintainer = await site.visitor("maintainer")
    github.close_issue(confirmed, duplicate_of=repo.issues[1])
    github.close_issue(repo.issues[5], duplicate_of=repo.issues[4])
    await maintainer.answer("not-duplicate", issue=rejected.number, other=2)
    await bot.say(commanded, "/triage duplicate #3")
    for login, thumb in [("reporter", "+1"), ("maintainer", "+1"), ("bystander", "-1")]:
        github.react(confirmed.bot_comments[0], thumb, by=login)
    github.delete_comment(rejected.bot_comments[0])
    bot.service.settings.catch_up_seconds = 0.5
    await asyncio.sleep(0.5)
    await site.match_backlog(repo)
    assert await figures(maintainer) == {"Confirmed": 2, "Rejected": 1, "Unanswered": 1, "Missed": 1, "👍": 2, "👎": 1}


async def test_why_explains_comments_and_each_kind_of_silence(site, bot):
    repo = await bot.install(history=ONE_PAIR)
    spoken, silent, muted = [await bot.open_issue(repo, *report) for report in (DEVICE_ASSERT, ("Thanks", ""), HANG)]
    await bot.say(muted, "/triage mute")
    maintainer = await site.visitor("maintainer")

    async def why(number):
        return (await maintainer.get(f"{BASE}/issues?number=%23{number}")).text

    assert re.search("Found a known problem.*srcIndex.*TokenTable.lua:52", await why(spoken.number))
    assert "No known problem" in await why(silent.number)
    assert "muted the bot here" in await why(muted.number)
    assert re.search("before the App was installed.*#1 Can't load.*same error", await why(3))
    assert "No issue #99" in await why(99)
    listed = (await maintainer.get(f"{BASE}/issues?show=silent")).text
    assert "Thanks" in listed and spoken.title not in listed


@sqlite_only
async def test_try_it_shows_the_comment_and_keeps_nothing(site, bot):
    repo = await bot.install(history=history(KEY_ERROR))
    maintainer = await site.visitor("maintainer")

    async def attempt(title, body):
        return (await maintainer.submit(f"{BASE}/try", title=title, body=body.replace("\n", "\r\n"))).text

    assert "Likely duplicate #1" in await attempt(*KEY_ERROR_REWORDED)
    assert "would stay silent" in await attempt(*TYPO)
    assert "Paste a report first" in await attempt("", " ")
    assert "65,536" in await attempt("Long", "x" * 70_000)
    assert (await bot.store.issues.count(repo.id), await bot.store.triages.numbers(repo.id)) == (1, [])


async def test_a_group_shows_what_its_reports_share_and_its_draft_recognises_the_next(site, bot, github):
    repo = await bot.install(history=demo_history())
    maintainer = await site.visitor("maintainer")
    crashes = (await maintainer.get(f"{BASE}/groups")).text
    assert re.search(r"6 reports, 4 open ZeroDivisionError", crashes)
    assert re.search(r"5 reports, 5 open TypeError[^#]*widgets 2\.4[^#]*2\.4\.0 ×5", crashes)
    assert re.search(r"3 reports, 2 open [^#]*numpy-abi", (await maintainer.get(f"{BASE}/groups?kind=problem")).text)

    first = next(issue for issue in repo.issues.values() if issue.title.startswith("CSV import"))
    draft = await maintainer.get(f"{BASE}/groups/{first.number}/draft")
    assert "It matches 5 of the group's 5 reports, and none of the" in draft.text
    (link,) = [URL(tag["href"]) for _, tag in draft.tags if "/new/main" in tag.get("href", "")]
    github.push(repo, {link.query["filename"]: link.query["value"] + "advice: Save the file as ASCII.\n"})
    await bot.settle()
    assert "Known: UnicodeDecodeError" in (groups := await maintainer.get(f"{BASE}/groups")).text
    assert f"{BASE}/groups/{first.number}/draft" not in [tag.get("href") for _, tag in groups.tags]
    assert "already known" in (await maintainer.get(f"{BASE}/groups/{first.number}/draft")).text
    again = await bot.open_issue(repo, "Upload fails", re.sub(r"position \d+", "position 7", first.body))
    assert "Save the file as ASCII." in again.bot_comments[0].body
    elsewhere = await bot.open_issue(repo, "Theme fails", first.body.replace("sniff_dialect", "load_theme"))
    assert not any("ASCII" in comment.body for comment in elsewhere.bot_comments)


@sqlite_only
async def test_markup_in_an_issue_stays_text_on_every_page(site, bot, github):
    markup = """</textarea></title>"'><img src=x class=planted><script class=planted></script>"""
    body = (
        f"{markup} [link](/planted) ![image](/planted)\n\n### {markup}\n\nOS: Ubuntu 22.04 {markup}\n\n```\n"
        f'Traceback (most recent call last):\n  File "/app/<b class=planted>.py", line 3, in <planted>\n'
        f"RuntimeError: CUDA error: device-side assert triggered <planted> {markup}\n```"
    )
    lines = [line | {"labels": ["<i class=planted>"]} for line in history((markup, body), (markup, body), (markup, ""))]
    repo = await bot.install(history=lines, files=IN_REVIEW)
    await bot.open_issue(repo, markup, body)
    missed = await bot.open_issue(repo, "<u class=planted>", "")
    github.close_issue(missed, duplicate_of=await bot.open_issue(repo, *TYPO))
    github.push(repo, {CONFIG: "<em class=planted>: 1"})
    await bot.settle()
    maintainer = await site.visitor("maintainer")
    paths = ["", "/held", "/groups", "/groups/1/draft", "/scoreboard", "/issues", "/issues/2", "/issues/4"]
    paths += ["/inbox", "/inbox?issue=2", "/groups/1/settle", "/apply?problem=cuda-device-assert"]
    pages = [await maintainer.get(BASE + path) for path in paths]
    pages.append(await maintainer.submit(f"{BASE}/try", title=markup, body=body))
    for page in pages:
        assert page.status == 200
        assert page.text.count("planted>") > 1, page.response.url  # the config's error, and the issue's text
        planted = [tag for tag in page.tags if tag[0] == "planted" or {"planted", "/planted"} & set(tag[1].values())]
        assert planted == [], page.response.url


@pytest.mark.parametrize(
    "comment",
    ["<script>x</script>", "a <img src=x> b", "<details ontoggle=x>", "[a](javascript:x)", "![a](/x)", "<!-- a --><b>"],
)
def test_a_preview_lets_no_foreign_tag_through(comment):
    assert not re.search(r"<(script|img|b>|details o)|href=.javascript", preview(comment))


@sqlite_only
async def test_the_operators_templates_and_styles_come_first(site, bot, tmp_path):
    (tmp_path / "web/review").mkdir(parents=True)
    (tmp_path / "web/static").mkdir()
    (tmp_path / "web/review/refusal.html.j2").write_text("Ours: {{ refusal.title }}")
    (tmp_path / "web/static/style.css").write_text("body { color: teal }")
    bot.service.settings.templates_dir = tmp_path
    visitor = await site.visitor()
    assert (await visitor.get("/review")).text == "Ours: Review your issues"
    assert "teal" in (await visitor.get("/static/style.css")).text
    assert [(await visitor.get(f"/static/{name}")).status for name in ("keys.js", "absent.js")] == [200, 404]
