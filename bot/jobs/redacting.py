"""Takes text out of a posted comment once it has left the thread that it came from, whatever the state or mode."""

import asyncio
import logging
from dataclasses import dataclass, replace

from ..domain import issue as domain
from ..domain.effect import Comment
from ..engine.quotes import departed_words, is_outdated, named_issues, without_advice
from ..executor.fetched import Cases, Fetched
from ..github.errors import Refused, Unauthorized, Uninstalled
from ..mirror.lookups import Analyzer
from ..settings import Settings
from ..store import Store
from ..text.masking import holds_credential

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Redactor:
    store: Store
    settings: Settings
    cases: Cases
    analyzer: Analyzer

    async def check(self, fetched: Fetched, before: domain.Comment | None, thorough: bool = False) -> None:
        """`before` is the comment as the job found it. A triage may have rewritten it since."""
        if before is None:
            return
        named = list((await self.store.threads.get(fetched.repository, named_issues(before.body))).values())
        # Most comments quote only what stands in the thread word for word, and that is quick to see.
        quoted = without_advice(before.body, fetched.project)
        suspect = await asyncio.to_thread(departed_words, quoted, [fetched.thread], named)
        if suspect or is_outdated(before.body):
            await self._rewrite(fetched, before, named)
        elif thorough:
            await self._record(fetched, before.body)

    async def _rewrite(self, fetched: Fetched, before: domain.Comment, named: list[domain.Thread]) -> None:
        record, ruling = await self.store.triages.get(*fetched.key), await self.store.verdicts.ruling(*fetched.key)
        case = await self.cases.open(fetched, await self.cases.thread(fetched), ruling, record)
        current = fetched.executor.comment or before
        text = current.body
        if current is before:
            case = replace(case, may_ping=False, limited_to=before.body)
            answered = await self.analyzer.run_with_lookups(case, fetched.api, self.settings.upstream_wait_seconds)
            text = answered.result.comment or text
        quoted = without_advice(before.body, fetched.project)
        departed = departed_words(quoted, [case.thread], named, also=[repr(case.reading.report), text])
        if not (departed or is_outdated(before.body)):
            return
        # GitHub keeps the earlier revision in view, and only a person can delete it.
        exposes = bool(departed) or holds_credential(before.body)
        if exposes:
            await self.store.triages.expose(*fetched.key, "revision")
        try:
            await fetched.executor.apply(Comment(text))
        except (Unauthorized, Uninstalled):
            raise
        except Refused as error:
            log.warning("the comment can't be rewritten: %s", error)
            if exposes:
                await self.store.triages.expose(*fetched.key, "comment")
        await self._record(fetched, text)

    async def _record(self, fetched: Fetched, text: str) -> None:
        record = await self.store.triages.get(*fetched.key)
        await self.store.triages.save(*fetched.key, replace(record, comment=text, named=named_issues(text)))
