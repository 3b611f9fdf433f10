"""A recognised problem is always listed. It is told only where that helps the reporter."""

from datetime import UTC, datetime

import pytest

from tests.engine.scene import CRASH, history, project, thread, triaged
from tests.reports import HANG, SEGFAULT
from tracetriage.domain.issue import Issue, LabelEvent, Repository, Thread
from tracetriage.domain.verdict import Ruling
from tracetriage.engine.marker import read_marker

WITH_STEPS = ("Export hangs", "1. Open the sample\n2. Run the export\n\nIt hangs every time. Python 3.12.")
PLAIN_STACK = (
    "Crash on a short file",
    "Program received signal SIGSEGV, Segmentation fault.\n#0  0x00005555 in parse (p=0x0) at parse.c:3\n#1  0x00005556 in main () at main.c:9",
)
MAP = ("Server dies", "fatal error: concurrent map writes")
ERESOLVE = ("Cannot install", "npm error code ERESOLVE")
STACK = 'Traceback (most recent call last):\n  File "train.py", line 8, in step\n    queue.get()\nKeyboardInterrupt'


def result_for(report, where=None, **known):
    return triaged(thread(report[1], title=report[0]), where, **known)


def ids(result):
    return [problem["id"] for problem in result.analysis["problems"]]


@pytest.mark.parametrize(
    ("report", "problem"),
    [
        (WITH_STEPS, "hang"),
        (("The window freezes", "It hangs after a while and I have to kill it."), "hang"),  # in no known runtime
        (("Whole system freezes", "It needs a reboot. Python 3.12."), "hang"),
        (
            ("Segfault on a full disk", "error: No space left on device\nSegmentation fault (core dumped)"),
            "native-segfault",
        ),
        (PLAIN_STACK, "native-segfault"),
        (MAP, "go-concurrent-map"),
        (
            ("The installer ignores the platform tag", "libacme.so.2: cannot open shared object file"),
            "library-not-found",
        ),
    ],
)
def test_with_nothing_to_add_it_is_listed_labelled_and_routed(report, problem):
    silent = result_for(report, project(f"labels: {{problems: {{{problem}: triaged}}}}", tree=frozenset()))
    assert (ids(silent), silent.labels, silent.comment) == ([problem], ("triaged",), None)
    routed = result_for(report, project(f"ping: {{problems: {{{problem}: on-call}}}}", tree=frozenset()))
    assert routed.mentions == ("on-call",)
    assert routed.comment.splitlines()[2].startswith(("cc @on-call", "<details>"))  # a heading, and no lecture


def test_a_feature_request_gets_no_advice_on_the_error_that_prompted_it():
    result = triaged(Thread(Issue(*ERESOLVE, labels=("enhancement",))))
    assert (ids(result), result.comment) == (["npm-eresolve"], None)


def test_a_silent_label_that_a_person_removed_stays_off():
    removed = LabelEvent("hang", False, datetime(2026, 6, 2, tzinfo=UTC), "maintainer")
    conversation = Thread(Issue(*WITH_STEPS), label_events=(removed,))
    assert triaged(conversation, project("labels: {problems: {hang: hang}}")).labels == ()


def test_an_owner_who_is_there_already_earns_no_comment():
    conversation = thread(WITH_STEPS[1], ("on-call", "Looking."), title=WITH_STEPS[0])
    assert triaged(conversation, project("ping: {default: on-call}")).comment is None


def test_a_symptom_is_told_for_a_command_or_a_hidden_frame_and_never_quoted_back():
    hang, segfault = result_for(HANG).comment, result_for(SEGFAULT).comment
    assert hang.startswith("**Symptom: Hang**\n\nWhile it is stuck, run `py-spy dump")
    assert segfault.startswith("**Symptom: Segmentation fault**\n\nThe stack points at `widgets::Beam::Prune")


def test_the_repositorys_language_decides_the_command():
    rust = project(tree=frozenset({"src/main.rs", "src/lib.rs", "scripts/release.py"}))
    assert "gdb -p" in result_for(HANG, rust).comment


