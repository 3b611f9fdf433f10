"""The inbox's list: its search and filters, and the place of the opened issue in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple, get_args

from ...review.inbox import WAITING, Entry, Filter, Turn, apply_filter, load_inbox
from .guards import StaffRequest

PER_PAGE = 50
MAX_CHOICES = 300  # in one filter, or in the list of labels
MAX_TYPED = 1000
VIEWS: dict[str, tuple[Turn, ...]] = {"": WAITING, "all": get_args(Turn)}
VIEWS |= {turn: (turn,) for turn in get_args(Turn)}


class Listing(NamedTuple):
    number: int  # of the opened issue, or 0
    values: dict[str, Any]  # for the templates


async def load_listing(staff: StaffRequest) -> Listing:
    query = staff.request.query
    wanted = Filter(**{field.name: typed(query.get(field.name, "")) for field in fields(Filter)})
    view = query.get("show", "") if query.get("show") in VIEWS else ""
    everything = await load_inbox(staff.store, staff.installed.repository, staff.queue)
    narrowed = await apply_filter(staff.store, staff.repository, everything, wanted)
    entries = [each for each in narrowed if each.turn in VIEWS[view] or each.number == wanted.number]

    # The list is paged by the opened issue, so the keys walk through all of it.
    numbers = [entry.number for entry in entries]
    number = staff.number("issue") or next(iter(numbers), 0)
    place = numbers.index(number) if number in numbers else -1
    start = max(place, 0) // PER_PAGE * PER_PAGE
    kept = {name: value for name, value in (asdict(wanted) | {"show": view}).items() if value}
    address = staff.request.rel_url.with_path(f"{staff.base}/inbox").with_query(kept)
    values = {
        "wanted": wanted,
        "view": view,
        "counts": {name: sum(each.turn in turns for each in narrowed) for name, turns in VIEWS.items()},
        "choices": _choices([each for each in everything if each.turn in VIEWS[view]]),
        "all_labels": _commonest(label for each in everything for label in each.issue.labels),
        "entries": entries[start : start + PER_PAGE],
        "before": entries[start - 1] if start else None,
        "after": entries[start + PER_PAGE : start + PER_PAGE + 1],
        "previous": numbers[place - 1] if place > 0 else 0,
        "following": next(iter(numbers[place + 1 :]), 0),
        "link": lambda **changes: address.update_query(changes),
        "is_opened": "issue" in query,
        "suggested": {pair.number for pair in staff.queue.waiting if pair.suggestion.tier == "likely"},
        "covered": {pair.number for pair in staff.queue.waiting if pair.suggestion.tier == "covered_by"},
        "entry": next((each for each in everything if each.number == number), None),
    }
    return Listing(number, values)


def typed(text: str) -> str:
    return " ".join(text.replace("\0", "").split())[:MAX_TYPED]


def _choices(entries: Sequence[Entry]) -> dict[str, list[tuple[str, int]]]:
    """What each filter offers, with the number of issues."""
    return {
        "label": _commonest(label for each in entries for label in each.issue.labels),
        "problem": _commonest(each.issue.problem for each in entries),
        "version": _commonest(each.issue.version for each in entries),
    }


def _commonest(values: Iterable[str | None]) -> list[tuple[str, int]]:
    return Counter(filter(None, values)).most_common(MAX_CHOICES)
