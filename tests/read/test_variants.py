"""Layouts that depend on their line breaks or heading, and so stay out of samples/, which is cut and reshaped."""

import json

import pytest

from tests.read.pasted import RESHAPED, SAMPLES, described, traces_of

LINES = ['  File "till.py", line 9, in scan\n    price()\n', '  File "till.py", line 2, in price\n    P["tea"]\n']
KEY_ERROR = "python ¦ KeyError: 'tea' ¦ price ¦ scan"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (repr([*LINES, "KeyError: 'tea'\n"]).replace("\"KeyError: 'tea'\\n\"", "'KeyError: \\'tea\\'\\n'"), KEY_ERROR),
        (json.dumps({"errorMessage": "'tea'", "errorType": "KeyError", "stackTrace": LINES}), KEY_ERROR),
        ("".join(LINES).replace("\n", "").replace('P["tea"]', "get(tea)") + "KeyError: 'tea'", KEY_ERROR),
        ("Exception has occurred: KeyError\n'tea'\n" + "".join(reversed(LINES)) + "KeyError: 'tea'", KEY_ERROR),
        ('File "till.py", line 2, in *price\nKeyError: 3', "python ¦ KeyError: 3 ¦ _price"),
        ('File "till.py", line 2, in\nprice\nKeyError: 3', "python ¦ KeyError: 3 ¦ price"),
        (
            '0:   File "a.py", line 9, in scan\n1:   File "a.py", line 5, in wait\n1: OSError: late\n0: KeyError: 3',
            "python ¦ KeyError: 3 ¦ scan",
        ),
        (
            "[InvalidCastException: no coin]\n   Till.Drawer.Take(Int32 count) +41\n   Till.Register.Close() +7",
            "dotnet ¦ InvalidCastException: no coin ¦ Till.Drawer.Take ¦ Till.Register.Close",
        ),
        (
            "Error: could not pay:\n\nthe drawer is shut\n    at pay (/srv/till.js:2:3)",
            "javascript ¦ Error: could not pay: the drawer is shut ¦ pay",
        ),
        (
            'Till/ui.lua:3: no bag\n[string "@Till/ui.lua"]:3: in function `Draw\'\n[string "=[C]"]: in function `Show\'',
            "lua ¦ no bag ¦ Draw ¦ Show",
        ),
        ("lua: a.lua:1: no sum\nstack traceback:\n^I[C]: in function 'error'", "lua ¦ no sum ¦ error"),
        (
            "The shapes differ at [/paddle/sum_op.cc:9]\nPaddlePaddle Call Stacks:\n0   0x7f00aa10p paddle::Sum() + 9",
            "native ¦ The shapes differ ¦ paddle::Sum",
        ),
        (
            "frame \\#0: 0x00007f00aa10bb20 libc.so.6\\`\\_\\_GI_raise(sig=6) + 55 at raise.c:55",
            "native ¦ ? ¦ __GI_raise",
        ),
    ],
)
def test_variant(text, expected):
    assert described(traces_of(text))[0].partition(" ")[2] == expected


@pytest.mark.parametrize(
    "case",
    [case for case in SAMPLES if case.name.startswith(("native: Android", "native: macOS"))],
    ids=lambda case: case.name,
)
def test_a_native_trace_folded_between_words_keeps_its_frames(case):
    def functions(text):
        return [frame.function for trace in traces_of(text) for frame in trace.frames]

    assert functions(RESHAPED["wrapped at words"](case.text)) == functions(case.text)
