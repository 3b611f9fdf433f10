"""The inbox's answers, for the opened issue or for the selected ones. GitHub lets the triage role give each."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from difflib import get_close_matches

from aiohttp import web

from ...commands.clicks import Answers, Outdated
from ...domain.issue import Issue, Thread
from ...domain.seen import Seen, read_seen
from ...domain.verdict import Verdict
from ...review.opened import changes_since, state_after
from .guards import REPOSITORY, Refusal, StaffAction, staff_action, whole_number
from .listing import typed
from .siblings import sibling_named
from .thread import current_thread

MAX_SELECTED = 100
MAX_REPLY = 65_536  # GitHub's limit
# The other answers settle the issue.
_STAYING = ("label", "unlabel", "assign", "unassign", "not-duplicate", "not-elsewhere", "not-fixed", "reopen")
_LOGIN = re.compile(r"[\w-]{1,39}", re.ASCII)
_SELECTED = re.compile(r"(\d{1,18}):(\d{1,18}):(open|closed)", re.ASCII)  # the number, the last reply and the state

routes = web.RouteTableDef()


@routes.post(f"{REPOSITORY}/inbox")
@staff_action
async def answer(staff: StaffAction) -> web.Response:
    """`given` tells the page's script that the answer was taken, so it may put the draft and the selection away."""
    number, form = staff.number("issue"), staff.visitor.form
    choice, _, value = form.get("answer", "").partition(" ")  # a button can send only one field
    value = value or typed(form.get("value", ""))
    if selected := _selection(form.get("selected", "")):
        given = await _answer_selected(staff, selected, choice, value)
        stays = choice in _STAYING or number not in selected
        return staff.back(issue=number if stays else 0, given=given, list=form.get("list", ""))
    thread, _ = await current_thread(staff, number)
    if thread is None:
        raise Outdated("unknown")
    seen = read_seen(form.get("seen"))
    async with staff.store.database.lock(f"inbox {staff.repository}"):
        verdicts = await staff.store.verdicts.of(staff.repository, [number])
        if seen and changes_since(seen, thread, verdicts, staff.login):
            return staff.back(issue=number, seen=str(seen))
        if _is_repeat(thread, verdicts, choice, value, _text(staff), staff.login):
            return staff.back(issue=number, notice="answered")
        answers = replace(staff.answers, seen={number: seen or Seen(max((it.id for it in thread.comments), default=0))})
        given = await _give(staff, answers, [thread.issue], choice, value)
    return staff.back(issue=number if choice in _STAYING else form.get("next", ""), given=given)


async def _answer_selected(staff: StaffAction, selected: Mapping[int, Seen], choice: str, value: str) -> int:
    """Asking GitHub about each would hold the page up, so that is left to the job, before it writes."""
    async with staff.store.database.lock(f"inbox {staff.repository}"):
        threads = await staff.store.threads.get(staff.repository, selected)
        verdicts, text = await staff.store.verdicts.of(staff.repository, selected), _text(staff)
        issues = [
            thread.issue
            for number, thread in sorted(threads.items())
            if not _is_repeat(thread, [it for it in verdicts if it.number == number], choice, value, text, staff.login)
        ]
        if not issues:
            raise Outdated("answered")
        return await _give(staff, replace(staff.answers, seen=selected), issues, choice, value)


