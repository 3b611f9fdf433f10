"""Text that leaves a thread leaves every comment that quoted it, and the store."""

import re

import pytest
from sqlalchemy import update

from tests.harness import sqlite_only
from tests.mirror.test_membership import everything_stored
from tests.reports import CONFIG, DEVICE_ASSERT, DEVICE_ASSERT_REWORDED, KEY_ERROR, PING_ON_CALL, RANDOM_DEVICE
from tracetriage.domain.job import BacklogJob
from tracetriage.store import tables

OWNED = {"app/main.py": "", "app/storage.py": "", "CODEOWNERS": "* @on-call"}
PRIVATE = KEY_ERROR[1].replace(", in ", ", in swordfish_")  # a frame's name is quoted, however rare


async def set_aside(bot, github, issue, how):
    match how:
        case "closed":
            github.close_issue(issue)
        case "locked":
            github.lock(issue)
        case "muted":
            github.comment(issue, "/triage mute", by="maintainer")
        case "silent":
            github.push(issue.repository, {CONFIG: "mode: silent"})
    await bot.settle()


@pytest.mark.parametrize("how", ["open", "closed", "locked", "muted", "silent"])
async def test_what_a_reporter_edits_out_leaves_the_comment_and_the_store(bot, github, how):
    repo = await bot.install(files=OWNED)
    issue = await bot.open_issue(repo, KEY_ERROR[0], PRIVATE)
    (comment,) = issue.bot_comments
    assert "swordfish" in comment.body
    await set_aside(bot, github, issue, how)
    github.edit_issue(issue, body=KEY_ERROR[1] + RANDOM_DEVICE[1] * (how != "open"))
    await bot.settle()
    assert "swordfish" not in comment.body + await everything_stored(bot)
    assert "app/storage.py" in comment.body
    assert "Known problem" not in comment.body
    assert github.pings(issue) == ["on-call"]
    assert (await bot.store.triages.get(repo.id, 1)).exposure == "revision"


@sqlite_only
async def test_a_comment_that_github_will_not_change_is_listed(bot, github):
    repo = await bot.install(files=OWNED)
    issue = await bot.open_issue(repo, KEY_ERROR[0], PRIVATE)
    github.edit_issue(issue, body=KEY_ERROR[1])
    github.archive(repo)
    github.close_issue(issue)
    await bot.settle()
    assert (await bot.store.triages.exposed(repo.id))[1].exposure == "comment"
    assert "swordfish" not in await everything_stored(bot)


@sqlite_only
@pytest.mark.parametrize(
    ("change", "how"), [("retitle", "open"), ("retitle", "silent"), ("delete", "closed"), ("transfer", "locked")]
)
async def test_an_old_title_leaves_other_issues_comments(bot, github, change, how):
    repo, private = github.create_repository(files=PING_ON_CALL), github.create_repository("acme/vault", private=True)
    github.install(repo, private)
    first = await bot.open_issue(repo, "Crash with the Lantern vocabulary", DEVICE_ASSERT[1])
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    (comment,) = second.bot_comments
    assert "Lantern" in comment.body
    await set_aside(bot, github, second, how)
    if change == "retitle":
        github.edit_issue(first, title=DEVICE_ASSERT[0])
    elif change == "delete":
        github.delete_issue(first)
    else:
        github.transfer_issue(first, private)
    await bot.settle()
    assert "Lantern" not in comment.body + repr(await bot.store.triages.get(repo.id, second.number))
    assert ("#1 " in comment.body) == (change == "retitle")
    assert "device-side assert" in comment.body
    assert github.pings(second) == ["on-call"]


async def drop_record(bot, comment):
    """As the releases before format 0003 left a comment."""
    comment.history[:] = [re.sub(r"<!-- tracetriage-record .*\n", "", comment.body)]
    assert "tracetriage-record" not in comment.body
    await bot.store.database.change(update(tables.triages).values(record=None))


