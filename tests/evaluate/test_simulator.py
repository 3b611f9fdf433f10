import json
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from benchmarks.scoring import Prediction, tallies
from tests.needs import sample, sentence_model
from tests.search.stories import CRASH, CRASH_AGAIN, OTHERS, START, filed
from tracetriage.domain.issue import Comment, Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import Encoder
from tracetriage.engine import open_case, triage
from tracetriage.evaluate.simulator import simulate
from tracetriage.evaluate.timeline import timeline
from tracetriage.features.duplicates.feature import DUPLICATES
from tracetriage.files.histories import read_history


def reply(day, text, by, **fields):
    return Comment(0, text, by, created_at=START + timedelta(days=day), **fields)


def found(threads, encode=None):
    return [triage(step.case).found[DUPLICATES] for step in simulate(threads, Project(), encode=encode)]


@pytest.fixture(scope="module")
def real():
    return read_history(sample("trackers/shellcheck.jsonl.gz"))


def test_a_trace_in_a_reply_counts_from_the_day_of_the_reply():
    first = Thread(filed(1, ("It broke", "No idea why."))[0], (reply(2.5, CRASH[1], "reporter-1"),))
    before, after = (found([first, Thread(filed(day, CRASH_AGAIN)[0])])[1] for day in (2, 3))
    assert not before.duplicates
    assert 1 in [each.issue.number for each in after.of_tier("likely")]


def test_the_simulator_indexes_what_the_service_reads_from_the_whole_thread(real):
    project, known = Project(Repository(1, "koalaman/shellcheck")), {}
    last = replace(real.threads[-1], comments=())  # by then the others' replies are all known
    for step in simulate([*real.threads[1500:1560], last], project):
        known |= {thread.issue.number: thread for thread in step.changed}
    assert len(known) > 20
    for number, thread in known.items():
        ours, theirs = step.case.history.digest(number), open_case(thread, project).reading.digest
        # Neither a problem nor an environment that only a reply tells of is matched by.
        assert replace(ours, problem=theirs.problem, facts=theirs.facts, discussion=theirs.discussion) == theirs
        assert replace(ours.discussion, answer=None) == replace(theirs.discussion, answer=None)


@pytest.mark.slow
def test_cutting_a_history_and_its_replies_short_changes_no_earlier_prediction(real):
    threads, encode = real.threads[:330], Encoder(sentence_model())
    cut = threads[299].issue.created_at
    short = [replace(it, comments=tuple(c for c in it.comments if c.created_at < cut)) for it in threads[:300]]
    assert found(short, encode) == found(threads, encode)[:300]


@pytest.mark.parametrize(("role", "inferred"), [(None, True), ("NONE", False)])
def test_where_a_history_has_no_roles_whoever_has_answered_many_issues_is_staff(role, inferred):
    answered = [
        Thread(filed(n, OTHERS[0])[0], (reply(n + 0.5, "Hello", "helper", author_association=role),))
        for n in range(1, 13)
    ]
    own = [Thread(filed(n, OTHERS[1], author="helper", created_at=START + timedelta(n - 100))[0]) for n in (103, 120)]
    staff = {each.final.issue.number: each.thread.is_staff("helper") for each in timeline(answered + own)}
    assert (staff[103], staff[120]) == (False, inferred)


def test_whose_issues_they_are_shows_in_the_links_so_far():
    def links(n):
        return f"https://github.com/acme/widgets/issues/{n - 1} https://github.com/other/library/issues/{n + 500}"

    names = [each.repository for each in timeline(Thread(filed(n, ("Title", links(n)))[0]) for n in range(1, 9))]
    assert names == [None] * 5 + ["acme/widgets"] * 3


def test_the_figures_are_those_of_the_samples_own_scripts(real, tmp_path):
    numbers = [issue.number for issue in real.issues]
    near = (numbers[max(place - 10, 0) : place][::-1] for place in range(len(numbers)))
    said = {
        n: Prediction(each, each[:1] * (n % 2), each[1:3] * (n % 3 > 0)) for n, each in zip(numbers, near, strict=True)
    }
    lines = tmp_path / "predictions.jsonl"
    lines.write_text("\n".join(json.dumps({"number": n, **each._asdict()}) for n, each in said.items()))

    def script(name):
        command = [sys.executable, "-B", sample(f"bench/{name}.py"), sample("trackers/shellcheck.jsonl.gz"), lines]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    theirs = json.loads(script("score")) | {
        it.split()[0]: float(it.split()[1]) for it in script("score_actions").splitlines()
    }
    ours = {name: sum(each) / len(each) for name, each in tallies(real, "koalaman/shellcheck", said).items()}
    del ours["issues_likely"], ours["issues_covered"]
    assert ours == pytest.approx({name: theirs[name] for name in ours}, abs=0.003)
