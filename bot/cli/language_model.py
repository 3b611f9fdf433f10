"""What the commands that read files share when a language model is set."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..settings import Settings

if TYPE_CHECKING:
    from ..llm.batch import BatchReader


@contextmanager
def optional_reader(settings: Settings) -> Iterator["BatchReader | None"]:
    if not settings.has_llm:
        yield None
        return
    from ..llm.batch import batch_reader  # the store is slow to import

    with batch_reader(settings) as reader:
        yield reader
