"""With LLM_BACKLOG, the language model reads the open issues, one at a time. Only the review pages gain from it."""

import asyncio
import logging
from dataclasses import dataclass, field, replace

from ..domain.job import BacklogJob, Queue
from ..domain.link import Link
from ..domain.lookup import Compare
from ..domain.project import Installed
from ..engine import open_case
from ..llm.client import NoAnswer
from ..llm.prompt import OF_FIRST_KIND
from ..mirror.lookups import Analyzer
from ..mirror.opinions import SecondOpinions
from ..mirror.projects import Projects
from ..review.fixed import TOPIC, comparison_of, judged
from ..settings import Settings
from ..store import Store

SHARE = 0.5  # of the daily calls; the rest is kept for new issues

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelBacklog:
    """It is no job, as a slow server would then keep workers from new issues."""

    store: Store
    queue: Queue
    settings: Settings
    projects: Projects
    analyzer: Analyzer
    opinions: SecondOpinions
    _passed_over: set[tuple[int, int]] = field(default_factory=set)

    async def run(self) -> None:
        """It begins with the exam, which the first new issue should not wait for."""
        try:
            await self.opinions.reader.examine()
        except Exception as error:
            log.warning("the language model is not used for now: %s", error, exc_info=not isinstance(error, NoAnswer))
        while self.settings.llm_backlog:
            try:
                for installed in await self.store.repositories.all():
                    await self._read(installed)
            except Exception:
                log.exception("the language model could not go through the backlog")
            await asyncio.sleep(min(self.settings.catch_up_seconds, 60))

    async def _read(self, installed: Installed) -> None:
        repository, reader = installed.repository, self.opinions.reader
        is_allowed = self.settings.serves(repository.owner) and (self.settings.llm_private or not repository.private)
        if not (is_allowed and (await self.store.backlogs.get(repository.id)).has_finished):
            return
        await self._read_fixes(repository.id)
        for number in await self.store.opinions.unread(repository.id, reader.model):
            if (repository.id, number) in self._passed_over:
                continue
            if not await reader.calls_left(SHARE):
                return
            lookup = await self._lookup(repository.id, number)
            request = lookup and await self.opinions.request(repository.id, lookup)
            if not (request and await reader.needs_call(request) and await reader.has_calls_for(request)):
                self._passed_over.add((repository.id, number))
                continue
            opinions = await reader.ask(request, SHARE)
            if await reader.needs_call(request):
                log.info("the backlog of %s waits: %s", repository.full_name, opinions.note)
                return
            await self.store.backlogs.rematch(repository.id, number)
            await self.queue.put(BacklogJob.about(installed))

    async def _read_fixes(self, repository: int) -> None:
        """The rows of "Maybe fixed" come first, as they are few beside the open issues."""
        by_issue: dict[int, list[Link]] = {}
        for each in await self.store.links.merged(repository):
            by_issue.setdefault(each.link.number, []).append(each.link)
        for links in by_issue.values():
            is_unread = any(link.model != self.opinions.reader.model for link in links[:OF_FIRST_KIND])
            if is_unread and not await self._judge(repository, links[:OF_FIRST_KIND]):
                return

    async def _judge(self, repository: int, links: list[Link]) -> bool:
        """Return whether to go on."""
        store, reader, number = self.store, self.opinions.reader, links[0].number
        installed = await store.repositories.get(repository)
        issue = (await store.issues.get(repository, [number])).get(number)
        pulls = await store.pulls.get(repository, [link.pull for link in links])
        if not (installed and issue and len(pulls) == len(links) and await reader.calls_left(SHARE)):
            return False
        project = await self.projects.stored(installed)
        lookup = comparison_of(issue, (pulls[link.pull] for link in links), project)
        request = replace(await self.opinions.request(repository, lookup), topic=TOPIC)
        opinions = await reader.ask(request, SHARE)
        if await reader.needs_call(request) and await reader.has_calls_for(request):
            log.info("the backlog of %s waits: %s", project.full_name, opinions.note)
            return False
        read = (judged(link, pulls[link.pull], opinions, project) for link in links)
        await store.links.save_opinions(repository, [replace(link, model=reader.model) for link in read])
        return True

    async def _lookup(self, repository: int, number: int) -> Compare | None:
        """All is read afresh: the repository may have become private during the last call."""
        installed = await self.store.repositories.get(repository)
        thread = (await self.store.threads.get(repository, [number])).get(number)
        if not (installed and thread):
            return None
        project, ruling = await self.projects.stored(installed), await self.store.verdicts.ruling(repository, number)
        result = await self.analyzer.run(await asyncio.to_thread(open_case, thread, project, ruling))
        return next((each for each in result.lookups if isinstance(each, Compare)), None)
