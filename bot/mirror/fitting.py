"""The learn job's work in the side process. It has a file of its own, so that the process imports little."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from ..domain.issue import Thread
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


def learn_to_store(samples: list[Sample]) -> tuple[bytes, object]:
    learned = learn(samples)
    return learned.to_bytes(), VALIDATION.dump_python(learned.validation, mode="json")
