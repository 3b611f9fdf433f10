"""Scores the finding of earlier issues on each history, beside TF-IDF, with and without the sentence model.

python -m benchmarks.duplicates HISTORY...               with the shipped weights
python -m benchmarks.duplicates --leave-out HISTORY...   each with weights that were fitted on the others only

To score other methods in the same run, put their predictions in the --keep folder as HISTORY.METHOD.jsonl.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from benchmarks.scoring import Prediction, tallies
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.backtest.scoring import nearest_earlier
from tracetriage.evaluate.simulator import simulate
from tracetriage.evaluate.timeline import Opening, timeline
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.features.feature import Findings
from tracetriage.files.histories import HistoryFile, read_history
from tracetriage.search.issues.weights import Model
from tracetriage.search.vectors import Encode
from tracetriage.settings import load_settings
from tracetriage.training.duplicates import fit_model
from tracetriage.training.examples import training_set

FIGURES = [
    "recall@1",
    "recall@3",
    "recall@10",
    "pointer@3",
    "issues_shown",
    "issues_shown_precision",
    "issues_likely",
    "issues_covered",
    "flag_precision",
    "flag_recall",
]

Predictions = dict[int, Prediction]


def predicted(file: HistoryFile, model: Model | None, encode: Encode | None) -> Predictions:
    predictions = {}
    for step in simulate(file.threads, file.placed(Project()), model, encode):
        found = DUPLICATES.find(step.case, Findings())
        named = ([each.issue.number for each in found.of_tier(tier)] for tier in ("likely", "related", "covered_by"))
        predictions[step.final.issue.number] = Prediction(found.ranked, *named)
    return predictions


def searched(openings: list[Opening]) -> Predictions:
    issues = [opening.final.issue for opening in openings]
    return {issue.number: Prediction(list(near)) for issue, near in zip(issues, nearest_earlier(issues), strict=True)}


def kept(folder: Path, name: str) -> dict[str, Predictions]:
    methods = {}
    for path in sorted(folder.glob(f"{name}.*.jsonl")):
        lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        methods[path.stem.partition(".")[2]] = {
            line["number"]: Prediction(*(line.get(key, ()) for key in Prediction._fields)) for line in lines
        }
    return methods


def print_rows(name: str, file: HistoryFile, methods: dict[str, Predictions]) -> None:
    openings = [replace(opening, changes=[]) for opening in timeline(file.threads)]
    repository = file.placed(Project()).full_name or openings[-1].repository or ""
    for method, predictions in {"TF-IDF": searched(openings), **methods}.items():
        found = tallies(file, repository, predictions)
        cells = (f"{sum(found[it]) / len(found[it]):.3f}" if any(found[it]) else "-" for it in FIGURES)
        print("|", " | ".join([name, method, str(len(found["recall@3"])), *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", type=Path, nargs="+")
    parser.add_argument("--leave-out", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the predictions")
    arguments = parser.parse_args()
    if arguments.leave_out and len(arguments.histories) < 2:
        parser.error("--leave-out needs two or more histories")
    encode = batch_encoder(load_settings(), fetch=True)
    taught = arguments.histories if arguments.leave_out else []
    sets = {path: training_set(read_history(path).threads, encode) for path in taught}
    print("| history | method | marked |", " | ".join(FIGURES), "|\n" + "|---" * (len(FIGURES) + 3) + "|")
    for path in arguments.histories:
        name, file = path.name.partition(".")[0], read_history(path)
        model = fit_model([each for other, each in sets.items() if other != path]) if sets else None
        methods = {"words": predicted(file, model, None)}
        if encode:
            methods["words and vectors"] = predicted(file, model, encode)
        print_rows(name, file, (kept(arguments.keep, name) if arguments.keep else {}) | methods)
        if arguments.keep:
            lines = (json.dumps({"number": n, **said._asdict()}) for n, said in [*methods.values()][-1].items())
            arguments.keep.mkdir(parents=True, exist_ok=True)
            (arguments.keep / f"{name}.jsonl").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
