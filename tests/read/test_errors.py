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
        (
            "error: Failed to fetch `tea`\n  Caused by: Request failed\n  Caused by: tcp connect error\nhint: retry",
            Error("error", "Failed to fetch `tea`: Request failed: tcp connect error"),
        ),
        ("Error: no till\n\nCaused by:\n    0: no drawer\n    1: no key", Error("Error", "no till: no drawer: no key")),
        (
            "  × No solution found:\n  ╰─▶ Because tea needs milk\n      and there is none.\n\n  help: buy some",
            Error(None, "No solution found: Because tea needs milk and there is none."),
        ),
        ("* What went wrong:\nTask ':till' failed.\n> No key\n\n* Try:", Error(None, "Task ':till' failed: No key")),
        ("CMake Error at a.cmake:3 (message):\n  No drawer found", Error("CMake Error", "No drawer found")),
        ("configure: error: no usable compiler", Error("error", "no usable compiler")),
        ("a.obj : error LNK2019: unresolved symbol take", Error("error LNK2019", "unresolved symbol take")),
        ("a.ts:1:7 - error TS2339: No such property.", Error("error TS2339", "No such property.")),
        ("fatal: not a git repository", Error("fatal", "not a git repository")),
        ("E: Unable to locate package till", Error(None, "Unable to locate package till")),
        ("npm ERR! code E404\nnpm ERR! No such package till", Error(None, "No such package till")),
        ("10:00:02 [ERROR] Drawer did not open", Error(None, "Drawer did not open")),
        ('{"level":"error","msg":"could not pay","error":"no coins"}', Error("ERROR", "could not pay: no coins")),
        ("bash: line 2: till: command not found", Error(None, "till: command not found")),
        ("** (Mix) The task could not be found", Error("Mix", "The task could not be found")),
        ("Error [ERR_NO_TILL]: no till here", Error("Error [ERR_NO_TILL]", "no till here")),
        ('Can\'t call method "take" at a.pl line 1.', Error(None, 'Can\'t call method "take"')),
        ("[  12.000001] amdgpu: ring gfx timeout, seq=4", Error(None, "ring gfx timeout, seq=4")),
        ("Kernel panic - not syncing: No init found", Error("Kernel panic", "No init found")),
        (
            "Faulting module name: till.dll, version: 1.0\nException code: 0xC0000005",
            Error("Exception 0xc0000005", "in till.dll"),
        ),
        ("a.hs:1:5: error: [GHC-1]\n    Variable not in scope", Error("error", "Variable not in scope")),
        ("./till.go:12:5: undefined: Take", Error(None, "undefined: Take")),
        ("SQLSTATE[42S02]: No such table", Error("SQLSTATE[42S02]", "No such table")),
        ("dyld[12]: Library not loaded: libtill.dylib", Error(None, "Library not loaded: libtill.dylib")),
        ('time="10:00" level=fatal msg="no drawer is fitted" id=3', Error(None, "no drawer is fitted")),
        ('Exception in thread "main" java.lang.StackOverflowError', Error("java.lang.StackOverflowError")),
        ("till[44]: segfault at 0 ip 00007f10 sp 00007ffc", Error("SIGSEGV", "Segmentation fault")),
        ("It stops with `npm ERR! Cannot read the drawer` at once.", Error(None, "Cannot read the drawer")),
        ("init.go:20: open /till: no such file or directory", Error(None, "open /till: no such file or directory")),
        ("Error in `take()`:\n! No coins left", Error(None, "No coins left")),
        ("sync: dial tcp: certificate is not trusted", Error(None, "sync: dial tcp: certificate is not trusted")),
        ("10:00:02.113 [error] <0.44.0> Till exited with badarg", Error(None, "Till exited with badarg")),
        ("till.service: Main process exited, code=dumped, status=11/SEGV", Error("SIGSEGV", "Segmentation fault")),
        ("I get this error:\n```\nthe drawer is not open\n```", Error(None, "the drawer is not open")),
        ("### Error message\n\nThe drawer is shut.\n\n### Steps", Error(None, "The drawer is shut.")),
        ("a.rs:4:4: 4:12 error: no such method", Error("error", "no such method")),
        ("Call returned TILL_ERROR_NO_COINS: The drawer is empty", Error("TILL_ERROR_NO_COINS", "The drawer is empty")),
        ("curl: (23) Failure writing output", Error(None, "Failure writing output")),
        ("[  3.100001] [drm:till_init [till]] *ERROR* no ring found", Error(None, "no ring found")),
        ("[ERROR:0@1.5] could not open the drawer", Error(None, "could not open the drawer")),
        ("tillLib internal error: the drawer leaks", Error("tillLib internal error", "the drawer leaks")),
        ("Died badly at /usr/bin/till line 4.", Error(None, "Died badly")),
        ("No coin was found: file Till/Drawer.swift, line 9", Error(None, "No coin was found")),
        ("The following RangeError was thrown building Till:\nNo such row", Error("RangeError", "No such row")),
        ("#> Error in take(coins): empty", Error("Error", "empty")),
        ("init terminating in do_boot ({undef,[]})", Error(None, "{undef,[]}")),
        ("It gives `undefined method take for nil` here", Error(None, "undefined method take for nil")),
        (
            'Mar  1 10:00:02 box till[4]: time="1" level=error msg="no drawer is fitted"',
            Error(None, "no drawer is fitted"),
        ),
        ("I get this error when I pay:\n\nthe drawer is not open", Error(None, "the drawer is not open")),
        ("Error in coins[[3]] : no such coin", Error("Error", "no such coin")),
        ("till: Maybe.fromJust: Nothing", Error(None, "Maybe.fromJust: Nothing")),
        ("[  3.100001] till 0000:04:00.0: Error sending a coin", Error(None, "Error sending a coin")),
        ("[4410] Error loading the drawer", Error(None, "Error loading the drawer")),
        ('It says "OSError: no room" and stops.', Error("OSError", "no room")),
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
        "2× Xeon with 64 cores",
        "note: this is not the first time",
        "I get this error:\n\nI do not know where it went",
        "The error: it is hard to describe",
        "Cannot open the drawer after an update",
        "### Error message\n\n_No response_",
        'It should say "Printing failed" when the paper runs out.',
        '### Expected behaviour\n\nA box with "Printing failed" in it.',
        'The menu says "Open the drawer" twice.',
        "### Logs\n\nUnable to find any logs",
        "### Actual behaviour\n\nThe till cannot count",
        "ld: warning: directory not found for option -F",
    ],
)
def test_no_error(text):
    assert read_report("", text).errors == ()


