"""Measures upstream search by serving a real tracker from the fake GitHub, as if its reports came from downstream.

python -m benchmarks.upstream TRACKERS_FOLDER [--show]
"""

import asyncio
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.fake_github import FakeGitHub
from tracetriage.domain.issue import Issue
from tracetriage.domain.lookup import SearchResult
from tracetriage.domain.payloads import IssueJson
from tracetriage.features.upstream.ranking import UpstreamLink, rank_results
from tracetriage.features.upstream.searches import searches_for
from tracetriage.files.histories import read_history
from tracetriage.github.client import Client, Connection, FixedToken
from tracetriage.github.repository import search_issues
from tracetriage.problems.catalog import shipped_catalog
from tracetriage.read import read_report

UPSTREAM = "upstream/library"
PACKAGES = {"rustc*": UPSTREAM}
STRANGERS = ("tensorflow", "hadoop", "titanium")  # trackers whose faults are not the upstream's
STRANGERS_EACH = 50  # that lead to a search


@dataclass(frozen=True)
class Outcome:
    searched: bool
    results: list[SearchResult]
    links: tuple[UpstreamLink, ...]


async def look_upstream(client: Client, issue: Issue) -> Outcome:
    """As for a repository whose config names the upstream. Searches of other dependencies are left out."""
    report = read_report(issue.title, issue.body)
    searches = searches_for(report, shipped_catalog().recognise(report), "downstream/app", [UPSTREAM], PACKAGES)
    queries = [search.query for search in searches if search.repository == UPSTREAM]
    items = [item for query in queries for item in (await search_issues(client, query)).items]
    results = [SearchResult(UPSTREAM, item["html_url"], IssueJson.model_validate(item).to_issue()) for item in items]
    return Outcome(bool(queries), results, rank_results(issue, report, results))


def duplicate_groups(history: Sequence[Issue]) -> dict[int, set[int]]:
    groups = {issue.number: {issue.number} for issue in history}
    for issue in history:
        if issue.duplicate_of in groups:
            joined = groups[issue.number] | groups[issue.duplicate_of]
            groups |= dict.fromkeys(joined, joined)
    return groups


def number_in(url: str) -> int:
    return int(url.rpartition("/")[2])


def strangers(folder: Path) -> Iterator[tuple[str, list[Issue]]]:
    for name in STRANGERS:
        issues = read_history(folder / f"{name}.jsonl.gz").issues
        random.Random(0).shuffle(issues)
        yield name, issues


async def measure_duplicates(github: FakeGitHub, client: Client, history: Sequence[Issue], show: bool) -> None:
    """Each marked duplicate sees only older issues. Even numbers were used for tuning, so only odd ones count."""
    repository = github.create_repository(UPSTREAM)
    groups, counts = duplicate_groups(history), Counter[str]()
    for issue in history:
        group = groups[issue.number]
        if issue.number % 2 and not group.isdisjoint(repository.issues):
            outcome = await look_upstream(client, issue)
            right = [number_in(link.url) in group for link in outcome.links]
            counts["marked duplicates"] += 1
            counts["searched"] += outcome.searched
            counts["with any result"] += bool(outcome.results)
            counts["with a marked issue among the results"] += any(r.issue.number in group for r in outcome.results)
            counts["with one among the first three results"] += any(
                r.issue.number in group for r in outcome.results[:3]
            )
            counts["given a link"] += bool(right)
            counts["given a link to a marked issue"] += any(right)
            if show and right and not any(right):
                print(f"  unmarked: {issue.number} -> {number_in(outcome.links[0].url)}")
        github.seed(repository, [{"number": issue.number, "title": issue.title, "body": issue.body}])
    print(*(f"{count:5} {what}" for what, count in counts.items()), sep="\n")


async def measure_strangers(client: Client, name: str, issues: Sequence[Issue], show: bool) -> None:
    searched = found = linked = 0
    for issue in issues:
        outcome = await look_upstream(client, issue)
        searched += outcome.searched
        found += bool(outcome.results)
        linked += bool(outcome.links)
        if show and outcome.links:
            print(f"  wrong: {issue.title!r} -> {outcome.links[0].title!r}")
        if searched == STRANGERS_EACH:
            break
    print(f"{name}: {searched} unrelated reports searched, {found} with a result, {linked} given a link")


async def main(folder: Path, show: bool) -> None:
    async with FakeGitHub() as github, Connection(github.api_url, timeout=120) as connection:
        github.limits.enabled = False
        client = Client(connection, FixedToken(github.personal_token("maintainer")))
        await measure_duplicates(github, client, read_history(folder / "rust.jsonl.gz").issues, show)
        for name, issues in strangers(folder):
            await measure_strangers(client, name, issues, show)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--show"]):
        raise SystemExit(__doc__)
    asyncio.run(main(Path(sys.argv[1]), show="--show" in sys.argv))
