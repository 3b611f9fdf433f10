"""Closes an issue for one in a sibling repository, which is named only while everybody may read it."""

from contextlib import suppress

from ..domain.document import Reference, SiblingKey
from ..domain.effect import CloseElsewhere
from ..domain.record import CommentRecord, RecordedQuote, fingerprint
from ..executor import closing
from ..executor.fetched import Fetched
from ..executor.target import INVALID, Impossible
from ..github.errors import Forbidden, NotFound, Refused
from ..github.repository import RepositoryApi
from ..mirror.siblings import as_of_now
from ..store import Store
from ..text.quoting import foreign_reference


async def close_for(store: Store, fetched: Fetched, key: SiblingKey, cause: str) -> tuple[str, CommentRecord | None]:
    """Return how the closing note may name the original, if at all, and the record by which that is taken back."""
    executor, home = fetched.executor, fetched.project
    if fetched.issue.state == "closed" and not await closing.holds_close_elsewhere(executor.target, cause):
        raise Impossible("somebody had closed it")
    # One at a time, or two issues could each be closed for the other.
    async with store.database.lock("closes elsewhere"):
        name, is_private = await _original(store, fetched, key)
        # GitHub's mark shows on both issues, and its documents don't say that it hides a private one.
        marked = None if is_private or home.is_private else Reference(name, key.number)
        try:
            await executor.apply(CloseElsewhere(marked), cause)
        except Refused as error:
            if error.status != INVALID:
                raise
            await executor.apply(CloseElsewhere(None), cause)  # a server may take no mark across repositories
    if is_private:
        return "", None
    await store.sibling_quotes.add(*fetched.key, [key])
    quote = RecordedQuote((fingerprint(str(key.number)),), key.number, "title", key.repository)
    url = f"{home.server_url}/{name}/issues/{key.number}"
    return foreign_reference(f"{name}#{key.number}", url, home.is_private), CommentRecord(quotes=(quote,))


async def _original(store: Store, fetched: Fetched, key: SiblingKey) -> tuple[str, bool]:
    """Its repository's name, and whether that is private, as GitHub says now. A refusal names neither."""
    client, installed = fetched.api.client, await store.repositories.get(key.repository)
    if installed and (now := await as_of_now(client, installed.repository)):
        with suppress(NotFound, Forbidden):
            issue = await RepositoryApi(client, now.full_name).issue(key.number)
            if issue.state_reason == "duplicate":
                raise Impossible("the other issue has been closed as a duplicate itself")
            return now.full_name, now.private
    raise Impossible("the bot can no longer read the other issue")
