"""Which match comes first, when one only covers a report, and when two crashes are the same."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.search.stories import CRASH, CRASH_AGAIN, OTHERS, SAME, START, SYNC, filed, history_of, traceback
from tests.search.test_threads import PROJECT, thread
from tracetriage.engine import open_case
from tracetriage.search.digest import Digest
from tracetriage.search.issues.history import History
from tracetriage.search.issues.weights import shipped_model

OFFLINE = (
    "Offline mode",
    "Nothing works without a network: notes can't be opened, edited or searched until the connection is back.",
)
SENT = [
    ("Blank page on the train", "In a tunnel my notes won't load."),
    ("Spinner in flight mode", "It spins for ever."),
    ("No wifi, no notes", "Could they be cached?"),
]
PART_OF_IT = ("Open notes without a network", "I can't open my notes when I am offline.")


def tracker(reply=("maintainer", "See #1."), sent=SENT, mark=None, model=None, **fields):
    """#1 is the issue to which the next few reports were sent."""
    history = History(model)
    referred = (thread(n, story, reply, author=f"user-{n}", duplicate_of=mark) for n, story in enumerate(sent, 2))
    for each in (thread(1, OFFLINE, **fields), *referred, *(thread(n, it) for n, it in enumerate(OTHERS, 10))):
        history.put(each.issue, Digest.from_bytes(open_case(each, PROJECT).reading.digest.to_bytes()))
    return history


def tiers(history, story=PART_OF_IT):
    return [(each.issue.number, each.tier) for each in history.duplicates(*filed(50, story))]


def test_an_open_issue_that_staff_keep_sending_reports_to_covers_a_near_match():
    (match,) = tracker().duplicates(*filed(50, PART_OF_IT))
    assert (match.issue.number, match.tier, match.likely_at) == (1, "covered_by", ())
    assert [reason.words for reason in match.reasons] == [
        "both mention",
        "maintainers have sent three other reports there",
    ]


@pytest.mark.parametrize(
    "otherwise",
    [
        {"reply": ("passer-by", "See #1.")},
        {"sent": SENT[:2]},
        {"state": "closed", "closed_at": START + timedelta(days=30)},
    ],
    ids=["not by staff", "only twice", "closed"],
)
def test_any_other_issue_is_only_related(otherwise):
    assert tiers(tracker(**otherwise)) == [(1, "related")]


def test_a_report_that_staff_said_is_no_duplicate_of_it_was_not_sent_there():
    history = tracker(("maintainer", "/triage not-duplicate #1"))
    history.reject(2, 1)
    assert tiers(history) == [(1, "related")]


def test_a_mark_sends_a_report_there_too_and_is_told_of_once():
    history = tracker(("maintainer", "Closing."), OTHERS[:3], mark=1)
    (match,) = history.duplicates(*filed(50, PART_OF_IT))
    assert match.tier == "covered_by"
    assert [reason.words for reason in match.reasons][1:] == ["maintainers have sent three other reports there"]


def test_reports_that_came_later_do_not_count():
    history = tracker()
    history.put(replace(history.get(4), created_at=START + timedelta(days=90)), history.digest(4))
    assert tiers(history) == [(1, "related")]


def test_it_covers_no_report_that_is_unlike_it_and_a_retelling_is_its_duplicate():
    assert tiers(tracker(), ("Notes lose their colour", "They are all grey after an import.")) == []
    assert tiers(tracker(), ("Edit notes offline", "Notes can't be edited without a network connection.")) == [
        (1, "likely")
    ]


def test_a_much_cited_issue_does_not_beat_a_specific_match():
    shipped = shipped_model()
    words, large = shipped.words, shipped.words.large
    fond_of_citations = replace(large, odds=replace(large.odds, weights=large.odds.weights | {"citations": 8.0}))
    history = tracker(model=replace(shipped, words=replace(words, large=fond_of_citations)))
    stale = ("Search index is stale offline", "Notes edited without a network can't be searched: no index is rebuilt.")
    history.put(*filed(30, stale))
    filler = filed(1, OTHERS[0])
    for number in range(100, 1100):
        history.put(replace(filler[0], number=number), filler[1])
    report = ("Stale search index when offline", "The index is not rebuilt, so notes edited offline can't be searched.")
    first, second, *_ = history.duplicates(*filed(2000, report, created_at=START + timedelta(days=40)))
    assert (first.issue.number, first.tier, second.issue.number) == (30, "likely", 1)
    assert first.confidence >= second.confidence


def crash(error="KeyError: 'UNTIL'", frames=SYNC):
    return CRASH[0], "Pulling my work calendar stops with this:" + traceback(error, *frames)


SEGFAULT = (
    "Crash on zooming",
    "```\nProgram received signal SIGSEGV, Segmentation fault.\n"
    "#0  0x00005555 in Tile::paint () at tile.cc:40\n"
    "#1  0x00005556 in Layer::draw () at layer.cc:12\n"
    "#2  0x00005557 in Canvas::zoom () at canvas.cc:77\n```",
)


@pytest.mark.parametrize(
    ("earlier", "report", "is_same"),
    [
        (CRASH, CRASH_AGAIN, True),
        (SEGFAULT, SEGFAULT, True),
        (CRASH, crash("KeyError: 'COUNT'"), False),
        (CRASH, crash(frames=[*SYNC[:3], ("recurrence", "parse_rule")]), False),
        (crash(frames=SYNC[:2]), crash(frames=SYNC[:2]), False),
        (*SAME["same assertion"], False),
        (*SAME["posted twice"], False),
    ],
    ids=["another machine", "no message", "another key", "another place", "a short stack", "no stack", "no error"],
)
def test_a_crash_is_the_same_if_its_innermost_frames_and_its_error_are(earlier, report, is_same):
    (match,) = history_of(earlier).match(*filed(2, report), shortlist=True).shortlist
    assert match.same_crash == is_same


@pytest.mark.parametrize(("mark", "same"), [(1, {1}), (None, {2})])
def test_the_same_crash_is_that_of_the_issue_shown_or_of_its_marked_duplicate(mark, same):
    history = history_of((CRASH[0], "Pulling my work calendar stops."))
    history.put(*filed(2, CRASH_AGAIN, duplicate_of=mark))
    shortlist = history.match(*filed(3, CRASH), shortlist=True).shortlist
    assert {each.issue.number for each in shortlist if each.same_crash} == same
