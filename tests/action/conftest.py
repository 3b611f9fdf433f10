import json
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from tests.reports import PING_ON_CALL
from tracetriage.action import run_action
from tracetriage.action.workflow import read_workflow
from tracetriage.settings import Settings

WORKFLOW = ".github/workflows/tracetriage.yml"
HISTORY = ".github/workflows/tracetriage-history.yml"
DAY = 86_400


@dataclass
class Runner:
    """Acts out action.yml: each run gets a fresh copy of the cache, and saves it only if it says so."""

    github: object
    repo: object
    folder: Path
    permissions: dict | None = None

    def __post_init__(self):
        self._saved = {}
        self._runs = count()
        self.progress = []

    @property
    def entries(self):
        """The folder of each cache entry that is left, oldest first."""
        return [folder for entry, folder in self._saved.items() if entry in self.repo.caches]

    @property
    def cache(self):
        return self.entries[-1] if self.entries else None

    def cached(self):
        """All that a fork's pull request could read."""
        return b"".join(path.read_bytes() for folder in self.entries for path in folder.iterdir())

    def environment(self, event=None):
        """For the given event, or the schedule."""
        run = self.folder / f"run-{next(self._runs)}"
        run.mkdir()
        if self.cache:
            shutil.copytree(self.cache, run / "data")
        (run / "event.json").write_text(json.dumps(event.payload if event else {"schedule": "0 0 * * *"}))
        return {
            "GITHUB_EVENT_NAME": event.event if event else "schedule",
            "GITHUB_EVENT_PATH": str(run / "event.json"),
            "GITHUB_TOKEN": self.github.actions_token(self.repo, self.permissions),
            "GITHUB_REPOSITORY": self.repo.full_name,
            "GITHUB_WORKFLOW_REF": f"{self.repo.full_name}/{WORKFLOW if event else HISTORY}@refs/heads/main",
            "GITHUB_REF": "refs/heads/main",
            "GITHUB_OUTPUT": str(run / "output"),
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_SERVER_URL": self.github.web_url,
            "DATA_DIR": str(run / "data"),
        }

    async def handle(self, event=None, **changes):
        """The latest event, unless one is given."""
        event = event or self.github.last_event
        title, place = event.payload.get("issue", {}).get("title", ""), len(self.repo.runs)
        self.repo.runs.append((title, None))
        summary = await self._run(self.environment(event) | changes)
        self.repo.runs[place] = title, "success"
        return summary

    async def index(self, **changes):
        environment = self.environment() | changes
        try:
            return await self._run(environment)
        finally:
            output = Path(environment["GITHUB_OUTPUT"])
            if output.exists() and output.read_text() == "save=true\n":  # noqa: ASYNC240
                entry = next(self.github.small_ids)
                self.repo.caches[entry], self._saved[entry] = f"tracetriage-2-{entry}-1", Path(environment["DATA_DIR"])

    async def open_issue(self, report, by="reporter"):
        issue = self.github.open_issue(self.repo, *report, by=by)
        await self.handle()
        return issue

    async def say(self, issue, body, by="maintainer"):
        comment = self.github.comment(issue, body, by=by)
        await self.handle()
        return comment

    async def _run(self, environment):
        values = {name.lower(): value for name, value in environment.items()}
        quick = {"write_interval_seconds": 0, "retry_seconds": 0.01, "max_attempts": 3, "upstream_wait_seconds": 20}
        return await run_action(
            Settings(**values, **quick, database_url=None), read_workflow(environment), self.progress.append
        )


@pytest.fixture
def runner(github, tmp_path):
    """No cache yet. The workflow was added a day ago."""
    repo = github.create_repository(files=PING_ON_CALL, labels=["gpu"])
    github.clock.skew = -DAY
    github.push(repo, {WORKFLOW: "name: tracetriage"})
    github.clock.skew = 0
    github.push(repo, {HISTORY: "name: tracetriage history"})
    return Runner(github, repo, tmp_path)


@pytest.fixture(params=["warm cache", "no cache"])
async def action(request, runner):
    if request.param == "warm cache":
        await runner.index()
    return runner
