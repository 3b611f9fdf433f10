from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.read.pasted import TRACES, traces_of
from tracetriage.read.report import Frame, Language
from tracetriage.read.signature import frame_key, is_noise, main_trace, significant_frames, similarity
from tracetriage.read.symbols import function_name

STACKS = st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=8)


def python(error, *frames):
    return "".join(f'  File "{file}", line {len(file)}, in {name}\n' for file, name in frames) + error


def signature_of(text):
    return main_trace(traces_of(text)).signature


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            python("KeyError: 'a'", ("run.py", "<module>"), ("/usr/lib/python3.8/site-packages/till/sums.py", "total")),
            python("KeyError: 'b'", ("try.py", "<module>"), (r"C:\env\Lib\site-packages\till\sums.py", "total")),
        ),
        (
            python(
                "ValueError: bad row 7 in /a.csv", ("sums.py", "total"), ("sums.py", "<listcomp>"), ("sums.py", "parse")
            ),
            "File ~/till/sums.py:3, in Sums.total(self)\n---> 3 x\nFile ~/till/sums.py:9, in parse(row)\n---> 9 y\nValueError: bad row 12 in /b.csv",
        ),
        (
            python("RecursionError: deep", *[("a.py", "odd"), ("a.py", "even")] * 9),
            python("RecursionError: deep", *[("a.py", "even"), ("a.py", "odd")] * 12),
        ),
        (
            "Program received signal SIGSEGV\n#0  0x00005555555551c9 in till::Box<int>::take (this=0x0) at a.cc:3\n#1  0x0000555555555251 in main () at a.cc:9",
            "*** SIGSEGV (@0x0) received ***\n @ 0x7f01 google::(anonymous namespace)::FailureSignalHandler()\n @ 0x7f02 (unknown)\n @ 0x4011 _ZN4till3BoxIfE4takeEv\n @ 0x4022 main\n @ 0x7f03 __libc_start_main",
        ),
        (
            "stop reason = EXC_BAD_ACCESS (code=1)\nframe #0: 0x0000000100003f20 till`take + 8\nframe #1: 0x0000000100003f64 till`main + 28",
            "Access violation - code c0000005\ntill!take+0x1a\ntill!main+0x53\nKERNEL32!BaseThreadInitThunk+0x1d",
        ),
        (
            "java.lang.NullPointerException\n\tat a.Till.lambda$close$0(Till.java:4)\n\tat java.util.ArrayList.forEach(ArrayList.java:1)",
            'java.lang.NullPointerException: Cannot invoke "x"\n\tat a.Till.lambda$close$3(Till.java:9)',
        ),
        (
            "System.IO.IOException: Full.\n   at Till.Journal.<SaveAsync>d__4.MoveNext()",
            "System.IO.IOException: Voll.\n   bei Till.Journal.SaveAsync(String path) in C:\\a.cs:Zeile 3.",
        ),
        (
            "a.rb:1:in `total': undefined method `x' (NoMethodError)\n\tfrom a.rb:2:in `each'\n\tfrom a.rb:2:in `close'",
            "/b/a.rb:5:in 'Till#total': undefined method 'x' (NoMethodError)\n\tfrom /b/a.rb:7:in 'Array#each'\n\tfrom /b/a.rb:7:in 'Till#close'",
        ),
        (
            "thread 'main' panicked at 'no sum', a.rs:1:1\nstack backtrace:\n 0: 0x55b048a68de6 - till::total::hdc0c1a1a3ac83a48",
            "thread 'main' panicked at a.rs:7:1:\nno sum\nstack backtrace:\n 0: core::panicking::panic_fmt\n 1: till::total",
        ),
        (
            "java.lang.Error\n\tat a.Till.sum(Till.java:4)\n\tat a.Till$HibernateProxy$Qw3rTy.sum(Unknown Source)",
            "java.lang.Error\n\tat a.Till.sum(Till.java:4)\n\tat a.Till$HibernateProxy$Zx9cVb.sum(Unknown Source)",
        ),
        (
            "#0 /a/Till.php(3): Till->{closure:/a/Till.php:2}()\n#1 /a/i.php(1): Mock_Till_1a2b3c4d->pay()",
            "#0 /b/Till.php(9): Till->{closure:/b/Till.php:7}()\n#1 /b/i.php(1): Mock_Till_99ffee00->pay()",
        ),
    ],
)
def test_the_same_crash_has_the_same_signature(one, other):
    assert signature_of(one) == signature_of(other)


