from hypothesis import given
from hypothesis import strategies as st

from tests.search.stories import CRASH, CRASH_AGAIN, filed, history_of
from tracetriage.domain.issue import Issue, Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case
from tracetriage.search.digest import Digest
from tracetriage.search.terms import read_lines, shape, stems


def digest_of(title, body=""):
    return filed(1, (title, body))[1]


@given(st.text(), st.text())
def test_any_text_can_be_stored_and_matched(title, body):
    issue, digest = filed(2, (title, body))
    assert Digest.from_bytes(digest.to_bytes()) == digest
    assert history_of((title, body)).rank(issue, digest) in ([], [1])


def test_a_digest_from_before_referrals_were_kept_has_none():
    digest = Digest.from_bytes(b"[null, null, [], [], [], [], 0, 1, null, [7], [7], null, 0]\n")
    assert (digest.discussion.pointers, digest.discussion.referrals) == ((7,), ())


def test_a_crash_keeps_its_error_frames_and_signature_across_machines():
    first, second = digest_of(*CRASH), digest_of(*CRASH_AGAIN)
    assert first.errors == second.errors == ("KeyError: 'UNTIL'",)
    assert first.frames == second.frames
    assert "expand_rule" in first.frames[0]
    assert first.signature == second.signature is not None


def test_line_endings_change_nothing():
    assert digest_of(CRASH[0], CRASH[1].replace("\n", "\r\n")) == digest_of(*CRASH)


def test_a_huge_report_has_a_small_digest():
    body = "\n".join(f"word{number}x other_{number}y Error: thing{number}z" for number in range(3000))
    assert len(digest_of("Long " * 1000, body).to_bytes()) < 15_000


def test_citations_are_neither_frame_numbers_nor_other_repositories_issues():
    issue = Issue("Like #7", "See #12 and other/library#1.\n```\n#3 0x00007f in main ()\n```")
    assert open_case(Thread(issue), Project()).reading.digest.cited == (7, 12)


def test_identifiers_are_split_and_stemmed():
    assert set(stems("readFiles")) == set(stems("read_file")) > {*stems("reading"), *stems("file")}
    assert stems("the") == stems("0xdeadbeef") == ()


def test_an_error_keeps_its_shape_without_paths_numbers_and_names():
    assert shape("error: cannot open /tmp/a/b.txt at offset 0x1f for `Foo` (try 3)") == [
        "error",
        "cannot",
        "open",
        "at",
        "offset",
        "for",
        "try",
    ]


def test_lines_are_prose_code_or_part_of_the_form():
    text = "### Steps\n- [x] I searched\nIt breaks here.\n{code}\nrun fast\n{code}\nmain.c:3: error: no such member"
    assert list(read_lines(text)) == [
        ("It breaks here.", True, None),
        ("run fast", False, None),
        ("main.c:3: error: no such member", True, "error: no such member"),
    ]


def test_a_signal_alone_and_a_warning_above_the_fault_are_no_errors_to_share():
    for notice in ("Segmentation fault (core dumped)", "Fatal Python error: Segmentation fault", "Error: signal 11"):
        assert digest_of("It dies", notice).errors == ()
    assert digest_of("It dies", "Assertion `n > 0' failed.\nAborted (core dumped)").errors == (
        "Assertion `n > 0' failed",
    )
    warned = "UserWarning: the font cache is stale\nINFO retrying after OSError: no route\nKeyError: 'UNTIL'"
    assert digest_of("It dies", warned).errors == ("KeyError: 'UNTIL'",)


def test_a_warning_is_an_error_to_share_only_where_the_reporter_speaks_of_one():
    notice = "warning: this command is experimental and may change"
    assert digest_of("The list is empty", f"It shows nothing.\n```\n{notice}\n```").errors == ()
    assert digest_of("The list is empty", f"Why does it warn me?\n```\n{notice}\n```").errors == (notice,)
    assert digest_of("A needless warning", notice).errors == (notice,)
