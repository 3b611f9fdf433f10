from dataclasses import replace

import pytest

from tests.evaluate.backtest.past import LINES, closed, line, saved
from tests.search.stories import CRASH, CRASH_AGAIN, filed
from tracetriage.config import parse_config
from tracetriage.domain.config import CAUTIONS
from tracetriage.domain.project import Project
from tracetriage.evaluate.backtest import scoring
from tracetriage.evaluate.backtest.past import read_past
from tracetriage.evaluate.backtest.report import BOTTOM, LEFT, RIGHT, TOP, first_flagged, plot, still_open
from tracetriage.evaluate.backtest.scoring import Flagging, Outcome, outcomes_of, score
from tracetriage.search.issues.matching import Duplicate


def replayed(tmp_path, lines, config=None):
    return list(outcomes_of(read_past(saved(tmp_path, lines), Project(config=parse_config(config)))))


def outcome(number, ranked=(), likely=(), body="", **fields):
    issue, _ = filed(number, ("Title", body), **fields)
    suggestions = tuple(Duplicate(replace(issue, number=other), 1 / number, "likely", (), CAUTIONS) for other in likely)
    return Outcome(issue, list(ranked), suggestions, None, [], [])


def test_a_comment_knows_nothing_of_what_came_later(tmp_path):
    whole = replayed(tmp_path, LINES)
    assert "(open)" in whole[1].comment  # #1 was closed later
    assert "confirmed" not in whole[1].comment
    untouched = replayed(tmp_path, [line(1, CRASH), line(2, CRASH_AGAIN)])
    assert [each.comment for each in untouched] == [each.comment for each in whole[:2]]
    assert "closed on 2024-01-20" in replayed(tmp_path, [LINES[0], line(21, CRASH_AGAIN)])[1].comment


@pytest.mark.parametrize("caution", CAUTIONS)
def test_one_run_tells_what_each_caution_would_flag(tmp_path, caution):
    at_that_caution = replayed(tmp_path, LINES, f"caution: {caution}")
    flagged = [[found.issue.number for found in each.suggestions if found.tier == "likely"] for each in at_that_caution]
    assert any(flagged)
    assert [each.likely(caution) for each in replayed(tmp_path, reversed(LINES))] == flagged


def test_an_ignored_issue_is_not_flagged(tmp_path):
    ignored = replayed(tmp_path, LINES, "ignore: {authors: [reporter-5]}")[4]
    assert (ignored.comment, ignored.suggestions, ignored.likely("low")) == (None, (), [])


def test_marks_form_groups_and_an_issue_that_names_its_original_is_left_out():
    outcomes = [
        outcome(1, duplicate_of=3),  # forward in time, so #3 is the one to find
        outcome(2, [1], [1]),
        outcome(3, [2, 1], [2, 1]),
        outcome(4, [1], [1], duplicate_of=3),
        outcome(5, [2], duplicate_of=4),
        outcome(6, [1], [1], body="See #4", duplicate_of=1),
        outcome(7, [1], [1], duplicate_of=1),
        outcome(8, duplicate_of=99),
    ]
    scores = score(outcomes, [{}, {1: 0.2}, {1: 0.9}, {2: 0.5, 3: 0.1}, {}, {1: 1.0}, {1: 1.0}, {}], leaks={7})
    assert (scores.counted, scores.duplicates) == (6, 3)
    assert scores.bot.found == {1: {4}, 3: {3, 4}, 10: {3, 4}}
    assert scores.baseline.found == {1: {3}, 3: {3, 4}, 10: {3, 4}}
    assert scores.cautions["medium"] == Flagging(issues=3, right=1) == scores.bot.curve[-1]
    assert [point.precision for point in scores.baseline.curve] == [1, 1 / 2, 1 / 3]
    assert scores.baseline.flagging(2) == Flagging(2, 1)
    assert [pair.issue.number for pair in first_flagged(outcomes, scores)["high"]] == [4, 3, 2]


def test_the_baseline_flags_exactly_as_many_though_its_scores_tie():
    outcomes = [outcome(n) for n in range(1, 9)]
    rival = score(outcomes, [{}, *[{1: 1.0}] * 7], ()).baseline
    assert [rival.flagging(issues).issues for issues in (0, 3, 7)] == [0, 3, 7]


@pytest.mark.parametrize(("ours", "theirs", "standing"), [(12, 2, "ahead"), (2, 12, "behind"), (12, 9, "level")])
def test_only_a_clear_difference_is_called_one(ours, theirs, standing):
    outcomes = [outcome(1), *(outcome(n + 2, [1] * (n < ours), duplicate_of=1) for n in range(12))]
    assert score(outcomes, [{}, *({1: 0.5} if n < theirs else {} for n in range(12))], ()).standing == standing


def test_the_plot_puts_a_caution_at_its_coverage_and_precision():
    outcomes = [outcome(n, [1], [1] * (1 < n < 22), duplicate_of=1 if n < 12 else None) for n in range(1, 101)]
    drawn = plot(score(outcomes, [{}] * 100, ()))
    assert drawn.cautions["medium"][0] == drawn.x_ticks["20%"]
    assert drawn.cautions["medium"][1] == drawn.y_ticks["50%"]
    assert drawn.bot[-1] == drawn.cautions["medium"]
    assert all(LEFT <= x <= RIGHT and TOP <= y <= BOTTOM for x, y in drawn.bot)


def test_the_baseline_looks_only_back_whatever_its_blocks(monkeypatch):
    issues = [filed(n, (f"topic{n % 13} word{n}", ""))[0] for n in range(1, 30)]
    whole = list(scoring.nearest_earlier(issues))
    assert [sorted(each) for each in whole] == [list(range((n - 1) % 13 + 1, n, 13)) for n in range(1, 30)]
    monkeypatch.setattr(scoring, "CELLS", 100)
    assert list(scoring.nearest_earlier(issues)) == whole


def test_still_open_leaves_out_what_is_closed_or_marked(tmp_path):
    later = [line(7, CRASH), line(8, CRASH, **closed(9)), line(9, CRASH, duplicate_of=1)]
    outcomes = replayed(tmp_path, [*LINES, *later])
    pairs = still_open(outcomes, score(outcomes, [{}] * 9, ()))
    assert [(it.issue.number, it.original.number, it.original.state) for it in pairs] == [
        (5, 4, "open"),
        (7, 1, "closed"),
    ]
