"""Sibling repositories in the running service: what the comment says, and what it takes back."""

import json

import pytest
from sqlalchemy import select

from tests.fake_model import says
from tests.harness import sqlite_only
from tests.reports import (
    CONFIG,
    KEY_ERROR,
    KEY_ERROR_REWORDED,
    LOST_EVENTS,
    LOST_EVENTS_ANSWER,
    LOST_EVENTS_REWORDED,
    TYPO,
    export_crash,
)
from tests.reviewing import history
from tests.siblings.family import NAMED, TITLE, family, tells, written
from tracetriage.domain.job import InstallationJob
from tracetriage.engine.marker import read_record
from tracetriage.store.tables import sibling_quotes


async def test_a_public_siblings_issue_is_named_with_no_label_ping_or_backlink(bot, github):
    config = "siblings: ACME/Engine\nping:\n  default: on-call\nlabels:\n  duplicate: duplicate\n"
    home, engine = await family(bot, config=config, labels=["duplicate"])
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    (comment,) = issue.bot_comments
    link = f"[Reported in {NAMED}]({github.web_url}/acme/engine/issues/2)"
    assert f"**Likely duplicate in another repository**\n\n{link}, {TITLE} (open): same error" in comment.body
    assert (issue.labels, github.notifications) == ([], [])
    assert (read_record(comment.body).named, read_record(comment.body).named_in_siblings) == ((), ((engine.id, 2),))
    assert not (await bot.open_issue(home, *export_crash())).bot_comments


@sqlite_only
async def test_an_organisation_sets_them_once_and_each_is_the_others_sibling(bot, github):
    await bot.install("acme/.github", files={CONFIG: "siblings: [acme/widgets, acme/engine, acme/missing]"})
    home, engine = await family(bot, config="")
    await bot.open_issue(home, *export_crash())
    here, there = github.open_issue(home, *KEY_ERROR_REWORDED), github.open_issue(engine, *export_crash(), by="other")
    await bot.settle()
    assert tells(here)
    assert "Reported in acme/widgets#2" in written(there)
    assert "acme/engine#" not in written(there)


@sqlite_only
async def test_a_private_repository_names_a_public_sibling_without_a_link_that_would_lead_back(bot):
    home, _ = await family(bot, private=True)
    assert f"Reported in `{NAMED}`, {TITLE}" in written(await bot.open_issue(home, *KEY_ERROR_REWORDED))


@sqlite_only
@pytest.mark.parametrize("home_is_private", [False, True])
async def test_a_private_sibling_is_in_nothing_that_the_bot_writes(bot, home_is_private):
    home, engine = await family(bot, sibling_private=True, private=home_is_private)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    assert not issue.bot_comments
    await bot.say(issue, "/triage")
    assert issue.bot_comments
    assert not tells(issue)
    assert read_record(issue.bot_comments[0].body).named_in_siblings == ()
    assert "engine" not in json.dumps(await bot.store.analyses.get(home.id, issue.number))
    assert [each.key for each in await bot.store.sibling_matches.of(home.id, issue.number)] == [(engine.id, 2)]


@sqlite_only
@pytest.mark.parametrize("is_private", [False, True])
async def test_naming_somebody_elses_repository_reaches_only_a_public_one(bot, is_private):
    await bot.install("victim/engine", history(TYPO, KEY_ERROR), private=is_private)
    home = await bot.install(files={CONFIG: "siblings: victim/engine"}, private=True)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    assert (TITLE in written(issue)) != is_private
    assert bool(await bot.store.sibling_matches.of(home.id, issue.number)) != is_private


def retitle(github, engine):
    github.edit_issue(engine.issues[2], title="Upgrading the layout raises")


CHANGES = {
    "deleted": lambda github, engine: github.delete_issue(engine.issues[2]),
    "made private": lambda github, engine: github.set_private(engine),
    "issues switched off": lambda github, engine: github.switch_issues(engine, False),
    "uninstalled": lambda github, engine: github.remove_repositories(github.installation_for(engine), engine),
    "repository deleted": lambda github, engine: github.delete_repository(engine),
}


