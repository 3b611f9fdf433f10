"""The inbox's list: its search and filters, its repositories, and the place of the opened issue in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple, get_args

from aiohttp import web
from yarl import URL

from ...commands.clicks import Recent, load_recent
from ...domain.issue import Repository
from ...review.inbox import WAITING, Turn
from ...review.listing import Filter, Item, Row, Tray, found_items, load_rows, load_tray, open_items
from ...review.queue import ReviewQueue, load_queue
from ...search.query import BadQuery, Query, parse_query
from ...store.inbox import OpenIssue
from ..pages import HEADERS, SERVICE
from .guards import StaffRequest, Visitor, current_repositories, redirect, visitor_page, whole_number

PER_PAGE = 50
MAX_CHOICES = 300  # in one filter, or in the list of labels
MAX_TYPED = 1000
VIEWS: dict[str, tuple[Turn, ...]] = {"waiting": WAITING, "all": get_args(Turn)}
VIEWS |= {turn: (turn,) for turn in get_args(Turn)}

routes = web.RouteTableDef()


class Listing(NamedTuple):
    number: int  # of the opened issue, or 0
    values: dict[str, Any]  # for the templates


class Desk(NamedTuple):
    """The maintainer's latest answers in one repository."""

    name: str
    recent: Recent
    queue: ReviewQueue


@routes.get("/review/inbox")
@visitor_page
async def show_all(request: web.Request, visitor: Visitor) -> web.Response:
    """It is the inbox of the opened issue's repository, with the others' issues in its list."""
    names = (await current_repositories(request.app[SERVICE], visitor)).values()
    paths = (URL(f"/review/{name}/inbox").with_query({**request.query, "all": 1}) for name in names)
    return redirect(str(next(paths, "/review")))


async def load_listing(staff: StaffRequest) -> Listing:
    """Where the issue to open is another repository's, this raises a redirect to that one's inbox."""
    asked = staff.request.query
    wanted = Filter(**{field.name: typed(asked.get(field.name, "")) for field in fields(Filter)})
    view, is_all = asked["show"] if asked.get("show") in VIEWS else "", bool(asked.get("all"))
    query, fault = _parsed(asked.get("q", "") if wanted.q else "", staff.login)
    reaches_out = is_all or bool(query and (query.repositories or (query.reference and query.reference.repository)))
    trays = await _trays(staff, query, reaches_out)
    by_name = sorted(trays, key=lambda tray: tray.repository.full_name)  # so ties fall alike in each one's inbox
    # Unless a view is chosen, a search shows all that it finds.
    views = VIEWS | {"": (*VIEWS["all"], None) if wanted.q else WAITING}
    shown = set(views[view])
    items, turns = (
        found_items(by_name, query or Query(), wanted, shown) if wanted.q else open_items(by_name, wanted, shown)
    )

    kept = {name: value for name, value in (asdict(wanted) | {"show": view, "all": int(is_all)}).items() if value}
    places = Places(staff.installed.repository, kept)
    opened = asked.get("issue") or next(map(places.of, items), "")
    name, _, digits = opened.rpartition("#")
    if name in (tray.repository.full_name for tray in trays[1:]):
        target = places.link(issue=opened) if "issue" in asked else places.link(name)
        raise web.HTTPSeeOther(target.update_query({k: v for k, v in asked.items() if k != "issue"}), headers=HEADERS)
    number = whole_number(digits) if name in ("", places.home.full_name) else 0

    # The list is paged by the opened issue, so the keys walk through all of it.
    place = next((at for at, it in enumerate(items) if it.number == number and it.tray is trays[0]), -1)
    start = max(place, 0) // PER_PAGE * PER_PAGE
    ours = trays[0].entries
    values = {
        "wanted": wanted,
        "view": view,
        "fault": fault,
        "is_all": is_all,
        "is_narrowed": bool(kept.keys() - {"all"}),
        "is_mixed": len(trays) > 1,
        "counts": {name: sum(turns[turn] for turn in each) for name, each in views.items()},
        "choices": _choices([it.issue for tray in trays for it in tray.entries if it.turn in shown]),
        "all_labels": _commonest([label for each in ours for label in each.issue.labels]),
        "entries": await load_rows(staff.store, items[start : start + PER_PAGE]),
        "before": items[start - 1] if start else None,
        "after": items[start + PER_PAGE : start + PER_PAGE + 1],
        "previous": places.of(items[place - 1]) if place > 0 else 0,
        "following": next(map(places.of, items[place + 1 : place + 2]), 0),
        "link": places.link,
        "place_of": places.of,
        "is_opened": "issue" in asked and "list" not in asked,  # a phone shows the list or the issue
        # An operator's copy of an older template shows these two.
        "suggested": {pair.number for pair in staff.queue.waiting if pair.suggestion.tier == "likely"},
        "entry": next((each for each in ours if each.issue.number == number), None),
    }
    if trays[1:]:  # an undo or a refusal may be about the repository before this one
        values["desks"] = await _desks(staff, trays)
        values["back_here"] = (
            f"/inbox?{places.link().update_query(issue=f'{places.home.full_name}#{number}').raw_query_string}"
        )
    return Listing(number, values)


class Places(NamedTuple):
    """An issue's place in the list is its number, or OWNER/NAME#N if it is another repository's."""

    home: Repository
    kept: dict[str, Any]  # the filters

    def of(self, each: Item | Row) -> str:
        return f"{each.repository.full_name}#{each.number}" if each.repository.id != self.home.id else str(each.number)

    def link(self, name: str = "", /, **changes: str | int) -> URL:
        if "#" in str(changes.get("issue")):
            name, _, changes["issue"] = str(changes["issue"]).partition("#")
        return URL(f"/review/{name or self.home.full_name}/inbox").with_query(self.kept | changes)


def typed(text: str) -> str:
    return " ".join(text.replace("\0", "").split())[:MAX_TYPED]


def _parsed(text: str, login: str) -> tuple[Query | None, str | None]:
    try:
        return parse_query(text, login) if text else None, None
    except BadQuery as error:
        return None, str(error)


async def _trays(staff: StaffRequest, query: Query | None, reaches_out: bool) -> list[Tray]:
    """This repository's comes first. GitHub is asked anew which others the maintainer may triage."""
    store, queues = staff.store, {staff.installed.repository: staff.queue}
    allowed = await current_repositories(staff.service, staff.visitor) if reaches_out else {}
    for each in await store.repositories.all() if allowed else ():
        if each.repository.id in allowed.keys() - {staff.repository} and each.repository.takes_issues:
            queues[each.repository] = await load_queue(store, each.repository.id)
    return [await load_tray(store, *each, query, staff.service.searcher.issues) for each in queues.items()]


async def _desks(staff: StaffRequest, trays: Sequence[Tray]) -> list[Desk]:
    """The one with the last answer comes last."""
    desks = [
        Desk(tray.repository.full_name, await load_recent(staff.store, tray.repository.id, staff.login), tray.queue)
        for tray in trays
    ]
    return sorted(desks, key=lambda desk: max((each.review_id or 0 for each in desk.recent.last), default=0))


def _choices(issues: Sequence[OpenIssue]) -> dict[str, list[tuple[str, int]]]:
    """What each filter offers, with the number of open issues."""
    return {
        "label": _commonest(label for each in issues for label in each.labels),
        "problem": _commonest(each.problem for each in issues),
        "version": _commonest(each.version for each in issues),
    }


def _commonest(values: Iterable[str | None]) -> list[tuple[str, int]]:
    return Counter(filter(None, values)).most_common(MAX_CHOICES)
