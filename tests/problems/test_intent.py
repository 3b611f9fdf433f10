"""The model that tells failure reports from requests, and the command that rebuilds it."""

import json

import pytest
from click.testing import CliRunner

from tests.needs import sample
from tracetriage.cli import main
from tracetriage.files.histories import json_lines
from tracetriage.learning.intent import Intent, shipped_intent, terms_of
from tracetriage.training.intent import labelled_issues

FAILURES = ["{} crashes on start", "{} fails with an error", "Error in the {}", "The {} crashes and fails"]
REQUESTS = ["Add themes to the {}", "Support colours in the {}", "Add support for a {}", "Please add a {}"]


def write_tracker(path, labels, parts):
    """Each part has its own issues, and the last part's are held out."""
    lines = [
        {"title": form.format(part), "body": "", "labels": [label], "split": "test" if part == parts[-1] else "train"}
        for part in parts
        for forms, label in zip([FAILURES, REQUESTS], labels, strict=True)
        for form in forms
    ]
    path.write_text("\n".join(map(json.dumps, lines)))


def train(folder, out):
    return CliRunner().invoke(main, ["train-intent", str(folder), "--out", str(out)])


def test_the_shipped_model_on_issues_that_it_did_not_learn_from():
    issues = labelled_issues("nlbse2024", json_lines(sample("trackers/nlbse2024.jsonl.gz")))
    tests = [issue for issue in issues if issue.held_out]
    right = [(shipped_intent().failure_odds(test.title, test.body) > 0) == test.is_failure for test in tests]
    assert sum(right) >= 0.88 * len(right) > 0


def test_unknown_words_say_nothing():
    assert shipped_intent().failure_odds("程序", "") == pytest.approx(0, abs=0.2)


def test_paths_calls_and_logins_are_no_terms():
    assert terms_of("", "/home/reporter/app.py run() @reporter fails") == {"fails"}


def test_training_learns_from_the_labels(tmp_path):
    parts = ["editor", "viewer", "printer", "menu", "toolbar"]
    write_tracker(tmp_path / "one.jsonl", ["Bug", "New Feature"], [*parts, "sidebar"])
    write_tracker(tmp_path / "two.jsonl", ["bug", "enhancement"], [*parts, "chart"])
    result = train(tmp_path, tmp_path / "intent.tsv")
    assert "one: 1.000 of 8 held-out issues are right" in result.output
    learned = Intent.load(tmp_path / "intent.tsv")
    assert learned.failure_odds("It crashes", "") > 0 > learned.failure_odds("Add themes", "")


@pytest.mark.parametrize(("text", "message"), [("", "too few issues"), ("[1]", "line 1: expected a title")])
def test_bad_data_is_refused(tmp_path, text, message):
    (tmp_path / "one.jsonl").write_text(text)
    result = train(tmp_path, tmp_path / "intent.tsv")
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "intent.tsv").exists()
