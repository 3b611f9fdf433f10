"""The one write to a pull request. The log of effects is kept by issue, so its outcome is stored with the comment."""

from ..domain.effect import Note
from ..domain.issue import Comment
from ..engine.marker import note_marker, with_record
from ..github import writes
from ..github.errors import Refused, Unauthorized, Uninstalled
from ..github.repository import RepositoryApi
from ..store import Store


async def write_on_pull(
    api: RepositoryApi, store: Store, key: tuple[int, int], note: Note, earlier: Comment | None
) -> bool:
    """Posts the note, or edits the `earlier` one. Return whether it now reads so."""
    text = with_record(f"{note.text}\n\n{note_marker(note.key)}", note.record)
    try:
        if earlier and earlier.body.strip() != text.strip():
            await writes.update_comment(api, earlier.id, text)
        posted = earlier or await writes.create_comment(api, key[1], text)
    except (Unauthorized, Uninstalled):
        raise
    except Refused as error:
        await store.pull_comments.save(*key, error=str(error))
        return False
    await store.pull_comments.save(*key, comment_id=posted.id, error=None)
    return True
