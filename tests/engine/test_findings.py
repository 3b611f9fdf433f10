from datetime import UTC, datetime

import pytest

from tests.engine.scene import CRASH, KNOWN, history, problems, project, thread, triaged
from tracetriage.domain.issue import Comment, Issue, Repository, Thread
from tracetriage.domain.verdict import Ruling
from tracetriage.engine.reading import evidence
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.features.problems.feature import PROBLEMS
from tracetriage.features.questions.feature import QUESTIONS
from tracetriage.features.upstream.feature import UPSTREAM

TITLE = "KeyError rowid when saving a sheet with no rows"
ORIGINAL = Issue(TITLE, CRASH, 41, author="earlier-reporter", created_at=datetime(2026, 5, 1, tzinfo=UTC))


def found_by(feature, conversation, where=None, history=None, **ruling):
    return triaged(conversation, where, ruling=Ruling(**ruling), history=history).found[feature]


def duplicates_for(conversation, where=None, known=None, **ruling):
    found = found_by(DUPLICATES, conversation, where, known or history(*[] if where else [ORIGINAL]), **ruling)
    return [(duplicate.issue.number, duplicate.tier) for duplicate in found.duplicates]


def test_evidence_is_what_the_author_and_staff_wrote():
    conversation = thread(
        "> a pasted log",
        ("bystander", "me too"),
        ("helper[bot]", "a guess"),
        (None, "from a deleted account"),
        ("Reporter", "> me too\nmy answer\n```\n> kept in code\n```\n/triage"),
        ("maintainer", "I can reproduce it"),
        ("maintainer", "/triage known hang"),
    )
    assert evidence(conversation) == [
        "> a pasted log",
        "my answer\n```\n> kept in code\n```",
        "I can reproduce it",
    ]


def test_two_deleted_accounts_are_not_one_author():
    assert evidence(thread("body", (None, "reply"), author=None)) == ["body"]


@pytest.mark.parametrize(("by", "problems"), [("reporter", ["stale-cache"]), ("bystander", [])])
def test_the_decisive_error_may_come_in_a_reply(by, problems):
    assert [match.problem.id for match in found_by(PROBLEMS, thread("No luck.", (by, KNOWN)))] == problems


def test_a_verdict_on_the_problem_outranks_the_model():
    assert found_by(PROBLEMS, thread(KNOWN), known="none") == ()
    (named,) = found_by(PROBLEMS, thread(KNOWN), known="hang")
    assert (named.problem.id, named.evidence) == ("hang", None)


def test_verdicts_on_duplicates_outrank_the_model():
    again = thread(CRASH, title=TITLE)
    assert duplicates_for(again) == [(41, "likely")]
    assert duplicates_for(again, not_duplicate_of=frozenset({41})) == []
    assert duplicates_for(again, never_duplicate=True) == []
    assert duplicates_for(again, duplicate_of=100) == [(100, "confirmed")]
    assert duplicates_for(again, marked=101) == [(101, "confirmed")]


def test_what_the_author_cites_is_left_out():
    assert duplicates_for(thread(CRASH + "Like #41.", title=TITLE)) == []
    assert duplicates_for(thread(CRASH + "Like other/engine#41.", title=TITLE)) == [(41, "likely")]
    assert len(found_by(UPSTREAM, thread(KNOWN))) == 1
    assert found_by(UPSTREAM, thread(KNOWN + "\nI read acme/engine#7.")) == ()


def test_a_problem_leads_to_its_tracking_issue():
    tracked = project(problem_files=problems("issue: 12"))
    assert duplicates_for(thread(KNOWN), tracked) == [(12, "likely")]
    assert duplicates_for(thread(KNOWN, number=12), tracked) == []
    assert duplicates_for(thread(KNOWN), tracked, not_duplicate_of=frozenset({12})) == []
    moved = history(Issue("Old tracker", number=12, duplicate_of=5), Issue("New tracker", number=5))
    assert duplicates_for(thread(KNOWN), tracked, moved) == [(5, "likely")]


@pytest.mark.parametrize(
    ("private", "config", "searched"),
    [
        (False, "", True),
        (True, "", False),
        (True, "  search: true", True),
        (False, "  search: false", False),
        (False, "ignore: {authors: reporter}", False),
    ],
)
def test_when_other_trackers_are_searched(private, config, searched):
    where = project(
        f"upstream:\n  repositories: acme/tables\n{config}", repository=Repository(1, "acme/widgets", private=private)
    )
    report = thread(
        CRASH.replace("KeyError: 'rowid'", "LookupError: column index vanished while compacting sparse table")
    )
    assert bool(triaged(report, where).lookups) is searched


@pytest.mark.parametrize(
    ("conversation", "asks"),
    [
        (thread("I get an error when I start it. Please help.", title="Broken"), True),
        (thread("### What happened\n\nIt crashed\n\n### Logs\n\n_No response_", title="Broken"), True),
        (thread("I get an error.", ("reporter", CRASH)), False),
        (thread("I get an error.", ("maintainer", "Known, thanks.")), False),
        (thread("I get an error.", labels=("enhancement",)), False),
        (thread("I get an error. ![screenshot](https://example.com/a.png)"), False),
        (thread("It crashes when I press Save on a sheet with no rows."), False),
        (thread("So that nobody gets an error.", title="Add a check for empty sheets"), False),
        (thread("The README says 'recieve'.", title="Spelling"), False),
        (thread("Linking stops with an error from the linker.", title="Clearer message for a missing entry"), False),
        (thread("", title="Dark mode"), False),
    ],
)
def test_only_a_failure_with_nothing_to_go_on_is_asked_about(conversation, asks):
    assert bool(found_by(QUESTIONS, conversation).questions) is asks


def test_a_question_is_dropped_once_answered():
    assert found_by(QUESTIONS, thread(KNOWN)).questions == ("your operating system", "your Python version")
    assert found_by(QUESTIONS, thread(KNOWN, ("reporter", "I am on Python 3.12."))).questions == (
        "your operating system",
    )


def test_in_an_endless_thread_the_body_and_the_newest_replies_count():
    replies = tuple(Comment(number, f"{number} ".ljust(60_000, "x"), "reporter") for number in range(40))
    texts = evidence(Thread(Issue("Title", "Body", author="reporter"), replies))
    assert [text.split()[0] for text in texts] == ["Body", *map(str, range(24, 40))]


@pytest.mark.parametrize(
    ("keys", "caution", "is_duplicate"),
    [("", "medium", True), ("", "high", False), ("duplicate: false", "low", False), ("duplicate: true", "high", True)],
)
def test_a_problems_file_can_just_link_its_issue(keys, caution, is_duplicate):
    where = project(f"caution: {caution}\nlabels: {{duplicate: dup}}", problem_files=problems(f"issue: 12\n{keys}"))
    result = triaged(thread(KNOWN), where)
    assert ("may be the same" in result.comment, result.labels == ("dup",)) == (is_duplicate, is_duplicate)
    assert ("It is tracked in #12." in result.comment) != is_duplicate
