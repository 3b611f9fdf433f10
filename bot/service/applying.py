"""Write a plan to GitHub: its labels, and the issue's one comment."""

from dataclasses import replace
from datetime import UTC, datetime

from ..issue import Comment
from ..job import Later
from ..plan import Plan
from ..plan.marker import Done, read_marker
from ..store.triages import Outcome, Triage
from .visit import Visit


def own_comment(visit: Visit, record: Triage) -> Comment | None:
    """The marker finds it even if the answer to its creation was lost, and its id even if the marker was cut out."""
    marked = (comment for comment in visit.own_comments if read_marker(comment.body))
    return next((comment for comment in visit.comments if comment.id == record.comment_id), None) or next(marked, None)


def done_so_far(visit: Visit, record: Triage) -> Done:
    """The store remembers a deleted comment's pings, and the marker those that the store never heard of."""
    comment = own_comment(visit, record)
    marked = (read_marker(comment.body) if comment else None) or Done()
    return Done(comment is not None, _union(marked.pinged, record.pinged), _union(marked.labels, record.labels))


async def apply_plan(visit: Visit, plan: Plan, record: Triage, commanded: bool) -> Triage:
    """Return the record as it should be stored afterwards. Commands are answered in every mode."""
    comment, done, mode = own_comment(visit, record), done_so_far(visit, record), visit.project.config.mode
    record = replace(record, why=plan.why, pinged=done.pinged, labels=done.labels)
    if comment:
        record = replace(record, comment_id=comment.id)
    if not commanded and mode == "silent":
        cause = "the config is broken" if visit.config_error else "the mode is silent"
        return replace(record, outcome="silent", why=f"{plan.why} Nothing was written, as {cause}.")
    if not commanded and mode == "review" and not comment and plan.comment != record.approved_comment:
        return replace(record, outcome="held" if plan.comment else "silent")

    if plan.comment and (not comment or plan.mentions):
        await _spend_caps(visit, plan, first=not comment)
    if plan.labels:
        record = await _label(visit, plan.labels, record)
    outcome: Outcome = "silent"
    if plan.comment and not comment:
        outcome, record = "commented", replace(record, comment_id=await _post(visit, plan.comment))
    elif plan.comment and comment:
        outcome = "unchanged" if comment.body.strip() == plan.comment.strip() else "updated"
        if outcome == "updated":
            await visit.api.update_comment(comment.id, plan.comment)
    return replace(record, outcome=outcome, pinged=_union(record.pinged, plan.mentions))


async def _spend_caps(visit: Visit, plan: Plan, first: bool) -> None:
    settings = visit.service.settings
    caps = {f"pings to {handle.lower()}": settings.cap_per_person for handle in plan.mentions}
    if first:
        caps |= {"comments": settings.cap_per_repository, f"comments for {visit.issue.author}": settings.cap_per_person}
    repository, number = visit.key
    if wait := await visit.service.store.spending.spend(repository, str(number), caps, settings.cap_window_seconds):
        raise Later("the comment is over a cap on comments or pings", wait)


async def _label(visit: Visit, labels: tuple[str, ...], record: Triage) -> Triage:
    """They are recorded at once: if the comment fails and a person removes one meanwhile, it stays removed."""
    triages = visit.service.store.triages
    await visit.api.add_labels(visit.issue.number, labels)
    applied = _union(record.labels, labels)
    await triages.save(*visit.key, replace(await triages.get(*visit.key), labels=applied))
    return replace(record, labels=applied)


async def _post(visit: Visit, text: str) -> int:
    comment_id = await visit.api.create_comment(visit.issue.number, text)
    if visit.job.opened and visit.issue.created_at:
        visit.service.metrics.comment_seconds.observe((datetime.now(UTC) - visit.issue.created_at).total_seconds())
    return comment_id


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(first + second))