@sqlite_only
@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "gone", "template"),
    [
        ("Crash (open file) with Lantern", "Crash (open file)", "Lantern", None),
        ("Crash for Ann", "Crash cannot be avoided for anyone", "Ann", None),
        (
            "Crash with Lantern",
            "Crash",
            "Lantern",
            "{% for i in likely %}See #{{ i.number }}: {{ i.title }}{% endfor %}",
        ),
        (
            "Crash with Lantern",
            "Crash",
            "LANTERN",
            "{% for i in likely %}{{ i.title | upper }} (#{{ i.number }}){% endfor %}",
        ),
        ("训练时崩溃张伟", "训练时崩溃", "张伟", None),
    ],
)
async def test_a_title_leaves_however_it_reads_and_whatever_prints_it(
    start_bot, github, tmp_path, old, new, gone, template, recorded
):
    (tmp_path / "own/comment").mkdir(parents=True)
    if template:
        (tmp_path / "own/comment/duplicates.md.j2").write_text(template)
    bot = await start_bot(templates_dir=tmp_path / "own")
    repo = await bot.install(files=PING_ON_CALL)
    first = await bot.open_issue(repo, old, f"{DEVICE_ASSERT[1]}\n\n{gone} saw it too.")
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    await set_aside(bot, github, second, "closed")
    (comment,) = second.bot_comments
    assert gone in comment.body
    if not recorded:
        await drop_record(bot, comment)

    github.edit_issue(first, title=new)
    await bot.settle()

    assert gone not in comment.body
    assert new.lower() in comment.body.lower() and "#1" in comment.body and "device-side assert" in comment.body
    assert (second.bot_comments, github.pings(second)) == ([comment], ["on-call"])
    assert (await bot.store.triages.exposed(repo.id)).keys() == {2}


@sqlite_only
@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("change", ["edit", "delete", "edit once locked"])
async def test_a_maintainers_words_leave_the_question_that_repeats_them(bot, github, change, recorded):
    repo = await bot.install(files={CONFIG: "labels: {question: question}"}, labels=["question"])
    issue = await bot.open_issue(repo, "Export is slow", "It takes an hour at Lantern.")
    command = await bot.say(issue, "/triage needs-info Is this the Lantern customer?")
    (question,) = issue.bot_comments
    assert "Lantern" in question.body
    if not recorded:
        await drop_record(bot, question)
    await bot.say(issue, "Following.", by="bystander")
    assert len(question.history) == 1

    if change == "edit once locked":
        github.lock(issue)
    if change == "delete":
        github.delete_comment(command)
    else:
        github.edit_comment(command, "/triage needs-info Is this the same customer?")
    await bot.settle()

    assert issue.bot_comments == [question]
    assert "Lantern" not in question.body
    assert ("the same customer" if change == "edit" else "Withdrawn") in question.body
    assert ("question" in issue.labels) == (change != "delete")
    assert (await bot.store.triages.exposed(repo.id))[1].exposed_comment_id == question.id


@sqlite_only
async def test_a_question_that_quotes_nobody_outlasts_its_command(bot, github):
    issue = await bot.open_issue(await bot.install(), "Export is slow", "It takes an hour.")
    github.delete_comment(await bot.say(issue, "/triage needs-info version"))
    await bot.settle()
    assert "the exact version" in issue.bot_comments[0].body


@sqlite_only
async def test_a_refusal_goes_with_the_command_that_it_repeats(bot, github):
    issue = await bot.open_issue(await bot.install(), "Export is slow", "It takes an hour.")
    command = await bot.say(issue, "/triage duplicate lantern/plans#3")
    assert "lantern/plans" in issue.bot_comments[0].body
    github.delete_comment(command)
    await bot.settle()
    assert issue.bot_comments == []


@sqlite_only
@pytest.mark.parametrize("recorded", [True, False])
async def test_an_answer_that_staff_delete_leaves_the_comment_that_quoted_it(bot, github, recorded):
    repo = await bot.install()
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    answer = await bot.say(first, "You can pass `--lantern` to avoid this.")
    await set_aside(bot, github, first, "closed")
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    await set_aside(bot, github, second, "closed")
    (comment,) = second.bot_comments
    assert "--lantern" in comment.body
    if not recorded:
        await drop_record(bot, comment)

    github.delete_comment(answer)
    await bot.settle()

    assert "lantern" not in comment.body and "#1 " in comment.body


