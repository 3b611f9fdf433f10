"""The learn job's work in the side process. It has a file of its own, so that the process imports little."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from ..domain.issue import Comment, Thread
from ..domain.verdict import Verdict
from ..learning.labels import Validation
from ..learning.model import learn
from ..learning.samples import Sample, sample_of
from ..search.vectors import Vectors

VALIDATION = TypeAdapter(Validation)


def samples_in(
    threads: Mapping[int, Thread], vectors: Mapping[int, Vectors], clicked: Mapping[int, set[str]], login: str | None
) -> list[Sample]:
    """`login` is that of the token that the bot writes with, which GitHub may show as a person."""
    samples = []
    for number, thread in sorted(threads.items()):
        events = (
            replace(each, actor_is_bot=True) if login and each.actor == login else each for each in thread.label_events
        )
        thread = replace(thread, label_events=tuple(events))
        samples.append(sample_of(thread, vectors.get(number), clicked.get(number, ())))
    return samples


def with_sent_replies(threads: Mapping[int, Thread], verdicts: Iterable[Verdict]) -> dict[int, Thread]:
    """A saved reply that staff sent from the inbox teaches as its command does. The copy lacks the bot's comments."""
    found = dict(threads)
    for each in verdicts:
        if (each.kind, each.state) == ("reply", "standing") and each.author and (thread := found.get(each.number)):
            command = Comment(0, f"/triage reply {each.detail}", each.author, created_at=each.decided_at)
            staff = thread.staff | {each.author.lower()}
            found[each.number] = replace(thread, comments=(*thread.comments, command), staff=staff)
    return found


def learn_to_store(samples: list[Sample]) -> tuple[bytes, object]:
    learned = learn(samples)
    return learned.to_bytes(), VALIDATION.dump_python(learned.validation, mode="json")