@pytest.mark.parametrize("change", CHANGES)
async def test_the_comment_loses_a_siblings_title_and_number(bot, github, change):
    home, engine = await family(bot)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    github.close_issue(issue)
    await bot.settle()
    assert tells(issue)
    CHANGES[change](github, engine)
    await bot.settle()
    assert "**Withdrawn.**" in written(issue)
    assert not tells(issue)
    assert read_record(issue.bot_comments[0].body).named_in_siblings == ()
    stored = await bot.store.triages.get(home.id, issue.number)
    assert (TITLE in stored.comment, stored.exposure) == (False, "revision")
    is_remembered = await bot.store.database.rows(select(sibling_quotes))
    assert bool(is_remembered) == bool(await bot.store.repositories.get(engine.id))


@sqlite_only
async def test_a_new_title_takes_the_place_of_the_old_and_a_withdrawn_answer_goes(bot, github):
    home, engine = await family(bot)
    answer = await bot.say(engine.issues[2], "This is fixed in version 2.4, please upgrade to the marmalade release.")
    github.close_issue(engine.issues[2])
    await bot.settle()
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    assert "marmalade" in written(issue)
    github.delete_comment(answer)
    await bot.settle()
    assert tells(issue)
    assert "marmalade" not in written(issue)
    retitle(github, engine)
    await bot.settle()
    assert f"{NAMED}]({github.web_url}/acme/engine/issues/2), Upgrading the layout raises (closed" in written(issue)
    assert TITLE not in written(issue)


@sqlite_only
async def test_a_change_of_visibility_that_no_event_announces(bot, github):
    home, engine = await family(bot)
    first = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    engine.private = True
    second = await bot.open_issue(home, *KEY_ERROR, by="other")
    assert second.bot_comments
    assert "acme/engine" not in written(second)
    assert not tells(first)

    github.set_private(engine, False)
    await bot.settle()
    await bot.say(first, "/triage")
    assert tells(first)
    engine.private = True
    await bot.service.queue.put(InstallationJob(installation=github.installation_for(home).id))
    await bot.settle()
    assert not tells(first)


@sqlite_only
async def test_a_sibling_that_turns_private_while_the_comment_is_on_its_way(bot, github, monkeypatch):
    home, engine = await family(bot)
    add = bot.store.sibling_quotes.add

    async def too_late(*arguments):
        engine.private = True
        installed = await bot.store.repositories.get(engine.id)
        await bot.store.repositories.add(
            await bot.service.access.api(installed).repository(), installed.installation, installed.installed_at
        )
        await add(*arguments)

    monkeypatch.setattr(bot.store.sibling_quotes, "add", too_late)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    assert "**Withdrawn.**" in written(issue)


@sqlite_only
async def test_a_held_comment_loses_it_too(bot, github):
    home, engine = await family(bot, config="siblings: acme/engine\nmode: review")
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    assert TITLE in (await bot.store.triages.get(home.id, issue.number)).comment
    github.set_private(engine)
    await bot.settle()
    assert (await bot.store.triages.get(home.id, issue.number)).comment is None


@sqlite_only
@pytest.mark.parametrize("command", ["/triage not-duplicate", "/triage not a duplicate of Acme/Engine#2"])
async def test_only_staff_withdraw_a_match_and_what_a_report_cites_is_not_told(bot, command):
    home, _ = await family(bot)
    issue = await bot.open_issue(home, *KEY_ERROR_REWORDED)
    await bot.say(issue, f"Yes, it looks like {NAMED}.", by="reporter")
    assert tells(issue)
    await bot.say(issue, "/triage not-duplicate https://example.com/acme/engine/issues/2")
    await bot.say(issue, "/triage not-duplicate acme/engine#1")
    assert tells(issue)
    await bot.say(issue, command)
    assert not tells(issue)
    title, body = KEY_ERROR
    assert "Reported in" not in written(await bot.open_issue(home, title, f"As in {NAMED}.\n\n{body}", by="other"))


