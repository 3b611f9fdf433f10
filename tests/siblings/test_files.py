"""`--sibling`, and what the search makes of a sibling's history."""

import csv
import gzip
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.fake_model import says
from tests.program import isolate
from tests.reports import (
    DEVICE_ASSERT,
    HANG,
    KEY_ERROR,
    KEY_ERROR_REWORDED,
    LOST_EVENTS,
    LOST_EVENTS_REWORDED,
    SEGFAULT,
    TYPO,
    export_crash,
)
from tests.search.stories import SAME
from tracetriage.cli import main
from tracetriage.config import parse_config
from tracetriage.domain.errors import UserError
from tracetriage.files.histories import read_history
from tracetriage.files.pulls import read_pulls

PARTS = ["toolbar", "printer", "theme", "font", "menu", "chart", "locale", "plugin", "search", "zoom"]
WISHES = ["Document the {}", "Let the {} be hidden", "The {} looks blurry", "Rename the {} option"]


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


def day(number):
    return f"{datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=number):%Y-%m-%dT%H:%M:%SZ}"


def line(number, report, on=None, **fields):
    title, body = report[:2]
    opened = {"user": {"login": f"reporter-{number}-{on}"}, "created_at": day(number if on is None else on)}
    return {"number": number, "title": title, "body": body, **opened, **fields}


