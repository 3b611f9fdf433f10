"""Questions in a triage. Each is a phrase that names what is missing, such as "your CUDA version"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from ...text.forms import field_name
from ..case import Case
from ..feature import Feature, Findings, Trigger, Values
from ..problems.feature import PROBLEMS, told
from ..releases.feature import RELEASES
from ..rules.feature import RULES
from .missing import USUAL, VERSION, lacking, missing_from, phrase_for, to_ask


@dataclass(frozen=True, slots=True)
class Gaps:
    missing: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # the part of it that the bot asks for by itself
    why_not: str = ""  # it asks for what `require` names


class Questions(Feature[Gaps]):
    name = "questions"
    nothing = Gaps()
    template = "comment/observations.md.j2"
    shares_section = True

    def find(self, case: Case, found: Findings) -> Gaps:
        problems = told(found[PROBLEMS])
        missing = missing_from(case, problems)
        if case.ruling.original or RULES.replies(case, found) or RULES.close(case, found):  # it goes on elsewhere
            return Gaps(missing)
        asked_above = {VERSION} if found[RELEASES].needs_version else set()
        questions, why_not = to_ask(missing, case, problems)
        return Gaps(missing, tuple(each for each in questions if each not in asked_above), why_not)

    def claims(self, finding: Gaps) -> tuple[str, ...]:
        return finding.questions

    def only(self, finding: Gaps, is_claimed: Callable[[str], bool]) -> Gaps:
        return replace(finding, questions=tuple(filter(is_claimed, finding.questions)))

    def asks(self, stated: Findings) -> bool:
        return bool(stated[self].questions)

    def lacks(self, found: Findings) -> bool:
        return bool(found[self].missing)

    def ask_for(self, case: Case, names: Sequence[str]) -> Iterable[str]:
        if not names:
            return missing_from(case, told(case.reading.problems)) or map(phrase_for, lacking(USUAL, case))
        known = {*USUAL, *map(field_name, case.project.config.require)}
        return map(phrase_for, names) if known.issuperset(map(field_name, names)) else ()

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        return [Trigger("a question to ask", is_request=True)] if stated[self].questions else []

    def values(self, case: Case, stated: Findings) -> Values:
        return {"questions": list(stated[self].questions)}

    def why_silent(self, found: Findings) -> list[str]:
        why_not = found[self].why_not
        return [f"It lacks what the config requires, but {why_not}."] if why_not else []

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"questions": list(stated[self].questions), "missing": list(found[self].missing)}


FEATURE = QUESTIONS = Questions()