async def _give(staff: StaffAction, answers: Answers, issues: Sequence[Issue], choice: str, value: str) -> int:  # noqa: C901 (one case for each answer)
    """Return the answer's id."""
    numbers, text = [issue.number for issue in issues], _text(staff)
    if any(issue.locked for issue in issues) and (text or choice in ("ask", "reply")):
        staff.require_write("comment on a locked issue")
    match choice:
        case "label" | "unlabel" if value:
            return await answers.give(choice, numbers, detail=await _label_named(value, staff))
        case "assign" | "unassign" if _LOGIN.fullmatch(login := value.removeprefix("@")):
            return await answers.give(choice, numbers, detail=login)
        case "not-duplicate" if await _is_stored(_issue_named(value, staff), staff):
            return await answers.reject(numbers, _issue_named(value, staff))
        case "not-fixed" if whole_number(value):
            return await answers.give("not-fixed", numbers, whole_number(value))
        case "not-elsewhere" if other := await sibling_named(staff, value, pulls_too=True):
            return await answers.give("not-elsewhere", numbers, detail=str(other))
        case "duplicate" if other := await sibling_named(staff, value):
            return await answers.give("elsewhere", numbers, detail=str(other))
        case "duplicate":
            original = _issue_named(value, staff)  # which may be among the selected ones
            return await answers.close([each for each in numbers if each != original] or numbers, original)
        case "ask":
            return await answers.give("ask", numbers, detail=value or None)
        case "reply" if value in (await staff.project()).config.replies:
            return await answers.give("reply", numbers, detail=value)
        case "comment" if text:
            return await answers.give("comment", numbers, text=text)
        case "close" if value in ("completed", "not_planned"):
            return await answers.give("close", numbers, detail=value, text=text)
        case "reopen":
            return await answers.give("reopen", numbers, text=text)
        case "snooze":
            return await answers.give("snooze", numbers, detail=None if value == "next" else _day_named(value))
        case "finish":
            return await answers.give("finish", numbers)
    raise Refusal(400, "That is no answer", "It has no text, and names no label, login, issue or saved reply.")


def _is_repeat(
    thread: Thread, verdicts: Sequence[Verdict], choice: str, value: str, text: str | None, login: str
) -> bool:
    """Whether it is done already, or is on its way. The same words may be sent again after a reply."""
    if choice in ("close", "reopen"):
        return state_after(thread.issue, verdicts) == ("closed" if choice == "close" else "open")
    people = [each for each in thread.comments if not each.author_is_bot]
    if choice == "comment":
        is_waiting = any((each.state, each.text) == ("pending", text) for each in verdicts)
        return bool(text) and (is_waiting or any((each.author, each.body) == (login, text) for each in people[-1:]))
    return choice == "reply" and any(
        (each.kind, each.detail) == ("reply", value)
        and each.state in ("pending", "standing")
        and not any(it.created_at and it.created_at > each.decided_at for it in people)
        for each in verdicts
    )


def _selection(text: str) -> dict[int, Seen]:
    selected = {int(number): Seen(int(reply), state) for number, reply, state in _SELECTED.findall(text)}
    if len(selected) > MAX_SELECTED:
        raise Refusal(400, "That is too many", f"One answer takes {MAX_SELECTED} issues at most.")
    return selected


def _text(staff: StaffAction) -> str | None:
    text = staff.visitor.form.get("text", "").replace("\0", "").replace("\r\n", "\n").rstrip().lstrip("\n")
    if len(text) > MAX_REPLY:
        raise Refusal(413, "That is too long", f"GitHub takes {MAX_REPLY:,} characters in a reply at most.")
    return text or None


async def _label_named(text: str, staff: StaffAction) -> str:
    """As the repository spells it."""
    labels = {name.lower(): name for name in await staff.service.access.api(staff.installed).labels()}
    if text.lower() in labels:
        return labels[text.lower()]
    nearest = "".join(f" Did you mean “{labels[each]}”?" for each in get_close_matches(text.lower(), labels, 1))
    raise Refusal(400, "No such label", f"The repository has no label “{text}”.{nearest}")


async def _is_stored(number: int, staff: StaffAction) -> bool:
    """As an issue or as a pull request."""
    store, repository = staff.store, staff.repository
    return bool(await store.issues.living(repository, [number]) or await store.pulls.get(repository, [number]))


def _issue_named(text: str, staff: StaffAction) -> int:
    """By its number, or by its address in this repository."""
    own = f"{staff.service.settings.github_server_url}/{staff.installed.repository.full_name}/issues/".lower()
    return whole_number(text.lower().removeprefix(own).partition("#")[0] if "/" in text else text)


def _day_named(text: str) -> str:
    """A date, or a number of days from now."""
    today = datetime.now(UTC).date()
    with suppress(ValueError):
        day = today + timedelta(days=int(text)) if text.isdigit() and len(text) < 4 else date.fromisoformat(text)
        if day > today:
            return day.isoformat()
    raise Refusal(400, "That is no day to come", "Give a date after today, such as 2031-12-24.")
