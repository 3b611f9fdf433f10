"""What the replies to an earlier issue add: its words, where it was sent, and how it ended."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.engine import scene
from tests.search.stories import CRASH, CRASH_AGAIN, OTHERS, SAME, filed
from tracetriage.domain.issue import Comment, Issue, Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case, triage
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.read.replies import answer_of
from tracetriage.search.digest import Digest, digest_of
from tracetriage.search.frequencies import Frequencies
from tracetriage.search.issues.history import History
from tracetriage.search.issues.reasons import reasons_for

PROJECT = Project(Repository(1, "acme/widgets"))
REMEDY = "You can pass `--skip-rules` to get past it."


def thread(number, story, *replies, **fields):
    """A reply is staff's text, or a pair of author and text."""
    issue = filed(number, story, **{"author": "reporter"} | fields)[0]
    said = (reply if isinstance(reply, tuple) else ("maintainer", reply) for reply in replies)
    comments = (
        Comment(at, text, by, by.endswith("[bot]"), created_at=issue.created_at + timedelta(minutes=at))
        for at, (by, text) in enumerate(said, 70)
    )
    return Thread(issue, tuple(comments), staff=frozenset({"maintainer"}))


def triaged(story, *earlier):
    history = History()
    for each in earlier:
        history.put(each.issue, Digest.from_bytes(open_case(each, PROJECT).reading.digest.to_bytes()))
    return triage(replace(open_case(thread(50, story, author="newcomer"), PROJECT), history=history))


def ranked(story, *earlier):
    return list(triaged(story, *earlier).found[DUPLICATES].ranked)


def test_an_issue_is_found_by_the_words_of_its_replies_but_not_a_bots():
    report, vague = ("Hyphenation breaks ligatures", ""), ("Looks odd", "See the picture.")
    assert ranked(report, thread(1, vague, "That is hyphenation splitting a ligature.")) == [1]
    assert ranked(report, thread(1, vague, ("helper[bot]", "That is hyphenation splitting a ligature."))) == []


@pytest.mark.parametrize(("pointer", "found"), [("#1", {1, 2}), ("other/library#1", {2})])
def test_the_issue_that_a_similar_report_was_sent_to_is_a_candidate(pointer, found):
    first, second = SAME["same description"]
    assert set(ranked(second, thread(1, OTHERS[1]), thread(2, first, f"See {pointer}."))) == found


@pytest.mark.parametrize(
    ("replies", "quote"),
    [
        ([f"@reporter Thanks for the report! {REMEDY}"], REMEDY),
        (["> Is it a bug?\n\nThis is by design: rules never expire."], "This is by design: rules never expire."),
        (["I recommend running:\n```sh\napp reset\n```"], "I recommend running: `app reset`"),
        (["Which version is it?", ("reporter", "2.0"), "That was fixed in v2.1."], "That was fixed in v2.1."),
        (["You can solve it with:\n```\none\ntwo\n```"], None),
        (["You can pass `-v` and share the logs."], None),
        ([f"{REMEDY}\n\nOn Monday, Somebody <\nsomebody@example.com> wrote:\nIt fails."], REMEDY),
        (["Which version is it?", ("reporter", "2.0. And how do I export?"), REMEDY], None),
        (["Thanks, this looks like a bug."], None),
        ([("bystander", REMEDY)], None),
        ([("bystander", "Mine fails in another way."), REMEDY], None),
        ([REMEDY, ("reporter", "It still fails.")], None),
        ([REMEDY, "Ignore that, it was wrong and destroys data."], None),
        ([REMEDY, "Ah, das löscht alle Daten."], None),
        ([REMEDY, "Closing, but please don't do what I said above."], None),
        ([REMEDY, "Scratch that.", "You can pass `--repair` for this."], "You can pass `--repair` for this."),
        ([REMEDY, ("reporter", "Thanks!"), "Glad it helped. Closing this, but feel free to reopen."], REMEDY),
    ],
)
def test_only_a_staff_reply_that_clearly_answers_is_quoted(replies, quote):
    answer = answer_of(thread(1, CRASH, *replies))
    assert (answer and answer.text) == quote


def test_a_closed_threads_answer_is_shown_with_its_link_and_no_ping_or_credential():
    reply = f"You can set `TOKEN=ghp_{'a1B2' * 9}` with `--skip-rules=all`, as @colleague did in #7."
    comment = triaged(CRASH_AGAIN, thread(1, CRASH, reply, state="closed", state_reason="completed")).comment
    assert "(closed)" in comment
    assert "github.com/acme/widgets/issues/1#issuecomment-70) there:\n\n> “You can set" in comment
    assert "`--skip-rules=all`, as `@colleague` did in `#7.`”" in comment
    assert "a1B2" not in comment
    assert "answered" not in triaged(CRASH_AGAIN, thread(1, CRASH, reply)).comment


