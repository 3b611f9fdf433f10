import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.read.pasted import LOGGED, PASTED, RESHAPED, SAMPLES, TRACES, traces_of
from tracetriage.read import read_report
from tracetriage.read.damage import bare_output, repair

NOT_TRACES = [case for case in SAMPLES if not case.expected]
# Without its head, nothing tells that Paddle 1 printed its frames the other way round from later versions,
# or that the first function in pytest's listing is nested in the frame's own.
CUTTABLE = [case for case in TRACES if case.name not in ("native: Paddle 1", "python: pytest, mixed styles")]
REVERSIBLE = {name: damage for name, damage in LOGGED.items() if name != "unknown logger"}


def essence(text):
    return [(trace.frames, trace.signature) for trace in traces_of(text)]


def functions(traces):
    return [frame.function for trace in traces for frame in trace.frames]


def is_in_order(some, whole):
    remaining = iter(whole)
    return all(one in remaining for one in some)


@settings(max_examples=300)
@given(st.sampled_from(TRACES), st.sampled_from([None, *REVERSIBLE]), st.sampled_from(list(PASTED)))
def test_reversible_damage_changes_neither_frames_nor_signature(case, logged, pasted):
    text = REVERSIBLE[logged](case.text) if logged else case.text
    assert essence(PASTED[pasted](text)) == essence(case.text)


@settings(max_examples=300)
@given(st.sampled_from(CUTTABLE), st.data())
def test_lossy_damage_keeps_the_surviving_frames_in_order_and_invents_none(case, data):
    lines = case.text.split("\n")
    head = data.draw(st.integers(0, len(lines) - 1))
    tail = data.draw(st.integers(head + 1, len(lines)))
    reshape = RESHAPED[data.draw(st.sampled_from(["flattened", "unindented", "double-spaced"]))]
    whole = traces_of(case.text)
    for trace in traces_of(reshape("\n".join(lines[head:tail]))):
        named = [name for name in functions([trace]) if name]
        assert any(is_in_order(named, functions([one])) for one in whole)


@pytest.mark.parametrize("damage", ["flattened", "joined", "unindented", "double-spaced", "wrapped at 100"])
def test_reshaped_lines_lose_no_frame(damage):
    # A list of bare names has nothing but its line breaks to tell one frame from the next.
    for case in (case for case in TRACES if case.name != "native: TensorFlow"):
        assert functions(traces_of(RESHAPED[damage](case.text))) == functions(traces_of(case.text)), case.name


@pytest.mark.parametrize("damage", ["wrapped at 80", "wrapped at words", "unknown logger"])
@pytest.mark.parametrize(
    "name",
    ["python: handled", "java: Spring", "native: gdb, an", "javascript: Node", "go: a recovered", "rust: a full"],
)
def test_damage_that_takes_evidence_to_undo(damage, name):
    (case,) = [case for case in TRACES if case.name.startswith(name)]
    assert functions(traces_of({**LOGGED, **RESHAPED}[damage](case.text))) == functions(traces_of(case.text))


@pytest.mark.parametrize("case", NOT_TRACES, ids=lambda case: case.name)
def test_damage_makes_no_trace_of_other_text(case):
    for name, damage in {**LOGGED, **PASTED, **RESHAPED}.items():
        assert not traces_of(damage(case.text)), name


@pytest.mark.parametrize(
    "text",
    [
        "### System\n\n| OS | GPU |\n|---|---|\n| Linux<br>x86 | none |\n\n- **Python**: 3.11\n- **init** fails",
        "```python\n>>> print('a\\nb\\n')\n```",
        r"C:\new\node_modules\tools",
        "numpy\n>=1.20",
        "took [5m] or [1m30s], see a[0m]",
        "\n".join(f"step {n}: the loss is 0.{n}00, and the learning rate is still 0.001 (warm)" for n in range(9)),
        "2025-03-01T10:00:02.1Z web-1  | started",
        "an unclosed <!-- comment",
    ],
)
def test_undamaged_text_stays_as_it_is(text):
    assert repair(text) == text


@pytest.mark.parametrize(
    ("damaged", "repaired"),
    [
        ("\ufeffa\r\nb\rc\0", "a\nb\nc"),
        ("a<!-- e.g. Ubuntu\n16.04 -->b", "ab"),
        ("&amp;lt;module&amp;gt; &#39;x&#39; a&copy=1", "<module> 'x' a&copy=1"),
        ("^[[31mred^[[0m ␛[1mbold", "red bold"),
        ("Traceback:#012  File x#012#011y", "Traceback:\n  File x\n\ty"),
        ("Error: x%0A    at y", "Error: x\n    at y"),
        ('File "pkg/init.py", line 1', 'File "pkg/__init__.py", line 1'),
    ],
)
def test_repair(damaged, repaired):
    assert repair(damaged) == repaired


def test_processes_that_wrote_at_once_are_told_apart():
    assert bare_output("0: a\n1: x\n0: b\n1: y\n0: c\n1: z") == "a\nb\nc\nx\ny\nz"


def test_a_trace_in_a_templates_comment_is_no_evidence():
    assert not read_report("", '<!-- For example:\nFile "a.py", line 1, in f\nKeyError: 1 -->').traces
