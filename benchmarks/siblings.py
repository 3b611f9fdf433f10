"""Scores the search of sibling repositories, on histories that are split in two.

python -m benchmarks.siblings deal HISTORY [--into N]   its issues dealt into several repositories, beside the whole
python -m benchmarks.siblings misfile HISTORY LABEL     the issues with a label in a sibling, but for one in seven

Each repository keeps its issues' numbers, so that marks can be followed across. A reply that cites an issue of another
repository teaches nothing, as after a real split.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import click

from tracetriage.domain.issue import Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.engine import triage
from tracetriage.evaluate.simulator import Simulation, Step
from tracetriage.evaluate.truth import MarkedGroups
from tracetriage.features.findings import DUPLICATES, SIBLINGS, with_siblings
from tracetriage.files.histories import read_history
from tracetriage.files.siblings import SiblingFile
from tracetriage.settings import load_settings

MISFILED = 1 / 7


def played(parts: Sequence[Sequence[Thread]], home: int, name: str) -> Iterator[Step]:
    project = Project(Repository(0, name))
    others = [SiblingFile(Project(Repository(0, f"{name}{place}")), each, ()) for place, each in enumerate(parts)]
    siblings = [each for place, each in enumerate(others) if place != home]
    simulation = Simulation(project, encode=batch_encoder(load_settings(), fetch=True), siblings=siblings)
    return (step for step in simulation.play(parts[home]) if isinstance(step, Step))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("history", type=Path)
@click.option("--into", default=2)
@click.option("--repository", default="owner/name", help="The history's own name, for the links in its replies.")
def deal(history: Path, into: int, repository: str) -> None:
    file = read_history(history)
    groups, parts = MarkedGroups(file.issues), [file.threads[start::into] for start in range(into)]
    place = {thread.issue.number: home for home, part in enumerate(parts) for thread in part}
    figures: defaultdict[str, list[bool]] = defaultdict(list)

    def across(number: int) -> set[int]:
        """Its marked originals in the other repositories."""
        earlier = () if number in file.leaks else groups.earlier_duplicates(number)
        return {each for each in earlier if place[each] != place[number]}

    def note(where: str, step: Step, ranked: Sequence[int], told: Sequence[int]) -> None:
        number = step.final.issue.number
        figures[f"{where}: issues told of one"].append(bool(told))
        if told:
            linked = groups.linked(step.final, repository)
            figures[f"{where}: of those, people marked or cited it"].append(not linked.isdisjoint(told))
        if across(number):
            originals = set(groups.earlier_duplicates(number))
            figures[f"{where}: original in the top 3"].append(not originals.isdisjoint(ranked[:3]))
            figures[f"{where}: original told"].append(not originals.isdisjoint(told))

    for step in played([file.threads], 0, repository):
        earlier = triage(step.case).found[DUPLICATES]
        note("one repository", step, earlier.ranked, [each.issue.number for each in earlier.of_tier("likely")])
    for step in (step for home in range(into) for step in played(parts, home, repository)):
        found = triage(with_siblings(step.case, step.siblings)).found[SIBLINGS]
        ranked = [int(name.partition("#")[2]) for name in found.ranked]
        note("siblings", step, ranked, [each.document.number for each in found.told if each.tier == "likely"])
        figures["siblings: issues on which the inbox shows one"].append(bool(found.shown))
        figures["siblings: issues said to belong in another"].append(bool(found.belongs_in))
    for name, outcomes in sorted(figures.items()):
        click.echo(f"| {name} | {mean(outcomes):.3f} of {len(outcomes):,} |")


@main.command()
@click.argument("history", type=Path)
@click.argument("label")
def misfile(history: Path, label: str) -> None:
    """Issues with no label are left out, as nobody has said where they belong."""
    threads, chance = [each for each in read_history(history).threads if each.issue.labels], random.Random(0)
    moved = {each.issue.number for each in threads if label in each.issue.labels and chance.random() > MISFILED}
    parts = [[each for each in threads if (each.issue.number in moved) == is_moved] for is_moved in (False, True)]
    outcomes = []
    for step in played(parts, 0, "owner/name"):
        found = triage(with_siblings(step.case, step.siblings)).found[SIBLINGS]
        outcomes.append((bool(found.belongs_in), label in step.final.issue.labels))
    said, misfiled = (sum(column) for column in zip(*outcomes, strict=True))
    click.echo(f"| {label} | {len(outcomes):,} | {misfiled} | {said} | {outcomes.count((True, True))} |")


if __name__ == "__main__":
    main()
