"""What each kind of answer from the review pages writes to GitHub, and what its undo takes back."""

from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import quote

from ..domain.effect import Assign, Close, DeleteComment, Label, Note, Reopen, Unassign, Unlabel
from ..domain.job import IssueJob, Queue
from ..domain.verdict import Verdict
from ..engine.marker import note_marker
from ..engine.waiting import ask, question_labels, saved_reply
from ..executor import Circular, Impossible
from ..executor.fetched import Cases, Fetched
from ..github.errors import ReadOnly
from ..store import Store
from ..text.quoting import code
from ..text.templates import render


@dataclass(frozen=True)
class Actions:
    """Each step may be repeated."""

    store: Store
    queue: Queue
    cases: Cases

    async def carry_out(self, fetched: Fetched, verdict: Verdict) -> None:
        apply, cause, detail = fetched.executor.apply, verdict.source, verdict.detail or ""
        match verdict.kind:
            case "duplicate" if verdict.other:
                await _close(fetched, verdict, verdict.other)
            case "label":  # GitHub would create a label that does not exist, which the triage role may not do
                names = tuple(name for name in await fetched.api.labels() if name.lower() == detail.lower())
                if not names:
                    raise Impossible(f"the repository has no label “{detail}”")
                await apply(Label(names), cause)
            case "assign":
                await apply(Assign(detail), cause)
            case "ask":
                await self._ask(fetched, verdict)
            case "reply":
                if not (note := saved_reply(fetched.project, detail)):
                    raise Impossible(f"the config no longer has the reply “{detail}”")
                await apply(replace(note, key=_key(verdict)), cause)
            case "known":  # that job waits for this one's lock, and then finds the verdict standing
                await self.queue.put(IssueJob.about(fetched.installed, number=verdict.number, named=True))

    async def take_back(self, fetched: Fetched, verdict: Verdict) -> None:
        executor, cause, detail = fetched.executor, verdict.source, verdict.detail or ""
        log = await self.store.effects.of(*fetched.key)
        done = {each.kind for each in log if (each.cause, each.outcome) == (cause, "done")}
        if verdict.kind == "duplicate" and await executor.closed_for(cause):
            await executor.apply(Reopen(), cause)
            await _leave_note(fetched, verdict)
            if verdict.other and (await self.store.triages.get(fetched.repository, verdict.other)).comment:
                await self.queue.put(IssueJob.about(fetched.installed, number=verdict.other, force=True))
        if Label.kind in done:
            project = await self.cases.projects.with_layout(fetched.installed, fetched.project, fetched.api)
            await executor.apply(Unlabel((detail,) if verdict.kind == "label" else question_labels(project)), cause)
        if Assign.kind in done:
            await executor.apply(Unassign(detail), cause)
        for key in (_key(verdict), f"ask {_key(verdict)}") if verdict.kind in ("ask", "reply") else ():
            for comment in (each for each in executor.own if note_marker(key) in each.body):
                await executor.apply(DeleteComment(comment.id), cause)
        first = executor.comment if verdict.kind == "known" else None
        if first and first.created_at and first.created_at >= verdict.decided_at.replace(microsecond=0):
            await executor.apply(DeleteComment(first.id), cause)

    async def _ask(self, fetched: Fetched, verdict: Verdict) -> None:
        ruling, record = await self.store.verdicts.ruling(*fetched.key), await self.store.triages.get(*fetched.key)
        case = await self.cases.open(fetched, await self.cases.thread(fetched), ruling, record)
        for effect in ask(case, _key(verdict), verdict.detail or ""):
            await fetched.executor.apply(effect, verdict.source)


async def _close(fetched: Fetched, verdict: Verdict, other: int) -> None:
    executor = fetched.executor
    try:
        await executor.apply(Close(other), verdict.source)
    except Circular:
        if await executor.holds_close(verdict.source):  # a person has since closed the original for this one
            await executor.apply(Reopen(), verdict.source)
            await _leave_note(fetched, replace(verdict, state="undoing"), kept_instead=True)
        raise
    if not (fetched.issue.state == "open" or await executor.holds_close(verdict.source)):
        reason = (fetched.issue.state_reason or "completed").replace("_", " ")
        raise Impossible(f"somebody had closed it as {'a duplicate' if reason == 'duplicate' else reason}")
    await _leave_note(fetched, verdict)


async def _leave_note(fetched: Fetched, verdict: Verdict, kept_instead: bool = False) -> None:
    """The maintainer is linked and not mentioned: fifty verdicts would subscribe them to fifty threads."""
    if not verdict.review_id:  # a command speaks for itself
        return
    project, author = fetched.project, verdict.author or ""
    values = {
        "maintainer": f"[{code(author)}]({project.server_url}/{quote(author, safe='')})",
        "original": await fetched.executor.closed_for(verdict.source),
        "undone": verdict.state == "undoing",
        "kept_instead": kept_instead,
    }
    with suppress(ReadOnly):  # a locked issue can be closed, but takes no comment
        await fetched.executor.apply(Note(_key(verdict), render("web/review/closed.md.j2", project.templates, values)))


def _key(verdict: Verdict) -> str:
    return f"decision {verdict.review_id} {verdict.decided_at:%Y%m%dT%H%M%S}"