def test_different_crashes_have_different_signatures():
    texts = [
        python("KeyError: 1", ("a.py", "take")),
        python("IndexError: 1", ("a.py", "take")),
        python("KeyError: 1", ("b.py", "take")),
        python("KeyError: 1", ("a.py", "close"), ("a.py", "take")),
        python("RuntimeError: out of memory", ("a.py", "take")),
        python("RuntimeError: shapes differ", ("a.py", "take")),
        "ERROR: AddressSanitizer: heap-use-after-free on address\n #0 0x4011d6 in take a.c:7",
        "ERROR: AddressSanitizer: heap-buffer-overflow on address\n #0 0x4011d6 in take a.c:7",
        *(case.text for case in TRACES),
    ]
    assert len({signature_of(text) for text in texts}) == len(texts)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("native: gdb, an uncaught", "fetch"),
        ("native: gdb, wrapped", "till::Journal::append"),
        ("native: glibc", "till::Receipt::~Receipt"),
        ("native: iOS", "-[ReceiptList tableView:cellForRowAtIndexPath:]"),
        ("rust: a full", "<r::Till as r::Sum>::sum::{{closure}}"),
        ("go: a recovered", "example.com/till/drawer.Drawer.Take"),
        ("javascript: Node.js", "Till"),
        ("dotnet: Chinese", "Till.Sums.AddUp"),
        ("lua: Lua 5.4", "l:total"),
    ],
)
def test_runtime_frames_are_skipped(name, first):
    (case,) = [case for case in TRACES if case.name.startswith(name)]
    assert frame_key(significant_frames(main_trace(traces_of(case.text)))[0]) == first


def test_a_trace_wholly_in_the_runtime_keeps_its_frames():
    (trace,) = traces_of("java.lang.OutOfMemoryError\n\tat java.util.Arrays.copyOf(Arrays.java:1)")
    assert significant_frames(trace) == trace.frames


@pytest.mark.parametrize("language", get_args(Language))
def test_every_language_has_a_list_that_spares_ordinary_code(language):
    assert not is_noise(language, Frame("close_till", "src/till.x", 1))


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("std::vector<int> const& till::prices<a, b>(int) const", "till::prices<a, b>"),
        ("till::Money::operator<(till::Money const&) + 4", "till::Money::operator<"),
        ("non-virtual thunk to till::Drawer::take()", "till::Drawer::take"),
        ("?take@Drawer@@QEAAXH@Z", "Drawer::take"),
        ("pthread_cond_wait@@GLIBC_2.3.2 () from libc.so", "pthread_cond_wait"),
        ("clone Segmentation fault (core dumped)", "clone"),
        ("<unknown function> + 0x1d", None),
        ("??", None),
    ],
)
def test_function_name(printed, name):
    assert function_name(printed) == name


def test_no_trace_no_main_trace():
    assert main_trace([]) is None


@given(STACKS, STACKS)
def test_similarity_is_symmetric_and_bounded(a, b):
    assert similarity(a, a) == pytest.approx(1)
    assert 0 <= similarity(a, b) == pytest.approx(similarity(b, a)) and similarity(a, b) <= 1


def test_similarity_weighs_the_top_and_the_order():
    assert (
        similarity("abcd", "abxy") > similarity("abcd", "xycd") > similarity("abcd", "wxyz") == similarity("", "") == 0
    )
    assert similarity("abcd", "xabcd") > similarity("abcd", "dcba")
