import json

import pytest

from tests.engine.scene import project, thread, triaged
from tracetriage.domain.release import Release
from tracetriage.text.quoting import bare

RELEASES = tuple(map(Release, ["v2.9.3", "v2.10.0", "v3.0.0rc1"]))
STATED = thread("It fails with widgets 2.9.3 on Windows 11.")
BLANK = thread("It fails.", author=None)


def reply(written, conversation, **fields):
    config = json.dumps({"replies": {"it": written}, "rules": [{"when": {"text": "fails"}, "reply": "it"}]})
    return triaged(conversation, project(config, **fields)).replies[0].text


@pytest.mark.parametrize(
    ("template", "known", "unknown"),
    [
        ("Thanks, {{ reporter }}. Bye.", "Thanks, @reporter. Bye.", "Thanks. Bye."),
        ("Hi @{{reporter}}, welcome", "Hi @reporter, welcome", "Hi, welcome"),
        ("{{ Reporter }}: see below", "@reporter: see below", "See below"),
        ("Hi. {{ reporter }}, it's {{ version }}.", "Hi. @reporter, it's 2.9.3.", "Hi. It's your version."),
        ("{{ reporter }}, {{ os }} is old", "@reporter, Windows 11 is old", "Your system is old"),
        ("{{ reporter }}: setup.py moved", "@reporter: setup.py moved", "setup.py moved"),
        ("{{ reporter }}, macOS works", "@reporter, macOS works", "macOS works"),
        (
            "In version {{ version }}? v{{ latest_release }}",
            "In version 2.9.3? v2.10.0",
            "In your version? The newest release",
        ),
        ("Hi {{ reporter or 'there' }}!", "Hi @reporter!", "Hi there!"),
        (
            "{{ version }} is old on {{ os }}. Try {{ latest_release }}.",
            "2.9.3 is old on Windows 11. Try 2.10.0.",
            "Your version is old on your system. Try the newest release.",
        ),
        ('`npm i w@{{ latest_release or "latest" }}`', "`npm i w@2.10.0`", "`npm i w@latest`"),
        ("In {{ repository }}: ${{ os }} \\{{ os }}", *["In acme/widgets: ${{ os }} \\{{ os }}"] * 2),
    ],
)
def test_a_template_reads_well_whatever_is_known(template, known, unknown):
    assert reply({"template": template}, STATED, releases=RELEASES) == known
    assert reply({"template": template}, BLANK) == unknown


def test_any_other_reply_prints_as_it_is_written():
    text = "{{ reporter }} {version} ${os} $version %(os)s {% if %} {{ nothing }} {{ \\1 ${{ github.ref }}"
    assert reply(text, STATED, releases=RELEASES) == text


@pytest.mark.parametrize(
    "value", ["@team", "1.0 #12", "1.0+GH-12", "1.0+abc1234", "www.example.com", "1`", "*1*", "[a](b)", "<b>", "1\n2"]
)
def test_a_value_that_could_act_counts_as_unknown(value):
    assert (bare(value), bare("1.0.0-beta.2")) == ("", "1.0.0-beta.2")
