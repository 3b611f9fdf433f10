"""The language model for commands that read files. Its answers, exam and daily count are kept in DATA_DIR."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator, Mapping
from contextlib import AsyncExitStack, aclosing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import SecretStr
from sqlalchemy.exc import DatabaseError

from ..domain.document import Document
from ..domain.errors import UserError, writing
from ..domain.issue import Issue, Thread
from ..domain.lookup import Compare, Compared, Lookup
from ..domain.opinion import Opinions
from ..domain.pull import PullRequest
from ..engine import Triage
from ..engine.lookups import fetch_offline, triage_with_lookups
from ..features.case import Case
from ..settings import Settings
from ..store.opening import open_store
from .reader import Reader, Request, request_for

T = TypeVar("T")

FILE = "language-model.sqlite"
SAFE_TO_DELETE = "It holds only the language model's earlier answers, and is safe to delete"
MAX_FAILURES = 3  # in a row; a long replay must not wait for a dead server at every issue

log = logging.getLogger(__name__)


@dataclass
class BatchReader:
    reader: Reader
    file: Path
    _runner: asyncio.Runner
    _has_warned: bool = False
    _failures: int = 0
    _last_note: str | None = None

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """In the event loop that the reader belongs to."""
        return self._runner.run(work)

    def triage(
        self, case: Case, threads: Mapping[int, Thread], pulls: Mapping[int, PullRequest], fixes: bool = True
    ) -> Triage:
        """As `triage_offline`, with the model's opinions."""

        async def fetch(lookup: Lookup[Any]) -> object:
            if isinstance(lookup, Compare):
                return await self.ask(request_from_file(lookup, threads, pulls))
            return await fetch_offline(case, threads, lookup) if fixes else None

        return self.run(triage_with_lookups(replace(case, has_model=True), fetch)).result

    async def ask(self, request: Request) -> Opinions:
        if not self._has_warned and self.reader.withholds_some(request):
            self._has_warned = True
            log.warning("Some candidates are not sent, as their file may be private. LLM_PRIVATE=true allows that.")
        if not await self.reader.needs_call(request):
            return await self.reader.recall(request)
        if self._failures >= MAX_FAILURES:
            return Opinions(note=self._last_note)
        opinions = await self.reader.ask(request)
        if await self.reader.has_failed_exam():
            opinions = replace(opinions, note=f"{opinions.note} To have it take the exam again, delete {self.file}.")
        self._failures = self._failures + 1 if opinions.note else 0
        self._last_note = opinions.note
        return opinions


def request_from_file(lookup: Compare, threads: Mapping[int, Thread], pulls: Mapping[int, PullRequest]) -> Request:
    """A public report does not make its history public: only the history's own lines do."""

    def is_private(document: Document) -> bool:
        """The engine gave the repository's own issues and pull requests the visibility of the report's repository."""
        match document:
            case Issue(kind=Issue.kind, is_sibling=False):
                return threads[document.number].issue.private
            case PullRequest(is_sibling=False):
                return pulls[document.number].private
        return document.private

    candidates = tuple(Compared(replace(it, private=is_private(it)), error) for it, error in lookup.candidates)
    return request_for(replace(lookup, candidates=candidates), threads, others=pulls)


@contextmanager
def batch_reader(settings: Settings) -> Iterator[BatchReader]:
    file, stack = settings.data_dir / FILE, AsyncExitStack()
    with writing(file):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)

    async def start() -> Reader:
        own = settings.model_copy(update={"database_url": SecretStr(f"sqlite:///{file}")})
        try:
            store, _ = await stack.enter_async_context(open_store(own))
        except UserError as error:
            raise UserError(f"{error}. {SAFE_TO_DELETE}") from error
        return await stack.enter_async_context(aclosing(Reader(settings, store)))

    with asyncio.Runner() as runner:
        try:
            yield BatchReader(runner.run(start()), file, runner)
        except DatabaseError as error:
            raise UserError(f"{file}: {error.orig}. {SAFE_TO_DELETE}") from error
        finally:
            runner.run(stack.aclose())
