import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from click.testing import CliRunner

from tests.labelled import labelled_history
from tracetriage.cli import main
from tracetriage.domain.config import Labels
from tracetriage.domain.issue import Comment, Issue, LabelEvent, Thread
from tracetriage.domain.payloads import ThreadJson
from tracetriage.features.labels.feature import guess_labels
from tracetriage.learning import regression
from tracetriage.learning.kinds import kind_named
from tracetriage.learning.labels import all_records, is_stage
from tracetriage.learning.model import Learned, learn
from tracetriage.learning.records import Trial, records_of
from tracetriage.learning.samples import opened_as, outcome_of, sample_of
from tracetriage.learning.similarity import Similarity

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
CRASH = Issue("Crash on start: segmentation fault after the update", "It crashes with an error. Expected no crash.")


def at(hours):
    return NOON + timedelta(hours=hours)


def samples(count=75):
    return [sample_of(ThreadJson.model_validate(line).to_thread(), None) for line in labelled_history(count)]


def sure(learned, issue, existing=None, form=(), **rules):
    guesses = guess_labels(opened_as(Thread(issue), form, None), learned, existing, Labels(**rules))
    return [each.label for each in guesses if each.sure]


def labelled_by_bot(issue=CRASH, label="bug", comments=(), events=(), **changes):
    issue = replace(issue, **{"author": "reporter", "created_at": NOON, "labels": (label,)} | changes)
    return Thread(
        issue, comments, frozenset({"staff"}), (), label_events=(LabelEvent(label, True, at(1), "bot", True), *events)
    )


@pytest.mark.parametrize(
    ("afterwards", "is_kept"),
    [
        ({}, False),
        ({"comments": (Comment(1, "Me too", "bystander", created_at=at(2)),)}, False),
        ({"comments": (Comment(1, "Looking", "staff", created_at=at(0.5)),)}, False),
        ({"comments": (Comment(1, "Looking", "staff", created_at=at(2)),)}, True),
        ({"events": (LabelEvent("ui", True, at(2), "staff"),)}, True),
        ({"events": (LabelEvent("stale", True, at(2), "other-bot", True),)}, False),
        ({"closed_at": at(2), "closed_by": "staff"}, True),
        ({"closed_at": at(2), "closed_by": "reporter"}, False),
        ({"closed_at": at(2), "closed_by": "stale[bot]"}, False),
    ],
)
def test_the_bots_label_teaches_only_if_staff_kept_it(afterwards, is_kept):
    assert ("bug" in outcome_of(labelled_by_bot(**afterwards)).labels) == is_kept


def test_a_label_that_staff_had_the_bot_write_is_theirs():
    assert outcome_of(labelled_by_bot(), clicked={"bug"}).labels == {"bug"}


def test_labels_that_staff_take_off_lose_their_place():
    taught, issue = samples(), Issue("PDF export is slow at night")
    assert sure(learn(taught), issue) == ["area: export"]
    removal = (LabelEvent("area: export", False, at(2), "staff"),)
    for number in range(100, 112):  # whatever the model would guess for them today
        thread = labelled_by_bot(Issue("Other", number=number), "area: export", events=removal, labels=())
        taught.append(sample_of(thread, None))
    record = learn(taught).records(Labels())["area: export"]
    assert (record.guessed - record.right >= 12, record.earned, sure(learn(taught), issue)) == (True, False, [])


def test_a_label_that_is_out_of_use_or_names_a_version_is_only_suggested():
    taught, issue = samples(), Issue("PDF export is slow at night")
    unlabelled = [sample_of(Thread(Issue("Other", number=number)), None) for number in range(100, 250)]
    versions = [
        replace(e, outcome=replace(e.outcome, labels=frozenset(f"{name} 2.0" for name in e.outcome.labels)))
        for e in taught
    ]
    assert sure(learn(taught + unlabelled[:100]), issue) == ["area: export"]
    for learned in (learn(taught + unlabelled), learn(versions)):
        best = guess_labels(opened_as(Thread(issue), (), None), learned, None, Labels())[0]
        assert (best.label.startswith("area: export"), best.sure) == (True, False)


RESULTS = {"+": "right", "x": "wrong", ".": "unlabelled", "k": "kept", "r": "removed"}


def trials(marks, label="bug", chance=0.9):
    return [Trial(number, label, chance, RESULTS[mark]) for number, mark in enumerate(marks)]


