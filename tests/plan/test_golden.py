"""Whole comments. To accept a change, run these with UPDATE_GOLDEN=1 and read the difference."""

import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.plan.scene import CRASH, KNOWN, catalog, plan_for, project, thread
from tracetriage import triage
from tracetriage.issue import Issue
from tracetriage.match.findings import Duplicate, Findings, Pattern, Reason, UpstreamLink, Verdicts
from tracetriage.plan import make_plan
from tracetriage.plan.marker import Done

CLOSED = {"state": "closed", "closed_at": datetime(2026, 3, 4, tzinfo=UTC)}
SAME = (Reason("same error", ("KeyError: 'rowid'",)), Reason("same three innermost frames"))
NATIVE = """\
Program received signal SIGSEGV, Segmentation fault.
#0  0x00005555555551a1 in widgets::Cache::read (this=0x0) at csrc/cache.cc:52
#1  0x00005555555551f0 in widgets::start () at csrc/start.cc:9
"""
DEEP = "Traceback (most recent call last):\n{}RecursionError: too deep".format(
    '  File "/venv/site-packages/widgets/sheet.py", line 41, in save\n'
    + "".join(f'  File "/venv/site-packages/tables/tree.py", line {n}, in step{n}\n' for n in range(1, 12))
    + '  File "/venv/site-packages/tables/tree.py", line 70, in walk\n' * 30
)


def with_findings(body, **findings):
    return make_plan(triage.read(thread(body), project()), Findings(**findings), project())


SCENES = {
    "known-problem": lambda: plan_for(
        thread(KNOWN), project("ping: {problems: {stale-cache: [acme/storage, cache-owner]}}")
    ),
    "own-crash": lambda: plan_for(
        thread(CRASH + "Ubuntu 24.04, Python 3.12"), project(codeowners="widgets/io/ @acme/io")
    ),
    "own-frame-far-out": lambda: plan_for(thread(DEEP), project(codeowners="* @maintainer")),
    "duplicates": lambda: with_findings(
        CRASH,
        duplicates=(
            Duplicate(Issue("Sheet.save() fails with no rows", number=41), 0.9, "likely", SAME),
            Duplicate(
                Issue("Empty sheets crash", number=17, state_reason="completed", **CLOSED), 0.8, "likely", SAME[1:]
            ),
            Duplicate(
                Issue("Drop rowid", number=9, state_reason="not_planned", **CLOSED),
                0.3,
                "related",
                (Reason("both mention", ("rowid",)),),
            ),
        ),
    ),
    "upstream-and-pattern": lambda: with_findings(
        "It works on tables 1.9 but fails on tables 2.0.",
        upstream=(UpstreamLink("https://github.com/acme/tables/issues/7", "No rowid since #6", "closed", SAME[:1]),),
        pattern=Pattern(4, "crash", ("tables 2.0", "Windows"), "widgets 3.1"),
    ),
    "named-symptom": lambda: plan_for(
        thread(NATIVE), project(catalog=catalog("kind: symptom")), None, Verdicts(known="stale-cache")
    ),
    "trace-alone": lambda: plan_for(thread(CRASH), project("speak_for: trace", tree=frozenset())),
    "question": lambda: plan_for(thread("I get an error. Please help.")),
    "nothing-found": lambda: plan_for(thread("Dark mode, please."), asked=True),
    "confirmed": lambda: plan_for(thread("Same here."), verdicts=Verdicts(duplicate_of=41), asked=True),
    "withdrawn": lambda: plan_for(thread("Never mind."), done=Done(True, ("maintainer",), ("cache",))),
}


@pytest.mark.parametrize("name", SCENES)
def test_comment(name):
    golden, comment = Path(__file__).parent / "golden" / f"{name}.md", SCENES[name]().comment + "\n"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(comment, "utf-8")
    assert comment == golden.read_text("utf-8")
