import pytest

from tests.engine.scene import CRASH, STALE_CACHE, project, thread, triaged
from tracetriage.engine.marker import read_marker
from tracetriage.features.questions.feature import QUESTIONS
from tracetriage.features.questions.missing import phrase_for

REQUIRE = "require: version, os, steps, Log output"
TEMPLATE = """\
**Describe the bug**
A clear and concise description of what the bug is.

**To Reproduce**
1. Open a sheet
2. Do what breaks it

**Your set-up**
 - OS: Windows 10
 - Version: 1.0.0

**Log output**
```
paste it here
```
"""
FORM_FILE = "body:\n- {type: textarea, attributes: {label: Steps, value: '1. Open a sheet'}}"
FORM = "### Version\n\n{}\n\n### Platform\n\n{}\n\n### Steps\n\n{}\n\n### Log output\n\n```shell\n{}\n```"
ALL = ["version", "os", "steps", "Log output"]


def asked(conversation, config=REQUIRE, **fields):
    where = project(config, issue_templates=(("bug.md", TEMPLATE), ("bug.yml", FORM_FILE), ("odd.yml", "[")), **fields)
    return list(triaged(conversation, where).stated[QUESTIONS].questions)


@pytest.mark.parametrize(
    ("body", "missing"),
    [
        (FORM.format("2.9.3", "TempleOS", "Press Save.", "saving…"), []),
        (FORM.format("main (8d665267c)", "Debian 12", "Press Save.", "# saving"), []),
        (FORM.format("latest", "_No response_", "N/A", ""), ALL),
        (FORM.format("2.9.3", "Debian 12", "1. Open a sheet", "saving…"), ["steps"]),
        ("This fails on Debian 12:\n```\nCACHE=0 widgets export --all\n```", ["version", "Log output"]),
        (TEMPLATE, ALL),
        (TEMPLATE.replace("1.0.0", "2.9.3").replace("Do what breaks it", "Press Save"), ["os", "Log output"]),
        ("When I save an empty sheet with widgets 2.9.3 on macOS 15, the file is lost.", ["Log output"]),
    ],
)
def test_what_a_bug_report_lacks(body, missing):
    assert asked(thread(body, labels=("bug",))) == list(map(phrase_for, missing))


@pytest.mark.parametrize(
    "conversation",
    [
        thread("It would be nice.", title="Add a dark theme"),
        thread("I can't find it.", title="How do I print?"),
        thread(CRASH, type="Task"),
        thread(CRASH, title="[Feature] Save empty sheets"),
        thread(CRASH, author="maintainer"),
        thread(CRASH, ("maintainer", "I see it too.")),
    ],
)
def test_who_is_asked_nothing(conversation):
    assert asked(thread(CRASH))
    assert asked(conversation) == []


def test_a_terse_report_is_a_bug_report():
    assert len(asked(thread("I only see white.", title="Blank page after update"))) == len(ALL)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which cache backend you use", "The cache backend is redis."),
        ("the path of your cache folder", "### Cache folder\n\n/mnt/shared"),
        ("the output of `widgets doctor`", "```\n$ widgets doctor\nall fine\n```"),
    ],
)
def test_a_free_text_question_is_not_put_to_someone_who_answered_it(question, answer):
    files = (("stale-cache.yml", STALE_CACHE.replace("[os, python]", f"['{question}']")),)
    body = "```\nRuntimeError: widget cache checksum mismatch\n```\n"
    assert asked(thread(body + "### Cache folder\n\n_No response_"), "", problem_files=files) == [question]
    assert asked(thread(body + answer), "", problem_files=files) == []

    where = project(problem_files=files)
    done = read_marker(triaged(thread(body), where).comment)
    replied = thread(body, ("bystander", "+1"), ("reporter", "The usual one."))
    assert "Please add" not in triaged(replied, where, done).comment
