"""The local copy of each repository's answered discussions."""

from ..domain.discussion import Discussion
from .documents import Documents
from .tables import discussions


class Discussions(Documents[Discussion]):
    kind, table, prefix = Discussion, discussions, "discussion"
    long_texts = ("body", "answer")
    read_from = ("title", "body", "answer")
    walked_by = "updated_at"

    def _takes_back(self, old: Discussion, new: Discussion) -> bool:
        return super()._takes_back(old, new) or new.is_outdated > old.is_outdated
