"""The backlog job keeps the review pages current: suggestions for open issues, groups, and thumbs on comments.

It never writes to GitHub.
"""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..domain.job import BacklogJob, Queue, ReviewJob
from ..domain.project import Installed
from ..engine import open_case
from ..engine.output import stored_analysis
from ..engine.reading import evidence
from ..features.findings import DUPLICATES, SIBLINGS
from ..github.access import Access
from ..github.attachments import attachment_links
from ..github.client import leave_quota
from ..github.errors import NotFound
from ..github.repository import RepositoryApi
from ..mirror.copier import Copier
from ..mirror.lookups import Analyzer
from ..mirror.projects import Projects
from ..read.product import product_key, product_names
from ..read.releases import fix_lookup, last_closed
from ..review.grouping import sum_up, with_fix
from ..search.digest import DIGEST_VERSION
from ..settings import Settings
from ..store import Store
from ..store.backlog import Unmatched

BATCH = 20
MATCHES_PER_VERDICT = 100  # the backlog is matched anew once staff have taught enough to make that worth it
FOLLOW_THUMBS = timedelta(days=90)
# None of these quotes another thread, so they need erasing only when the issue's own text changes.
FOR_THE_INBOX = {
    *("traces", "errors", "environment", "version", "crash"),
    *(
        "problems",
        "regression",
        "missing",
        "label_guesses",
        "people",
        "pulls",
        "suspects",
        "saved_replies",
        "docs",
        "discussions",
    ),
}


@dataclass(frozen=True)
class Backlog:
    store: Store
    queue: Queue
    access: Access
    settings: Settings
    projects: Projects
    analyzer: Analyzer
    copier: Copier

    async def run(self, job: BacklogJob) -> None:
        installed = await self.store.repositories.get(job.repository)
        if installed is None or installed.progress.imported_at is None:
            return
        if await self._match_some(installed) or await self._count_thumbs(installed):
            await self.queue.put(BacklogJob.about(installed))
        else:  # a process may have died between storing these and queueing their jobs
            numbers = {verdict.number for verdict in await self.store.verdicts.unsettled(job.repository)}
            await self.queue.put(*(ReviewJob.about(installed, number=number) for number in numbers))
            await self.copier.queue_redactions(installed)

    async def _match_some(self, installed: Installed) -> bool:
        """Return whether there may be more."""
        backlogs, repository = self.store.backlogs, installed.repository.id
        last = await backlogs.get(repository)
        if last.is_current:
            return False
        if batch := await backlogs.unmatched(repository, DIGEST_VERSION, BATCH):
            if not last.has_begun:
                await self._group(installed)  # groups need no matching, which takes minutes
                await backlogs.start_over(repository, (await backlogs.count_verdicts(repository))[0])
            await self._match(installed, batch)
            return True
        await self._group(installed)
        verdict_count, backlog = await backlogs.count_verdicts(repository)
        if abs(verdict_count - last.verdict_count) > backlog // MATCHES_PER_VERDICT:
            await backlogs.start_over(repository, verdict_count)
            return True
        await backlogs.finish(repository, last.revision)
        return False

    async def _match(self, installed: Installed, batch: list[Unmatched]) -> None:
        repository, numbers = installed.repository.id, [each.number for each in batch]
        project = await self.projects.stored(installed)
        threads = await self.store.threads.get(repository, numbers)
        rulings = await self.store.verdicts.rulings(repository, numbers)
        for each in (each for each in batch if each.number in threads):
            case = await asyncio.to_thread(open_case, threads[each.number], project, rulings[each.number])
            if project.ignores(case.thread.issue):
                await self.store.suggestions.save_from_backlog(repository, each, ())
                continue
            result = await self.analyzer.run_with_own_fixes(case, self._spare_api(installed))
            await self.store.suggestions.save_from_backlog(repository, each, result.found[DUPLICATES].duplicates)
            await self.store.sibling_matches.save(repository, each.number, result.found[SIBLINGS])
            # Only a triage reads attachments, so where there are some, what it found is worth more.
            if not (each.triaged and attachment_links(evidence(case.thread), project.server_url)):
                found = {name: value for name, value in stored_analysis(case, result).items() if name in FOR_THE_INBOX}
                await self.store.analyses.add(repository, each.number, found, read_at=each.revision)

    async def _group(self, installed: Installed) -> None:
        repository, project = installed.repository.id, await self.projects.stored(installed)
        earlier = await self.store.groups.all(repository)
        async with self.analyzer.indexes.current(repository) as history:
            reports = await asyncio.to_thread(list, history.reports())
            issues = {report.number: issue for report in reports if (issue := history.get(report.number))}
        product = product_key(product_names(project.full_name, project.config.product))
        groups = await asyncio.to_thread(sum_up, reports, issues, earlier, product)
        for place, group in enumerate(groups):
            members = (issues[number] for number in group.members if group.kind == "crash")
            for issue in last_closed(members):
                api = self._spare_api(installed) if group.open else None
                fix = await self.analyzer.fix(repository, fix_lookup(issue, project), api)
                if fix and fix.versions:
                    groups[place] = with_fix(group, issue.number, fix, product)
                    break
        if groups != earlier:
            await self.store.groups.replace(repository, groups)

    def _spare_api(self, installed: Installed) -> RepositoryApi:
        api = self.access.api(installed)
        leave_quota(api.client.quota)
        return api

    async def _count_thumbs(self, installed: Installed) -> bool:
        """No webhook tells of a reaction. A comment is asked about less often as it ages. Return if there is more."""
        reactions, repository, api = self.store.reactions, installed.repository.id, self.access.api(installed)
        now, soonest = datetime.now(UTC), timedelta(seconds=self.settings.catch_up_seconds)
        due = await reactions.due(repository, now - soonest, BATCH)
        for number, comment_id in due.items():
            leave_quota(api.client.quota)
            try:
                comment = await api.comment(comment_id)
            except NotFound:
                await reactions.save(repository, number, None, None)
                continue
            age = now - (comment.created_at or now)
            next_at = now + max(soonest, age / 4) if age < FOLLOW_THUMBS else None
            await reactions.save(repository, number, comment, next_at)
        return len(due) == BATCH
