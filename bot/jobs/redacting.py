"""Takes text out of the bot's comments once it has left its source, whatever the issue's state or the mode."""

import asyncio
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..domain import issue as domain
from ..domain.effect import Comment, DeleteComment, Effect, Note
from ..domain.record import CommentRecord
from ..engine.asking import SAVED, question_note, saved_reply
from ..engine.marker import read_ask, read_note_key, read_record, without_markers
from ..engine.quotes import Sources, fingerprints, record_of, words_in
from ..executor.fetched import Cases, Fetched
from ..github.errors import Refused, Unauthorized, Uninstalled
from ..mirror.lookups import Analyzer
from ..mirror.siblings import quotable
from ..settings import Settings
from ..store import Store
from ..text.masking import holds_credential

_ASKED_BY_COMMAND = re.compile(r"ask \d+:")  # the key of such a note

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Redactor:
    store: Store
    settings: Settings
    cases: Cases
    analyzer: Analyzer

    async def check(self, fetched: Fetched, found: Sequence[domain.Comment]) -> None:
        """`found` are the bot's comments as the job found them. It may have rewritten some since."""
        for before in found:
            await self._check(fetched, before)
        # A sibling or the docs may have changed while this job wrote of them, before that was on record.
        for comment in fetched.executor.own:
            record = read_record(comment.body) or CommentRecord()
            if quoted := record.named_in_siblings:
                await self.store.sibling_quotes.add(*fetched.key, quoted)
            if (quoted or record.sections) and comment not in found:
                await self._check(fetched, comment)

    async def _check(self, fetched: Fetched, before: domain.Comment) -> None:
        main = fetched.executor.comment
        if main and before.id == main.id:
            await self._check_comment(fetched, before)
        elif key := read_note_key(before.body):
            await self._check_note(fetched, before, key)

    async def note_posted(self, fetched: Fetched) -> None:
        """Store the comment as it stands, with the issues that it quotes, for when text leaves one of those."""
        if posted := fetched.executor.comment:
            stored = await self.store.triages.get(*fetched.key)
            record = read_record(posted.body) or stored.record
            named = (record or record_of(posted.body, fetched.project)).named
            if stored.outcome != "held":  # else those are of the edit that waits for approval
                stored = replace(stored, comment=posted.body, named=named)
            await self.store.triages.save(*fetched.key, replace(stored, record=record))

    async def _check_comment(self, fetched: Fetched, before: domain.Comment) -> None:
        stored = await self.store.triages.get(*fetched.key)
        is_rewritten = fetched.executor.comment is not before
        # The store's copy serves where a person has edited the hidden lines out.
        known = read_record(before.body) or (None if is_rewritten else stored.record)
        record = known or record_of(before.body, fetched.project)
        others = await self.store.threads.get(fetched.repository, record.named)
        beside = await self.store.beside_issues(fetched.repository, record.named)
        siblings = await quotable(self.store, record.named_in_siblings)
        has_credential = not known and holds_credential(before.body)
        must_go = has_credential or (not known and _calls_closed_fixed(before.body))
        if record.sections and (await self.store.docs.listing(fetched.repository)).is_copied:  # else it is told later
            must_go |= bool(await self.store.docs.outdated(fetched.repository, {fetched.issue.number: record}))
        # Most comments quote only what stands in a thread word for word, which is quick to see.
        sources = Sources(fetched.project, fetched.thread, others, None, beside, siblings)
        suspect = await asyncio.to_thread(sources.removed, record)
        if not (suspect or must_go):
            return
        case = await self.cases.load(fetched)
        record = known or record_of(before.body, case.project)
        sources = Sources(case.project, case.thread, others, case.reading.report, beside, siblings)
        if not ((removed := await asyncio.to_thread(sources.removed, record)) or must_go):
            return
        effect = None
        if not is_rewritten:
            case, seconds = replace(case, may_ping=False, limited_to=record), self.settings.upstream_wait_seconds
            answered, _ = await self.analyzer.run_with_lookups(case, fetched.api, seconds)
            effect = next((each for each in answered.result.effects if isinstance(each, Comment)), None)
        if await self._rewrite(fetched, before, effect, removed, has_credential):
            await self.note_posted(fetched)

    async def _check_note(self, fetched: Fetched, before: domain.Comment, key: str) -> None:
        """A question whose words were taken back is withdrawn, and any other note that repeats a command is deleted."""
        is_asked = _ASKED_BY_COMMAND.match(key)
        record = record_of(before.body, fetched.project, "commands") if is_asked else read_record(before.body)
        record = record or CommentRecord()
        siblings = await quotable(self.store, record.named_in_siblings)
        if not (removed := Sources(fetched.project, fetched.thread, {}, siblings=siblings).removed(record)):
            return
        if record.claims:
            await self._check_saved_reply(fetched, before, key, record)
            return
        if not (ask := read_ask(before.body)):
            await self._apply(fetched, DeleteComment(before.id))
            return
        effect = None
        if fetched.executor.note(key) is before:
            effect = question_note(await self.cases.load(fetched), key, "", replace(ask, state="withdrawn"), False)
        await self._rewrite(fetched, before, effect, removed)

    async def _check_saved_reply(
        self, fetched: Fetched, before: domain.Comment, key: str, record: CommentRecord
    ) -> None:
        """It loses the reporter's words. It gains no new ones, of which the rest of it might not be true."""
        case = await self.cases.load(fetched)
        if not (removed := Sources(case.project, case.thread, {}, case.reading.report).removed(record)):
            return
        name = next((name for name in case.project.config.replies if record.states(SAVED, name)), "")
        if note := saved_reply(case, name, quoting=False):
            await self._rewrite(fetched, before, Note(key, note.text), removed)
        else:
            await self._apply(fetched, DeleteComment(before.id))

    async def _rewrite(
        self,
        fetched: Fetched,
        before: domain.Comment,
        effect: Comment | Note | None,
        removed: set[str],
        is_secret: bool = False,
    ) -> bool:
        """Return whether the text is gone. The earlier revision stays in view, so it is listed for staff to delete."""
        now = next((each.body for each in fetched.executor.own if each.id == before.id), "")
        shown = fingerprints(words_in(without_markers(effect.text if effect else now)))
        # Listed before the edit: after a crash, the rewritten comment would no longer tell.
        if is_exposed := is_secret or bool(removed - shown):
            await self.store.triages.expose(*fetched.key, "revision", before.id)
        is_gone = effect is None or await self._apply(fetched, effect)
        if is_exposed and not is_gone:
            await self.store.triages.expose(*fetched.key, "comment", before.id)
        return is_gone

    async def _apply(self, fetched: Fetched, effect: Effect) -> bool:
        """Return whether GitHub took it."""
        try:
            await fetched.executor.apply(effect)
        except (Unauthorized, Uninstalled):
            raise
        except Refused as error:
            log.warning("a comment can't be rewritten: %s", error)
            return False
        return True


def _calls_closed_fixed(comment: str) -> bool:
    """The first release told reporters to upgrade whenever an earlier issue was closed."""
    return bool(re.search(r"\(fixed( on [\d-]+)?: upgrade", comment))
