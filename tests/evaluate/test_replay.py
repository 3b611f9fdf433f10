import json
from dataclasses import replace
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.needs import sample
from tests.search.stories import CRASH, CRASH_AGAIN, OTHERS, SAME, START, filed
from tracetriage.cli import main
from tracetriage.domain.issue import LabelEvent, Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.engine import triage
from tracetriage.evaluate.simulator import simulate
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.files.histories import read_history


def issues_of(*stories):
    return [filed(number, story)[0] for number, story in enumerate(stories, 1)]


def predictions(issues, project=None):
    return [triage(step.case).found[DUPLICATES] for step in simulate(map(Thread, issues), project or Project())]


def closed(issue, day, duplicate_of=None):
    return replace(issue, state="closed", closed_at=START + timedelta(days=day), duplicate_of=duplicate_of)


def test_cutting_a_history_short_changes_no_earlier_prediction():
    firsts, seconds = zip(*SAME.values(), strict=True)
    issues = issues_of(*firsts, *seconds, CRASH)
    issues[0] = closed(issues[0], 5, duplicate_of=len(firsts) + 1)
    issues[1] = closed(issues[1], 15, duplicate_of=1)
    whole = predictions(issues)
    assert any(found.duplicates for found in whole)
    for cut in (3, 9, 10, 16):
        assert predictions(issues[:cut]) == whole[:cut]


def test_cutting_a_real_history_short_changes_no_earlier_prediction():
    issues = read_history(sample("trackers/hadoop.jsonl.gz")).issues[:250]
    assert predictions(issues[:150]) == predictions(issues)[:150]


def test_a_mark_and_a_state_are_known_only_from_the_closing_on():
    first, second, third, fourth = issues_of(CRASH, CRASH, CRASH, CRASH)
    steps = predictions([fourth, third, closed(second, 3.5, duplicate_of=1), closed(first, 3.5)])
    seen = [{each.issue.number: each.issue.state for each in step.duplicates} for step in steps]
    assert seen == [{}, {1: "open"}, {1: "open", 2: "open"}, {1: "closed", 3: "open"}]


def test_an_issues_own_outcome_is_not_used():
    first, second = issues_of(CRASH, CRASH_AGAIN)
    assert predictions([first, replace(closed(second, 2, duplicate_of=1), labels=("duplicate",))]) == predictions(
        [first, second]
    )


@pytest.mark.parametrize(
    ("citation", "named"),
    [("#1", []), ("https://github.com/acme/widgets/issues/1", []), ("other/library#1", [1])],
)
def test_only_a_citation_of_its_own_issue_keeps_that_from_being_named(citation, named):
    issues = issues_of(CRASH, *OTHERS[:3], (CRASH[0], f"Like {citation} too. {CRASH[1]}"))
    found = predictions(issues, Project(Repository(1, "acme/widgets")))[-1]
    assert [duplicate.issue.number for duplicate in found.duplicates] == named


def test_of_its_labels_an_issue_opens_with_those_of_its_form():
    issue = replace(issues_of(CRASH)[0], author="reporter", labels=("bug", "gpu", "later"))
    events = [("bug", "reporter", 1), ("gpu", "maintainer", 30), ("later", "reporter", 600)]
    added = tuple(LabelEvent(name, True, issue.created_at + timedelta(seconds=after), by) for name, by, after in events)
    (step,) = simulate([Thread(issue, label_events=added)], Project())
    assert step.case.thread.issue.labels == ("bug",)


def test_the_command_writes_a_prediction_for_each_issue(tmp_path):
    history, out = tmp_path / "history.jsonl", tmp_path / "predictions.jsonl"
    lines = [
        {"number": number, "title": title, "body": body} for number, (title, body) in enumerate([CRASH, CRASH_AGAIN], 1)
    ]
    history.write_text("\n".join(map(json.dumps, lines)))
    assert CliRunner().invoke(main, ["replay", str(history), "--out", str(out)]).exit_code == 0
    unlearned = {name: [] for name in ("pulls", "pulls_shown", "suspects", "labels", "labels_ranked", "people")}
    assert list(map(json.loads, out.read_text().splitlines())) == [
        {"number": 1, "ranked": [], "likely": [], "covered_by": [], "related": []} | unlearned,
        {"number": 2, "ranked": [1], "likely": [1], "covered_by": [], "related": []} | unlearned,
    ]
    for arguments, message in [
        (["--out", history], "would overwrite"),
        (["--out", tmp_path / "absent" / "out"], "cannot write"),
        (["--weights", history], "not a file of weights"),
    ]:
        result = CliRunner().invoke(main, ["replay", str(history), *map(str, arguments)])
        assert result.exit_code == 1
        assert message in result.output
