import json
from dataclasses import replace
from datetime import timedelta

from click.testing import CliRunner

from tests.match.duplicates.stories import CRASH, CRASH_AGAIN, OTHERS, SAME, START, filed
from tests.needs import sample
from tracetriage import triage
from tracetriage.cli import main
from tracetriage.history_file import read_history
from tracetriage.issue import Thread
from tracetriage.match.duplicates.history import History
from tracetriage.replay import replay


def issues_of(*stories):
    return [filed(number, story)[0] for number, story in enumerate(stories, 1)]


def predictions(issues):
    return [(step.ranked, step.duplicates) for step in replay(issues)]


def closed(issue, day, duplicate_of=None):
    return replace(issue, state="closed", closed_at=START + timedelta(days=day), duplicate_of=duplicate_of)


def test_cutting_a_history_short_changes_no_earlier_prediction():
    firsts, seconds = zip(*SAME.values(), strict=True)
    issues = issues_of(*firsts, *seconds, CRASH)
    issues[0] = closed(issues[0], 5, duplicate_of=len(firsts) + 1)
    issues[1] = closed(issues[1], 15, duplicate_of=1)
    whole = predictions(issues)
    assert any(duplicates for _, duplicates in whole)
    for cut in (3, 9, 10, 16):
        assert predictions(issues[:cut]) == whole[:cut]


def test_cutting_a_real_history_short_changes_no_earlier_prediction():
    issues = read_history(sample("trackers/hadoop.jsonl.gz"))[:250]
    assert predictions(issues[:150]) == predictions(issues)[:150]


def test_a_mark_and_a_state_are_known_only_from_the_closing_on():
    first, second, third, fourth = issues_of(CRASH, CRASH, CRASH, CRASH)
    steps = list(replay([fourth, third, closed(second, 3.5, duplicate_of=1), closed(first, 3.5)]))
    seen = [{each.issue.number: each.issue.state for each in step.duplicates} for step in steps]
    assert seen == [{}, {1: "open"}, {1: "open", 2: "open"}, {1: "closed", 3: "open"}]


def test_an_issues_own_outcome_is_not_used():
    first, second = issues_of(CRASH, CRASH_AGAIN)
    assert predictions([first, replace(closed(second, 2, duplicate_of=1), labels=("duplicate",))]) == predictions(
        [first, second]
    )


def test_it_finds_what_the_service_finds():
    issues = issues_of(CRASH, *OTHERS[:3], CRASH_AGAIN, (CRASH[0], f"Like #1. {CRASH[1]}"))
    project = triage.Project(history=History())
    for step in replay(issues):
        reading = triage.read(Thread(step.issue), project)
        project.history.put(step.issue, reading.digest)
        assert triage.match(reading, project).duplicates == step.duplicates
    assert [duplicate.issue.number for duplicate in step.duplicates] == [5]


def test_the_command_writes_a_prediction_for_each_issue(tmp_path):
    history, out = tmp_path / "history.jsonl", tmp_path / "predictions.jsonl"
    lines = [
        {"number": number, "title": title, "body": body} for number, (title, body) in enumerate([CRASH, CRASH_AGAIN], 1)
    ]
    history.write_text("\n".join(map(json.dumps, lines)))
    assert CliRunner().invoke(main, ["replay", str(history), "--out", str(out)]).exit_code == 0
    assert list(map(json.loads, out.read_text().splitlines())) == [
        {"number": 1, "ranked": [], "likely": [], "related": []},
        {"number": 2, "ranked": [1], "likely": [1], "related": []},
    ]
    for arguments, message in [
        (["--out", history], "would overwrite"),
        (["--out", tmp_path / "absent" / "out"], "cannot write"),
        (["--weights", history], "not a file of weights"),
    ]:
        result = CliRunner().invoke(main, ["replay", str(history), *map(str, arguments)])
        assert result.exit_code == 1
        assert message in result.output
