"""Scores the reporter's version on random issues. cases/versions.json has a model-labelled answer for each number.

python -m benchmarks.versions TRACKERS_FOLDER
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

from tracetriage.read import read_report
from tracetriage.read.product import product_names, product_version

LABELS = Path(__file__).parent / "cases" / "versions.json"


def score(tracker: Path, name: str, labels: dict[str, str | None]) -> str:
    right, total = Counter[bool](), Counter[bool]()
    with gzip.open(tracker, "rt", encoding="utf-8") as lines:
        for issue in map(json.loads, lines):
            if (number := str(issue["number"])) in labels:
                found = product_version(read_report(issue["title"], issue["body"] or ""), product_names(name))
                total[labels[number] is not None] += 1
                right[labels[number] is not None] += found == labels[number]
    return f"right for {right[True]} of {total[True]} that state one; null for {right[False]} of {total[False]} others"


def main(trackers: Path) -> None:
    for name, labels in json.loads(LABELS.read_text("utf-8")).items():
        print(f"{name}: {score(trackers / f'{name}.jsonl.gz', name, labels)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