@sqlite_only
async def test_the_stored_record_serves_where_a_person_cut_the_hidden_lines_out(bot, github):
    repo = await bot.install(files=OWNED)
    issue = await bot.open_issue(repo, KEY_ERROR[0], PRIVATE)
    await set_aside(bot, github, issue, "closed")
    (comment,) = issue.bot_comments
    comment.history[:] = ["Edited by Zebedee.\n\n" + re.sub("<!--.*", "", comment.body)]
    await bot.say(issue, "Following.", by="bystander")
    assert "Zebedee" in comment.body

    github.edit_issue(issue, body=KEY_ERROR[1])
    await bot.settle()
    assert "swordfish" not in comment.body


@sqlite_only
async def test_a_held_comment_is_planned_anew_without_the_old_title(bot, github):
    repo = await bot.install(files={CONFIG: "mode: review"})
    first = await bot.open_issue(repo, "Crash with the Lantern vocabulary", DEVICE_ASSERT[1])
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    github.edit_issue(first, title=DEVICE_ASSERT[0])
    await bot.settle()
    assert "Lantern" not in await everything_stored(bot)
    assert (await bot.store.triages.held(repo.id), second.bot_comments) == ([1, 2], [])


@sqlite_only
@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("how", ["closed", "silent"])
async def test_a_comment_that_quotes_nothing_gone_is_left_alone(bot, github, how, recorded):
    repo = await bot.install(files=PING_ON_CALL)
    first = await bot.open_issue(repo, *DEVICE_ASSERT)
    second = await bot.open_issue(repo, *DEVICE_ASSERT_REWORDED, by="second-reporter")
    await set_aside(bot, github, second, how)
    if not recorded:
        await drop_record(bot, second.bot_comments[0])
    github.close_issue(first)
    github.edit_issue(first, body=f"Updated. {DEVICE_ASSERT[1]}")
    github.edit_issue(second, body=f"{DEVICE_ASSERT_REWORDED[1]}\nThanks!")
    await bot.settle()
    assert len(second.bot_comments[0].history) == 1
    assert await bot.store.triages.exposed(repo.id) == {}


@sqlite_only
@pytest.mark.parametrize(
    ("said", "rewritten", "listed"),
    [
        ("#1 Crash (fixed on 2024-01-02: upgrade, or it has come back)", True, False),
        ("```text\nfatal: https://deploy:hunter2x@example.com\n```", True, True),
        ("Run it once on the CPU.", False, False),
    ],
)
async def test_after_an_upgrade_a_comment_that_must_not_stand_is_rewritten_once(bot, github, said, rewritten, listed):
    repo = await bot.install(files=PING_ON_CALL)
    await bot.open_issue(repo, "Crash", "In the menu.")
    issue = await bot.open_issue(
        repo, DEVICE_ASSERT[0], f"{DEVICE_ASSERT[1]}\n\nI cloned https://deploy:hunter2x@example.com (fatal)."
    )
    await set_aside(bot, github, issue, "closed")
    (comment,) = issue.bot_comments
    await drop_record(bot, comment)
    comment.history[:] = [f"{said}\n\n{comment.body}"]
    for _ in range(2):
        await bot.store.database.change(update(tables.triages).values(redact=True))
        await bot.service.queue.put(BacklogJob.about(await bot.store.repositories.get(repo.id)))
        await bot.settle()
    assert (len(comment.history), said in comment.body) == (1 + rewritten, not rewritten)
    assert (bool(await bot.store.triages.exposed(repo.id)), github.pings(issue)) == (listed, ["on-call"])


@sqlite_only
@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize(("how", "by"), [("closed", "bystander"), ("open", "bystander"), ("open", "reporter")])
async def test_a_failed_download_takes_nothing_back_and_removing_the_link_does(bot, github, how, by, recorded):
    repo = await bot.install()
    link = github.attach("run.log", DEVICE_ASSERT[1].encode())
    issue = await bot.open_issue(repo, "Training stops", f"See [run.log]({link}).")
    await set_aside(bot, github, issue, how)
    (comment,) = issue.bot_comments
    if not recorded:
        await drop_record(bot, comment)

    logs, github.attachments = github.attachments, {}
    await bot.say(issue, "+1", by=by)
    assert (len(comment.history), await bot.store.triages.exposed(repo.id)) == (1, {})

    github.attachments = logs
    github.edit_issue(issue, body="Never mind the log.")
    await bot.settle()
    assert "srcIndex" not in comment.body