def test_a_request_was_asked_before_and_a_crash_is_a_duplicate():
    request = SAME["posted twice"][0]
    assert triaged(request, thread(1, request)).comment.startswith("**This may have been asked before**")
    assert "**Likely duplicate**" in triaged(CRASH_AGAIN, thread(1, CRASH)).comment


def slot_taken(panel, words):
    error = f'Cannot mount panel "{panel}" because its slot is already taken'
    return error, f"{words}\nError: {error}"


def reports_of_one_error():
    replies = {3: ["See #2"], 4: ["Tracked in #2"]}
    return [thread(n, slot_taken(n * 7, OTHERS[n][1]), *replies.get(n, ()), author=f"user-{n}") for n in range(1, 6)]


def test_of_a_much_reported_error_the_report_that_people_are_sent_to_is_named():
    first = triaged(slot_taken(42, OTHERS[6][1]), *reports_of_one_error()).found[DUPLICATES].duplicates[0]
    assert (first.issue.number, first.tier, first.reasons[1].words) == (2, "likely", "reported five times before")


def test_but_not_before_a_report_that_tells_the_same_story():
    told = "It happens when I undock my laptop while the inspector is pinned to the second monitor."
    retold = "The inspector is pinned to a second monitor, and then I undock the laptop."
    earlier = [*reports_of_one_error(), thread(6, slot_taken(8, told))]
    first = triaged(slot_taken(9, retold), *earlier).found[DUPLICATES].duplicates[0]
    assert (first.issue.number, first.tier) == (6, "likely")


def test_an_error_that_ends_all_kinds_of_failures_forms_no_group():
    ending = "\n```\nerror: could not finish the requested operation cleanly\n```"
    earlier = [thread(n, (title, body + ending), author=f"user-{n}") for n, (title, body) in enumerate(OTHERS[:9], 1)]
    assert not triaged((OTHERS[9][0], OTHERS[9][1] + ending), *earlier).found[DUPLICATES].of_tier("likely")


def reasons_shown(title, *earlier):
    first = triaged_report(Issue(title, number=900, author="newcomer"), *earlier).found[DUPLICATES].duplicates[0]
    return first.issue.number, [(reason.words, *reason.quotes) for reason in first.reasons]


def triaged_report(issue, *earlier):
    return scene.triaged(Thread(issue), history=scene.history(*earlier))


def test_evidence_is_about_the_issue_that_is_shown_and_not_its_duplicate():
    original = Issue("Export breaks", "It goes wrong.", 1)
    repeat = Issue("Last page missing from exported PDF", "The last page is missing.", 2, duplicate_of=1)
    number, reasons = reasons_shown("Last page is missing from the exported PDF", original, repeat)
    assert (number, reasons[-1]) == (1, ("like its duplicate #2",))
    assert not [reason for reason in reasons if "title" in reason[0] or "PDF" in reason]


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (
            "Minimap tooltip doesn't really show anymore",
            "Minimap tooltip flickers and doesn't really work anymore",
            {"minimap", "tooltip"},
        ),
        ("Minimap tooltip พิมพ์เอกสารไม่ได้", "Minimap tooltip flickers เข้าสู่ระบบไม่ได้", {"minimap", "tooltip"}),
    ],
)
def test_only_whole_and_telling_words_are_evidence(ours, theirs, words):
    earlier = Issue(theirs, number=1)
    history, report = scene.history(earlier), Issue(ours, number=900)
    comparison = history.compare(report, digest_of(report))
    (match,) = (each for each in comparison.candidates if each.issue.number == 1)
    features = comparison.features | {"title": comparison.features["title"] * 0}
    (reason,) = reasons_for(comparison.report, match, comparison.candidates, features, Frequencies())
    assert set(map(str.lower, reason.quotes)) == words


@pytest.mark.parametrize(
    ("author", "closed_by", "reason", "tier"),
    [
        ("newcomer", "newcomer", "not_planned", "related"),
        ("newcomer", "newcomer", "completed", "related"),
        ("newcomer", None, "not_planned", "related"),
        ("another", "another", "not_planned", "related"),
        ("newcomer", "maintainer", "not_planned", "likely"),
        ("another", "another", "completed", "likely"),
    ],
)
def test_an_issue_that_its_reporter_withdrew_is_no_original(author, closed_by, reason, tier):
    earlier = thread(1, CRASH, author=author, state="closed", state_reason=reason, closed_by=closed_by)
    assert [each.tier for each in triaged(CRASH, earlier).found[DUPLICATES].duplicates] == [tier]
