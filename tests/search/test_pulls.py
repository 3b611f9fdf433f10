"""Matching pull requests with issues, in a small repository, with and without sentence vectors."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.needs import sentence_model
from tests.search.stories import START
from tracetriage.domain.issue import Comment, Issue, Thread
from tracetriage.domain.project import Project
from tracetriage.domain.pull import PullRequest
from tracetriage.domain.reason import Reason
from tracetriage.embeddings import Encoder
from tracetriage.engine import open_case
from tracetriage.search.digest import Digest
from tracetriage.search.index import Entry
from tracetriage.search.issues.history import History
from tracetriage.search.issues.matching import Duplicate
from tracetriage.search.pulls.features import trace_file
from tracetriage.search.pulls.history import PullHistory
from tracetriage.search.pulls.index import pull_digest

ISSUES = {
    1: ("CSV export drops the header row", "Exporting a sheet to CSV leaves out the header row when it is frozen."),
    2: ("Dark theme makes the toolbar unreadable", "With the dark theme, the toolbar icons are black on black."),
    3: ("Support sorting by several columns", "I would like to sort a table by one column and then by another."),
    4: ("Printing ignores page margins", "The margins that I set have no effect on the printed page."),
    5: ("Slow start with many plugins", "Starting takes a minute once twenty plugins are installed."),
}
HEADER = ("Keep the frozen header row in CSV export", "The CSV export skipped a frozen header row of the sheet.")
TOOLBAR = ("Fix toolbar icons in the dark theme", "The toolbar icons were black, and unreadable with the dark theme.")
UNRELATED = ("Update the licence year", "It is a new year.")


def day(number):
    return START + timedelta(days=number)


def pull(number, story, merged=False, **fields):
    ended = {"state": "closed", "merged_at": day(number + 1), "closed_at": day(number + 1)} if merged else {}
    return PullRequest(*story, number, **{"author": "dev", "created_at": day(number)} | ended | fields)


class Repo:
    def __init__(self, encode):
        self.issues, self.pulls, self._encode = History(), PullHistory(), encode
        for number, story in ISSUES.items():
            self.report(number, story)

    def report(self, number, story, replies=(), **fields):
        issue = Issue(*story, number, **{"author": f"reporter-{number}", "created_at": day(number)} | fields)
        digest = open_case(Thread(issue, replies), Project()).reading.digest
        self.issues.put(issue, digest, self._encode(issue))
        return Entry(issue, digest, self._encode(issue))

    def add(self, *pulls):
        for each in pulls:
            self.pulls.put(each, pull_digest(each), self._encode(each))

    def addressed(self, number):
        return [each.issue.number for each in self.pulls.addressed_by(number, self.issues) if each.is_shown]

    def fixed(self, number):
        match = next(iter(self.pulls.maybe_fixed(number, self.issues)), None)
        return match.pull.number if match and match.is_shown else None


@pytest.fixture(params=["words", "vectors"])
def repo(request):
    return Repo(Encoder(sentence_model()) if request.param == "vectors" else lambda _: None)


def test_a_pull_request_is_matched_with_the_open_issue_that_it_fixes(repo):
    repo.add(pull(6, HEADER), pull(7, TOOLBAR), pull(8, UNRELATED))
    assert [repo.addressed(number) for number in (6, 7, 8)] == [[1], [2], []]
    (reason,) = repo.pulls.addressed_by(6, repo.issues)[0].reasons
    assert reason.words == "both mention"
    assert "frozen" in reason.quotes
    repo.report(1, ISSUES[1], state="closed", closed_at=day(5))
    repo.issues.remove(2)
    repo.report(9, ISSUES[2])  # too late for it
    assert repo.addressed(6) == repo.addressed(7) == []


def test_who_wrote_it_and_when_is_not_enough(repo):
    repo.report(6, ISSUES[4], [Comment(1, "I am on it.", "dev", created_at=day(6))], author="dev")
    repo.add(pull(7, UNRELATED, created_at=day(6.01)))
    assert repo.addressed(7) == []


def test_of_two_like_issues_it_takes_the_one_that_its_author_answered(repo):
    for answered, other in [(1, 6), (6, 1)]:
        repo.report(answered, ISSUES[1], [Comment(1, "Thanks.", "dev", created_at=day(6.9))])
        repo.report(other, ISSUES[1], [Comment(1, "Thanks.", "passer-by", created_at=day(6.9))])
        repo.add(pull(7, HEADER))
        best = repo.pulls.addressed_by(7, repo.issues)[0]
        assert best.issue.number == answered
        assert best.reasons[-1] == Reason("the pull request's author replied to the issue")


def test_an_issue_that_it_names_without_closing_is_no_news(repo):
    repo.add(
        pull(6, (HEADER[0], f"{HEADER[1]} See #1.")), pull(7, (TOOLBAR[0], f"{TOOLBAR[1]} Fixes #2."), closes=(2,))
    )
    assert (repo.addressed(6), repo.addressed(7)) == ([], [2])


def test_a_report_is_pointed_to_an_earlier_pull_request(repo):
    repo.add(pull(6, HEADER), pull(7, TOOLBAR, merged=True), pull(8, UNRELATED), pull(20, HEADER))
    header, toolbar, other = (repo.pulls.for_report(repo.report(9, ISSUES[it]), repo.issues) for it in (1, 2, 5))
    assert [each.pull.number for each in [*header, *other] if each.is_shown] == [6]
    assert 20 not in [each.pull.number for each in header]
    assert toolbar[0].pull.number == 7


def test_a_similar_issue_leads_to_a_pull_request_in_other_words(repo):
    repo.add(pull(6, ("Load extensions lazily", ""), closes=(5,)), pull(7, TOOLBAR), pull(8, UNRELATED))
    earlier = [Duplicate(repo.issues.get(5), 0.9, "likely", ())]
    best = repo.pulls.for_report(repo.report(9, ISSUES[5]), repo.issues, earlier)[0]
    assert (best.pull.number, best.reasons[0]) == (6, Reason("linked to the similar issue #5"))


def test_an_issue_may_be_fixed_only_by_what_was_merged_since(repo):
    repo.add(pull(6, HEADER, merged=True), pull(7, TOOLBAR), pull(8, UNRELATED, merged=True))
    repo.report(10, ISSUES[1])
    assert [repo.fixed(number) for number in (1, 2, 3, 10)] == [6, None, None, None]


@pytest.mark.parametrize(
    "changes",
    [
        {"title": f'Revert "{HEADER[0]}"'},
        {"body": f"{HEADER[1]} This is a first step."},
        {"files": ("docs/export.md",)},
        {"files": ("tests/test_export.py", "docs/export.md")},
    ],
)
def test_some_kinds_of_change_seldom_fix_anything(repo, changes):
    def odds(**changes):
        repo.add(replace(pull(6, HEADER, merged=True, files=("sheets/export.py",)), **changes))
        chance = repo.pulls.maybe_fixed(1, repo.issues)[0].confidence
        return chance / (1 - chance)

    assert odds(**changes) < odds() / 2


def test_a_regular_who_replies_after_the_merge_shows_that_it_is_not_fixed(repo):
    repo.add(pull(6, HEADER, merged=True), *(pull(number, UNRELATED, merged=True) for number in range(10, 15)))

    def odds(replied):
        repo.report(1, ISSUES[1], [Comment(1, "Hm.", "dev", created_at=day(replied))])
        chance = repo.pulls.maybe_fixed(1, repo.issues)[0].confidence
        return chance / (1 - chance)

    assert odds(replied=8) < odds(replied=4) / 2


def test_suspects_were_merged_between_the_versions_and_the_trace_counts(repo):
    tidy = ("Simplify the writer", "")
    repo.add(
        pull(6, HEADER, merged=True),
        pull(10, HEADER, merged=True),
        pull(11, tidy, merged=True, files=("src/sheets/writer.py",)),
        *(pull(number, tidy, merged=True, files=("src/themes/writer.py",)) for number in (12, 13, 14)),
        pull(15, HEADER),
    )
    report = repo.report(20, ISSUES[1])
    found = repo.pulls.suspects(report, day(8), day(18), ["C:\\lib\\sheets\\writer.py"])
    assert [each.pull.number for each in found][:2] in ([10, 11], [11, 10])
    assert Reason("changes the trace's", ("src/sheets/writer.py",)) in [each.reasons[0] for each in found]
    assert repo.pulls.suspects(report, day(16), day(18), []) == []


@pytest.mark.parametrize(
    ("file", "path", "is_same"),
    [
        ("Rows.java", "src/app/Rows.java", True),
        ("/usr/bin/main.py", "main.py", True),
        ("/lib/other/__init__.py", "app/__init__.py", False),
        ("rows.py", "app/arrows.py", False),
    ],
)
def test_a_file_of_a_trace_is_known_by_the_end_of_its_path(file, path, is_same):
    assert trace_file(pull(1, UNRELATED, files=(path,)), [file]) == (path if is_same else None)


def test_results_do_not_depend_on_what_came_and_went(repo):
    def results():
        report = repo.report(30, ISSUES[1])
        found = repo.pulls.for_report(report, repo.issues), repo.pulls.addressed_by(7, repo.issues)
        return *found, repo.pulls.maybe_fixed(1, repo.issues), repo.pulls.closing(2)

    pulls = [pull(6, HEADER, merged=True), pull(7, TOOLBAR, closes=(2,)), pull(8, UNRELATED, merged=True)]
    repo.add(*pulls)
    expected, repo.pulls = results(), PullHistory()
    repo.add(pull(9, (HEADER[0], "See #1"), merged=True, closes=(2,)), pull(8, TOOLBAR, closes=(2,)))
    repo.add(*random.Random(0).sample(pulls, 3)[::-1])
    repo.pulls.remove(9)
    assert results() == expected


def test_documents_with_no_dates_are_matched(repo):
    repo.add(pull(6, HEADER, created_at=None))
    report = repo.report(1, ISSUES[1], created_at=None)
    assert repo.addressed(6) == [1]
    assert repo.pulls.for_report(report, History())[0].pull.number == 6
    assert repo.pulls.maybe_fixed(1, repo.issues) == []


def test_a_digest_leaves_out_the_hints_of_a_template_and_can_be_stored():
    plain = pull(6, (HEADER[0], "See https://github.com/acme/sheets/issues/1"), files=("a/rows.py",))
    digest = pull_digest(replace(plain, body=f"<!-- Is it part of #3? Describe it. -->{plain.body}"), "acme/sheets")
    assert digest == pull_digest(plain, "acme/sheets") == Digest.from_bytes(digest.to_bytes())
    assert digest.cited == (1,)
