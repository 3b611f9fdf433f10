"""All that was learned from one repository's history, and the form in which it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from io import BytesIO
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from ..domain.config import Labels
from .classifier import Chance, Classifier, Example, fit_classifier
from .labels import Validation, learn_labels
from .records import LabelRecord
from .replies import Group, groups_of
from .samples import Opened, Sample
from .similarity import Similarity

# Raise this when terms, features or the stored arrays change: every repository then learns again.
LEARNED_VERSION = 4
RECENT = 6000  # no older issue is learned from

WINDOW = 700  # of the newest answered issues
PENALTY = 4  # more than for labels: who answers is largely chance
REPLY_WINDOW = 3000

_GROUPS = TypeAdapter(tuple[Group, ...])


@dataclass(frozen=True)
class Learned:
    validation: Validation
    labels: Classifier | None
    people: Classifier | None
    staff: frozenset[str]  # lower-case logins, of those whom `people` can name
    repeated: tuple[Group, ...] = ()  # the replies that staff repeat
    replies: Classifier | None = None  # its names are places in `repeated`
    _records: dict[object, dict[str, LabelRecord]] = field(default_factory=dict, init=False, repr=False)

    def records(self, rules: Labels, *, shipped: bool = False) -> dict[str, LabelRecord]:
        if (key := (rules.precision, rules.learned, shipped)) not in self._records:
            self._records[key] = self.validation.records(rules, shipped=shipped)
        return self._records[key]

    def guess_replies(self, issue: Opened) -> list[tuple[Group, Chance]]:
        """Without those that are hardly likelier here than on any issue, as that tells nothing of this one."""
        if not self.replies:
            return []
        least = dict(zip(self.replies.names.tolist(), np.minimum(2 * self.replies.got.mean(axis=0), 0.5), strict=True))
        chances = self.replies.guess(issue, ())
        return [(self.repeated[int(each.name)], each) for each in chances if each.chance >= least[each.name]]

    def to_bytes(self) -> bytes:
        """Without the validation."""
        arrays: dict[str, Any] = {"staff": np.array(sorted(self.staff), str)}
        arrays["repeated"] = np.array(_GROUPS.dump_json(self.repeated))
        for name, classifier in {"labels": self.labels, "people": self.people, "replies": self.replies}.items():
            for part in [classifier, classifier.similarity] if classifier else []:
                arrays |= {f"{name}.{each}": getattr(part, each) for each in _arrays_of(type(part))}
        np.savez(file := BytesIO(), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, validation: Validation) -> "Learned":
        with np.load(BytesIO(data), allow_pickle=False) as arrays:

            def classifier(name: str) -> Classifier | None:
                if f"{name}.names" not in arrays:
                    return None
                own, similarity = (
                    {each: arrays[f"{name}.{each}"] for each in _arrays_of(of)} for of in (Classifier, Similarity)
                )
                return Classifier(**own, similarity=Similarity(**similarity))

            staff, repeated = frozenset(arrays["staff"].tolist()), _GROUPS.validate_json(arrays["repeated"].item())
            return cls(validation, classifier("labels"), classifier("people"), staff, repeated, classifier("replies"))


def learn(samples: Sequence[Sample]) -> Learned:
    """`samples` are oldest first."""
    samples = samples[-RECENT:]
    labels, validation = learn_labels(samples)
    return Learned(validation, labels, *learn_people(samples), *learn_replies(samples))


def learn_replies(samples: Sequence[Sample]) -> tuple[tuple[Group, ...], Classifier | None]:
    """What staff repeat, and which reports get each."""
    if not (groups := groups_of([reply for each in samples for reply in each.replies])):
        return (), None
    names = {member: str(place) for place, group in enumerate(groups) for member in group.replies}
    examples = [
        Example(
            each.opened,
            {names[it.number, it.key] for it in each.replies if it.is_early and (it.number, it.key) in names},
            (),
        )
        for each in samples
        if each.outcome.attended
    ]
    return tuple(groups), fit_classifier(examples[-REPLY_WINDOW:], PENALTY)[0]


def _arrays_of(part: Any) -> list[str]:
    return [each.name for each in fields(part) if each.name != "similarity"]


def learn_people(samples: Sequence[Sample]) -> tuple[Classifier | None, frozenset[str]]:
    """With the lower-case logins of those of its people who are staff."""
    answered = [each for each in samples if each.outcome.people][-WINDOW:]
    examples = [Example(each.opened, each.outcome.people, [each.opened.author or ""]) for each in answered]
    return fit_classifier(examples, PENALTY)[0], frozenset(login for each in answered for login in each.outcome.staff)
