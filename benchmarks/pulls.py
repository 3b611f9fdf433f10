"""Scores the matching of pull requests with issues, on each history that has NAME.pulls.jsonl.gz beside it.

python -m benchmarks.pulls TRACKERS SCORERS               with the shipped weights
python -m benchmarks.pulls TRACKERS SCORERS --leave-out   each with weights that were fitted on the others only

TRACKERS is a folder or one history. --keep FOLDER leaves there each history's predictions and left-out weights, which a
later run uses again, and two samples to read, in an order that hides their scores: NAME.unlinked.txt has suggestions on
pull requests that named no issue, and NAME.fixed.txt the first rows of "Maybe fixed".
"""

import argparse
import importlib
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tracetriage.domain.issue import Repository
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.engine import triage
from tracetriage.evaluate.pull_truth import PullTruth
from tracetriage.evaluate.readings import END
from tracetriage.evaluate.simulator import PullStep, Simulation, Step
from tracetriage.files.pulls import read_releases
from tracetriage.read.signature import main_trace
from tracetriage.review.fixed import likeliest, possible_fixes
from tracetriage.search.pulls.history import PullHistory
from tracetriage.search.pulls.weights import PullModel
from tracetriage.search.vectors import Encode
from tracetriage.settings import load_settings
from tracetriage.text.citations import own_citations
from tracetriage.training.provenance import write_weights
from tracetriage.training.pull_examples import Example, pull_examples
from tracetriage.training.pulls import fit_pull_model
from tracetriage.training.trackers import Tracker, with_pulls

SAMPLE = 50
MAX_TEXT, MAX_REPLY, MAX_REPLIES = 1500, 400, 8

Pair = tuple[int, int]  # an issue and a pull request


@dataclass
class Played:
    predictions: list[dict[str, Any]] = field(default_factory=list)
    figures: defaultdict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    unlinked: list[Pair] = field(default_factory=list)
    fixed: list[Pair] = field(default_factory=list)  # likeliest first


def play(tracker: Tracker, model: PullModel | None, encode: Encode | None) -> Played:
    listed = tracker.files[1].with_name(tracker.files[1].name.replace(".pulls.", ".releases."))
    project, releases = Project(Repository(0, tracker.repository)), read_releases(listed) if listed.exists() else ()
    simulation = Simulation(project, None, encode, releases, PullHistory(model))
    played, truth = Played(), PullTruth(tracker.pulls, tracker.repository)
    learning = tracker.threads[len(tracker.threads) // 4].issue.number
    for step in simulation.play(tracker.threads, tracker.pulls):
        if isinstance(step, PullStep):
            pull, said = step.final, step.prediction
            played.predictions.append({"number": pull.number, **said})
            if pull.number > learning and not pull.closes and said["addresses_shown"]:
                named = own_citations([pull.title, pull.body], tracker.repository)
                played.unlinked += [(it, pull.number) for it in said["addresses_shown"] if it not in named]
        else:
            played.predictions.append({"number": step.final.issue.number, **triage(step.case).prediction})
            for name, outcome in blame(step, truth, played.predictions[-1]["suspects"]):
                played.figures[name].append(outcome)
    simulation.advance(END)
    still_open = (each.issue for each in tracker.threads if each.issue.state == "open")
    links = (
        link for it in still_open for link in possible_fixes(it.number, simulation.history, simulation.pulls, False)
    )
    played.fixed = [(link.number, link.pull) for link in likeliest(links) if not link.is_named]
    return played


def blame(step: Step, truth: PullTruth, suspects: list[int]) -> Iterator[tuple[str, bool]]:
    """Few reports name a version that worked, so it also supposes that they had: the last before the blamed merge."""
    case, blamed = step.case, truth.blamed(step.final)
    dates = [each.published_at for each in case.project.releases if each.published_at]
    merges = [at for number in blamed if (at := truth.pulls[number].merged_at)]
    if not (case.pulls and case.history and merges and dates and min(dates) < min(merges) <= max(dates)):
        return
    yield "blamed: has suspects", bool(suspects)
    if suspects:
        yield "blamed@3", not blamed.isdisjoint(suspects)
    trace, report = main_trace(case.reading.report.traces), case.history.index.entries[case.thread.issue.number]
    files = [frame.file for frame in trace.frames if frame.file] if trace else []
    works = max(date for date in dates if date < min(merges))
    supposed = case.pulls.suspects(report, works, max(dates), files)
    yield "blamed@3, supposed", any(each.pull.number in blamed for each in supposed)


def sample_text(tracker: Tracker, pairs: Iterable[Pair]) -> str:
    threads, pulls = {it.issue.number: it for it in tracker.threads}, {it.number: it for it in tracker.pulls}
    lines = []
    for number, other in sorted(pairs):
        thread, issue, pull = threads[number], threads[number].issue, pulls[other]
        replies = thread.comments[:2] + thread.comments[2:][2 - MAX_REPLIES :]
        lines += [
            f"===== {tracker.name}: issue {number}, pull request {other}",
            f"ISSUE by {issue.author}, opened {issue.created_at}, closed {issue.closed_at}: {issue.title}",
            issue.body[:MAX_TEXT],
            *(f"REPLY by {it.author}, {it.created_at}: {it.body[:MAX_REPLY]}" for it in replies),
            f"PULL REQUEST by {pull.author}, opened {pull.created_at}, merged {pull.merged_at}: {pull.title}",
            pull.body[:MAX_TEXT],
            f"FILES {' '.join(pull.files[:10])}\n",
        ]
    return "\n".join(lines)


def main(keep: Path, arguments: argparse.Namespace) -> None:
    sys.path.insert(0, str(arguments.scorers))
    scorer = importlib.import_module("score_sources")
    encode = batch_encoder(load_settings(), fetch=True)
    trackers = {tracker.name: tracker for tracker in with_pulls(arguments.trackers)}

    @cache
    def examples(name: str) -> list[Example]:
        return pull_examples(trackers[name], encode)

    for name, tracker in trackers.items():
        weights = keep / f"{name}.weights.json"
        if arguments.leave_out and not weights.exists():
            write_weights(
                fit_pull_model([it for other in trackers if other != name for it in examples(other)]), weights
            )
        played = play(tracker, PullModel.load(weights) if arguments.leave_out else None, encode)
        issues, pulls = (scorer.read_lines(str(path)) for path in tracker.files)
        figures = scorer.tallies(issues, played.predictions, tracker.repository.partition("/")[2], pulls)
        for figure, values in (figures | played.figures).items():
            print(f"| {name} | {figure} | {sum(values) / len(values):.3f} | {sum(values)} of {len(values)} |")
        print(f"| {name} | rows of Maybe fixed | {len(played.fixed)} | |", flush=True)
        unlinked = random.Random(0).sample(played.unlinked, min(SAMPLE, len(played.unlinked)))
        files = {
            "jsonl": "\n".join(map(json.dumps, played.predictions)),
            "unlinked.txt": sample_text(tracker, unlinked),
            "fixed.txt": sample_text(tracker, played.fixed[:SAMPLE]),
        }
        for ending, text in files.items():
            (keep / f"{name}.{ending}").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trackers", type=Path)
    parser.add_argument("scorers", type=Path)
    parser.add_argument("--leave-out", action="store_true")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (folder := given.keep or Path(temporary)).mkdir(parents=True, exist_ok=True)
        main(folder, given)
