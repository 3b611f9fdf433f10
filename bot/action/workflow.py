"""What the runner tells a step about its run."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..domain.errors import UserError, first_fault
from ..domain.job import DeleteJob, IssueJob, ThreadsJob
from ..github.access import ACTIONS_LOGIN
from ..jobs.draining import INSTALLATION
from ..jobs.events import jobs_for

_REQUIRED = ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_TOKEN")


@dataclass(frozen=True)
class Workflow:
    event: str
    payload: dict[str, Any] = field(repr=False)
    token: str = field(repr=False)
    login: str  # whose token it is
    repository: str
    file: str  # the workflow's path in the repository, or "" if it is kept elsewhere
    ref: str  # the branch or tag that it runs on
    output: str  # the file that takes the step's outputs

    @property
    def issues_file(self) -> str:
        """The two workflows find each other by name: NAME.yml and NAME-history.yml."""
        return re.sub(r"-history(\.ya?ml)$", r"\1", self.file)

    @property
    def history_file(self) -> str:
        return re.sub(r"(\.ya?ml)$", r"-history\1", self.issues_file or "tracetriage.yml")

    @property
    def takes_text_back(self) -> bool:
        return self.payload.get("action") in ("edited", "deleted", "transferred")

    def allow_saving(self) -> None:
        if self.output:
            with Path(self.output).open("a", encoding="utf-8") as outputs:
                outputs.write("save=true\n")

    @property
    def is_about_issue(self) -> bool:
        return self.event in ("issues", "issue_comment")

    def issue_job(self) -> IssueJob | DeleteJob | None:
        """Even an event that the service would skip gets one, as its run may have cancelled a waiting one."""
        if not self.is_about_issue:
            return None
        try:
            jobs = jobs_for(self.event, self.payload)
            if all(isinstance(job, ThreadsJob) for job in jobs):
                jobs = jobs_for("issues", {**self.payload, "action": "edited"})
        except ValidationError as error:
            raise UserError(f"GITHUB_EVENT_PATH: {first_fault(error)}") from None
        ours = (job.but(installation=INSTALLATION) for job in jobs if isinstance(job, IssueJob | DeleteJob))
        return next(ours, None)


def read_workflow(environment: Mapping[str, str]) -> Workflow:
    if missing := [name for name in _REQUIRED if not environment.get(name)]:
        raise UserError(f"{', '.join(missing)}: not set. This command runs in GitHub Actions, through action.yml")
    try:
        payload = dict(json.loads(Path(environment["GITHUB_EVENT_PATH"]).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"GITHUB_EVENT_PATH is not a file with a JSON object: {error}") from error
    repository = environment.get("GITHUB_REPOSITORY", "")
    source = environment.get("GITHUB_WORKFLOW_REF", "").partition("@")[0]
    return Workflow(
        event=environment["GITHUB_EVENT_NAME"],
        payload=payload,
        token=environment["GITHUB_TOKEN"],
        login=environment.get("BOT_LOGIN") or ACTIONS_LOGIN,
        repository=repository,
        file=source.removeprefix(f"{repository}/") if source.startswith(f"{repository}/") else "",
        ref=environment.get("GITHUB_REF", ""),
        output=environment.get("GITHUB_OUTPUT", ""),
    )