def save(name, *lines):
    with (gzip.open if name.endswith(".gz") else open)(name, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(each) + "\n" for each in lines)
    return name


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def analyzed(report, *options):
    result = run("analyze", save("report.json", line(2, report, on=500)), "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def replayed(lines, **siblings):
    options = [f"--sibling=acme/{name}={save(f'{name}.jsonl', *each)}" for name, each in siblings.items()]
    result = run("replay", save("home.jsonl", *lines), *options)
    assert result.exit_code == 0, result.output
    return [json.loads(each) for each in result.stdout.splitlines()]


def test_the_fixed_interface():
    engine, docs = save("a=b.jsonl.gz", line(1, TYPO), line(2, KEY_ERROR)), save("docs.jsonl", line(2, HANG))
    found = analyzed(KEY_ERROR_REWORDED, "--sibling", f"acme/docs={docs}", "--sibling", f"Acme/Engine={engine}")
    (match,) = found["siblings"]
    assert match.items() >= {"repository": "Acme/Engine", "number": 2, "title": KEY_ERROR[0], "tier": "likely"}.items()
    assert match["url"] == "https://github.com/Acme/Engine/issues/2"
    assert "[Reported in Acme/Engine#2](https://redirect.github.com/Acme/Engine/issues/2), Can't" in found["comment"]
    assert (found["duplicates"], found["labels"], found["mentions"]) == ([], [], [])
    assert analyzed(KEY_ERROR_REWORDED)["siblings"] == []


def test_a_file_that_says_private_stays_out_of_the_comment():
    engine = save("engine.jsonl", line(1, TYPO, private=True), line(2, KEY_ERROR))
    found = analyzed(KEY_ERROR_REWORDED, "--ask", f"--sibling=acme/engine={engine}")
    assert [(each["number"], each["private"]) for each in found["siblings"]] == [(2, True)]
    assert "engine" not in found["comment"]


def test_private_siblings_crowd_out_no_public_one():
    options = [f"--sibling=acme/{n}={save(f'{n}.jsonl', line(7, KEY_ERROR_REWORDED, private=True))}" for n in "abcdef"]
    found = analyzed(KEY_ERROR_REWORDED, *options, f"--sibling=acme/open={save('open.jsonl', line(2, KEY_ERROR))}")
    assert "Reported in acme/open#2" in found["comment"]
    assert "#7" not in found["comment"]


@pytest.mark.parametrize("story", SAME)
def test_the_standard_is_the_same_as_at_home(story):
    first, again = SAME[story]
    wishes = [wish.format(part) for part in PARTS for wish in WISHES]
    earlier = save(
        "earlier.jsonl", line(50, first), *(line(n, (it, f"{it}, please.")) for n, it in enumerate(wishes, 3))
    )
    at_home = analyzed(again, "--history", earlier)["duplicates"]
    elsewhere = analyzed(again, f"--sibling=acme/engine={earlier}")["siblings"]
    assert [(it["number"], it["tier"]) for it in elsewhere] == [(it["number"], it["tier"]) for it in at_home] != []


def test_a_form_that_two_small_repositories_share_makes_no_match():
    form = "\n\nI have searched the existing issues, and read the troubleshooting guide and the contributing notes."
    engine = save("engine.jsonl", line(1, ("Printing", "Margins are off." + form * 2)))
    assert analyzed(("Sound", "It crackles." + form * 2), f"--sibling=acme/engine={engine}")["siblings"] == []


def test_a_title_stays_text_and_no_bare_number_names_a_siblings_issue():
    closed = {"state": "closed", "closed_at": day(9), "duplicate_of": 1}
    hostile = ("Ask @everyone about #5 [now](https://example.com)", "It is broken.")
    engine = save("engine.jsonl", line(1, hostile), line(8, KEY_ERROR, **closed))
    comment = analyzed(KEY_ERROR, f"--sibling=acme/engine={engine}")["comment"]
    assert "acme/engine#1](https://redirect.github.com/acme/engine/issues/1), Ask `" in comment
    assert "like one of its duplicates" in comment
    assert "#8" not in comment
    assert not {"@", "#5", "example.com"} & {word for part in comment.split("`")[::2] for word in part.split()}


def test_an_issue_that_its_reporter_gave_up_is_not_told():
    gave_up = {"state": "closed", "state_reason": "not_planned", "closed_by": {"login": "reporter-2-None"}}
    engine = save("engine.jsonl", line(2, KEY_ERROR, closed_at=day(3), **gave_up))
    found = analyzed(KEY_ERROR_REWORDED, f"--sibling=acme/engine={engine}")
    assert ([each["tier"] for each in found["siblings"]], found["comment"]) == (["related"], None)


@pytest.mark.parametrize("where", ["among", "beside", "apart"])
def test_pull_requests_are_found_wherever_the_files_have_them(where):
    title = "Keep recurring appointments in the calendar when the timezone switches"
    pull = line(3, (title, LOST_EVENTS_REWORDED[1]), on=499, pull_request={"merged_at": None})
    files = [save("engine.jsonl", line(1, TYPO), *[pull] * (where == "among"))]
    if where != "among":
        second = save("engine.pulls.jsonl" if where == "beside" else "prs.jsonl", pull)
        files += [second] * (where == "apart")
    found = analyzed((title, LOST_EVENTS_REWORDED[1]), *(f"--sibling=acme/engine={each}" for each in files))
    assert [(each["kind"], each["url"]) for each in found["siblings"]] == [
        ("pull", "https://github.com/acme/engine/pull/3")
    ]
    assert found["comment"] is None


def test_a_report_seems_to_belong_where_its_words_are_at_home():
    def about(subject):
        titles = [wish.format(f"{subject} {part}") for part in PARTS for wish in WISHES]
        return save(f"{subject}.jsonl", *(line(n, (title, "")) for n, title in enumerate(titles, 3)))

    options = "--history", about("desktop"), f"--sibling=acme/mobile={about('android')}"
    misfiled = ("Android battery drains overnight", "It is empty by the morning.")
    assert analyzed(misfiled, *options)["belongs_in"] == {"repository": "acme/mobile", "words": ["Android"]}
    said = run("analyze", "report.json", *options).stderr
    assert "It may belong in acme/mobile, where more issues mention Android." in said
    for title in ("Desktop battery drains", "Battery drains", "Pair the desktop with Android"):
        assert analyzed((title, "It is empty by the morning."), *options)["belongs_in"] is None


def test_a_replay_knows_only_what_a_sibling_had_by_then():
    home = [line(n, KEY_ERROR_REWORDED, on=on) for n, on in enumerate([4, 5, 6], 1)]
    lines = replayed(home, engine=[line(1, TYPO), line(2, KEY_ERROR, on=5)], docs=[line(9, HANG, on=0)])
    assert [each["siblings_told"] for each in lines] == [[], [], ["acme/engine#2"]]
    assert ["acme/engine#2" in each["siblings"] for each in lines] == [False, False, True]
    assert lines[2]["siblings"][0] == "acme/engine#2"


def test_cutting_the_histories_short_changes_no_earlier_prediction():
    reports = [KEY_ERROR, DEVICE_ASSERT, export_crash(), SEGFAULT, *(each for pair in SAME.values() for each in pair)]
    reports += [KEY_ERROR_REWORDED, export_crash("2.1"), KEY_ERROR]
    lines = [line(number, report) for number, report in enumerate(reports, 1)]
    reply = {
        "user": {"login": "helper"},
        "created_at": day(len(lines) - 1),
        "body": "Old files no longer open, see #3.",
    }
    lines[0] |= {"state": "closed", "closed_at": day(len(lines) - 1), "duplicate_of": 3, "comments": [reply]}
    whole = replayed(lines[1::2], engine=lines[::2])
    assert sum(bool(each["siblings_shown"]) for each in whole) > 3
    for cut in (4, 9, len(lines) - 2):
        then = [line(number, report) for number, report in enumerate(reports[:cut], 1)]
        assert replayed(then[1::2], engine=then[::2]) == whole[: cut // 2]


def test_a_backtest_shows_the_comment(tmp_path):
    home, engine = save("home.jsonl", line(5, KEY_ERROR_REWORDED)), save("engine.jsonl", line(2, KEY_ERROR))
    assert run("backtest", home, f"--sibling=acme/engine={engine}").exit_code == 0
    assert "Reported in acme/engine#2" in (tmp_path / "backtest.html").read_text("utf-8")


@pytest.mark.parametrize("is_stated_public", [False, True])
def test_only_a_file_that_says_that_it_is_public_goes_to_a_language_model(model, monkeypatch, is_stated_public):
    for name, value in model.environment(data_dir="data").items():
        monkeypatch.setenv(name, value)
    model.answer = says({LOST_EVENTS[0]: "same"})
    engine = save("engine.jsonl", line(1, LOST_EVENTS, **{"private": False} if is_stated_public else {}))
    home = save("home.jsonl", line(2, LOST_EVENTS_REWORDED, private=False))
    told = json.loads(run("replay", home, f"--sibling=acme/engine={engine}").stdout)["siblings_told"]
    analysis = json.loads(run("analyze", home, "--json", f"--sibling=acme/engine={engine}").stdout)
    comment, verdicts = analysis["comment"], analysis["language_model"]["verdicts"]
    assert [(each["repository"], each["number"]) for each in verdicts] == [("acme/engine", 1)] * is_stated_public
    assert (told, "Reported in" in (comment or "")) == (["acme/engine#1"] * is_stated_public, is_stated_public)
    assert ("Lisbon" in json.dumps(model.calls)) == is_stated_public


@pytest.mark.parametrize("command", ["analyze", "replay", "backtest"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sibling=engine.jsonl"], "--sibling should be OWNER/NAME=FILE, not engine.jsonl"),
        (["--sibling=engine=engine.jsonl"], "--sibling should be OWNER/NAME=FILE"),
        (["--sibling=acme/engine=missing.jsonl"], "missing.jsonl"),
        (["--sibling=ACME/widgets=engine.jsonl", "--repository=acme/widgets"], "another repository than acme/widgets"),
        ([f"--sibling=acme/{number}=engine.jsonl" for number in range(21)], "at most 20 repositories"),
    ],
)
def test_a_wrong_option_gets_a_message(command, options, message):
    save("engine.jsonl", line(1, TYPO))
    result = run(command, save("home.jsonl", line(1, HANG)), *options)
    assert (result.exit_code, message in result.stderr) == (1, True), result.output


@pytest.mark.parametrize("command", ["replay", "backtest"])
def test_no_output_overwrites_a_sibling(command):
    home, engine = save("home.jsonl", line(1, HANG)), save("engine.jsonl", line(1, TYPO))
    assert "overwrit" in run(command, home, f"--sibling=acme/engine={engine}", "--out", engine).stderr


def test_the_config_key(tmp_path):
    typed = "siblings: [acme/a, https://github.com/acme/b.git, ACME/A]"
    assert parse_config(None, typed).siblings == ("ACME/A", "acme/b")
    assert parse_config("siblings: []", typed).siblings == ()
    for text, message in {
        "engine": "should be owner/repository",
        " ".join(f"a/{n}" for n in range(21)): "at most 20",
    }.items():
        with pytest.raises(UserError, match=f"line 1: siblings.*{message}"):
            parse_config(f"siblings: {text}")
    (tmp_path / "tracetriage.yml").write_text(typed)
    assert "siblings: ACME/A, acme/b. Each needs the App installed" in run("check-config", "tracetriage.yml").stdout


def table(name, column, cell):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [["number", "title", "body", "created_at", column], [2, *KEY_ERROR[:2], day(1), cell]]
        )
    return name


@pytest.mark.parametrize(
    ("column", "cell", "is_private"),
    [("private", "true", True), ("Private", "TRUE", True), ("isPrivate", " Yes", True), ("private", "FALSE", False)],
)
def test_a_table_may_say_that_it_is_private(column, cell, is_private):
    found = analyzed(KEY_ERROR_REWORDED, "--ask", f"--sibling=acme/engine={table('engine.csv', column, cell)}")
    assert (found["siblings"][0]["private"], "engine" not in found["comment"]) == (is_private, is_private)


def test_the_other_columns_of_yes_or_no():
    for cell, meant in (("TRUE", True), ("0", False)):
        assert bool(read_history(table("t.csv", "leak", cell)).leaks) is meant
        assert read_history(table("t.csv", "locked", cell)).issues[0].locked is meant
        assert read_history(table("t.csv", "isPullRequest", cell)).has_pulls is meant
        assert read_pulls(table("t.csv", "isDraft", cell))[0].is_draft is meant
    with pytest.raises(UserError, match="line 2: private: write true or false, not 'WAHR'"):
        read_history(table("t.csv", "private", "WAHR"))


def test_a_file_of_another_repository_gets_a_warning(caplog):
    engine = save("engine.jsonl", line(2, KEY_ERROR, html_url="https://github.com/acme/engine/issues/2"))
    analyzed(TYPO, f"--sibling=Acme/Engine={engine}")
    assert "--sibling names" not in caplog.text
    analyzed(TYPO, f"--sibling=acme/other={engine}")
    assert "--sibling names acme/other, but the addresses in engine.jsonl are those of acme/engine" in caplog.text
