"""How a repository's past matches, and what people made of them, move its thresholds."""

from dataclasses import replace

import numpy as np
import pytest

from tests.search.stories import OTHERS, SAME, filed, history_of
from tracetriage.search.digest import Discussion
from tracetriage.search.issues.confidence import calibrated, lowered
from tracetriage.search.issues.index import BestMatch, TrackRecord

STORY, STORY_AGAIN = SAME["same description"]
SHIPPED = {"high": 1.5, "medium": 0.0, "low": -0.7, "related": -2.0}
PAST = range(3, 400)


def change(odds, *, mark=None, pointers=(), report=500):
    """In the confidence of one match, once each past report's best match is known to have been #2."""
    history, (issue, digest) = history_of(STORY, OTHERS[1]), filed(3, OTHERS[0], duplicate_of=mark)
    for number in PAST:
        history.put(replace(issue, number=number), replace(digest, discussion=Discussion(pointers=pointers)))
    retold = filed(report, STORY_AGAIN)
    before = history.duplicates(*retold)[0].confidence
    for number in PAST:
        history.past_scores.note(number, BestMatch(2, odds))
    return np.sign(history.duplicates(*retold)[0].confidence - before)


@pytest.mark.parametrize(
    ("odds", "outcome", "direction"),
    [
        (5, {}, -1),
        (-9, {}, 1),
        (5, {"mark": 2}, 0),
        (5, {"pointers": (2,)}, 0),
        (5, {"mark": 399}, -1),  # it was a duplicate, but not of that issue
        (5, {"pointers": (399,)}, -1),
        (-0.5, {"mark": 2}, 1),
        (-0.5, {"pointers": (2,)}, 0),  # anybody can reply, and many cite an issue that is only related
    ],
)
def test_a_match_must_be_surer_after_false_alarms_and_less_so_after_marks(odds, outcome, direction):
    assert change(odds, **outcome) == direction


def test_a_reply_that_rejects_a_match_does_not_bear_it_out():
    history = history_of(STORY, OTHERS[1])
    issue, digest = filed(3, STORY_AGAIN)
    history.put(issue, replace(digest, discussion=Discussion(pointers=(1,))))
    history.past_scores.note(3, BestMatch(1, 2.0))
    assert history.past_scores.record(np.inf).is_borne_out.tolist() == [True]
    history.reject(3, 1)
    assert history.past_scores.record(np.inf).is_borne_out.tolist() == [False]


def test_the_record_follows_each_later_reply_mark_and_deletion():
    history, (issue, digest) = history_of(STORY, OTHERS[1]), filed(3, STORY_AGAIN)

    def is_borne_out():
        return history.past_scores.record(np.inf).is_borne_out.item()

    history.put(issue, replace(digest, discussion=Discussion(pointers=(9,))))
    history.past_scores.note(3, BestMatch(1, 2.0))
    assert not is_borne_out()
    history.put(issue, replace(digest, discussion=Discussion(pointers=(9, 2))))
    history.past_scores.note(3, BestMatch(2, 2.0))
    assert is_borne_out()
    history.put(issue, replace(digest, discussion=Discussion(pointers=(1,))))
    assert not is_borne_out()
    for number in (1, 2):  # both repeat an issue that is not there yet
        history.put(replace(history.get(number), duplicate_of=7), history.digest(number))
    assert not is_borne_out()
    history.put(*filed(7, OTHERS[0]))
    assert is_borne_out()
    history.put(replace(history.get(1), duplicate_of=None), history.digest(1))
    assert not is_borne_out()
    history.put(replace(history.get(1), duplicate_of=7), history.digest(1))
    assert is_borne_out()
    history.remove(7)
    assert not is_borne_out()


def test_later_reports_move_nothing():
    assert change(5, report=2) == 0


def past(is_marked):
    """After 1,500 reports, of which a tenth had a match that was shown, and a few a likely one."""
    odds = -2 + 0.7 * np.log(150 / np.arange(1, 1501))
    marked = np.array([is_marked(place, each) for place, each in enumerate(odds)])
    return TrackRecord(odds, marked, marked, marked)


def thresholds(is_marked):
    record = past(is_marked)
    return lowered(calibrated(SHIPPED, record), record)


def test_the_more_of_its_matches_staff_mark_the_more_a_tracker_is_told():
    never = thresholds(lambda _, __: False)
    some = thresholds(lambda place, odds: odds > -0.8 and place % 2 == 0)
    many = thresholds(lambda place, odds: odds > -1.5 and place % 2 == 0)
    assert never["medium"] == pytest.approx(0, abs=0.2)
    assert (some["medium"], many["medium"]) == pytest.approx((-0.8, -1.5), abs=0.05)
    assert many["high"] >= many["medium"] >= many["low"] >= many["related"]


@pytest.mark.parametrize(
    "is_marked",
    [lambda _, odds: odds > 0.3, lambda place, _: place in (12, 13), lambda place, _: place % 8 == 7],
    ids=["only sure ones", "a lucky few", "a thin spread"],
)
def test_other_marks_do_not_make_doubtful_matches_likely(is_marked):
    assert lowered(SHIPPED, past(is_marked))["medium"] == SHIPPED["medium"]


def test_however_many_are_marked_a_likely_match_is_at_least_related():
    found = thresholds(lambda _, __: True)
    assert found["low"] >= found["related"] == SHIPPED["related"]
