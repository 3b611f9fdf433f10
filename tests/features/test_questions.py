import pytest

from tests.engine.scene import CRASH, STALE_CACHE, project, thread, triaged
from tracetriage.engine.marker import read_marker
from tracetriage.features.questions.feature import QUESTIONS
from tracetriage.features.questions.missing import ERROR, STEPS, phrase_for
from tracetriage.store.triages import fingerprint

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
        thread("The second paragraph says teh.", title="Typo in the guide", labels=("bug",)),
        thread("My screen is too bright in the evening.", title="Night colours"),
        thread("The one in the sidebar is from before the rename.", title="Old logo"),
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


@pytest.mark.parametrize("templates", [(), (("bug.yml", "body: [{type: textarea, attributes: {label: Logs}}]"),)])
@pytest.mark.parametrize(
    ("body", "is_asked"),
    [
        ("### Logs\n\n# From the export\n\nwriting rows", False),
        ("### Logs\n\n**From the export**\nwriting rows", False),
        ("### Logs\n\n#### Server\n\n#### Client\n\nwriting rows", False),
        ("### Summary\n\n# Lost file\n\n### Logs\n\n# From the export\n\nwriting rows", False),
        ("### Summary\n\n# Lost file\n\n### Logs\n\n_No response_", True),
        ("### Set-up wizard's last page\n\nIt stays grey.", False),
        ("It stays grey.", True),
    ],
)
def test_a_field_is_asked_for_only_if_its_form_has_it_blank(templates, body, is_asked):
    where = project("require: Logs", issue_templates=templates)
    assert bool(triaged(thread(body, labels=("bug",)), where).stated[QUESTIONS].questions) == is_asked


def test_a_field_of_another_markdown_template_is_not_asked_for():
    templates = (("bug.md", TEMPLATE), ("setup.md", "---\nname: Set-up\n---\n## Installer\n\n## Last page\n"))
    where = project("require: Log output", issue_templates=templates)
    report = thread("## Installer\nThe full one\n## Last page\nIt stays grey.", labels=("bug",))
    assert triaged(report, where).stated[QUESTIONS].questions == ()


@pytest.mark.parametrize(
    ("body", "is_asked"),
    [
        ("Ich lege ein Blatt ohne Zeilen an und speichere es dann.", False),
        ("J'ouvre une feuille vide puis je clique sur le bouton.", False),
        ("新建一个空白表格，然后点击保存按钮。", False),
        ("The file on my disk is empty after all this time.", True),
    ],
)
def test_steps_are_not_asked_for_in_a_language_that_the_bot_cannot_check(body, is_asked):
    assert bool(asked(thread(body, labels=("bug",)), "require: steps")) == is_asked


@pytest.mark.parametrize(
    ("title", "body", "questions"),
    [
        ("Editor crashes at launch", "The editor crashes when I start it.", [ERROR]),
        ("Crash on export", "", [ERROR, STEPS]),
        ("Export", "Widgets keeps crashing", [ERROR, STEPS]),
        ("Export", "The exporter throws an error.", [ERROR, STEPS]),
        ("Newer database", "It deals better with crashes.", []),
        ("Autosave", "That would help if it crashes.", []),
    ],
)
def test_a_failure_that_is_only_named_is_asked_about(title, body, questions):
    assert asked(thread(body, title=title), "") == questions


def test_silence_says_why_nothing_required_was_asked_for():
    where = project("require: version")
    assert "staff have replied" in triaged(thread("Saving fails.", ("maintainer", "Hm.")), where).why
    assert "marked as a request" in triaged(thread("Saving fails.", labels=("enhancement",)), where).why
    assert "does not read as" in triaged(thread("Darker, please.", title="Night colours"), where).why


def test_a_bystander_does_not_void_the_review_of_a_question():
    held, later = (triaged(thread(CRASH, *replies), project(REQUIRE)).text for replies in ([], [("other", "+1")]))
    assert held != later
    assert fingerprint(held) == fingerprint(later)
