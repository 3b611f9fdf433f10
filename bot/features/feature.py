"""What a feature can contribute to a triage."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from ..domain import section
from ..domain.config import Extra, Section
from ..domain.effect import CloseByRule
from ..domain.lookup import Lookup
from ..domain.reason import Owner
from ..domain.record import Quote
from .case import Case

F = TypeVar("F")
Values = dict[str, object]


@dataclass(frozen=True, slots=True)
class Trigger:
    """A reason to comment."""

    words: str  # such as "a known problem"
    needs: Extra | None = None  # it counts only where the config's `speak_for` lists this
    is_request: bool = False  # it only asks the reporter for something
    may_ping: bool = True  # False: a comment that has no other reason calls nobody, not even the default owners


@dataclass(frozen=True, slots=True)
class Findings:
    """`findings[FEATURE]` is that feature's finding, or its `nothing`."""

    by_name: dict[str, object] = field(default_factory=dict)

    def __getitem__(self, feature: "Feature[F]") -> F:
        return cast(F, self.by_name.get(feature.name, feature.nothing))


class Feature(ABC, Generic[F]):
    """F is the type of its finding. No method does I/O.

    `found` holds all that was found, and `stated` the part of it that the comment would show.
    """

    name: str
    nothing: F  # the finding where there is none, or where the feature failed
    config: type[Section] | None = None  # its fields become top-level keys of the config file
    template: str | None = None  # its section of the comment, in templates/ or in its own folder
    shares_section = False  # with other findings, so that it is rendered even where this feature has none
    for_staff = False  # whether it is also stated on issues that staff opened

    @abstractmethod
    def find(self, case: Case, found: Findings) -> F: ...

    def lookups(self, case: Case, found: Findings) -> Iterable[Lookup[Any]]:
        """What `find` would like to know. A caller that can ask GitHub does, and runs the engine again."""
        return ()

    def amendments(self, found: Findings) -> dict[str, object]:
        """Earlier features' findings, by their names, as its own finding changes them."""
        return {}

    def claims(self, finding: F) -> Iterable[str]:
        """A name for each separate thing that the finding says, such as "#12". The comment's record keeps them."""
        return [self.name] if self.template else []

    def only(self, finding: F, is_claimed: Callable[[str], bool]) -> F:
        """The part of the finding that a posted comment has already claimed. Rewriting that comment adds nothing."""
        return finding if is_claimed(self.name) else self.nothing

    def quotes(self, case: Case, stated: Findings) -> Iterable[Quote]:
        """Each text of somebody else's in its `values`. When one leaves its source, the comment is rewritten."""
        return ()

    def sections(self, stated: Findings) -> Iterable[section.Section]:
        """The sections of the docs that it links. When one is removed or renamed, the comment is rewritten."""
        return ()

    def triggers(self, case: Case, stated: Findings) -> Iterable[Trigger]:
        return ()

    def values(self, case: Case, stated: Findings) -> Values:
        """Template variables. A stranger's text must have been through `text.quoting`."""
        return {}

    def pings(self, case: Case, found: Findings) -> Iterable[Owner]:
        return ()

    def labels(self, case: Case, stated: Findings) -> Iterable[tuple[str, str]]:
        """Each label to add, with a sentence that tells a maintainer why. That is stored, so it quotes no issue."""
        return ()

    def replies(self, case: Case, stated: Findings) -> Iterable[str]:
        """The names of saved replies to give."""
        return ()

    def issue_type(self, case: Case, stated: Findings) -> str | None:
        return None

    def close(self, case: Case, stated: Findings) -> CloseByRule | None:
        return None

    def asks(self, stated: Findings) -> bool:
        """Whether its section puts a question to the reporter."""
        return False

    def lacks(self, found: Findings) -> bool:
        """Whether the report still lacks something that it would ask for."""
        return False

    def ask_for(self, case: Case, names: Sequence[str]) -> Iterable[str]:
        """Phrases for the names in `/triage needs-info`, if it knows them all. Given none, for what is missing."""
        return ()

    def why_silent(self, found: Findings) -> Iterable[str]:
        """A sentence, where a maintainer would expect it to speak and it does not."""
        return ()

    def explain(self, case: Case, found: Findings, fully: bool) -> Iterable[str]:
        """Lines for the command line that say what it did and why; if `fully`, also what it did not."""
        return ()

    def analysis(self, found: Findings, stated: Findings) -> Values:
        """Its fields in `analyze --json`."""
        return {}

    def prediction(self, found: Findings) -> Values:
        """Its fields in `replay`'s lines."""
        return {}
