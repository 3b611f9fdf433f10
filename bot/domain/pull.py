"""A pull request, as a document that a report can be pointed to."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from .document import Document


@dataclass(frozen=True, slots=True)
class PullRequest(Document):
    kind = "pull"

    author: str | None = None
    author_is_bot: bool = False
    is_draft: bool = False
    merged_at: datetime | None = None
    merge_commit: str | None = None
    base: str | None = None  # the branch that it goes into; None where the source does not say
    labels: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    closes: tuple[int, ...] = ()  # the issues of its repository that it says it fixes
    release: str | None = None  # the tag of the first one that has it, where that is known

    @property
    def page(self) -> str:
        return f"pull/{self.number}"

    @property
    def status(self) -> Literal["open", "merged", "closed"]:
        return "merged" if self.merged_at else self.state