@pytest.mark.parametrize(
    "known", [{"asked": True}, {"ruling": Ruling(known="go-concurrent-map")}, {"where": project("advice: {go-concurrent-map: Guard it.}")}]
)  # fmt: skip
def test_staff_can_have_it_told(known):
    assert "Guard" in result_for(MAP, **known).comment


def test_an_error_in_the_title_is_not_quoted():
    assert "OMP: Error" in result_for(("It aborts", "OMP: Error #15")).comment
    assert "OMP: Error" not in result_for(("OMP: Error #15 at start", "OMP: Error #15")).comment


def test_the_tool_that_prints_the_error_gets_no_advice_on_it():
    assert "overrides" in result_for(ERESOLVE).comment
    own = result_for(ERESOLVE, project("ping: {default: on-call}", repository=Repository(1, "NPM/cli")))
    assert (ids(own), own.comment) == (["npm-eresolve"], None)


@pytest.mark.parametrize(("its_label", "usual_label", "is_told"), [("bug", "question", False), ("question", "bug", True), ("bug", "bug", True)])  # fmt: skip
def test_history_shows_when_the_error_means_a_bug_here(its_label, usual_label, is_told):
    closed = {"state": "closed", "state_reason": "completed"}
    same = [Issue(*ERESOLVE, number, labels=(its_label,), **closed) for number in range(1, 5)]
    others = [Issue("Crash", CRASH, number, labels=(usual_label,), **closed) for number in range(5, 9)]
    comment = result_for(ERESOLVE, history=history(*same, *others)).comment
    assert ("Conflicting peer" in (comment or "")) is is_told


@pytest.mark.parametrize(("report", "reply"), [(HANG, STACK), (("Broken", "I get an error."), "KeyError: 'rowid'")])
def test_a_request_that_was_met_is_answered(report, reply):
    asked = read_marker(result_for(report).comment)
    conversation = thread(report[1], ("reporter", reply), title=report[0])
    answered = triaged(conversation, done=asked).comment
    assert answered.startswith("**Answered.**")
    assert triaged(conversation, done=read_marker(answered)).comment == answered


def test_a_request_that_no_longer_applies_is_withdrawn():
    asked = read_marker(result_for(HANG).comment)
    assert triaged(thread("Never mind."), done=asked).comment.startswith("**Withdrawn.**")


@pytest.mark.parametrize("line", ["The app hangs and I have to kill it.", "**Segmentation fault**"])
def test_a_line_of_the_repositorys_template_is_not_searched(line):
    report = ("Problem with the export", f"{line}\n\nThe last column is absent.")
    templates = ((".github/ISSUE_TEMPLATE/bug.md", f"---\nname: Bug\n---\n{line}\n"),)
    assert ids(result_for(report))
    assert not ids(result_for(report, project(issue_templates=templates)))


@pytest.mark.parametrize(
    ("title", "words", "is_told"),
    [
        ("The 4.0 wheel is missing libacme.so", "", False),
        ("Docker image lacks libacme", "", False),
        ("libacme.so.2 missing from the Linux release", "", False),
        ("Import fails", "The published package doesn't include `libacme.so.2`.", False),
        ("Import fails", "I unzipped it, and `libacme.so.2` is not in the wheel.", False),
        ("Import fails", "Your binaries for arm64 were built against a library that they don't ship.", False),
        ("Import fails", "The latest release no longer bundles it.", False),
        ("Import fails", "I installed the wheel from the latest release.", True),
        ("Import fails", "My Docker image is missing something.", True),
        ("Import fails", "Is the wheel missing a file?", True),
        ("Import fails", "I suppose that a system package is missing here.", True),
    ],
)
def test_a_fault_in_what_the_project_published_is_only_routed(title, words, is_told):
    body = f"{words}\n\n```\nImportError: libacme.so.2: cannot open shared object file: No such file or directory\n```"
    result = result_for((title, body), project("ping: {problems: {library-not-found: on-call}}"))
    assert (ids(result), result.mentions) == (["library-not-found"], ("on-call",))
    assert ("LD_LIBRARY_PATH" in result.comment) is is_told
