"""What reporters replied when the bot named an earlier issue. It is shown to staff, and is never a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from ..domain.issue import Repository
from ..features.findings import DUPLICATES
from ..read.stances import Stance, stance_of
from ..store import Store
from ..store.inbox import LaterReply
from ..text.citations import own_citations
from ..text.sentences import LONG_CODE, MAX_READ, sentences


@dataclass(frozen=True, slots=True)
class ReporterReply:
    id: int
    created_at: datetime | None
    opening: str  # a stranger's words, without what they quote
    about: tuple[int, ...]  # the suggested issues that it names, or else all of them
    stance: Stance | None  # None unless it is plain, and about one issue


async def load_replies(store: Store, repository: Repository, number: int | None = None) -> dict[int, ReporterReply]:
    """For each open issue, or the one, the reporter's last plain answer, or else their first reply."""
    rows = await store.inbox.replies_to_bot(repository.id, number)
    if not rows:
        return {}
    threads = {issue: list(replies) for issue, replies in groupby(rows, key=lambda reply: reply.number)}
    waits, found = await store.waits.of(repository.id), {}
    for issue, record in (await store.triages.records(repository.id, threads)).items():
        told = DUPLICATES.told(record)
        answers = list(_answers(threads[issue], told, repository.full_name, issue in waits)) if told else []
        if answers:
            found[issue] = next((each for each in reversed(answers) if each.stance), answers[0])
    return found


def _answers(
    replies: Sequence[LaterReply], told: tuple[int, ...], repository: str, was_asked_more: bool
) -> Iterator[ReporterReply]:
    """Once staff have written, the reporter is taken to answer them, unless the reply names a suggested issue."""
    has_staff_written = False
    for place, reply in enumerate(replies):
        has_staff_written |= reply.by_staff and not reply.by_reporter
        if not reply.by_reporter:
            continue
        cited = own_citations([reply.body[:MAX_READ]], repository)
        named = tuple(number for number in told if number in cited)
        opening = " ".join(sentences(reply.body)).replace(LONG_CODE, "[code]")
        if opening and (named or not has_staff_written):
            about = named or told
            is_about_one = len(about) == 1 and cited <= set(about)
            stance = stance_of(reply.body, place == 0 and not was_asked_more) if is_about_one else None
            yield ReporterReply(reply.id, reply.created_at, opening, about, stance)
