"""What the language model at LLM_URL tells on 50 marked duplicates and 100 random issues of each history.

python -m benchmarks.language_model HISTORY... [--weights FOLDER] [--told FILE]

FOLDER has NAME.json for each history: weights that were fitted without it. FILE gets each pair that is told.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.backtest.past import read_past
from tracetriage.evaluate.backtest.trial import Result, Trial
from tracetriage.evaluate.simulator import simulate
from tracetriage.features.feature import Findings
from tracetriage.features.findings import DUPLICATES
from tracetriage.llm.batch import batch_reader
from tracetriage.search.issues.weights import Model
from tracetriage.settings import Settings, load_settings
from tracetriage.text.quoting import reasons_text

MARKED, RANDOM = 50, 100


def replayed(path: Path, model: Model | None, settings: Settings, seed: int) -> Trial:
    past = read_past(path, Project())
    trial = Trial(past, MARKED + RANDOM, MARKED, seed)
    for step in simulate(past.threads, past.project, model, batch_encoder(settings, fetch=True)):
        step = replace(step, case=replace(step.case, has_model=trial.wants(step.final.issue.number)))
        found = Findings({DUPLICATES.name: DUPLICATES.find(step.case, Findings())})
        if step.case.has_model:
            trial.note(step, found)
    return trial


def rows(name: str, result: Result) -> list[dict[str, object]]:
    return [
        {"history": name, "sample": sample, "issue": each.issue.number, "earlier": match.issue.number}
        | {"tier": match.tier, "confidence": match.confidence, "linked": match.issue.number in each.linked}
        | {"evidence": reasons_text(match.reasons), "answer": match.answer and match.answer.text}
        for sample, group in (("marked", result.marked), ("random", result.random))
        for each in group.issues
        for match in each.with_model
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", type=Path, nargs="+")
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--told", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments, settings, told = parser.parse_args(), load_settings(), []
    for path in arguments.histories:
        name = path.name.partition(".")[0]
        model = Model.load(arguments.weights / f"{name}.json") if arguments.weights else None
        trial = replayed(path, model, settings, arguments.seed)
        with batch_reader(settings) as reader:
            print(trial.cost(reader))
            result = trial.run(reader)
        for sample, group in (("marked", result.marked), ("random", result.random)):
            print(f"{name}, {len(group.issues)} {sample}: without {group.without}, with {group.with_model}")
        print("not read:", sum(bool(each.fault) for each in result.issues), flush=True)
        told += rows(name, result)
    if arguments.told:
        arguments.told.write_text("".join(json.dumps(row) + "\n" for row in told), encoding="utf-8")


if __name__ == "__main__":
    main()