def test_a_traces_own_error_is_not_listed_again():
    report = read_report("KeyError: 'sum'", "File \"a.py\", line 1, in f\nKeyError: 'sum'\n\nThen OSError: closed")
    assert report.errors == (Error("OSError", "closed"),)


def test_the_title_counts():
    assert read_report("ValueError: no sum", "").errors == (Error("ValueError", "no sum"),)


def test_a_title_gives_the_error_that_it_quotes_but_not_its_topic():
    assert read_report('Paying ends in "Card denied"', "").errors == (Error(None, "Card denied"),)
    assert read_report("drawer: coins are not counted", "").errors == ()


def test_a_log_full_of_errors_gives_the_first():
    errors = read_report("", "\n".join(f"OSError: disk {n} is full" for n in range(500))).errors
    assert (len(errors), errors[0].message) == (MOST_ERRORS, "disk 0 is full")


@pytest.mark.parametrize(
    "line",
    [
        "[09:15:02] [Render thread/ERROR]: {}",
        "2026-05-06 09:15:02 ERROR (worker-2) [till.drawer] {}",
        "2026-05-06 09:15:02,113 - till.drawer - ERROR - {}",
        "06/05/2026 9:15:02 AM  ERROR : {}",
        "2026-05-06 09:15:02.1|Error|Drawer|{}",
        "[2026-05-06 09:15:02] shop.ERROR: {}",
        "[Wed, 6 May 2026 09:15:02 CEST ERR] {}",
        "till.0\t2026-05-06 09:15:02.113\terror\t{}",
        'ts=2026-05-06T09:15:02Z caller=till.go:7 level=error part=drawer msg="{}"',
        '{{"Level":"Error","Message":"{}"}}',
        "05-06 09:15:02.113  811  840 E Till: {}",
        "FATA[0002] {}",
        "fail: Till.Drawer[3]\n      {}",
    ],
)
def test_a_logged_error_is_read_whatever_the_order_of_its_header(line):
    assert read_report("", line.format("The drawer is stuck")).errors == (Error(None, "The drawer is stuck"),)


@pytest.mark.parametrize(
    "text",
    [
        "Around 09:15 the screen shows ERROR for a second or two",
        "2026-05-06 09:15:02 INFO The level of till is ERROR from now on",
        "```\n09:15:02 WARN Could not find a theme, so the default is used\n```",
        "```\nCompiler version: Could not collect\n```",
        '```\nprint("could not open the drawer")\n```',
    ],
)
def test_a_level_in_a_sentence_or_a_mild_complaint_is_no_error(text):
    assert read_report("", text).errors == ()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            "The following packages have unmet dependencies:\n till : Depends: drawer (>= 2)",
            "The following packages have unmet dependencies: till : Depends: drawer (>= 2)",
        ),
        (
            "Your requirements could not be resolved.\n\n  Problem 1\n    - shop/till needs php 9",
            "Your requirements could not be resolved: shop/till needs php 9",
        ),
        ("The application panicked (crashed).\nMessage:  no sum\nLocation: a.rs:3", "panic: no sum"),
        ("Panicked at a.rs:3:1 while adding `tea`: `no sum`", "panic: no sum"),
        (
            "Name des Moduls: till.dll, Version: 1.0, Zeitstempel: 0x5f000001\nAusnahmecode: 0xc0000005",
            "Exception 0xc0000005: in till.dll",
        ),
        ("Logger: till\nQuelle: a.py:3\nZuletzt: 09:15:02\n\nUnable to open the drawer", "Unable to open the drawer"),
        ("```\n$ till\nopening the drawer failed twice\n```", "opening the drawer failed twice"),
        ("The till then shows ‘No drawer is fitted’ in red.", "No drawer is fitted"),
        ('After paying, "Printing failed" stays on the screen.', "Printing failed"),
        ("It fails with error 4410 at noon.", "error 4410"),
        ("After a minute it says payment failed, and closes.", "payment failed"),
        ("It stops with this message: the drawer is missing", "the drawer is missing"),
        ("Cashing up failed: the drawer is open", "Cashing up failed: the drawer is open"),
        ("2026-05-06 09:15:02 [till] opening the drawer timed out", "opening the drawer timed out"),
        ("### Relevant logs\n\nready\nthe drawer refused a coin\n\n### Notes", "the drawer refused a coin"),
        ('A box says "The drawer is not there" and closes.', "The drawer is not there"),
    ],
)
def test_blocks_of_several_lines_and_plain_complaints(text, error):
    assert str(read_report("", text).errors[0]) == error
