"""What is known of each open pull request that it does not say itself."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..store import Store
from ..store.links import Listed


@dataclass(frozen=True, slots=True)
class Addressed:
    """One of a pull request's issues."""

    own: Listed
    others: Sequence[Listed]  # the other open pull requests for that issue


async def load_pulls(store: Store, repository: int) -> dict[int, list[Addressed]]:
    """By pull request, newest first. An issue that it names is news only if another pull request has it too."""
    by_issue: defaultdict[int, list[Listed]] = defaultdict(list)
    listed = await store.links.in_progress(repository)
    for each in listed:
        by_issue[each.link.number].append(each)
    by_pull: defaultdict[int, list[Addressed]] = defaultdict(list)
    for each in listed:
        others = [other for other in by_issue[each.link.number] if other is not each]
        if others or not each.link.is_named:
            by_pull[each.link.pull].append(Addressed(each, others))
    return dict(sorted(by_pull.items(), reverse=True))


def numbers_in(found: Sequence[Addressed]) -> list[int]:
    """The issues and the other pull requests."""
    return sorted(
        {number for each in found for number in (each.own.link.number, *(it.link.pull for it in each.others))}
    )
