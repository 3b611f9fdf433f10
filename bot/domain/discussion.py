"""An answered discussion, as a document that a report can be pointed to."""

from dataclasses import dataclass
from datetime import datetime

from .issue import Issue


@dataclass(frozen=True, slots=True)
class Discussion(Issue):
    """It is matched as an issue is, with its answer as its one reply. The two share their numbers."""

    kind = "discussion"

    answer: str = ""
    answer_id: int = 0
    answered_at: datetime | None = None  # when the answer was written
    answer_is_staffs: bool = False
    is_outdated: bool = False  # it was closed as outdated or as a duplicate, or its answer was hidden

    @property
    def page(self) -> str:
        return f"discussions/{self.number}" + (f"#discussioncomment-{self.answer_id}" if self.answer_id else "")

    def was(self, issue: Issue) -> bool:
        """Whether it was converted from that issue. GitHub leaves the issue locked, and does not say where it went."""
        return issue.locked and (issue.title, issue.author) == (self.title, self.author)
