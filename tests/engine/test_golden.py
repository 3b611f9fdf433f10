"""Whole comments. To accept a change, run these with UPDATE_GOLDEN=1 and read the difference."""

import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.engine.scene import CRASH, KNOWN, problems, project, thread, triaged
from tracetriage.domain.effect import Done
from tracetriage.domain.issue import Issue
from tracetriage.domain.reason import Reason
from tracetriage.domain.verdict import Ruling
from tracetriage.engine import open_case
from tracetriage.engine.pipeline import decide
from tracetriage.features.duplicates.feature import EarlierIssues
from tracetriage.features.feature import Findings
from tracetriage.features.upstream.ranking import UpstreamLink
from tracetriage.read.replies import Answer
from tracetriage.search.issues.matching import Duplicate
from tracetriage.search.issues.patterns import Pattern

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


def with_findings(body, upstream=(), **earlier):
    found = Findings({"duplicates": EarlierIssues(**earlier), "upstream": upstream})
    return decide(open_case(thread(body), project()), found)


SCENES = {
    "known-problem": lambda: triaged(
        thread(KNOWN), project("ping: {problems: {stale-cache: [acme/storage, cache-owner]}}")
    ),
    "own-crash": lambda: triaged(
        thread(CRASH + "Ubuntu 24.04, Python 3.12"), project(codeowners="widgets/io/ @acme/io")
    ),
    "own-frame-far-out": lambda: triaged(thread(DEEP), project(codeowners="* @maintainer")),
    "duplicates": lambda: with_findings(
        CRASH,
        duplicates=(
            Duplicate(Issue("Sheet.save() fails with no rows", number=41), 0.9, "likely", SAME, same_crash=True),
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
    "may-be-the-same": lambda: with_findings(
        "Dark mode, please.",
        duplicates=(Duplicate(Issue("A dark theme", number=41), 0.8, "likely", (Reason("both mention", ("dark",)),)),),
        is_request=True,
    ),
    "covered": lambda: with_findings(
        "The menu is unreadable in dark mode.",
        duplicates=(
            Duplicate(
                Issue("Tracking: dark mode", number=12),
                0.8,
                "covered_by",
                (Reason("both mention", ("dark", "mode")),),
                answer=Answer(5, "Menus keep the light colours for now. Set `menu.theme` to change them."),
            ),
        ),
    ),
    "upstream-and-pattern": lambda: with_findings(
        "It works on tables 1.9 but fails on tables 2.0.",
        upstream=(UpstreamLink("https://github.com/acme/tables/issues/7", "No rowid since #6", "closed", SAME[:1]),),
        pattern=Pattern(4, "crash", ("tables 2.0", "Windows"), "widgets 3.1"),
    ),
    "named-symptom": lambda: triaged(
        thread(NATIVE), project(problem_files=problems("kind: symptom")), None, Ruling(known="stale-cache")
    ),
    "trace-alone": lambda: triaged(thread(CRASH), project("speak_for: trace", tree=frozenset())),
    "question": lambda: triaged(thread("I get an error. Please help.")),
    "nothing-found": lambda: triaged(thread("Dark mode, please."), asked=True),
    "confirmed": lambda: triaged(thread("Same here."), ruling=Ruling(duplicate_of=41), asked=True),
    "withdrawn": lambda: triaged(thread("Never mind."), done=Done(True, ("maintainer",), ("cache",))),
}


@pytest.mark.parametrize("name", SCENES)
def test_comment(name):
    golden, comment = Path(__file__).parent / "golden" / f"{name}.md", SCENES[name]().comment + "\n"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(comment, "utf-8")
    assert comment == golden.read_text("utf-8")