@pytest.mark.parametrize(
    ("marks", "reason"),
    [
        ("+" * 27, None),
        ("+" * 26, "unproven"),
        ("x" * 9 + "+" * 91, None),
        ("x" * 10 + "+" * 90, "unproven"),
        ("+", "untried"),
        ("+x" * 20, "inaccurate"),
        ("++." * 30, None),
        ("+." * 50, "unlabelled"),
        ("+.." * 50, "unlabelled"),
        ("+" * 200 + "x" * 4, None),
        ("+" * 200 + "x" * 5, "lately"),
        ("+" * 200 + "." * 25, "lately"),
        ("+" * 5 + "k" * 500, "unproven"),
        ("+" * 5 + ("k" * 50 + "r") * 30, "unproven"),
        ("+" * 100 + ("r" + "k" * 9) * 10, None),
        ("+" * 60 + "rkk" * 20, "unproven"),
    ],
)
def test_a_label_is_added_only_on_proof(marks, reason):
    record = records_of(trials(marks), 0.8, {})["bug"]
    assert (record.earned, record.reason) == (reason is None, reason)


def test_the_bar_is_the_lowest_that_keeps_the_precision_and_a_poor_label_does_not_share_it():
    tried = trials("+x" * 7, chance=0.7) + trials("+" * 36) + trials("+x" * 10, "poor") + trials("+++", "rare")
    records = records_of(tried, 0.8, {})
    assert [(each.label, each.bar, each.earned) for each in records.values()] == [
        ("bug", 0.71, True),
        ("poor", 0.71, False),
        ("rare", 0.71, True),
    ]
    assert records_of(tried, 0.75, {})["bug"].bar == 0.55


def test_labels_that_the_config_lists_are_proved_by_themselves():
    tried = tuple(trials("+" * 80) + trials("+++x" * 3, "ui"))
    validation = replace(learn([]).validation, trials=tried, current=frozenset({"bug", "ui"}))
    earned = [validation.records(Labels(learned=learned))["ui"].earned for learned in (True, ("ui",))]
    assert earned == [True, False]


@pytest.mark.parametrize(
    ("handling", "reason"),
    [
        ({}, None),
        ({"state": "closed", "closed_at": "2100-01-01T00:00:00Z"}, "unlabelled"),
        ({"comments": labelled_history(1)[0]["comments"]}, "unlabelled"),
    ],
)
def test_issues_that_staff_handled_and_left_unlabelled_count_against_adding(handling, reason):
    bare = {"labels": [], "label_events": [], "comments": [], "state": "open", "closed_at": None} | handling
    lines = [line | bare if place % 3 else line for place, line in enumerate(labelled_history(180))]
    learned = learn([sample_of(ThreadJson.model_validate(line).to_thread(), None) for line in lines])
    assert learned.records(Labels())["area: export"].reason == reason


def test_the_bots_labels_do_not_prove_themselves_when_staff_only_reply():
    reply, issue = (Comment(1, "Looking", "staff", created_at=at(2)),), Issue("PDF export is slow at night")
    threads = [ThreadJson.model_validate(line).to_thread() for line in labelled_history(150)]
    by_bot = [labelled_by_bot(each.issue, each.issue.labels[0], reply, closed_at=None) for each in threads]
    learned = learn([sample_of(thread, None) for thread in threads[:10] + by_bot[10:]])
    best = guess_labels(opened_as(Thread(issue), (), None), learned, None, Labels())[0]
    assert (best.label, best.confidence > 0.8, best.sure) == ("area: export", True, False)


def test_an_issues_trial_score_is_what_the_issues_before_it_would_give(monkeypatch):
    monkeypatch.setattr("tracetriage.learning.similarity.BLOCK", 16)
    dice = np.random.default_rng(0)
    issues = [replace(each.opened, vectors=dice.bytes(768) if each.opened.number % 5 else None) for each in samples(40)]
    similarity, got = Similarity.among(issues), dice.random((40, 3)) < 0.4
    ages = abs(np.arange(40)[:, None] - np.arange(40))
    learned = np.vstack([np.pad(block, ((0, 0), (0, 40 - rows.stop))) for rows, block in similarity.blocks()])
    as_new = np.array([similarity.to(issue) for issue in issues])
    for alike, tolerance in ((as_new, 0.03), (np.tril(learned) + np.tril(learned, -1).T, 1e-4)):
        kernel = regression._faded(alike, ages)
        for row, tried in list(enumerate(regression.fit_ridge(similarity, got, 1.5)[1].ridge))[1:]:
            fitted = np.linalg.solve(kernel[:row, :row] + 1.5 * np.eye(row), got[:row])
            assert tried == pytest.approx(kernel[row, :row] @ fitted, abs=tolerance)


