"""The model of bug, request or question, and the command that rebuilds it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from tests.needs import sample
from tracetriage.cli import main
from tracetriage.domain.issue import Issue
from tracetriage.learning.kinds import failure_odds, kind_of, likeliest_kind, named_kind, request_odds
from tracetriage.learning.terms import terms_of
from tracetriage.read import read_report
from tracetriage.training.kinds import examples_in, fit_kinds

TITLES = {
    "bug": ["The {} crashes on start", "{} fails with an error", "Wrong result in the {}"],
    "request": ["Add themes to the {}", "Support colours in the {}", "Allow hiding the {}"],
    "question": ["How do I open the {}?", "How can I move the {}?", "Is there a way to reset the {}?"],
}
LABELS = {"bug": "Type: Bug", "request": "enhancement", "question": "question"}


def write_tracker(path):
    parts = ["editor", "viewer", "printer", "menu"]
    issues = [(form.format(part), LABELS[kind]) for kind, forms in TITLES.items() for form in forms for part in parts]
    lines = ({"number": number, "title": title, "labels": [label]} for number, (title, label) in enumerate(issues, 1))
    path.write_text("\n".join(map(json.dumps, lines)))


def train(folder, *options):
    return CliRunner().invoke(main, ["train-kinds", str(folder), "--out", str(folder / "kinds.npy"), *options])


@pytest.mark.parametrize(
    ("kind", "title"), [(kind, form.format("sidebar")) for kind in TITLES for form in TITLES[kind]]
)
def test_a_plain_title_is_enough(kind, title):
    issue = Issue(title, "")
    assert kind_of(issue, read_report(title, "")) == kind
    assert (request_odds(terms_of(issue)) > 0) == (kind == "request")
    assert kind_of(replace(issue, type="Task"), read_report(title, "")) == "request"


def test_training_learns_from_the_labels(tmp_path):
    for name in "abcd":
        write_tracker(tmp_path / f"{name}.jsonl")
    assert "a: 36 of 36 right" in train(tmp_path, "--test").output
    model = np.load(tmp_path / "kinds.npy")
    assert likeliest_kind(terms_of(Issue("How do I print?", "")), model)[0] == "question"
    assert (
        failure_odds(terms_of(Issue("It crashes", "")), model) > 0 > failure_odds(terms_of(Issue("Add it", "")), model)
    )
    note = json.loads((tmp_path / "kinds.inputs.json").read_text())
    assert [each["issues_used"] for each in note["data"]] == [36] * 4


def test_too_few_projects_are_refused(tmp_path):
    write_tracker(tmp_path / "a.jsonl")
    assert "it takes 3 projects" in train(tmp_path).output
    assert not (tmp_path / "kinds.npy").exists()


@pytest.mark.slow
def test_bugs_and_requests_of_projects_that_the_model_never_saw():
    def examples(name):
        return examples_in(name, sample(f"trackers/{name}.jsonl.gz"))

    model = fit_kinds([each for name in ("bitcoin", "rocm", "rust", "titanium", "uv") for each in examples(name)])
    tests = [each for each in examples("nlbse2024") if each.project != "bitcoin/bitcoin"]
    for kind, sign in [("bug", 1), ("request", -1)]:
        own = [each for each in tests if each.kind == kind]
        assert np.mean([sign * failure_odds(each.terms, model) > 0 for each in own]) >= 0.78
        assert np.mean([sign * failure_odds(each.title_alone, model) > 0 for each in own]) >= 0.65


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        *(
            (["bug", other], "bug")
            for other in ("area: task-runner", "feature-flags", "needs discussion", "docs", "help wanted")
        ),
        (["bug", "Type: Feature Request"], "request"),
        (["bug", ":question: question"], "question"),
        (["C-feature-request"], "request"),
        (["documentation"], "request"),
        (["confirmed-bug"], "bug"),
        (["not a bug", "feature-flags", "questionnaire"], None),
    ],
)
def test_only_a_label_that_is_a_kinds_name_corrects_bug(labels, kind):
    assert named_kind(labels) == kind


@pytest.mark.parametrize(
    "headings",
    [("What happened?", "How can we reproduce it?"), ("What did you do?", "How do I see it? Is there a way to?")],
)
def test_a_forms_questions_do_not_make_a_report_a_question(headings):
    answers = ("After saving, the empty sheet is gone.", "Add an empty sheet, save, and open the file again.")
    body = "\n\n".join(f"### {heading}\n\n{answer}" for heading, answer in zip(headings, answers, strict=True))
    assert kind_of(Issue("Empty sheet is lost", body), read_report("", body)) == "bug"
