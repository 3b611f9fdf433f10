"""A small repository with problems of its own, so that retraining the shipped ones changes no test here."""

from datetime import UTC, datetime
from functools import cache

from tracetriage import triage
from tracetriage.config import parse_config
from tracetriage.issue import Comment, Issue, Repository, Thread
from tracetriage.match.duplicates.history import History
from tracetriage.match.findings import Verdicts
from tracetriage.match.problems.catalog import load_catalog
from tracetriage.plan import make_plan
from tracetriage.plan.marker import Done

STALE_CACHE = """\
title: Stale widget cache
explanation: The cache on disk was written by another version.
signs: widget cache checksum mismatch
advice: [Delete `~/.cache/widgets` and run again., Give each version a cache folder of its own.]
ask: [os, python]
threads:
  - {url: "https://github.com/acme/engine/issues/7", title: The cache format changes without a new header}
"""
CRASH = """\
Saving a sheet with no rows fails:
```
Traceback (most recent call last):
  File "/home/reporter/report.py", line 9, in <module>
    sheet.save()
  File "/venv/lib/site-packages/widgets/sheet.py", line 41, in save
    write_rows(self)
  File "/venv/lib/site-packages/widgets/io/rows.py", line 18, in write_rows
    first = table.column("rowid")
  File "/venv/lib/site-packages/tables/rows.py", line 230, in column
    return self._columns[name]
KeyError: 'rowid'
```
"""
KNOWN = "It stops at start-up with:\n```\nRuntimeError: widget cache checksum mismatch\n```"
TREE = frozenset({"widgets/__init__.py", "widgets/sheet.py", "widgets/io/rows.py"})


@cache
def catalog(extra=""):
    return load_catalog({"stale-cache.yml": STALE_CACHE + extra})


def project(config="", **fields):
    defaults = {"repository": Repository(1, "acme/widgets"), "catalog": catalog(), "tree": TREE}
    return triage.Project(config=parse_config(config), **defaults | fields)


def thread(body, *replies, title="It fails", staff=("maintainer",), **fields):
    """`replies` are (author, text) pairs."""
    defaults = {"number": 900, "author": "reporter", "created_at": datetime(2026, 6, 1, tzinfo=UTC)}
    comments = tuple(Comment(index, text, by, (by or "").endswith("[bot]")) for index, (by, text) in enumerate(replies))
    return Thread(Issue(title, body, **defaults | fields), comments, frozenset(staff))


def history(*issues):
    """`issues` among unrelated ones, which give words their rarity."""
    parts = ["toolbar", "printer", "theme", "font", "menu", "chart", "locale", "plugin", "search", "zoom"]
    wishes = ["Document the {}", "Let the {} be hidden", "The {} looks blurry", "Rename the {} option"]
    titles = [wish.format(part) for part in parts for wish in wishes]
    others = [Issue(title, f"{title}, please.", 100 + index) for index, title in enumerate(titles)]
    known = History()
    for issue in [*others, *issues]:
        known.put(issue, triage.read(Thread(issue), project()).digest)
    return known


def plan_for(conversation, where=None, done=None, verdicts=None, asked=False):
    where, verdicts = where or project(), verdicts or Verdicts()
    reading = triage.read(conversation, where, verdicts)
    return make_plan(reading, triage.match(reading, where, verdicts), where, done or Done(), verdicts, asked)