def test_an_issue_is_as_similar_to_the_others_when_it_is_new_as_when_it_was_learned_from(monkeypatch):
    monkeypatch.setattr("tracetriage.learning.similarity.BLOCK", 16)
    dice = np.random.default_rng(0)
    issues = [replace(each.opened, vectors=dice.bytes(768) if each.opened.number % 5 else None) for each in samples(40)]
    similarity = Similarity.among(issues)
    for rows, block in similarity.blocks():
        new = np.array([similarity.to(issue)[: rows.stop] for issue in issues[rows]])
        # Not exactly: asked about as new, it counts twice in its terms' rarity.
        assert np.tril(new, rows.start - 1) == pytest.approx(np.tril(block, rows.start - 1), abs=0.1)


def test_a_stored_model_guesses_the_same():
    learned, issue = learn(samples()), opened_as(Thread(Issue("Zoom on the map is cut off")), (), None)
    loaded = Learned.from_bytes(learned.to_bytes(), learned.validation)
    assert guess_labels(issue, loaded, None, Labels()) == guess_labels(issue, learned, None, Labels())
    assert (loaded.people.guess(issue, ()), loaded.staff) == (learned.people.guess(issue, ()), learned.staff)


def test_a_young_repository_is_suggested_the_shipped_kinds_under_its_own_names_and_gets_them_on_proof():
    def guessed(issue, existing, form=()):
        guesses = guess_labels(opened_as(Thread(issue), form, None), learn([]), existing, Labels())
        return [(each.label, each.sure) for each in guesses]

    names = {"Type: Bug", "kind/feature", ":question: question", "compiler bug"}
    wish = Issue("Add support for dark mode", "It would be nice to have an option.")
    question = Issue("How do I change the font?", "How can I do it? Thanks")
    assert [guessed(each, names) for each in (CRASH, wish, question)] == [
        [("Type: Bug", False)],
        [("kind/feature", False)],
        [(":question: question", False)],
    ]
    assert guessed(CRASH, {"compiler bug"}) == guessed(CRASH, names, form=["kind/feature"]) == []
    closed = replace(CRASH, state="closed", closed_at=NOON)
    bugs = [sample_of(Thread(replace(closed, number=n, labels=("Type: Bug",))), None) for n in range(30)]
    ignored = [sample_of(Thread(replace(closed, number=n)), None) for n in range(30, 60)]
    assert [sure(learn(each), CRASH, names) for each in (bugs[:5], bugs, bugs + ignored)] == [[], ["Type: Bug"], []]
    assert [(each.label, each.right) for each in all_records(learn(bugs).validation, names, Labels())] == [
        ("Type: Bug", 30)
    ]


def test_names_of_labels():
    stages = [
        "wontfix",
        "Won't Fix",
        "needs-design",
        "stale",
        "status: triage",
        "P-high",
        "p1",
        "good first issue",
        "NeedsInfo",
    ]
    topics = [
        "bug",
        "area: export",
        "P2P",
        "A-diagnostics",
        "windows",
        "static analysis",
        "Block storage",
        "state management",
        "status bar",
        "progress-bar",
    ]
    assert [label for label in stages + topics if is_stage(label)] == stages
    assert [kind_named(label) for label in ["🐛 Bug", "C-enhancement", "debug", "support windows"]] == [
        "bug",
        "request",
        None,
        None,
    ]
    rules = Labels.model_validate({"learned": ["Area: *", "[ui]"]})
    assert [rules.adds(label) for label in ["area: maps", "[UI]", "u", "bug"]] == [True, True, False, False]


@pytest.mark.slow
def test_replay_and_backtest_learn_as_they_go_and_never_see_the_future(tmp_path):
    def run(command, lines, *flags):
        (tmp_path / "history.jsonl").write_text("\n".join(map(json.dumps, lines)))
        result = CliRunner().invoke(main, [command, str(tmp_path / "history.jsonl"), *flags], catch_exceptions=False)
        return result.stdout

    lines = labelled_history(90)
    whole = run("replay", lines).splitlines()
    assert run("replay", lines[:70]).splitlines() == whole[:70]
    first, last = json.loads(whole[0]), json.loads(whole[-1])
    assert (first["labels"], first["labels_ranked"], first["people"]) == ([], [], [])
    assert last["labels"] == last["labels_ranked"][:1] == lines[-1]["labels"][:1]
    assert last["people"][0] == lines[-1]["comments"][0]["user"]["login"]
    assert "needs-design" not in "".join(whole)

    assert "it would have labelled" in run("backtest", lines, "--out", str(tmp_path / "report.html"))
    report = (tmp_path / "report.html").read_text()
    assert ("area: maps" in report, "could add it" in report, "learned: true" in report) == (True, True, True)
