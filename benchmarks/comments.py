"""Draws random issues until enough have a comment, or a problem, and prints them for someone to read.

python -m benchmarks.comments FILE[=OWNER/NAME[:EXTENSION]]... [--seed N] [--count N] [--skip N]
    [--problems] [--history]

EXTENSION is that of the repository's source files, such as rs, which stands in for its tree.
Only odd-numbered issues that the model did not learn from are drawn: the even ones are for tuning.
"""

import random
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import click

from tracetriage.domain.issue import Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.engine import open_case
from tracetriage.engine.lookups import triage_offline
from tracetriage.engine.pipeline import Triage
from tracetriage.evaluate.simulator import simulate
from tracetriage.evaluate.timeline import timeline
from tracetriage.features.case import Case
from tracetriage.features.problems.feature import PROBLEMS
from tracetriage.files.histories import read_history
from tracetriage.files.project import named_repository
from tracetriage.problems.advice import advice_for
from tracetriage.problems.training import read_labels
from tracetriage.settings import load_settings
from tracetriage.training.trackers import BACKGROUND_NAME, issues_by_project

REGULAR = 0.01  # where a history has no roles, whoever answers this share of its issues is taken for staff
MOST_DRAWN = 4000
SHOWN = 700  # characters of a body or a reply


def threads_in(source: str) -> Iterator[tuple[Project, Thread]]:
    path, _, name = source.partition("=")
    if Path(path).name.startswith(BACKGROUND_NAME):
        for line, (repository, issue) in enumerate(issues_by_project(Path(path)), 1):
            yield Project(named_repository(repository)), Thread(replace(issue, number=line))
        return
    threads = read_history(path).threads
    name, _, extension = name.partition(":")
    project = Project(named_repository(name or None), tree=frozenset([f"main.{extension}"] if extension else []))
    answered = Counter(
        login.lower()
        for thread in threads
        for login in {comment.author for comment in thread.comments if not comment.author_is_bot}
        if login and login != thread.issue.author
    )
    regulars = frozenset(login for login, count in answered.items() if count >= REGULAR * len(threads))
    staff = regulars.union(*(thread.apparent_staff() for thread in threads))
    yield from ((project, replace(thread, staff=staff)) for thread in threads)


def triaged(case: Case, final: Thread, earlier: Mapping[int, Thread]) -> Triage:
    return triage_offline(replace(case, thread=replace(case.thread, staff=final.staff)), earlier)


def with_history(source: str, wanted: Container[tuple[str, int]]) -> Iterator[tuple[tuple[str, int], Triage]]:
    """The wanted issues' triages, each among the issues before it. This reads the whole tracker."""
    by_name: dict[str, tuple[Project, list[Thread]]] = {}
    for project, thread in threads_in(source):
        by_name.setdefault(project.full_name, (project, []))[1].append(thread)
    for project, threads in by_name.values():
        earlier: dict[int, Thread] = {}
        for step in simulate(threads, project, encode=batch_encoder(load_settings(), fetch=True)):
            earlier |= {thread.issue.number: thread for thread in step.changed}
            if (key := (source, step.final.issue.number)) in wanted:
                yield key, triaged(step.case, step.final, earlier)


def show(project: Project, final: Thread, said: str) -> None:
    issue = final.issue
    replies = (comment.body for comment in final.comments if comment.author != issue.author)
    print(f"=== {project.full_name}#{issue.number} {issue.title}")
    print("REPORT:", " ".join(issue.body.split())[:SHOWN])
    print("BOT:", said)
    print("REPLIES:", " / ".join(" ".join(reply.split()) for reply in replies)[:SHOWN], end="\n\n")


@click.command()
@click.argument("sources", metavar="FILE[=OWNER/NAME[:EXTENSION]]...", nargs=-1, required=True)
@click.option("--seed", default=1)
@click.option("--count", default=60)
@click.option("--skip", default=0, help="Pass over this many of the shuffled issues, such as those read before.")
@click.option("--problems", is_flag=True, help="Draw those with a problem, whether or not they get a comment.")
@click.option("--history", is_flag=True, help="Look for duplicates too.")
def main(sources: tuple[str, ...], seed: int, count: int, skip: int, problems: bool, history: bool) -> None:
    pool = [(source, *each) for source in sources for each in threads_in(source) if each[1].issue.number % 2]
    random.Random(seed).shuffle(pool)
    pool = pool[skip : skip + MOST_DRAWN]
    wanted = {(source, final.issue.number) for source, _, final in pool}
    known = dict(each for source in sources if history for each in with_history(source, wanted))
    shown = drawn = 0
    trained_on = read_labels()
    for source, project, final in pool:
        if final.issue.number in trained_on.get(Path(source).name.partition(".")[0], ()):
            continue
        case = open_case(next(timeline([final])).thread, project)
        result = known.get((source, final.issue.number)) or triaged(case, final, {})
        drawn += 1
        if problems and (matches := result.found[PROBLEMS]):
            best = matches[0]
            advice = advice_for(best.problem, case.reading.report, project.tree) if best.stance == "tell" else ()
            show(project, final, f"{best.problem.id}, {best.stance} ({best.evidence}) {' '.join(advice)}")
        elif result.comment and not problems:
            show(project, final, " ".join(result.comment.partition("<details>")[0].partition("<sub>")[0].split()))
        else:
            continue
        if (shown := shown + 1) == count:
            break
    print(f"{shown} of {drawn} issues ({shown / drawn:.1%})")


if __name__ == "__main__":
    main()
