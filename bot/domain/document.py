"""Anything that a report can be pointed to, such as an issue, and the reference that names it."""

from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple


class Reference(NamedTuple):
    """OWNER/NAME#12. A bare number is enough only inside one repository's own storage."""

    repository: str  # its full name in lower case; empty for a file that does not say
    number: int

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


class SiblingKey(NamedTuple):
    """An issue or pull request of another repository, as the store knows it: a name may change, or pass to another."""

    repository: int  # its id
    number: int

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"

    @classmethod
    def parse(cls, text: str) -> "SiblingKey":
        return cls(*map(int, text.split("#")))


@dataclass(frozen=True, slots=True)
class Document:
    """Each kind is a subclass. One that has no numbers overrides `key` and `page`."""

    kind: ClassVar[str]

    title: str
    body: str = ""
    number: int = 0  # 0 for a report that is in no tracker
    _: KW_ONLY
    created_at: datetime | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    state: Literal["open", "closed"] = "open"
    # A repository can be renamed or made private, so these are not stored. `Project.locate` fills them in.
    repository: str = ""
    url: str | None = None
    private: bool = True
    is_sibling: bool = False  # of another repository than the report that it is compared with

    @property
    def key(self) -> int | str:
        """What tells it from the repository's other documents of its kind."""
        return self.number

    @property
    def name(self) -> str:
        """What tells it from all the other documents that a report is compared with."""
        return f"{self.kind} {self.reference if self.is_sibling else self.key}"

    @property
    def page(self) -> str:
        """Its address below the repository's."""
        return f"issues/{self.number}"

    @property
    def reference(self) -> Reference:
        return Reference(self.repository.lower(), self.number)
