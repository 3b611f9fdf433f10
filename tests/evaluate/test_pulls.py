"""Pull requests and releases in a replay."""

import asyncio
import gzip
import json
from dataclasses import replace
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.needs import sample
from tests.search.stories import CRASH, START, filed
from tracetriage.cli import main
from tracetriage.domain.document import Reference
from tracetriage.domain.issue import Thread
from tracetriage.domain.lookup import ReleaseOf
from tracetriage.domain.project import Project
from tracetriage.domain.pull import PullRequest
from tracetriage.domain.release import Release
from tracetriage.engine.lookups import fetch_offline
from tracetriage.evaluate.simulator import simulate


def day(number):
    return START + timedelta(days=number)


MERGED = PullRequest(
    "Keep empty rows",
    "Fixes #1",
    20,
    created_at=day(1.5),
    closed_at=day(2.5),
    merged_at=day(2.5),
    state="closed",
    labels=("bug",),
    files=("rows.py",),
    closes=(1, 2),
    release="v1.1.0",
)
RELEASES = (Release("v1.0.0", day(0)), Release("v1.1.0", day(3.5)))


def steps(pull=MERGED):
    threads = [Thread(filed(number, CRASH)[0]) for number in (1, 2, 3, 4)]
    return simulate(threads, Project(), pulls=[pull], releases=RELEASES)


def test_each_part_of_a_pull_request_counts_from_its_own_day():
    seen = [(it.known_pulls.get(20), it.case.pulls and it.case.pulls.get(20), it.case.project) for it in steps()]
    opened = PullRequest(MERGED.title, MERGED.body, 20, created_at=day(1.5), closes=(1,))
    known = [opened, replace(MERGED, release=None), MERGED]
    assert [each[:2] for each in seen] == [(None, None), *((it, replace(it, body="")) for it in known)]
    assert [len(project.releases) for *_, project in seen] == [1, 1, 1, 2]


@pytest.mark.parametrize(("release", "last"), [("v1.1.0", ("1.1.0",)), (None, None), ("nightly", None)])
def test_a_release_is_named_only_where_the_file_says_which(release, last):
    lookup = ReleaseOf(Reference("", 20), frozenset())
    fixes = [asyncio.run(fetch_offline(it.case, it.known, lookup)) for it in steps(replace(MERGED, release=release))]
    assert [fix and fix.versions for fix in fixes] == [None, None, (), last]


def replayed(folder, **files):
    for name, lines in files.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    flags = [f"--{name}={folder / name}.jsonl" for name in files if name != "issues"]
    result = CliRunner().invoke(main, ["replay", f"{folder}/issues.jsonl", *flags], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def as_of(moment, line):
    """The line as an export of that moment would have it."""
    line = line | {key: [it for it in line.get(key, ()) if it["created_at"] <= moment] for key in EVENTS}
    if (line["closed_at"] or "9") <= moment:
        return line
    return {key: line[key] for key in ("number", "title", "body", "user", "created_at", *EVENTS)}


EVENTS = ("comments", "label_events")


def test_cutting_the_histories_short_changes_no_earlier_prediction(tmp_path):
    def lines(name, date):
        with gzip.open(sample(f"trackers/{name}.jsonl.gz"), "rt") as file:
            return [line for line in map(json.loads, file) if "2025-03-01" <= line[date] < "2025-03-08"]

    issues, pulls = lines("uv", "created_at"), lines("uv.pulls", "created_at")
    releases, cut = lines("uv.releases", "published_at"), "2025-03-05"
    whole = replayed(tmp_path, issues=issues, pulls=pulls, releases=releases)
    short = replayed(
        tmp_path,
        issues=[as_of(cut, line) for line in issues if line["created_at"] <= cut],
        pulls=[as_of(cut, line) for line in pulls if line["created_at"] <= cut],
        releases=[line for line in releases if line["published_at"] <= cut],
    )
    assert len(whole) == len(issues) + len(pulls) > len(short)
    assert short == whole[: len(short)]
    assert any(line.get("addresses_shown") for line in short)
