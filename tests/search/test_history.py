from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

from tests.search.stories import CRASH, CRASH_AGAIN, DIFFERENT, OTHERS, SAME, filed, history_of, likely
from tracetriage.domain.issue import Issue
from tracetriage.search.issues.history import History
from tracetriage.search.issues.matching import SECOND_LIKELY

STORY, STORY_AGAIN = SAME["same description"]


def marked(marks):
    """Reports of one crash, each with the mark that is given for its number."""
    history = History()
    for number, target in marks.items():
        history.put(*filed(number, CRASH, duplicate_of=target))
    return history


def test_an_empty_history_and_an_empty_issue():
    assert History().duplicates(*filed(1, CRASH)) == ()
    assert history_of(CRASH, ("", "")).rank(*filed(3, ("", ""))) == []


def test_only_older_issues_are_matched():
    history = history_of(CRASH, CRASH_AGAIN, CRASH)
    assert history.rank(*filed(2, CRASH_AGAIN)) == [1]
    assert history.rank(*filed(1, CRASH)) == []


def test_a_report_that_is_in_no_tracker_is_the_newest():
    assert likely(history_of(CRASH), *filed(0, CRASH_AGAIN, created_at=None)) == [1]


def test_undated_issues_are_ordered_by_number():
    history = History()
    for number in (3, 1, 2):
        history.put(*filed(number, CRASH, created_at=None))
    assert history.rank(*filed(2, CRASH, created_at=None)) == [1]


def test_an_edit_replaces_the_issue_and_removal_forgets_it():
    history = history_of(CRASH)
    history.put(*filed(1, STORY))
    assert (len(history), history.get(1).title) == (1, STORY[0])
    assert likely(history, *filed(2, CRASH_AGAIN)) == []
    assert likely(history, *filed(2, STORY_AGAIN)) == [1]
    history.remove(1)
    history.remove(1)
    assert (len(history), history.get(1), history.rank(*filed(2, STORY_AGAIN))) == (0, None, [])


ISSUES = [filed(number, story) for number, story in enumerate([CRASH, STORY, *OTHERS[:4], CRASH_AGAIN], 1)]


@given(st.permutations(ISSUES), st.booleans())
def test_results_do_not_depend_on_how_the_history_came_about(issues, query_is_put):
    query = filed(9, CRASH_AGAIN)
    plain, winding = History(), History()
    for each in ISSUES:
        plain.put(*each)
    winding.put(*filed(8, CRASH, duplicate_of=1))
    for issue, digest in issues:
        winding.put(replace(issue, duplicate_of=2), ISSUES[0][1])
        winding.put(issue, digest)
    winding.remove(8)
    if query_is_put:
        winding.put(*query)
    assert winding.match(*query) == plain.match(*query)


@pytest.mark.parametrize(
    ("marks", "canonical"),
    [
        ({1: None, 2: 1, 3: 2}, 1),
        ({1: 2, 2: 3, 3: 1}, 1),
        ({1: 2, 2: 3, 3: 2}, 2),
        ({1: 3, 2: 1, 3: None}, 3),
        ({1: 99, 2: 1, 3: 1}, 1),
        ({1: 1, 2: 1, 3: 1}, 1),
    ],
    ids=["chain", "loop", "chain into a loop", "forward", "missing", "itself"],
)
def test_a_group_is_reported_once_as_its_canonical_issue(marks, canonical):
    history = marked(marks)
    assert {history.canonical(number) for number in marks} == {canonical}
    assert likely(history, *filed(4, CRASH_AGAIN)) == [canonical]
    assert len(history.rank(*filed(4, CRASH_AGAIN))) == 1


def test_an_issue_is_no_duplicate_of_its_own_duplicates_or_of_a_later_one():
    assert marked({1: 2, 2: None}).duplicates(*filed(2, CRASH)) == ()
    assert marked({1: 3, 3: None}).duplicates(*filed(2, CRASH)) == ()


def test_the_canonical_issue_comes_with_its_state():
    history = History()
    history.put(*filed(1, CRASH, state="closed", state_reason="completed"))
    issue = history.duplicates(*filed(2, CRASH_AGAIN))[0].issue
    assert (issue.state, issue.state_reason) == ("closed", "completed")


def test_excluding_any_member_excludes_its_group():
    assert marked({1: None, 2: 1}).duplicates(*filed(3, CRASH_AGAIN), exclude={2}) == ()


def test_excluded_issues_make_room_for_others():
    assert likely(marked(dict.fromkeys(range(1, 6))), *filed(6, CRASH), exclude={2, 3, 4, 5}) == [1]


