"""A drafted problem matches its own crash, however it was printed, and nothing else."""

import pytest

from tests.harness import sqlite_only
from tests.reviewing import BASE, history
from tracetriage.domain.issue import Issue, Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case
from tracetriage.problems.catalog import load_catalog
from tracetriage.read import read_report
from tracetriage.review.drafts import NoDraft, draft_problem

RUST = """thread 'main' panicked at src/shelf.rs:{n}:9:
index out of bounds: the len is {n} but the index is {n}
stack backtrace:
   0: rust_begin_unwind
   1: shelf::rows::pick
             at ./src/shelf.rs:{n}:9
   2: shelf::rows::sort
   3: shelf::main"""
ABORT = """terminate called after throwing an instance of 'std::out_of_range'
  what():  no row {n} in the shelf
#0  0x00007f01 in raise () from /lib/libc.so.6
#1  0x00007f02 in abort () from /lib/libc.so.6
#2  0x0000550{n} in shelf::Rows::pick (this=0x1) at rows.cc:{n}
#3  0x00005504 in shelf::Rows::sort (this=0x1) at rows.cc:80"""
GLOG = """F0102 10:00:0{n}.000001 77 rows.cc:{n}] Check failed: row < rows_.size() ({n} vs. 2)
*** Check failure stack trace: ***
    @     0x7f0000000001  google::LogMessage::Fail()
    @     0x7f0000000002  shelf::Rows::pick()
    @     0x7f0000000003  shelf::Rows::sort()"""


def java(error, *functions):
    return "\n".join([f"java.lang.{error}", *(f"\tat org.shelf.{name}(Shelf.java:7)" for name in functions)])


def drafted(group, others=(), authors=("first", "second")):
    readings = [open_case(Thread(Issue("It fails", body=body)), Project()).reading for body in [*group, *others]]
    digests = {number: reading.digest for number, reading in enumerate(readings, 1)}
    reports = [each.report for each in readings[: len(group)]]
    return draft_problem(reports, authors, range(1, len(group) + 1), digests, 1, ())


def titles(draft, body):
    matches = load_catalog({draft.file_name: draft.text}).recognise(read_report("It fails", body))
    return [match.problem.title for match in matches]


@pytest.mark.parametrize(
    ("crash", "title"),
    [
        (RUST, "panic: index out of bounds in pick"),
        (ABORT, "`out_of_range:` no row … in the shelf in pick"),
        (GLOG, "Check failed: row `< rows_.size` in pick"),
    ],
)
def test_a_crash_that_the_bot_rewords_is_matched(crash, title):
    draft = drafted([crash.format(n=3), crash.format(n=4)])
    assert (draft.matched, draft.outside) == (2, [])
    assert titles(draft, crash.format(n=5)) == [title]
    assert titles(draft, crash.format(n=5).replace("pick", "drop")) == []


def test_a_common_error_and_function_name_catch_no_other_crash():
    crash = java("NullPointerException", "Rows.init", "Rows.load", "Main.run")
    others = [java("NullPointerException", "Theme.init", "Main.run"), "NullPointerException during init"]
    draft = drafted([crash, crash], others)
    assert (draft.file_name, draft.outside) == ("nullpointerexception-in-init.yml", [])
    assert [titles(draft, body) for body in [crash, *others]] == [["NullPointerException in init"], [], []]


def test_an_uncommon_word_is_drafted_only_if_two_people_have_it():
    group = [java("IllegalStateException: the table plumtree has no rows", "Rows.pick", "Rows.sort")] * 2
    assert "plumtree" in drafted(group).text
    assert "plumtree" not in drafted(group, authors=("first", "first")).text


def test_other_errors_from_the_same_frames_are_not_caught():
    crash, other = (java(f"IllegalStateException: {words}", "Bus.emit") for words in ("no such node", "node is busy"))
    draft = drafted([crash, crash], [other])
    assert (draft.outside, titles(draft, other)) == ([], [])


@pytest.mark.parametrize(
    "other",
    [
        "RuntimeException: the job failed with IllegalStateException: no such node",
        "IllegalStateException: no such node type is known",
        "ClosedIllegalStateException: no such node",
    ],
)
def test_an_error_that_only_holds_the_drafted_words_is_not_caught(other):
    crash = java("IllegalStateException: no such node", "Bus.emit")
    draft = drafted([crash, crash])
    assert (len(titles(draft, crash)), titles(draft, java(other, "Bus.emit"))) == (1, [])


@pytest.mark.parametrize("ends", [("", " for user 17"), (" at 3", " at 4"), (" and no other node" * 8,) * 2])
def test_an_error_whose_end_varies_or_is_cut_is_still_caught(ends):
    group = [java(f"IllegalStateException: no such node{end}", "Bus.emit") for end in ends]
    assert drafted(group).matched == 2


def test_more_frames_are_named_to_keep_another_crash_out():
    crash, other = (java("AssertionError", "A.a", "B.b", "C.c", caller) for caller in ("D.d", "E.e"))
    draft = drafted([crash, crash], [other])
    assert (draft.outside, titles(draft, other)) == ([], [])


@pytest.mark.parametrize(
    "group",
    [
        [java("NullPointerException", "Rows.init")] * 2,
        [java(f"IllegalStateException: {words}", "Bus.emit") for words in ("no such node", "bridge has shut down")],
        ["It broke.", "It broke."],
    ],
)
def test_reports_with_little_in_common_get_no_draft(group):
    assert isinstance(drafted(group), NoDraft)


@sqlite_only
@pytest.mark.parametrize(("outsiders", "is_offered"), [(1, True), (2, False)])
async def test_the_page_lists_what_a_draft_catches_outside_its_group(site, bot, outsiders, is_offered):
    error = "IllegalStateException: the shelf has no rows"
    others = [(f"Elsewhere {n}", java(error, "Rows.pick", f"Caller.from{'abc'[n]}")) for n in range(outsiders)]
    await bot.install(history=history(*[("Empty shelf", java(error, "Rows.pick"))] * 2, *others))
    page = await (await site.visitor("maintainer")).get(f"{BASE}/groups/1/draft")
    assert "Matches outside the group" in page.text and "#3 Elsewhere 0" in page.text
    assert any("/new/main" in tag.get("href", "") for _, tag in page.tags) == is_offered
