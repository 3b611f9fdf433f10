"""A small repository with problems of its own, so that retraining the shipped ones changes no test here."""

from dataclasses import replace
from datetime import UTC, datetime

from tracetriage.config import parse_config
from tracetriage.domain.effect import Done
from tracetriage.domain.issue import Comment, Issue, Repository, Thread
from tracetriage.domain.project import Project
from tracetriage.engine import open_case, triage
from tracetriage.search.issues.history import History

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


def problems(extra=""):
    return (("stale-cache.yml", STALE_CACHE + extra),)


def project(config="", **fields):
    defaults = {"repository": Repository(1, "acme/widgets"), "problem_files": problems(), "tree": TREE}
    return Project(config=parse_config(config), **defaults | fields)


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
        known.put(issue, open_case(Thread(issue), project()).reading.digest)
    return known


def triaged(conversation, where=None, done=None, ruling=None, **known):
    case = open_case(conversation, where or project(), ruling)
    return triage(replace(case, done=done or Done(), **known))
