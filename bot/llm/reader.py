"""Decides whether the model may be asked about a report, asks it once, and keeps its answer."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..domain.discussion import Discussion
from ..domain.issue import Issue, Thread
from ..domain.lookup import Compare
from ..domain.opinion import PRIVATE, Opinions
from ..domain.pull import PullRequest
from ..settings import Settings
from ..store import Store
from ..store.opinions import Subject
from .client import BadAnswer, Client, NoAnswer
from .exam import EXAM, questions, take_exam
from .passages import KeptAnswer, keep, opinion_of
from .prompt import INSTRUCTIONS, chosen, question, report_hash, short_hash
from .texts import Text, accepted_answer, staff_replies, status_of, text_of

CALLS_PER_ISSUE = 5  # in its life, so that one person's edits can't use up the day's calls
RETRY_FACTOR = 30  # times RETRY_SECONDS: a minute
FAILED = "The language model failed its exam: {}."
PAUSED = "The language model is paused in this repository, as staff rejected too many of its matches."
UNREAD = "The language model has not read it."
NO_CHANCE = "No earlier issue is close enough for the language model to read."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    report: Text
    candidates: tuple[Text, ...]
    has_chance: bool
    issue: tuple[int, int] | None = None  # its repository's id and its number, if it is in the store
    topic: str = ""  # of another question about that issue than which earlier ones answer it

    @cached_property
    def report_hash(self) -> str:
        return report_hash(self.report)


def request_for(
    lookup: Compare,
    threads: Mapping[int, Thread],
    issue: tuple[int, int] | None = None,
    others: Mapping[int, PullRequest | Discussion] | None = None,
) -> Request:
    """An index has no bodies or replies, so those come from `threads` and `others`."""
    candidates = []
    for document, error in lookup.candidates:
        own = threads.get(document.number) if document.kind == Issue.kind else (others or {}).get(document.number)
        kept = lookup.siblings.get(document.name) if document.is_sibling else own
        thread, stored = (kept, kept.issue) if isinstance(kept, Thread) else (None, kept)
        whole = replace(document, title=stored.title, body=stored.body) if stored else document
        text = text_of(whole, error, lookup.templates)
        status, replies = status_of(document, lookup.report.document), staff_replies(thread) if thread else ()
        replies = accepted_answer(stored) if isinstance(stored, Discussion) else replies
        candidates.append(replace(text, status=status, replies=replies))
    return Request(text_of(*lookup.report, lookup.templates), tuple(candidates), lookup.has_chance, issue)


class Reader:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store.opinions
        self._client = Client(settings)
        self.exports_answers = False  # for a store that does not last
        self._examining = asyncio.Lock()
        self._outage: tuple[float, NoAnswer] | None = None  # until when the exam is not tried again, and why
        # Exams and answers are kept under this, so a new model, prompt or exam starts afresh.
        self.model = short_hash(str(settings.llm_url), str(settings.llm_model), INSTRUCTIONS, EXAM)

    async def recall(self, request: Request) -> Opinions:
        """What the model has said so far. It makes no call."""
        kept, sendable = await self._kept(request), self._sendable(request)
        note = kept.fault
        if _is_outdated(kept, request, sendable):
            note = NO_CHANCE if not request.has_chance else UNREAD if sendable else PRIVATE
        checked = ((it.name, opinion_of(kept.candidates.get(it.name), request.report, it)) for it in request.candidates)
        opinions = {name: opinion for name, opinion in await asyncio.to_thread(list, checked) if opinion}
        exported = kept.model_dump_json(exclude_defaults=True) if self.exports_answers and kept.model else ""
        return Opinions(opinions, note, for_record=exported)

    async def restore(self, issue: tuple[int, int], exported: str) -> bool:
        """Return whether it is an answer of this model's."""
        try:
            kept = KeptAnswer.model_validate_json(exported)
        except ValueError:  # a person has edited the hidden line
            return False
        if kept.model == self.model:
            subject = self._named(str(issue), issue)
            await self._store.claim(subject, 0)
            await self._store.save(subject, kept.model_dump(mode="json"))
        return kept.model == self.model

    async def needs_call(self, request: Request) -> bool:
        sendable = self._sendable(request)
        return request.has_chance and bool(sendable) and _is_outdated(await self._kept(request), request, sendable)

    async def ask(self, request: Request, share: float = 1) -> Opinions:
        """If it gives no answer, an earlier one stands. The call is made only within that `share` of the daily cap."""
        if await self.needs_call(request):
            try:
                await self._call(request, share)
            except NoAnswer as error:
                retry_in = self._settings.retry_seconds * RETRY_FACTOR if error.may_pass else None
                return replace(await self.recall(request), note=str(error), retry_in=retry_in)
        return await self.recall(request)

    def withholds_some(self, request: Request) -> bool:
        """Whether it would be asked without some of the candidates, which may be private."""
        has_private = any(each.private for each in request.candidates)
        return (
            has_private and not (self._settings.llm_private or request.report.private) and bool(self._sendable(request))
        )

    async def calls_left(self, share: float = 1) -> int:
        return max(int(self._settings.llm_daily_calls * share) - await self._store.calls_today(), 0)

    async def has_calls_for(self, request: Request) -> bool:
        return not request.issue or await self._store.calls_for(self._subject(request)) < CALLS_PER_ISSUE

    async def examine(self, again: bool = False) -> None:
        """Raises NoAnswer unless the model has passed the exam, now or before."""
        async with self._examining:
            result = None if again else await self._store.exam(self.model)
            if result is None:
                result = await self._take_exam()
        if result:
            raise NoAnswer(FAILED.format(result))

    async def has_taken_exam(self) -> bool:
        return await self._store.exam(self.model) is not None

    async def has_failed_exam(self) -> bool:
        return bool(await self._store.exam(self.model))

    async def try_call(self) -> None:
        """Raises NoAnswer if the server does not answer now."""
        await self._client.ask(question(*questions()[0].texts))

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _take_exam(self) -> str:
        if self._outage and time.monotonic() < self._outage[0]:
            raise self._outage[1].with_traceback(None)
        try:
            fault = await take_exam(self._client) or ""
        except NoAnswer as error:
            self._outage = time.monotonic() + self._settings.retry_seconds * RETRY_FACTOR, error
            raise
        await self._store.save_exam(self.model, fault)
        log.info("the language model %s its exam", "failed" if fault else "passed")
        return fault

    async def _call(self, request: Request, share: float) -> None:
        subject, settings = self._subject(request), self._settings
        if request.issue and (await self._store.record(request.issue[0], self.model)).is_paused:
            raise NoAnswer(PAUSED)
        await self.examine()
        if not await self.has_calls_for(request):
            raise NoAnswer(f"The language model was asked about it {CALLS_PER_ISSUE} times, which is the limit.")
        if not await self._store.claim(subject, settings.llm_timeout_seconds):
            raise NoAnswer("The language model is still reading it.", may_pass=True)
        try:
            if not await self._store.spend(subject, int(settings.llm_daily_calls * share)):
                raise NoAnswer("The language model was not asked, as today's calls are used up (LLM_DAILY_CALLS).")
            await self._store.save(subject, (await self._answer(request)).model_dump(mode="json"))
        finally:
            await self._store.release(subject)

    async def _answer(self, request: Request) -> KeptAnswer:
        candidates = self._sendable(request)
        try:
            kept = keep(await self._client.ask(question(request.report, candidates)), candidates)
        except BadAnswer as error:
            unjudged = dict.fromkeys(each.name for each in candidates)
            return KeptAnswer(model=self.model, report=request.report_hash, candidates=unjudged, fault=str(error))
        return KeptAnswer(model=self.model, report=request.report_hash, candidates=kept)

    def _sendable(self, request: Request) -> list[Text]:
        may_send = self._settings.llm_private
        if request.report.private and not may_send:
            return []
        return chosen([each for each in request.candidates if may_send or not each.private])

    def _subject(self, request: Request) -> Subject:
        """A report in a file has no lasting name, so it goes by all that the model would be shown."""
        name = str(request.issue) if request.issue else _whole_question(request.report, *self._sendable(request))
        return self._named(name, request.issue, request.topic)

    def _named(self, name: str, issue: tuple[int, int] | None, topic: str = "") -> Subject:
        model = f"{self.model} {topic}".strip()
        return Subject(short_hash(model, name), model, issue)

    async def _kept(self, request: Request) -> KeptAnswer:
        return KeptAnswer.model_validate(await self._store.get(self._subject(request)) or {})


@lru_cache(maxsize=1)  # each step of asking about one report needs it
def _whole_question(report: Text, *candidates: Text) -> str:
    return question(report, candidates)


def _is_outdated(kept: KeptAnswer, request: Request, sendable: list[Text]) -> bool:
    """The lower places shift as other threads go on, and that is worth no second call."""
    return kept.report != request.report_hash or any(each.name not in kept.candidates for each in sendable[:1])
