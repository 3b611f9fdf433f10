"""A small past: #2 repeats #1 and was marked, #5 repeats #4 and is still open, and #3 is a known problem."""

import json

from click.testing import CliRunner

from tests.search.stories import CRASH, CRASH_AGAIN, SAME
from tracetriage.cli import main

EXPORT, EXPORT_AGAIN = SAME["same trace, ordinary error"]
MEMORY = ("Training stops", "```\nRuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB\n```")


def line(number, story, **fields):
    opened = {"created_at": f"2024-01-{number:02}T00:00:00Z", "user": {"login": f"reporter-{number}"}, "state": "open"}
    return {"number": number, "title": story[0], "body": story[1], **opened, **fields}


def closed(day, **fields):
    return {"state": "closed", "closed_at": f"2024-01-{day:02}T12:00:00Z", **fields}


LINES = [
    line(1, CRASH, **closed(20, state_reason="completed")),
    line(2, CRASH_AGAIN, **closed(2, state_reason="duplicate", duplicate_of=1)),
    line(3, MEMORY),
    line(4, EXPORT),
    line(5, EXPORT_AGAIN),
    line(6, ("Add a dark theme", "The window is too bright at night.")),
]


def saved(folder, lines):
    (folder / "history.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    return folder / "history.jsonl"


def backtest(*arguments, **environment):
    # Unless a test names the fake GitHub there is no token, so no request is made.
    environment = dict.fromkeys(["GITHUB_TOKEN", "GITHUB_API_URL", "GITHUB_SERVER_URL"]) | environment
    return CliRunner().invoke(main, ["backtest", *map(str, arguments)], env=environment, catch_exceptions=False)
