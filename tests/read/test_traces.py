import logging
from importlib import import_module
from pkgutil import iter_modules

import pytest

from benchmarks.reading_cases import CASES, judge
from tests.needs import sample
from tests.read.pasted import SAMPLES, described, traces_of
from tracetriage.read import read_report
from tracetriage.read import traces as formats
from tracetriage.read.report import Frame
from tracetriage.read.traces import MOST_TRACES, hinted_formats, lua

PYTHON = 'Traceback (most recent call last):\n  File "a.py", line 2, in take\n    pop()\nKeyError: 3'
LUA = "lua: a.lua:1: no sum\nstack traceback:\n\ta.lua:1: in function 'total'"


@pytest.mark.parametrize("case", SAMPLES, ids=lambda case: case.name)
def test_sample(case):
    assert described(traces_of(case.text)) == case.expected


@pytest.mark.parametrize("name", [each.name for each in iter_modules(formats.__path__)])
def test_every_format_has_a_sample_that_its_hints_let_through(name):
    module = import_module(f"{formats.__name__}.{name}")
    hinted = [case.text for case in SAMPLES if name in hinted_formats(case.text)]
    assert any(list(module.parse(text)) for text in hinted)


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("python: IPython 7", Frame("total", r"C:\Program Files\Anaconda3\lib\site-packages\tillkit\sums.py", 18)),
        ("python: pytest, mixed styles", Frame("add_up", "till/sums.py", 8)),
        (
            "python: rich, with rows that run on",
            Frame("decode", "/home/.pyenv/versions/3.11.7/lib/python3.11/json/decoder.py", 337),
        ),
        ("python: syntax error alone", Frame(None, "setup.py", 12)),
        (
            "native: gdb, wrapped by its pager, with a signal handler",
            Frame("till::Journal::append", "/srv/till/journal.cc", 88),
        ),
        (
            "native: gdb, wrapped by its pager, with a signal handler",
            Frame("till::Register::close", "/usr/lib/libtill.so.2"),
        ),
        ("native: AddressSanitizer", Frame("shop::reuse", "/srv/till/a.cpp", 8)),
        ("native: valgrind", Frame("shop::reuse", "a.cpp", 8)),
        ("native: macOS, Swift", Frame("Register.close", "Register.swift", 48)),
        ("native: lldb, an assertion", Frame("take", "drawer.c", 9)),
        ("java: Kotlin", Frame("com.example.till.Register.getDrawer", "Register.kt", 12)),
        ("go: a data race", Frame("main.bump", "/srv/till/main.go", 8)),
        ("rust: anyhow", Frame("till::journal::open", "./src/journal.rs", 14)),
        ("javascript: Jest", Frame("Object.take", r"C:\Program Files (x86)\till\till.test.ts", 5)),
        ("javascript: Firefox", Frame("closeTill", "https://example.com/till.js", 12)),
        ("dotnet: Chinese", Frame("Till.Sums.AddUp", r"D:\till\Sums.cs", 7)),
        ("dotnet: an inner exception", Frame("Till.Register.Close", r"C:\My Projects\Till\Register.cs", 17)),
        ("ruby: Rails", Frame("show", "app/controllers/receipts_controller.rb", 12)),
        ("php: Laravel's log", Frame("App\\Drawer->take", "/srv/app/Drawer.php", 9)),
        ("php: Xdebug", Frame("Till->scan", "/srv/till/Till.php", 12)),
        ("perl: confess", Frame("Till::Drawer::take", "lib/Till/Drawer.pm", 3)),
        ("haskell: HasCallStack", Frame("takeCoins", "src/Till/Drawer.hs", 12)),
        ("swift: the backtracer, after a failed check", Frame("Drawer.take", "/srv/till/Drawer.swift", 12)),
        ("kernel: an oops", Frame("till_read_coin", "till")),
        ("lua: Lua 5.4", Frame("total", "l.lua", 1)),
    ],
)
def test_file_and_line(name, frame):
    (case,) = [case for case in SAMPLES if case.name == name]
    assert frame in [frame for trace in traces_of(case.text) for frame in trace.frames]


@pytest.mark.parametrize("name", ["founding", "extraction", "ecosystems"])
def test_labelled_reports(name):
    outcomes = judge(sample(f"cases/{name}.jsonl"))
    assert outcomes
    assert [outcome for outcome in outcomes if not outcome.passed] == []


def test_the_projects_own_labelled_reports():
    assert [outcome for outcome in judge(CASES) if not outcome.passed] == []


def test_replies_are_read_in_order_and_a_repeated_trace_counts_once():
    report = read_report("Crash", LUA, PYTHON, LUA)
    assert [trace.language for trace in report.traces] == ["lua", "python"]


def test_a_trace_does_not_run_on_into_the_next_reply():
    (trace,) = read_report("", 'File "a.py", line 2, in take', "ValueError: something else").traces
    assert trace.error is None


def test_a_failing_parser_costs_only_its_own_traces(monkeypatch, caplog):
    monkeypatch.setattr(lua, "parse", lambda text: 1 / 0)
    with caplog.at_level(logging.ERROR):
        assert [trace.language for trace in traces_of(f"{LUA}\n\n{PYTHON}")] == ["python"]
    assert "traces.lua" in caplog.text


def test_a_huge_thread_dump_keeps_the_thread_that_matters():
    idle = "".join(f'"pool-{n}" #{n} prio=5\n\tat a.Pool.wait{n}(Pool.java:1)\n\n' for n in range(200))
    traces = traces_of(idle + '"main" #1 prio=5\n\tat a.Till.close(Till.java:1)')
    assert len(traces) == MOST_TRACES
    assert traces[-1].frames[0].function == "a.Till.close"


@pytest.mark.parametrize(
    "text",
    [
        "#0  0x00007ffff7aa8f4f in till::Box<int,\n    float>::take (n=1) at a.cc:3",
        "stack backtrace:\n 0: 0x55b048a932ba - std[e282\nlost] at a.rs:1",
    ],
)
def test_a_bracket_left_open_puts_no_line_break_in_a_name(text):
    """Found by fuzzing with atheris."""
    (trace,) = traces_of(text)
    assert "\n" not in trace.frames[0].function
