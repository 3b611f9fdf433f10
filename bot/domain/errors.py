"""The error that is shown to people as it stands, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # even --help needs this file
    from pydantic import ValidationError


class UserError(Exception):
    """Something that the user can mend. The message is one line that names the cause."""


def first_fault(error: "ValidationError") -> str:
    """Such as "issue.number: Field required"."""
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc'])) or error.title}: {fault['msg']}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly when the reader has had enough
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
