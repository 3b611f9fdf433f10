"""A new repository has few issues and no marks, and the shipped weights must still tell its bugs apart.

A shared trace, error or text is enough for "likely". A retelling in other words is near that threshold, which training
sets by false alarms, so two equally good fits may put one such pair on different sides of it.
"""

import pytest

from tests.search.stories import (
    CRASH,
    CRASH_AGAIN,
    DIFFERENT,
    OTHERS,
    SAME,
    START,
    filed,
    history_of,
    likely,
)
from tracetriage.domain.reason import Reason
from tracetriage.search.issues.history import History

RETOLD = ["same description", "same story, longer", "same story in a form", "same story in Chinese"]


def is_likely(name, others, caution="medium"):
    first, second = SAME[name]
    return likely(history_of(first, *OTHERS[:others]), *filed(20, second), caution) == [1]


@pytest.mark.parametrize("others", [0, len(OTHERS)])
@pytest.mark.parametrize("name", [name for name in SAME if name not in RETOLD])
def test_a_second_report_with_the_same_evidence_is_a_likely_duplicate(name, others):
    assert is_likely(name, others)


@pytest.mark.parametrize("others", [0, len(OTHERS)])
def test_every_retelling_is_likely_at_low_caution_and_half_at_medium(others):
    assert [name for name in RETOLD if not is_likely(name, others, "low")] == []
    assert sum(is_likely(name, others) for name in RETOLD) >= len(RETOLD) / 2


@pytest.mark.parametrize("others", [0, len(OTHERS)])
@pytest.mark.parametrize("name", DIFFERENT)
def test_a_look_alike_is_not(name, others):
    first, second = DIFFERENT[name]
    assert likely(history_of(first, *OTHERS[:others]), *filed(20, second)) == []


def test_unrelated_issues_are_not_even_related():
    history = history_of(*OTHERS)
    assert [history.duplicates(*filed(number, story)) for number, story in enumerate(OTHERS, 1)] == [()] * len(OTHERS)


def test_one_person_reporting_a_crash_twice_in_a_minute():
    history = History()
    history.put(*filed(1, CRASH, author="reporter", created_at=START))
    assert likely(history, *filed(2, CRASH_AGAIN, author="reporter", created_at=START)) == [1]


def test_each_of_several_unmarked_reports_of_a_crash_is_likely():
    assert sorted(likely(history_of(CRASH, CRASH_AGAIN, CRASH, *OTHERS), *filed(20, CRASH_AGAIN))) == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("same trace", Reason("same error", ("KeyError: 'UNTIL'",))),
        ("same trace", Reason("same four innermost frames")),
        ("posted twice", Reason("same title")),
    ],
)
def test_evidence(name, reason):
    first, second = SAME[name]
    assert reason in history_of(first).duplicates(*filed(2, second))[0].reasons


def test_an_assertion_is_called_one_and_only_quotes_hold_its_text():
    first, second = SAME["same assertion"]
    reasons = history_of(first).duplicates(*filed(2, second))[0].reasons
    assert reasons[0].words == "same assertion"
    assert "block->owner == this" in reasons[0].quotes[0]


def test_a_story_is_backed_by_the_words_in_common():
    first, second = SAME["same description"]
    (reason,) = history_of(first).duplicates(*filed(2, second))[0].reasons
    assert reason.words == "both mention"
    assert {"dark", "theme"} <= {word.lower() for word in reason.quotes}
