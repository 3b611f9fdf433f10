"""Learned labels and people: on trackers as they grew, and on a published split."""

import importlib
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
from sklearn.metrics import f1_score

from tracetriage.domain.config import Labels
from tracetriage.domain.issue import Thread
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.simulator import Learner
from tracetriage.evaluate.timeline import timeline
from tracetriage.features.labels.feature import guess_labels
from tracetriage.files.histories import read_history
from tracetriage.learning.classifier import Example, fit_classifier
from tracetriage.learning.labels import PENALTY
from tracetriage.learning.samples import Opened, opened_as
from tracetriage.search.vectors import Encode
from tracetriage.settings import load_settings
from tracetriage.training.trackers import BACKGROUND_NAME, Labelled, files_in, labelled_lines

TRACKERS = ("bitcoin", "uv", "rocm", "rust", "titanium")
FIGURES = ("label_precision", "label_precision_all", "label_coverage", "label@3", "person@1", "foreseen")
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("trackers", type=FOLDER)
@click.argument("scorers", type=FOLDER)
@click.argument("names", nargs=-1)
def replay(trackers: Path, scorers: Path, names: tuple[str, ...]) -> None:
    """What `tracetriage replay` says of labels and people, without the time that duplicates take."""
    sys.path.insert(0, str(scorers))
    scorer, encode = importlib.import_module("score_actions"), batch_encoder(load_settings(), fetch=True)
    for name in names or TRACKERS:
        path = files_in(trackers)[name]
        predictions = list(_predictions(read_history(path).threads, encode))
        tallies = scorer.tallies(scorer.read_lines(str(path)), predictions, name)
        for figure in filter(tallies.get, FIGURES):
            right, count = sum(tallies[figure]), len(tallies[figure])
            click.echo(f"{name:9} {figure:20} {right / count:.3f}  ({right} of {count})")


def _predictions(threads: list[Thread], encode: Encode | None) -> Iterator[dict[str, object]]:
    learner = Learner()
    for opening in timeline(threads):
        learned, issue = learner.before_next(change.thread for change in opening.changes), opening.thread.issue
        opened = opened_as(opening.thread, issue.labels, encode(issue) if encode else None)
        guesses = guess_labels(opened, learned, None, Labels())
        people = learned.people.guess(opened, [issue.author or ""]) if learned.people else []
        yield {
            "number": issue.number,
            "labels": [guess.label for guess in guesses if guess.sure],
            "labels_ranked": [guess.label for guess in guesses],
            "people": [person.name for person in people],
        }
        learner.add(opened, opening.thread)


@main.command()
@click.argument("trackers", type=FOLDER)
def split(trackers: Path) -> None:
    """Macro F1 on nlbse2024's test split, learning for each project from its train split alone."""
    encode, projects = batch_encoder(load_settings(), fetch=True), defaultdict(list)
    for line in labelled_lines(files_in(trackers)[BACKGROUND_NAME]):
        projects[line.repo].append((line, opened_as(Thread(line.issue), (), encode(line.issue) if encode else None)))
    scores = {name: _macro_f1(lines) for name, lines in projects.items()}
    for name, score in (scores | {"mean": sum(scores.values()) / len(scores)}).items():
        click.echo(f"{name:25} {score:.3f}")


def _macro_f1(lines: list[tuple[Labelled, Opened]]) -> float:
    """The file is sorted by label and has no dates, so the train split is shuffled."""
    train = [Example(opened, [line.label], ()) for line, opened in lines if line.split == "train"]
    classifier, _ = fit_classifier(random.Random(0).sample(train, len(train)), PENALTY)
    assert classifier
    tests = [(line.label, classifier.guess(opened, ())[0].name) for line, opened in lines if line.split == "test"]
    return float(f1_score(*zip(*tests, strict=True), average="macro"))


if __name__ == "__main__":
    main()
