import pytest

from tracetriage.read import read_report
from tracetriage.read.errors import MOST_ERRORS
from tracetriage.read.report import Error


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("I get `ImportError: DLL load failed` at once.", Error("ImportError", "DLL load failed")),
        ("java.io.IOException: disk full", Error("java.io.IOException", "disk full")),
        ("$ ./till\nSegmentation fault (core dumped)", Error("SIGSEGV", "Segmentation fault")),
        ("exit code 132 (interrupted by signal 4: SIGILL)", Error("SIGILL", "Illegal instruction")),
        ("F0301 10:00:02.113412 44 a.cc:5] Check failed: n > 0", Error("Check failed", "n > 0")),
        ("F0301 10:00:02.113412 44 a.cc:5] No device", Error(None, "No device")),
        ("till: a.c:9: take: Assertion `n > 0' failed.", Error(None, "Assertion `n > 0' failed")),
        (
            "terminate called after throwing an instance of 'std::bad_alloc'\n  what():  no room",
            Error("std::bad_alloc", "no room"),
        ),
        ("thread 'main' panicked at src/a.rs:1:5:\nno sum\nnote: run with", Error("panic", "no sum")),
        ("thread 'main' panicked at 'no sum', src/a.rs:1:5", Error("panic", "no sum")),
        ("a.rs:1:1: 1:5 error: internal compiler error: no type", Error("internal compiler error", "no type")),
        ("error[E0308]: mismatched types\nerror: aborting due to 1 error", Error("error[E0308]", "mismatched types")),
        ("lua: a.lua:3: no sum", Error(None, "no sum")),
        ("a.c:(.text+0x5): undefined reference to `take'", Error(None, "undefined reference to `take'")),
    ],
)
def test_error_without_frames(text, error):
    report = read_report("", text)
    assert (report.errors, report.traces) == ((error,), ())


@pytest.mark.parametrize(
    "text",
    [
        "try:\n    take()\nexcept KeyError: pass",
        "Could a segmentation fault be caught?",
        "Error:\n\nnone",
        "Aborted uploads stay",
    ],
)
def test_no_error(text):
    assert read_report("", text).errors == ()


def test_a_traces_own_error_is_not_listed_again():
    report = read_report("KeyError: 'sum'", "File \"a.py\", line 1, in f\nKeyError: 'sum'\n\nThen OSError: closed")
    assert report.errors == (Error("OSError", "closed"),)


def test_the_title_counts():
    assert read_report("ValueError: no sum", "").errors == (Error("ValueError", "no sum"),)


def test_a_log_full_of_errors_gives_the_first():
    errors = read_report("", "\n".join(f"OSError: disk {n} is full" for n in range(500))).errors
    assert (len(errors), errors[0].message) == (MOST_ERRORS, "disk 0 is full")
