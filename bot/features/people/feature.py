"""People in a triage: who is likely to answer, and a ping for them if the config asks for one."""

from dataclasses import asdict, dataclass

from ...domain.reason import Owner, Reason
from ...learning.samples import outcome_of
from ...text.citations import already_involved
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..owners.feature import OWNERS

SHOWN = 3
PINGED_FROM = 0.5


@dataclass(frozen=True, slots=True)
class Person:
    login: str
    share: float  # of such issues, that they answer or are assigned
    like: tuple[int, ...]  # similar issues on which they did
    is_staff: bool


class People(Feature[tuple[Person, ...]]):
    name = "people"
    nothing = ()

    def find(self, case: Case, found: Findings) -> tuple[Person, ...]:
        if not (case.learned and case.learned.people):
            return ()
        chances = case.learned.people.guess(case.opened(), [case.thread.issue.author or ""])[:SHOWN]
        return tuple(
            Person(login, round(share, 3), case.still_there(like), login.lower() in case.learned.staff)
            for login, share, like in chances
        )

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        was_pinged = case.done.pinged and case.project.config.ping.likely
        return [Trigger("someone who is likely to answer")] if was_pinged or self._due(case, stated) else []

    def pings(self, case: Case, found: Findings) -> list[Owner]:
        return [
            Owner(person.login, Reason(f"answered the similar #{person.like[0]}"))
            for person in found[self]
            if person.like and case.project.config.ping.likely
            if person.login in case.done.pinged or person == self._due(case, found)
        ]

    def _due(self, case: Case, found: Findings) -> Person | None:
        """The likeliest of the staff, while nobody else is called and none of them has been."""
        if not case.project.config.ping.likely or found[OWNERS].owners or case.done.pinged:
            return None
        best = next((each for each in found[self] if each.is_staff and each.like and each.share >= PINGED_FROM), None)
        is_waiting = not (outcome_of(case.thread).attended or case.thread.issue.assignees or case.ruling.original)
        return best if best and is_waiting and best.login.lower() not in already_involved(case.thread) else None

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"people": [asdict(person) for person in found[self]]}

    def prediction(self, found: Findings) -> Values:
        return {"people": [person.login for person in found[self]]}


FEATURE = PEOPLE = People()
