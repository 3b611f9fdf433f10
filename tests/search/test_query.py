from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tracetriage.domain.document import Reference
from tracetriage.domain.issue import Issue
from tracetriage.domain.project import Project
from tracetriage.search.digest import digest_of
from tracetriage.search.everything import Searchable, search_everything
from tracetriage.search.issues.history import History
from tracetriage.search.query import BadQuery, Query, parse_query
from tracetriage.search.results import search, sought_by
from tracetriage.search.texts import Texts


def day(number):
    return datetime(2024, 1, number, 23, tzinfo=UTC)


ISSUES = [
    Issue("", number=1, created_at=day(1), author="Ann", labels=("bug", "area: Good First"), comment_count=5, locked=True),
    Issue("", number=2, created_at=day(2), author="bob", labels=("bug",), assignees=("Me",), milestone="2.0"),
    Issue("", number=3, created_at=day(3), state="closed", closed_at=day(9), updated_at=day(9), type="Task"),
    Issue("", number=4, created_at=day(4), state="closed", state_reason="not_planned", labels=("idea",), comment_count=1),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("is:issue type:issue IS:Open", [2, 1]),
        ("state:closed", [4, 3]),
        ("-is:locked is:unlocked is:open", [2]),
        ('reason:"not planned"', [4]),
        ("reason:completed", [3]),
        ("label:“area: good first”", [1]),
        ("label:bug,idea -author:ann", [4, 2]),
        ("label:bug label:idea", []),
        ("NOT label:bug", [4, 3]),
        ("author:@ANN", [1]),
        ("assignee:@me milestone:2.0", [2]),
        ("assignee:*", [2]),
        ("no:label type:task", [3]),
        ("has:label no:assignee", [4, 1]),
        ("created:2024-01-02", [2]),
        ("created:>2024-01-02", [4, 3]),
        ("created:<=2024-01-02", [2, 1]),
        ("created:2024-01-02..2024-01-03", [3, 2]),
        ("closed:2024-01-05..* updated:<2025-01-01", [3]),
        ("comments:>=1 sort:comments", [1, 4]),
        ("sort:created-asc", [1, 2, 3, 4]),
        ("sort:updated-desc", [3, 4, 2, 1]),
    ],
)
def test_qualifiers_narrow_and_order(text, numbers):
    query = parse_query(text, login="me")
    history = History()
    for issue in ISSUES:
        history.put(issue, digest_of(issue))
    results = search_everything([Searchable(Project(), history, Texts())], query, None)
    assert (query.text, [each.document.number for each in results]) == ("", numbers)


@pytest.mark.parametrize(
    ("text", "words", "phrases", "excluded"),
    [
        ('slow AND "dark mode" -linux -"on a phone" NOT mac', ["slow"], ["dark mode"], ["linux", "on a phone", "mac"]),
        ("sync --frozen -e - fails?", ["sync", "--frozen", "-e", "-", "fails"], [], []),
        ("error: type: std::vector E:12 type::of", ["error", "type", "std::vector", "E:12", "type::of"], [], []),
        ('"is:open" "" "half', ["half"], ["is:open"], []),
        ("see https://example.com/a/b/issues/1", ["see", "https://example.com/a/b/issues/1"], [], []),
    ],
)
def test_text_is_split_into_words_phrases_and_exclusions(text, words, phrases, excluded):
    query = parse_query(text)
    assert (query.words, query.phrases, query.excluded, query.tests) == (words, phrases, excluded, [])


@pytest.mark.parametrize(
    ("text", "reference", "words"),
    [
        (" #12 ", ("", 12), []),
        ("404", ("", 404), ["404"]),
        ("Acme/Widgets#12", ("acme/widgets", 12), []),
        ("https://github.com/Acme/widgets/issues/12#issuecomment-5", ("acme/widgets", 12), []),
    ],
)
def test_a_number_or_an_address_names_one_issue(text, reference, words):
    assert (parse_query(text).reference, parse_query(text).words) == (Reference(*reference), words)


@pytest.mark.parametrize(
    ("text", "covered"),
    [("x", [True, True]), ("repo:A/one", [True, False]), ("-repo:a/one", [False, True]), ("a/two#1", [False, True])],
)
def test_it_says_which_repositories_to_search(text, covered):
    assert [parse_query(text).covers(name) for name in ("a/One", "a/two")] == covered


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("is:pr", "is: takes one of open, closed"),
        ("in:readme", "title, body, comments"),
        ("sort:best", "created, updated, comments"),
        ("created:yesterday", "Write created:2025-01-31"),
        ("comments:many", "comments:>2"),
        ("mentions:ann", "mentions: is not supported"),
        ("-mac label:" + "bug," * 50, "50 exclusions and values"),
        ("word " * 300, "1,000 characters"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(BadQuery, match=message):
        parse_query(text)


def test_the_very_text_that_was_pasted_comes_before_the_rankers_choice():
    pasted = Issue("Export hangs on large tables", "The export to a spreadsheet never ends with many rows.")
    others = [Issue("Export hangs", "It never ends.", 1), Issue("Large tables: export is slow", "With many rows.", 2)]
    history, query = History(), Query(report=pasted)
    for each in (*others, replace(pasted, number=3)):
        history.put(each, digest_of(each))
    found = search(history.index, query, lambda *_: [], sought_by(query, None), matched=[1, 2])
    assert [each.document.number for each in found][:1] == [3] and len(found) == 3
