"""One issue as it is on GitHub now, for a job that holds its lock, and the engine's case for it."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial

from ..domain.effect import Done
from ..domain.issue import Issue, Thread
from ..domain.job import DeleteJob
from ..domain.project import Installed, Project
from ..domain.reply import uses
from ..domain.verdict import Ruling
from ..engine import open_case
from ..engine.asking import saved_key
from ..engine.marker import read_marker, read_record
from ..engine.waiting import ask_in
from ..features.case import Case
from ..github.access import Access
from ..github.errors import Gone
from ..github.repository import RepositoryApi
from ..github.threads import fetch_changes, fetch_events
from ..mirror.copier import Copier
from ..mirror.evidence import roles_in, with_attachments, with_roles
from ..mirror.projects import Projects
from ..store import Store
from ..store.triages import TriageRecord
from . import Executor


@dataclass(frozen=True)
class Fetched:
    installed: Installed
    api: RepositoryApi
    project: Project
    thread: Thread  # with the bot's own comments, and no roles yet
    executor: Executor
    text_left: bool  # since the copy was last made

    @property
    def issue(self) -> Issue:
        return self.thread.issue

    @property
    def repository(self) -> int:
        return self.installed.repository.id

    @property
    def key(self) -> tuple[int, int]:
        """The issue's key in the store."""
        return self.repository, self.issue.number


@dataclass(frozen=True)
class Fetcher:
    store: Store
    access: Access
    projects: Projects
    copier: Copier

    async def fetch(self, installed: Installed, number: int) -> Fetched | None:
        """None if it was deleted or transferred."""
        api, repository = self.access.api(installed), installed.repository.id
        try:
            issue = await api.issue(number)
        except Gone:
            if (await api.repository()).has_issues:  # else it is only hidden
                await self.copier.delete(DeleteJob.about(installed, number=number))
            return None
        text_left = await self.copier.issues(installed, [issue])
        if not await self.store.issues.living(repository, [number]):
            await self.copier.restore(installed, issue)
        thread = Thread(issue, tuple(await api.comments_of(issue)))
        text_left |= await self.copier.replies(installed, api, thread)
        installed = await self.projects.current_for(issue, installed, api)
        own = [comment for comment in thread.comments if await self.access.wrote(comment)]
        if any(map(ask_in, own)):
            thread = replace(thread, changes=await fetch_changes(api, number))
        executor = Executor(api, self.store, repository, issue, own, thread.comments)
        if executor.comment and (record := read_record(executor.comment.body)):
            thread = replace(thread, named_by_bot=record.named, named_in_siblings=record.named_in_siblings)
        return Fetched(installed, api, await self.projects.stored(installed), thread, executor, text_left)


@dataclass(frozen=True)
class Cases:
    store: Store
    access: Access
    projects: Projects

    async def thread(self, fetched: Fetched) -> Thread:
        """With its people's roles."""
        is_staff = partial(self.access.was_staff, fetched.api)
        roles = await roles_in(fetched.thread, fetched.project.config.command, is_staff)
        await self.store.threads.save_roles(fetched.repository, roles)
        return with_roles(fetched.thread, roles)

    async def load(self, fetched: Fetched) -> Case:
        record, ruling = await self.store.triages.get(*fetched.key), await self.store.verdicts.ruling(*fetched.key)
        return await self.open(fetched, await self.thread(fetched), ruling, record)

    async def open(self, fetched: Fetched, thread: Thread, ruling: Ruling, record: TriageRecord) -> Case:
        config = fetched.project.config
        cares_who_labelled = any(config.all_rules()) or config.labels.learned
        if (thread.issue.labels and cares_who_labelled) or any(rule.close for rule in config.rules):
            thread = replace(thread, label_events=(await fetch_events(fetched.api, thread.issue.number)).labels)
        case = await self.read(fetched.installed, fetched.project, thread, ruling)
        login = self.access.token_login  # in the Action, only the events tell of labels that came with no comment
        labelled = tuple(event.label for event in thread.label_events if login and event.actor == login)
        return replace(case, done=_done(fetched, record) | Done(labels=labelled), is_new=False)

    async def read(self, installed: Installed, project: Project, thread: Thread, ruling: Ruling) -> Case:
        """As if the bot had done nothing there yet. The thread need not be on GitHub."""
        api = self.access.api(installed)
        project = await self.projects.with_layout(installed, project, api)
        project = replace(project, may_ping_teams=await self.access.may_ping_teams(installed))
        case = await asyncio.to_thread(open_case, await with_attachments(thread, project), project, ruling)
        await asyncio.to_thread(case.reading.digesting)  # or it would be made on the event loop
        if regression := case.reading.report.environment.regression:
            case = replace(
                case, project=await self.projects.with_release(installed, case.project, api, regression.fails)
            )
        if any(uses(reply, "latest_release") for reply in project.config.replies.values()):
            case = replace(case, project=await self.projects.with_release(installed, case.project, api))
        return case


def _done(fetched: Fetched, record: TriageRecord) -> Done:
    """The store remembers a deleted comment's pings, and the marker those that the store never heard of."""
    comment = fetched.executor.comment
    marked = (read_marker(comment.body) if comment else None) or Done()
    names = fetched.project.config.replies
    given = (name for name in names if fetched.executor.note(saved_key(name)))
    return marked | Done(comment is not None, record.pinged, record.labels, replies=tuple(given))
