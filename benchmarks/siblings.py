"""Scores the search of sibling repositories, on histories that are split in two.

python -m benchmarks.siblings deal HISTORY [--into N]   its issues dealt into several repositories, beside the whole
python -m benchmarks.siblings misfile HISTORY LABEL     the issues with a label in a sibling, but for one in seven

Each repository keeps its issues' numbers, so that marks can be followed across. A reply that cites an issue of another
repository teaches nothing, as after a real split. What would be told goes to standard error, for reading.
"""

import random
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from statistics import mean

import click

from tracetriage.domain.document import Document
from tracetriage.domain.issue import Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.simulator import Simulation, Step
from tracetriage.evaluate.timeline import TICK
from tracetriage.evaluate.truth import MarkedGroups
from tracetriage.features.feature import Findings
from tracetriage.features.findings import DUPLICATES, SIBLINGS, with_siblings
from tracetriage.files.histories import read_history
from tracetriage.search.issues.index import position
from tracetriage.search.siblings import Sibling
from tracetriage.settings import load_settings

MISFILED = 1 / 7
SAMPLED = 4  # one in so many issues is matched, beside the marked duplicates


def played(parts: Sequence[Sequence[Thread]], name: str, wanted: Container[int]) -> Iterator[tuple[Step, Findings]]:
    """All repositories side by side, so that each issue is read once. Only the wanted ones are matched."""
    encode = batch_encoder(load_settings(), fetch=True)
    simulations = [Simulation(Project(Repository(0, name)), encode=encode) for _ in parts]
    siblings = [
        Sibling(Project(Repository(0, f"part/{place}")), each.history, each.pulls)
        for place, each in enumerate(simulations)
    ]
    steps = [each.play(part) for each, part in zip(simulations, parts, strict=True)]
    placed = ((thread, home) for home, part in enumerate(parts) for thread in part)
    for thread, home in sorted(placed, key=lambda pair: position(pair[0].issue)):
        step = next(steps[home])
        if isinstance(step, Step) and thread.issue.number in wanted:
            for each in simulations:
                each.advance(thread.issue.created_at and thread.issue.created_at - TICK)
            case, found = with_siblings(step.case, siblings[:home] + siblings[home + 1 :]), Findings()
            found.by_name[DUPLICATES.name] = DUPLICATES.find(case, found)
            found.by_name[SIBLINGS.name] = SIBLINGS.find(case, found)
            yield step, found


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

    def note(where: str, step: Step, ranked: Sequence[int], told: Sequence[Document]) -> None:
        number, numbers = step.final.issue.number, [each.number for each in told]
        if number in sample:
            figures[f"{where}: issues told of one"].append(bool(told))
        if number in sample and told:
            linked = groups.linked(step.final, repository)
            figures[f"{where}: of those, people marked or cited it"].append(not linked.isdisjoint(numbers))
            click.echo(f"{where}: #{number} {step.final.issue.title} -> #{told[0].number} {told[0].title}", err=True)
        if across(number):
            originals = set(groups.earlier_duplicates(number))
            figures[f"{where}: original in the top 3"].append(not originals.isdisjoint(ranked[:3]))
            figures[f"{where}: original told"].append(not originals.isdisjoint(numbers))

    sample = set(random.Random(0).sample(sorted(place), len(place) // SAMPLED))
    wanted = sample | set(filter(across, place))
    for step, found in played(parts, repository, wanted):
        there = found[SIBLINGS]
        ranked = [int(name.partition("#")[2]) for name in there.ranked]
        note("siblings", step, ranked, [each.document for each in there.told if each.tier == "likely"])
        if step.final.issue.number in sample:
            figures["siblings: issues on which the inbox shows one"].append(bool(there.shown))
            figures["siblings: issues said to belong in another"].append(bool(there.belongs_in))
    for step, found in played([file.threads], repository, wanted):
        earlier = found[DUPLICATES]
        note("one repository", step, earlier.ranked, [each.issue for each in earlier.of_tier("likely")])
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
    steps = played(parts, "owner/name", {each.issue.number for each in parts[0]})
    outcomes = [(bool(found[SIBLINGS].belongs_in), label in step.final.issue.labels) for step, found in steps]
    said, misfiled = (sum(column) for column in zip(*outcomes, strict=True))
    click.echo(f"| {label} | {len(outcomes):,} | {misfiled} | {said} | {outcomes.count((True, True))} |")


if __name__ == "__main__":
    main()
