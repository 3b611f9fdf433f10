"""What only real trackers show."""

import random
import re
import tracemalloc
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from tests.needs import sample
from tests.search.stories import START
from tracetriage.domain.issue import Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case, triage
from tracetriage.evaluate.simulator import simulate
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.search import frequencies
from tracetriage.search.digest import Digest
from tracetriage.search.issues.history import History
from tracetriage.training.trackers import issues_by_project


@pytest.fixture(scope="module")
def react():
    issues = [issue for name, issue in issues_by_project(sample("trackers/nlbse2024.jsonl.gz")) if "react" in name]
    random.Random(0).shuffle(issues)
    return [Thread(replace(it, number=n, created_at=START + timedelta(days=n))) for n, it in enumerate(issues, 1)]


@pytest.mark.slow
def test_a_much_repeated_error_is_caught(react):
    earlier, caught = defaultdict(set), []
    for step in simulate(react, Project()):
        issue = step.final.issue
        field = re.search(r"Error message \(automated\)\s+(?!_No response_)([^#\s].*)", issue.body)
        if field:
            same = earlier[re.sub(r"\d+", "", field[1].strip())]
            if len(same) >= 3:
                likely = triage(step.case).found[DUPLICATES].of_tier("likely")
                caught.append(any(each.issue.number in same for each in likely))
            same.add(issue.number)
    print(f"{sum(caught)} of {len(caught)}")
    assert len(caught) > 40
    assert np.mean(caught) >= 0.9


def test_fifty_issues_take_under_a_megabyte_and_the_history_knows_how_much(react):
    stored = [(each.issue, open_case(each, Project()).reading.digest.to_bytes()) for each in react[:50]]

    def indexed():
        history = History()
        for issue, data in stored:
            history.put(issue, Digest.from_bytes(data), random.Random(issue.number).randbytes(768))
        history.rank(issue, history.digest(issue.number))
        return history

    indexed()  # fills the caches that all repositories share
    tracemalloc.start()
    history = indexed()
    taken = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert taken < 1_000_000
    assert history.nbytes == pytest.approx(taken, rel=0.25)


def test_counts_are_the_same_before_and_after_they_become_a_table(monkeypatch):
    monkeypatch.setattr(frequencies, "MAX_LISTED", 150)
    chance, counted, expected = np.random.default_rng(0), frequencies.Counts(), np.zeros(300)
    for change in [1, 1, -1] * 5:
        slots = chance.integers(0, 300, 30, np.int32)
        counted.add(slots, change)
        expected[slots] += change
        assert counted[np.arange(300, dtype=np.int32)].tolist() == expected.tolist()
    assert counted.nbytes == 4 * frequencies.SLOTS
