"""Questions in a triage. Each is a phrase that names what is missing, such as "your CUDA version"."""

from dataclasses import dataclass, replace

from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..problems.feature import PROBLEMS, told
from ..releases.feature import RELEASES
from ..rules.feature import RULES
from .missing import VERSION, missing_from, to_ask


@dataclass(frozen=True, slots=True)
class Gaps:
    missing: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # the part of it that the bot asks for by itself


class Questions(Feature[Gaps]):
    name = "questions"
    nothing = Gaps()
    template = "comment/observations.md.j2"

    def find(self, case: Case, found: Findings) -> Gaps:
        problems = told(found[PROBLEMS])
        missing = missing_from(case, problems)
        if case.ruling.original or RULES.replies(case, found):  # the work goes on elsewhere
            return Gaps(missing)
        asked_above = {VERSION} if found[RELEASES].needs_version else set()
        return Gaps(missing, tuple(each for each in to_ask(missing, case, problems) if each not in asked_above))

    def shown_in(self, comment: str, case: Case, found: Findings) -> Gaps:
        return replace(found[self], questions=tuple(each for each in found[self].questions if each in comment))

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        return [Trigger("a question to ask", is_request=True)] if stated[self].questions else []

    def values(self, case: Case, stated: Findings) -> Values:
        return {"questions": list(stated[self].questions)}

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"questions": list(stated[self].questions), "missing": list(found[self].missing)}


def is_asking(stated: Findings) -> bool:
    """Whether the comment puts a question to the reporter."""
    return bool(stated[QUESTIONS].questions) or stated[RELEASES].needs_version


FEATURE = QUESTIONS = Questions()
