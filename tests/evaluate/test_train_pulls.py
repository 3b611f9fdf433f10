"""`train-pulls` on a made-up tracker, and what it takes for the right answers."""

import json
import random
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.search.stories import START
from tracetriage.cli import main
from tracetriage.domain.issue import Comment, Issue, Thread
from tracetriage.domain.project import Project
from tracetriage.domain.pull import PullRequest
from tracetriage.evaluate.pull_truth import PullTruth
from tracetriage.evaluate.simulator import PullStep, Simulation
from tracetriage.search.pulls.history import PullHistory
from tracetriage.search.pulls.weights import PullModel
from tracetriage.training.provenance import note_of
from tracetriage.training.trackers import with_pulls


def day(number):
    return START + timedelta(days=number)


def write_tracker(folder, faults):
    """Each fault is reported, fixed twenty days later, and reported again. Every other fix names its issue."""
    rng, issues, pulls = random.Random(faults), [], []
    for at in range(1, faults + 1):
        title = " ".join("".join(rng.choices("bcdfgklmnprt", k=6)) for _ in range(3))
        opened, fixing, merged, again, closed = (day(at + days).isoformat() for days in (0, 20, 21, 22, 23))
        reply = {"user": "dev", "body": f"See #{100 + at}", "created_at": closed}
        ended = {"state": "closed", "closed_at": merged} if at % 2 else {"comments": [reply], "closed_at": closed}
        issues += [
            {"number": at, "title": title, "user": "a", "created_at": opened, "state": "closed"} | ended,
            {"number": 200 + at, "title": f"{title} again", "user": "b", "created_at": again, "comments": [reply]},
        ]
        fix = {"number": 100 + at, "title": f"Mend {title}", "created_at": fixing, "merged_at": merged}
        pulls.append(fix | {"closes": [at] * (at % 2)})
    folder.mkdir()
    for name, lines in {"one": issues, "one.pulls": pulls}.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return folder


def train(folder, out):
    return CliRunner().invoke(main, ["train-pulls", str(folder), "--out", str(out)], catch_exceptions=False)


def test_weights_from_one_tracker_find_the_fixes_of_another(tmp_path):
    out = tmp_path / "weights.json"
    assert train(write_tracker(tmp_path / "taught", 40), out).exit_code == 0
    assert [each["issues_used"] for each in json.loads(note_of(out).read_text())["data"]] == [80, 40]
    (other,) = with_pulls(write_tracker(tmp_path / "other", 12))
    steps = Simulation(Project(), pulls=PullHistory(PullModel.load(out))).play(other.threads, other.pulls)
    assert [step.prediction["addresses"][0] for step in steps if isinstance(step, PullStep)] == list(range(1, 13))


def test_training_says_what_it_lacks(tmp_path):
    folder, out = write_tracker(tmp_path / "few", 3), tmp_path / "weights.json"
    assert "training needs 5 examples" in train(folder, out).output
    assert "cannot write" in train(folder, tmp_path / "missing" / "weights.json").output
    (folder / "one.pulls.jsonl").unlink()
    assert "found no history" in train(folder, out).output


TRUTH = PullTruth([PullRequest("", "", 1, merged_at=day(1)), PullRequest("", "", 2, merged_at=day(6))], "acme/sheets")


def thread(*replies):
    comments = tuple(Comment(0, text, "dev", created_at=day(at)) for at, text in replies)
    return Thread(Issue("", "", 3, created_at=day(5), closed_at=day(9)), comments)


@pytest.mark.parametrize(
    ("reply", "blamed"),
    [
        ("Sorry, that is a regression from #1.", {1}),
        ("https://github.com/acme/sheets/pull/1 broke the export", {1}),
        ("That regression was fixed in #1.", set()),
        ("Probably caused by #2.", set()),  # merged after the report
    ],
)
def test_blame(reply, blamed):
    assert TRUTH.blamed(thread((7, reply))) == blamed


def test_an_issue_is_seen_as_it_was_before_the_reply_that_credits_a_fix():
    assert TRUTH.ending(thread((5.5, "#2 will help"), (8, "Unlike #1, #2 did it"))) == (day(8), {2})
    assert TRUTH.ending(thread((5.5, "#2 will help"), (8.99, "Closing"))) == (day(8.99), set())
