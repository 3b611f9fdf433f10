"""The optional language model, which reads a report beside its best candidates. Nothing that it writes is shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..settings import Settings

if TYPE_CHECKING:
    from .batch import BatchReader


@contextmanager
def optional_reader(settings: Settings) -> Iterator["BatchReader | None"]:
    """For a command that reads files."""
    if not settings.has_llm:
        yield None
        return
    from .batch import batch_reader  # the store is slow to import

    with batch_reader(settings) as reader:
        yield reader
