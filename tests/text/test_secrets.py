"""A random secret, anywhere in an error, reaches neither the comment nor a search."""

import random
import re
import string
from datetime import UTC, datetime

import pytest

from tests.engine.scene import history, project, thread, triaged
from tracetriage.domain.issue import Issue
from tracetriage.engine.marker import without_markers
from tracetriage.features.upstream.searches import searches_for
from tracetriage.read import read_report

ALPHABETS = [
    string.ascii_lowercase,
    string.ascii_letters + string.digits,
    "aeiounrstl",
    "абвгдежзиклмнопрсту",
    "αβγδεζηθικλμ",
    "ابتثجحخدذرزس",
    "कखगघचछजझटठ",
    "山川田中月火水木金土",
    "가나다라마바사아",
    "äöüßéèçñøå",
]
EVERYDAY = ["window", "green", "table", "monday", "paper", "house", "light", "water", "apple", "music", "train"]
MESSAGES = [
    "widget cache checksum mismatch",
    "Could not connect to the server: Connection refused",
    "'NoneType' object has no attribute 'shape'",
    "CUDA error: device-side assert triggered",
    "libwidgets.so.2: cannot open shared object file: No such file or directory",
    "Anmeldung wurde vom Server abgelehnt",
    "无法 连接 服务器",
]
SETTINGS = ["{}", "'{}'", '"{}"', "„{}“", "« {} »", "「{}」", "({})", "`{}`", "id={}", "code: {}", "-k {}", "/srv/{}/a"]
TRACE = """\
```
Traceback (most recent call last):
  File "/home/{user}/{user}/run.py", line 9, in <module>
    save()
  File "{user}/jobs/export.py", line 4, in export
    save()
  File "C:\\Users\\{user}\\venv\\Lib\\site-packages\\widgets\\sheet.py", line 41, in save
    connect()
  File "/opt/{user}/site-packages/requests/adapters.py", line 7, in open_channel
    raise error
RuntimeError: {message}
```
"""


def letters(draw, alphabet, least=6):
    return "".join(draw.choices(alphabet, k=draw.randint(least, 14)))


def secret_parts(draw):
    """Its parts, and what joins them."""
    match draw.randrange(4):
        case 0:
            return [letters(draw, draw.choice(ALPHABETS))], ""
        case 1:
            digits = draw.choice([string.digits, "٠١٢٣٤٥٦٧٨٩"])
            return ["".join(draw.choices(digits, k=draw.randint(3, 4))) for _ in range(4)], draw.choice(" -./:")
        case 2:
            return [letters(draw, string.ascii_uppercase, 4) for _ in range(3)], draw.choice(" -_")
        case _:
            return draw.sample(EVERYDAY, 4), draw.choice(" -_.")


@pytest.mark.parametrize("seed", range(5))
def test_no_part_of_it_is_repeated(seed):
    draw, searched = random.Random(seed), 0
    for _ in range(30):
        (parts, joint), user = secret_parts(draw), letters(draw, string.ascii_lowercase)
        words = draw.choice(MESSAGES).split()
        words.insert(draw.randint(0, len(words)), draw.choice(SETTINGS).format(joint.join(parts)))
        body = TRACE.format(user=user, message=" ".join(words))
        earlier = history(Issue("It fails", body, 7, created_at=datetime(2026, 5, 1, tzinfo=UTC)))
        comment = without_markers(triaged(thread(body), project(), history=earlier, asked=True).comment)
        assert "#7" in comment
        assert not {user, *parts} & set(re.findall(r"[^\W_]+", comment)), words

        searches = searches_for(read_report("It fails", body), (), None, ["acme/engine"], {})
        searched += bool(searches)
        assert not any(part.lower() in str(searches) for part in {user, *parts} - set(EVERYDAY)), words
    assert searched > 10