@sqlite_only
async def test_an_issue_that_is_told_as_upstream_is_not_told_twice(bot):
    home, _ = await family(bot, config="siblings: acme/engine\nupstream:\n  repositories: acme/engine")
    assert written(await bot.open_issue(home, *KEY_ERROR_REWORDED)).count(TITLE) == 1


@sqlite_only
async def test_open_issues_are_matched_again_once_a_sibling_is_imported(bot):
    reports = [{**history(KEY_ERROR_REWORDED)[0], "created_at": "2024-06-01T12:00:00Z"}]
    home = await bot.install(history=reports, files={CONFIG: "siblings: acme/engine"})
    assert await bot.store.sibling_matches.of(home.id, 1) == []
    engine = await bot.install("acme/engine", history(TYPO, KEY_ERROR))
    assert [each.key for each in await bot.store.sibling_matches.of(home.id, 1)] == [(engine.id, 2)]
    assert not home.issues[1].bot_comments


@sqlite_only
async def test_siblings_take_turns_in_a_small_memory(start_bot):
    bot = await start_bot(index_megabytes=0)
    for name in ("docs", "site", "tools"):
        await bot.install(f"acme/{name}", history(TYPO, LOST_EVENTS))
    home, _ = await family(bot, config="siblings: acme/docs acme/engine acme/site acme/tools")
    assert tells(await bot.open_issue(home, *KEY_ERROR_REWORDED))
    assert len(bot.service.indexes) <= 3  # the largest, and the two that were last in hand


@sqlite_only
@pytest.mark.parametrize(("is_private", "may_send"), [(False, False), (True, False), (True, True)])
async def test_the_language_model_reads_siblings_in_its_one_call(start_bot, model, is_private, may_send):
    model.answer = says({LOST_EVENTS[0]: "same"}, answer="stored with a zone. Turn on pin_timezone")
    bot = await start_bot(**model.settings, llm_wait_seconds=60, llm_private=may_send)
    engine = await bot.install("acme/engine", history(TYPO, LOST_EVENTS), private=is_private)
    await bot.say(engine.issues[2], LOST_EVENTS_ANSWER)
    near = ("Calendar sync is slow", "The calendar takes a minute to sync its recurring appointments.")
    home = await bot.install(history=history(TYPO, near), files={CONFIG: "siblings: acme/engine"})
    issue = await bot.open_issue(home, *LOST_EVENTS_REWORDED)

    (call,) = model.calls
    assert near[0] in [each["title"] for each in call["candidates"]]
    assert ("Lisbon" in json.dumps(call)) == (may_send or not is_private)
    assert ("pin_timezone" in written(issue)) == ("A language model compared" in written(issue)) == (not is_private)
    assert ("engine" in written(issue)) != is_private
    judged = [each.basis for each in await bot.store.sibling_matches.of(home.id, issue.number) if each.tier == "likely"]
    assert judged == ["model"] * (may_send or not is_private)
    verdicts = (await bot.store.analyses.get(home.id, issue.number))["language_model"]["verdicts"]
    assert [each["verdict"] for each in verdicts] == ["no"] * len(verdicts)


@sqlite_only
async def test_a_siblings_pull_request_is_told_only_on_the_language_models_verdict(start_bot, github, model):
    bot = await start_bot(**model.settings, llm_wait_seconds=60)
    home, engine = await family(bot)
    title = "Keep recurring appointments in the calendar when the timezone switches"
    pull = github.open_pull_request(engine, title, "The calendar lost its recurring appointments during sync.")
    await bot.settle()
    assert not (await bot.open_issue(home, *LOST_EVENTS_REWORDED)).bot_comments
    model.answer = says({title: "same"})
    issue = await bot.open_issue(home, "Calendar loses recurring appointments", LOST_EVENTS_REWORDED[1], by="other")
    assert f"[Proposed in acme/engine#3]({github.web_url}/acme/engine/pull/3), {title} (open)" in written(issue)
    github.edit_issue(pull, title="Keep appointments")
    await bot.settle()
    assert title not in written(issue)
