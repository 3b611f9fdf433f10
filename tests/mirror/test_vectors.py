"""Sentence vectors in the service."""

from math import inf

import pytest
from sqlalchemy import select, update

from tests.harness import sqlite_only
from tests.needs import sentence_model
from tests.reports import KEY_ERROR, KEY_ERROR_REWORDED, TYPO
from tracetriage.domain.job import VectorsJob
from tracetriage.store import tables


async def nearest(bot, issue):
    async with bot.service.indexes.current(issue.repository.id) as history:
        return history.rank(history.get(issue.number), history.digest(issue.number))


@pytest.mark.slow
async def test_vectors_are_made_for_old_and_new_issues_follow_edits_and_outlast_a_restart(start_bot, github):
    bot = await start_bot(sentence_model=sentence_model())
    github.clock.skew = -3600
    repo = github.create_repository()
    old = github.open_issue(repo, "Application crashes at startup", "It dies as soon as I open it.")
    other = github.open_issue(repo, *TYPO)
    github.clock.skew = 0
    github.install(repo)
    await bot.settle()
    new = await bot.open_issue(repo, "Program aborts on launch", "")  # no word in common
    assert (await nearest(bot, new))[0] == old.number

    github.edit_issue(new, title="Misspelt word", body="One page of the manual has bad spelling.")
    await bot.settle()
    await bot.stop()
    bot = await start_bot()  # with no model, so these are the stored ones
    assert (await nearest(bot, new))[0] == other.number


@pytest.mark.slow
async def test_another_models_vectors_are_not_used_and_are_made_again(start_bot):
    bot = await start_bot(sentence_model=sentence_model())
    repo = await bot.install()
    await bot.open_issue(repo, *KEY_ERROR)
    (made,) = await bot.store.database.rows(select(tables.vectors))
    await bot.store.database.change(update(tables.vectors).values(model="another/model", vectors=made.vectors[::-1]))
    await bot.stop()

    async def indexed(**settings):
        bot = await start_bot(**settings)
        await bot.service.queue.put(VectorsJob.about(await bot.store.repositories.get(repo.id)))
        await bot.settle()
        async with bot.service.indexes.current(repo.id) as history:
            vectors = history.vectors(1)
        await bot.stop()
        return vectors

    assert await indexed() is None
    assert await indexed(sentence_model=sentence_model()) == made.vectors


async def test_past_matches_and_staffs_marks_of_them_outlast_a_restart(start_bot, monkeypatch):
    monkeypatch.setattr("tracetriage.mirror.vectors.RECORDED_FROM", 1)
    monkeypatch.setattr("tracetriage.search.issues.matching.RECORDED_FROM", 1)
    first, again = ({"title": title, "body": body} for title, body in (KEY_ERROR, KEY_ERROR_REWORDED))
    bot = await start_bot()
    repo = await bot.install(history=[first, again | {"state": "closed", "duplicate_of": 1}, again])
    await bot.stop()
    bot = await start_bot()

    async def marks():
        async with bot.service.indexes.current(repo.id) as history:
            return history.past_scores.record(before=inf).is_marked.tolist()

    assert sorted(await marks()) == [False, True]
    await bot.say(repo.issues[3], "/triage duplicate #1")
    assert await marks() == [True, True]


@sqlite_only
async def test_with_a_broken_model_it_says_so_and_matches_by_words(start_bot, tmp_path, caplog):
    bot = await start_bot(sentence_model=tmp_path / "nowhere")
    repo = await bot.install()
    await bot.open_issue(repo, *KEY_ERROR)
    again = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="newcomer")
    assert "Likely duplicate" in again.bot_comments[0].body
    assert caplog.text.count("matching by words alone") == 1


@sqlite_only
async def test_a_quoted_answer_leaves_the_comment_when_it_leaves_its_thread(bot, github):
    repo = await bot.install()
    first = await bot.open_issue(repo, *KEY_ERROR)
    answer = await bot.say(first, "You can pass `--skip-rules` to get past it.")
    github.close_issue(first, by="maintainer")
    again = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="newcomer")
    assert f"#issuecomment-{answer.id}) there:\n\n> “You can pass `--skip-rules`" in again.bot_comments[0].body
    github.delete_comment(answer)
    await bot.settle()
    assert "skip-rules" not in again.bot_comments[0].body
    assert "Likely duplicate" in again.bot_comments[0].body


async def test_issues_in_another_script_are_matched_by_words_and_not_tried_again(start_bot):
    bot = await start_bot(sentence_model=sentence_model())
    repo = await bot.install(history=[{"title": "บันทึกไฟล์ช้ามาก", "body": "ต้องรอหลายนาทีทุกครั้ง"}])
    other = await bot.open_issue(repo, "ตัวอักษรเล็กเกินไป", "อ่านเมนูแทบไม่ออกเลย")
    assert other.bot_comments == []
    assert await bot.store.vectors.lacking(repo.id, limit=5) == []
    assert await bot.store.learned.vectors(repo.id, [1, 2]) == {}


@sqlite_only
async def test_while_the_runtime_fails_issues_are_matched_by_words_and_get_vectors_later(start_bot, monkeypatch):
    bot = await start_bot(sentence_model=sentence_model())
    repo = await bot.install()
    with monkeypatch.context() as broken:
        broken.setattr("onnxruntime.InferenceSession.run", lambda *_: 1 / 0)
        await bot.open_issue(repo, *KEY_ERROR)
        again = await bot.open_issue(repo, *KEY_ERROR_REWORDED, by="newcomer")
    assert "Likely duplicate" in again.bot_comments[0].body
    await bot.service.queue.put(VectorsJob.about(await bot.store.repositories.get(repo.id)))
    await bot.settle()
    assert (await bot.store.learned.vectors(repo.id, [1, 2])).keys() == {1, 2}
