"""Measures what 2,000 sections cost beside a tracker's issues: reading them, memory, and a search.

python -m benchmarks.docs_scale HISTORY DOCS

The pages are the newest of the file, and then their older versions under other names. Times are CPU time.
"""

import sys
import tracemalloc
from collections import deque
from pathlib import Path
from time import process_time

from benchmarks.pulls_scale import QUERIES, timed
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.simulator import simulate
from tracetriage.files.docs import read_docs
from tracetriage.files.histories import read_history
from tracetriage.read.pages import read_page
from tracetriage.search.docs.index import DocsIndex, section_vectors
from tracetriage.search.docs.ranking import best_sections
from tracetriage.settings import load_settings

SECTIONS = 2000


def main(history: Path, docs: Path) -> None:
    file, encode = read_history(history), batch_encoder(load_settings(), fetch=True)
    case = deque(simulate(file.threads, file.placed(Project()), encode=encode), maxlen=1)[0].case
    assert case.history
    issues, pages, count = case.history.index, {}, 0
    for place, page in enumerate(reversed(read_docs(docs, case.project.config.docs))):
        if page.text and count < SECTIONS:
            path = f"{place}/{page.path}" if page.path in pages else page.path
            pages[path] = page.text, section_vectors(read_page(path, page.text), encode)
            count += len(pages[path][1])

    def built() -> DocsIndex:
        index = DocsIndex()
        for path, (text, vectors) in pages.items():
            index.put(path, read_page(path, text), vectors)
        assert index.table
        return index

    started, index = process_time(), built()
    print(f"| read and index {len(index):,} sections (s) | {process_time() - started:.1f} |")
    tracemalloc.start()
    index = built()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"| memory, measured and as it reckons (MB) | {held / 1e6:.0f}, {index.nbytes / 1e6:.0f} |")
    timed(
        "for a new issue",
        lambda it: best_sections(it, index, issues, case.project),
        list(issues.entries.values())[-QUERIES:],
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    main(*map(Path, sys.argv[1:]))
