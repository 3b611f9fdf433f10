import pytest

from tests.harness import sqlite_only
from tests.labelled import STAFF, labelled_history
from tests.needs import sentence_model
from tests.reports import CONFIG
from tracetriage.domain.issue import Issue, Thread
from tracetriage.learning.samples import opened_as


async def record_of(bot, repo, label):
    project = await bot.service.projects.stored(await bot.store.repositories.get(repo.id))
    return next(each for each in await bot.service.learned.records(repo.id, project) if each.label == label)


@pytest.mark.slow
async def test_it_learns_in_the_background_suggests_then_adds_and_keeps_learning(bot, github, monkeypatch):
    monkeypatch.setattr("tracetriage.mirror.learning.SMALL_CHANGE", 0)
    repo = await bot.install(history=labelled_history(), roles=STAFF)
    issue = await bot.open_issue(repo, "Export to PNG loses its margins", "")
    evidence = await bot.store.analyses.get(repo.id, issue.number)
    guess, person = evidence["label_guesses"][0], evidence["people"][0]
    assert (issue.labels, guess["label"], guess["sure"], person["login"]) == ([], "area: export", True, "exporter")
    assert {repo.issues[number].labels[0] for number in guess["like"] + person["like"]} == {"area: export"}

    github.push(repo, {CONFIG: "labels:\n  learned: ['area: export', 'area: m*']\n"})
    await bot.settle()
    before = await record_of(bot, repo, "area: maps")
    unlisted = await bot.open_issue(repo, "Login with SSO loops forever", "")
    kept = await bot.open_issue(repo, "The map legend has no title", "")
    wrong = await bot.open_issue(repo, "Zoom on the map jumps", "")
    assert (unlisted.labels, kept.labels, wrong.labels) == ([], ["area: maps"], ["area: maps"])
    assert kept.bot_comments == []
    assert (await bot.store.learned.basis(repo.id)).threads >= 78
    assert await record_of(bot, repo, "area: maps") == before  # its own labels taught it nothing

    github.unlabel(wrong, "area: maps")
    github.edit_issue(wrong, body="It does so on every map.")
    await bot.settle()
    after = await record_of(bot, repo, "area: maps")
    assert (wrong.labels, after.guessed - after.right) == ([], before.guessed - before.right + 1)
    github.label(kept, "ui")
    await bot.settle()
    assert (await record_of(bot, repo, "area: maps")).right == after.right + 1

    monkeypatch.setattr("tracetriage.mirror.learning.SMALL_CHANGE", 1)
    github.delete_issue(kept)
    await bot.settle()
    assert kept.number not in (await bot.service.learned.current(repo.id)).labels.numbers


@sqlite_only
async def test_a_young_repository_only_gets_suggestions_from_the_shipped_model(bot):
    repo = await bot.install(files={CONFIG: "labels: {learned: true}"}, labels=["Type: Feature", "Type: Bug"])
    issue = await bot.open_issue(repo, "Add support for dark mode", "It would be nice to have an option.")
    (guess,) = (await bot.store.analyses.get(repo.id, issue.number))["label_guesses"]
    assert (issue.labels, guess["label"]) == ([], "Type: Feature")


@pytest.mark.slow
@sqlite_only
async def test_the_likely_answerer_is_pinged_once_if_the_config_says_so(bot, github):
    repo = await bot.install(history=labelled_history(), roles=STAFF, files={CONFIG: "ping: {likely: true}"})
    issue = await bot.open_issue(repo, "The map legend has no title", "")
    (comment,) = issue.bot_comments
    text = comment.body
    assert "@mapper" in text and "answered the similar #" in text
    await bot.say(issue, "I will look.", by="mapper")
    assert [each.body for each in issue.bot_comments] == [text]


@pytest.mark.slow
@sqlite_only
async def test_with_the_sentence_model_it_guesses_for_words_that_it_has_never_seen(start_bot):
    bot = await start_bot(sentence_model=sentence_model())
    repo = await bot.install(history=labelled_history(), roles=STAFF)
    classifier = (await bot.service.learned.current(repo.id)).labels
    assert classifier.similarity.vectors.any(axis=(1, 2)).all()
    issue = await bot.open_issue(repo, "Authentication rejects valid credentials", "")
    vectors = (await bot.store.learned.vectors(repo.id, [issue.number]))[issue.number]
    guesses = classifier.guess(opened_as(Thread(Issue(issue.title)), (), vectors), ["ui"])
    assert guesses[0].name == "area: login"