def test_a_rejected_pair_is_never_suggested_again():
    history = marked({1: None, 2: 1})
    history.reject(3, 2)
    history.put(*filed(3, CRASH))
    assert history.duplicates(*filed(3, CRASH), "low") == ()
    assert history.rank(*filed(3, CRASH)) == []
    assert 1 in likely(history, *filed(4, CRASH))


def confidence(history):
    return history.duplicates(*filed(500, STORY_AGAIN))[0].confidence


def test_rejections_make_it_more_cautious_and_marks_less():
    history = history_of(STORY, *OTHERS)
    at_first = confidence(history)
    for number in range(3, 12):
        history.reject(number, 2)
    after_rejections = confidence(history)
    for number in range(4, 12):
        history.put(*filed(number, OTHERS[number - 2], duplicate_of=3))
    assert after_rejections < at_first
    assert after_rejections < confidence(history)


def test_it_learns_nothing_from_its_own_guesses():
    history = history_of(STORY, *OTHERS)
    assert len({confidence(history) for _ in range(3)}) == 1
    assert history.canonical(500) == 500


def test_more_caution_never_flags_more():
    flagged = {caution: set() for caution in ("low", "medium", "high")}
    for name, (first, second) in (SAME | DIFFERENT).items():
        for caution, names in flagged.items():
            if likely(history_of(first), *filed(2, second), caution):
                names.add(name)
    assert set() < flagged["high"] <= flagged["medium"] <= flagged["low"]
    assert flagged["high"] != flagged["low"]


def test_a_confirmed_group_becomes_a_class_that_recognises_a_rewording():
    group = [
        ("Battery drains overnight", "My phone loses half its charge while the app is in the background."),
        ("App keeps the phone awake", "A wakelock is held all night, so the device never sleeps."),
        ("GPS stays on after closing the map", "The location icon never goes away and the phone gets warm."),
    ]
    reworded = filed(
        30,
        (
            "Warm phone and flat battery",
            "Location seems to stay on in the background all night, the device never sleeps.",
        ),
    )
    history = history_of(*group, *OTHERS)
    unmarked = history.duplicates(*reworded)
    assert likely(history, *reworded) == []
    for number in (2, 3):
        history.put(*filed(number, group[number - 1], duplicate_of=1))
    assert likely(history, *reworded, "low") == [1]
    assert logit(history.duplicates(*reworded)[0].confidence) > 1 + max(
        (logit(each.confidence) for each in unmarked), default=-np.inf
    )
    assert history.duplicates(*reworded)[0].reasons[-1].words == "it has two confirmed duplicates"
    assert likely(history, *filed(31, ("Map tiles are blurry", "On my phone the map looks pixelated."))) == []
    history.put(*filed(3, group[2]))
    history.put(*filed(2, group[1]))
    assert history.duplicates(*reworded) == unmarked


def test_reports_carry_what_patterns_need():
    history = History()
    issue, digest = filed(1, CRASH)
    history.put(issue, replace(digest, problem="hang", facts=("os=Linux",)))
    (report,) = history.reports()
    assert (report.number, report.problem, report.signature, report.facts) == (
        1,
        "hang",
        digest.signature,
        ("os=Linux",),
    )
    assert history.pattern(Issue("Typo"), filed(0, ("Typo", ""))[1]) is None


def test_a_burst_of_one_crash_is_caught_in_a_large_repository():
    history, fillers = History(), [filed(1, story) for story in OTHERS]
    for number in range(1, 1200):
        issue, digest = fillers[number % len(fillers)]
        history.put(replace(issue, number=number), digest)
    history.put(*filed(1200, CRASH))
    assert likely(history, *filed(1201, CRASH_AGAIN)) == [1200]
    history.put(*filed(1201, CRASH))
    assert likely(history, *filed(1202, CRASH_AGAIN))
    assert likely(history, *filed(1202, DIFFERENT["the same callers, another fault"][1])) == []


def test_the_same_text_months_later_is_a_duplicate_unless_it_is_its_authors_chore():
    text = ("Rotate the staging certificates", "Renew them, upload them and restart the gateway.")
    history = History()
    history.put(*filed(1, text, author="operator", created_at=datetime(2024, 1, 1, tzinfo=UTC)))
    for number in range(2, 1200):
        history.put(*filed(number, OTHERS[number % len(OTHERS)], created_at=datetime(2024, 1, 2, tzinfo=UTC)))
    later = {"created_at": datetime(2024, 6, 1, tzinfo=UTC)}
    assert likely(history, *filed(1200, text, author="newcomer", **later)) == [1]
    assert likely(history, *filed(1200, text, author="operator", **later)) == []


def test_a_second_match_must_be_surer_than_the_first():
    first, second = history_of(CRASH, CRASH).duplicates(*filed(3, CRASH_AGAIN))
    assert logit(first.confidence) - logit(second.confidence) == pytest.approx(SECOND_LIKELY, abs=0.1)
