"""Guesses which saved reply staff will give, from those that they gave to like reports. Only the inbox shows it."""

from dataclasses import asdict, dataclass

from ...learning.replies import says, was_given
from ..case import Case
from ..feature import Feature, Findings, Values
from ..rules.feature import RULES

SHOWN_FROM = 0.12  # staff mostly use other words, or none, so far more than that share fit


@dataclass(frozen=True, slots=True)
class Fit:
    name: str
    confidence: float  # that staff give it, in nearly these words
    like: tuple[int, ...]  # similar issues that got it


class SavedReplies(Feature[tuple[Fit, ...]]):
    name = "saved_replies"
    nothing = ()

    def find(self, case: Case, found: Findings) -> tuple[Fit, ...]:
        saved, thread = case.project.config.replies, case.thread
        if not (saved and case.learned) or thread.is_staff(thread.issue.author):
            return ()
        guesses = case.learned.guess_replies(case.opened())
        posted = RULES.replies(case, found) if case.project.config.mode == "comment" else ()
        fits = []
        for name, text in saved.items():
            own = [chance for group, chance in guesses if says(group.terms, name, text)]
            confidence = min(sum(each.chance for each in own), 1)
            if confidence >= SHOWN_FROM and not (
                name in (*case.done.replies, *posted) or was_given(thread, name, text)
            ):
                fits.append(Fit(name, round(confidence, 3), case.still_there(own[0].like)))
        return tuple(sorted(fits, key=lambda each: -each.confidence)[:1])

    def analysis(self, found: Findings, stated: Findings) -> Values:
        return {"saved_replies": [asdict(each) for each in found[self]]}

    def prediction(self, found: Findings) -> Values:
        return {"saved_replies": [each.name for each in found[self]]} if found[self] else {}


FEATURE = SAVED_REPLIES = SavedReplies()
