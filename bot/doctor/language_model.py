"""Checks that the language model has passed its exam and answers, and where it is not used."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from sqlalchemy.exc import SQLAlchemyError

from ..domain.errors import UserError
from ..llm.client import NoAnswer
from ..llm.reader import Reader
from ..settings import Settings
from ..store import Store
from ..store.opening import open_store
from .finding import Finding, failure, ok, warning

TOPIC = "language model"


async def check_language_model(settings: Settings, retake_exam: bool) -> AsyncIterator[Finding]:
    if not settings.has_llm:
        return
    try:
        async with open_store(settings) as (store, _), aclosing(Reader(settings, store)) as reader:
            yield await _check_exam(reader, settings, retake_exam)
            async for finding in _check_use(reader, store, settings):
                yield finding
    except (UserError, SQLAlchemyError, OSError):
        yield warning(TOPIC, "it was not checked, as its exam is kept in the database", "See to the database first.")


async def _check_exam(reader: Reader, settings: Settings, retake: bool) -> Finding:
    try:
        was_taken = await reader.has_taken_exam()
        await reader.examine(again=retake)
        if was_taken and not retake:
            await reader.try_call()
    except NoAnswer as error:
        advice = "Until this is mended, the bot works as it does without a model."
        if await reader.has_failed_exam():
            advice += " Set a stronger LLM_MODEL, or run `tracetriage doctor --retake-exam` if the server has changed."
        return failure(TOPIC, str(error), advice)
    return ok(TOPIC, f"{settings.llm_model} has passed its exam, and answers")


async def _check_use(reader: Reader, store: Store, settings: Settings) -> AsyncIterator[Finding]:
    if not await reader.calls_left():
        yield warning(
            TOPIC, "today's calls are used up", "They start anew at midnight UTC. LLM_DAILY_CALLS allows more."
        )
    for repository in (each.repository for each in await store.repositories.all()):
        record = await store.opinions.record(repository.id, reader.model)
        if repository.private and not settings.llm_private:
            advice = "Set LLM_PRIVATE=true if its text may be sent to LLM_URL."
            yield warning(repository.full_name, "the language model is not used, as it is private", advice)
        elif record.is_paused:
            text = f"the language model is paused: staff rejected {record.rejected} of its matches in 30 days"
            yield warning(repository.full_name, text, "It resumes as those age, or with another LLM_MODEL.")
