"""What staff can have the bot do to an issue.

Each action may be repeated, and raises Impossible where it can't be done. `cause` names the command or click behind
it, for the executor's log.
"""

from dataclasses import replace

from ..domain.document import Reference
from ..domain.effect import Close, CloseElsewhere, Label
from ..domain.issue import Comment
from ..domain.verdict import REVIEW
from ..engine.asking import new_ask, question_note, saved_reply
from ..engine.marker import read_ask
from ..executor.fetched import Fetched
from ..executor.target import Impossible
from ..features.case import Case
from ..github.errors import NoPermission, NotFound
from ..github.repository import RepositoryApi


async def close(fetched: Fetched, original: Reference, by: str, cause: str) -> None:
    """As a duplicate. The bot may read private repositories that the maintainer may not, and must not tell of those."""
    if original.repository == fetched.project.full_name.lower():
        await fetched.executor.apply(Close(original.number), cause)
        return
    unreadable = Impossible(f"{original} is no issue that both the bot and {by} can read")
    other = RepositoryApi(fetched.api.client, original.repository)
    try:
        if (await other.repository()).private and not await other.is_staff(by):
            raise unreadable
        await fetched.executor.apply(CloseElsewhere(original._replace(repository=other.full_name)), cause)
    except (NotFound, NoPermission):
        raise unreadable from None


async def ask(fetched: Fetched, case: Case, what: str, key: str, cause: str, command: Comment | None = None) -> None:
    """Asks the reporter for more. What they have written since the `command`, if there is one, answers it.

    If the note `key` exists, only its wording changes, so an answer that has come still counts.
    """
    posted = fetched.executor.note(key)
    earlier = read_ask(posted.body) if posted else None
    question = earlier or new_ask(case, command)
    if question.labels and not earlier:
        await fetched.executor.apply(Label(question.labels), cause)
    is_command = not cause.startswith(REVIEW)
    await fetched.executor.apply(question_note(case, key, what, question, is_command), cause)


async def reply(fetched: Fetched, case: Case, name: str, cause: str, key: str | None = None) -> None:
    """Gives a saved reply: once for each `key`, or with none, once in the issue's life."""
    if not (note := saved_reply(case, name)):
        raise Impossible(f"the config no longer has the reply “{name}”")
    await fetched.executor.apply(replace(note, key=key or note.key), cause)


async def label(fetched: Fetched, name: str, cause: str) -> None:
    """GitHub would create a label that does not exist, which the triage role may not do."""
    if not (names := tuple(each for each in await fetched.api.labels() if each.lower() == name.lower())):
        raise Impossible(f"the repository has no label “{name}”")
    await fetched.executor.apply(Label(names), cause)
