import re
from dataclasses import replace

import pytest

from tests.evaluate.backtest.past import LINES, backtest, saved
from tests.labelled import labelled_history
from tracetriage.domain.issue import Issue
from tracetriage.domain.project import Project
from tracetriage.evaluate.backtest.advice import advise
from tracetriage.evaluate.backtest.scoring import Flagging, Outcome, score

COMMENTED = [Outcome(Issue("Crash", number=1), [], (), "A comment", [], [], effects=frozenset(["comment"]))]


@pytest.mark.parametrize(
    ("high", "medium", "low", "config"),
    [
        ((20, 15), (50, 30), (100, 50), "mode: comment\ncaution: low"),
        ((20, 15), (50, 30), (100, 40), "mode: comment\ncaution: medium"),
        ((40, 38), (60, 39), (100, 70), "mode: comment\ncaution: high"),
        ((4, 3), (12, 6), (15, 9), "mode: comment\ncaution: medium"),
        ((20, 2), (50, 30), (100, 50), "mode: review\ncaution: high"),
        ((1, 1), (3, 3), (9, 9), "mode: review\ncaution: medium"),
    ],
)
def test_a_caution_is_advised_only_where_its_own_flags_were_linked(high, medium, low, config):
    counts = {"high": high, "medium": medium, "low": low}
    scores = replace(
        score(COMMENTED, [{}], ()),
        cautions={name: Flagging(flagged) for name, (flagged, _) in counts.items()},
        linked={name: linked for name, (_, linked) in counts.items()},
    )
    assert advise(COMMENTED, scores, Project()).config == config


def test_where_it_would_write_nothing_it_says_so_first(tmp_path):
    output = backtest(saved(tmp_path, LINES[-1:]), "--out", tmp_path / "page.html").stdout
    assert output.startswith("Install it only for its inbox and search. It would have written nothing here.")


def test_writes_without_a_comment_are_counted(tmp_path):
    rule = "replies: {theme: It is planned.}\nrules:\n- {when: {title: theme}, labels: [idea], reply: theme}"
    (tmp_path / "config.yml").write_text(rule)
    backtest(saved(tmp_path, LINES[-1:]), "--out", tmp_path / "page.html", "--config", tmp_path / "config.yml")
    page = (tmp_path / "page.html").read_text()
    assert ("Labels added" in page, "Saved replies" in page, "Triage comments" in page) == (True, True, False)


@pytest.mark.slow
def test_learned_labels_count_on_issues_that_get_no_comment(tmp_path):
    output = backtest(saved(tmp_path, labelled_history(150)), "--out", tmp_path / "page.html").stdout
    commented, labelled = (int(re.search(rf"{words} (\d+)", output)[1]) for words in ("commented on", "labelled"))
    assert labelled > commented
    assert "learned: true" in output
