import json
import random
import shutil
from datetime import timedelta
from hashlib import sha256

import numpy as np
import pytest
from click.testing import CliRunner

from tests.search.stories import START, filed
from tracetriage.cli import main
from tracetriage.domain.issue import Thread
from tracetriage.domain.project import Project
from tracetriage.engine import triage
from tracetriage.evaluate.simulator import simulate
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.files.histories import read_history
from tracetriage.search.issues.weights import Model
from tracetriage.search.terms import stems
from tracetriage.training.background import background_shares
from tracetriage.training.duplicates import fit, logistic_loss
from tracetriage.training.examples import training_set
from tracetriage.training.trackers import histories, issues_by_project


def write_tracker(path, seed, size=80):
    """Made-up words. Every fourth issue repeats half the words of an earlier one."""
    chance = random.Random(seed)
    vocabulary = ["".join(chance.choices("bcdfgklmnprtaou", k=7)) for _ in range(300)]
    texts, lines = [], []
    for number in range(1, size + 1):
        original = chance.randrange(1, number) if number % 4 == 0 else None
        words = (chance.sample(texts[original - 1], 10) if original else []) + chance.sample(
            vocabulary, 10 if original else 20
        )
        texts.append(words)
        moment = (START + timedelta(days=number)).isoformat()
        closing = {"state": "closed", "closed_at": moment, "duplicate_of": original} if original else {}
        lines.append(
            {
                "number": number,
                "title": " ".join(words[:4]),
                "body": " ".join(words[4:]),
                "created_at": moment,
                **closing,
            }
        )
    path.write_text("\n".join(map(json.dumps, lines)))


def train(folder):
    return CliRunner().invoke(main, ["train", str(folder), "--out", str(folder / "weights.json")])


def test_a_trained_model_finds_the_duplicates_of_another_tracker(tmp_path):
    write_tracker(tmp_path / "one.jsonl", seed=1)
    assert train(tmp_path).exit_code == 0
    write_tracker(tmp_path / "other.jsonl", seed=2)
    steps = simulate(read_history(tmp_path / "other.jsonl").threads, Project(), Model.load(tmp_path / "weights.json"))
    best = [(found, step.final.issue) for step in steps for found in triage(step.case).found[DUPLICATES].duplicates[:1]]
    surest = sorted(best, key=lambda pair: -pair[0].confidence)[:15]
    assert [found.tier for found, _ in surest] == ["likely"] * 15
    assert all(issue.duplicate_of for _, issue in surest)


def test_too_few_marks_are_refused(tmp_path):
    assert "no .jsonl or .jsonl.gz history" in train(tmp_path).output
    write_tracker(tmp_path / "one.jsonl", seed=1, size=8)
    assert "training needs 10 marked duplicates" in train(tmp_path).output
    assert not (tmp_path / "weights.json").exists()


def test_the_note_names_the_inputs_and_a_refit_gives_the_same_bytes(tmp_path):
    for name, seed in [("one", 1), ("two", 2)]:
        write_tracker(tmp_path / f"{name}.jsonl", seed)
    assert train(tmp_path).exit_code == 0
    named = [str(tmp_path / "two.jsonl"), str(tmp_path / "one.jsonl")]
    assert CliRunner().invoke(main, ["train", *named, "--out", str(tmp_path / "again.json")]).exit_code == 0
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "weights.json").read_bytes()
    note = (tmp_path / "weights.inputs.json").read_text()
    assert json.loads(note)["data"] == [
        {"file": name, "sha256": sha256((tmp_path / name).read_bytes()).hexdigest(), "issues_used": 80}
        for name in ("one.jsonl", "two.jsonl")
    ]
    assert str(tmp_path) not in note


@pytest.mark.parametrize("name", ["one.pulls.jsonl", "one.docs.jsonl.gz", "one.releases.jsonl", "one.pairs.tsv"])
def test_the_other_files_of_a_tracker_are_no_histories(tmp_path, name):
    write_tracker(tmp_path / "one.jsonl", seed=1)
    (tmp_path / name).write_text('{"tag_name": "1.0"}')
    assert [name for name, _ in histories(tmp_path)] == ["one"]
    assert "is not a .jsonl or .jsonl.gz file of issues" in train(tmp_path / name).output


def test_two_trackers_of_one_name_are_refused(tmp_path):
    write_tracker(tmp_path / "one.jsonl", seed=1)
    shutil.copy(tmp_path / "one.jsonl", tmp_path / "one.jsonl.gz")
    assert "are both named one" in train(tmp_path).output


def test_a_report_that_names_its_original_teaches_nothing():
    story = ("Export is slow", "It takes an hour.")
    filings = [filed(1, story, duplicate_of=2), filed(2, story), filed(3, (story[0], "See #1"), duplicate_of=2)]
    examples = training_set([Thread(issue) for issue, _ in filings])
    assert [(example.number, example.is_right.tolist()) for example in examples.large] == [(2, [True])]


def test_a_weight_keeps_to_its_range():
    columns, is_right = {"x": np.arange(10.0)}, np.arange(10) < 5
    loss = logistic_loss(is_right.astype(float), np.ones(10), np.zeros(10), linked=1)
    assert fit({"x": (-np.inf, np.inf)}, columns, loss, 0.1).weights["x"] < 0
    assert fit({"x": (2, np.inf)}, columns, loss, 0.1).weights["x"] == 2


def test_the_background_holds_words_that_projects_share_and_ordinary_errors(tmp_path):
    path = tmp_path / "projects.jsonl"
    path.write_text('{"repo": "a", "title": "slow tokenizer"}\n{"repo": "b", "title": "slow wallet"}')
    shares = dict(background_shares(issues_by_project(path)).tolist())
    assert shares[stems("slow")[0]] == 1
    assert stems("segmentation")[0] in shares
    assert stems("wallet")[0] not in shares
