"""The language model in the Action, where an issue's run can keep nothing in the cache.

The model's answer is kept in the comment's hidden record, and the day's calls are counted by the workflow's runs.
"""

import logging
from datetime import UTC, datetime, timedelta

from ..domain.issue import Issue
from ..domain.job import IssueJob
from ..domain.project import Installed
from ..engine.marker import read_record
from ..github.errors import Refused
from ..jobs.service import Service
from ..llm.client import NoAnswer
from ..llm.prompt import report_hash
from ..llm.texts import text_of
from ..text.commands import Command, parse_commands
from .workflow import Workflow

JUST_OPENED = timedelta(minutes=2)  # a run for a form's label may have cancelled the one for the opening

log = logging.getLogger(__name__)


async def take_exam(service: Service) -> None:
    """For the history run, whose cache then spares each issue's run the exam."""
    if service.opinions:
        try:
            await service.opinions.reader.examine()
        except NoAnswer as error:
            log.warning("%s", error)


async def restore_answer(service: Service, installed: Installed, number: int, comments: list[str]) -> bool:
    """`comments` are the bot's own. Return whether one of them keeps an answer of this model's."""
    kept = next((record.opinions for record in map(read_record, comments) if record and record.opinions), None)
    return bool(
        kept and service.opinions and await service.opinions.reader.restore((installed.repository.id, number), kept)
    )


async def prepare_call(
    service: Service, workflow: Workflow, installed: Installed, job: IssueJob, comments: list[str]
) -> None:
    """Where the bot was silent nothing keeps the answer, so only a new text or a command is worth a call."""
    issue = (await service.store.issues.get(job.repository, [job.number])).get(job.number)
    if not (service.opinions and issue):
        return
    has_answer = await restore_answer(service, installed, job.number, comments)
    try:
        runs, succeeded = await service.access.api(installed).runs_today(workflow.issues_file or "tracetriage.yml")
    except Refused as error:
        log.warning("the language model is not asked, as today's runs can't be counted: %s", error)
        service.opinions.may_call = False
        return
    await service.store.opinions.set_calls_today(max(runs - 1, 0))
    age = (job.happened_at or datetime.now(UTC)) - (issue.created_at or datetime.now(UTC))
    is_new = (job.opened or age < JUST_OPENED) and issue.title not in succeeded
    word = (await service.projects.stored(installed)).config.command
    is_asked = Command("run") in parse_commands((workflow.payload.get("comment") or {}).get("body") or "", word)
    service.opinions.may_call = has_answer or is_new or is_asked or _was_reworded(issue, workflow)


def _was_reworded(issue: Issue, workflow: Workflow) -> bool:
    changes = (workflow.payload.get("changes") or {}) if workflow.event == "issues" else {}
    title, body = (
        (changes[part]["from"] or "") if part in changes else getattr(issue, part) for part in ("title", "body")
    )
    return report_hash(text_of(Issue(title, body))) != report_hash(text_of(issue))
