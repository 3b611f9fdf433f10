"""Decides whether an issue is due for triage, runs the engine, and has its effects applied as the mode allows."""

import logging
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256

from ..domain.effect import Comment, Done, Label, Note
from ..domain.job import IssueJob, Later, Queue
from ..domain.project import Project
from ..domain.verdict import Ruling, Verdict
from ..engine import Triage
from ..engine.marker import read_record, without_markers
from ..engine.output import stored_analysis
from ..engine.quotes import record_of
from ..engine.reading import evidence
from ..executor.fetched import Cases, Fetched
from ..executor.target import Impossible
from ..features.case import Case
from ..features.findings import DUPLICATES, SIBLINGS
from ..github.errors import Refused
from ..mirror.lookups import Analyzer
from ..mirror.projects import is_silenced
from ..search.digest import DIGEST_VERSION
from ..settings import Settings
from ..store import Store
from ..store.triages import TriageRecord
from .runner import Metrics

SLOW_LOOKUP_SECONDS = 20
LOOKUP_ATTEMPTS = 3
MAX_REDONE = 20  # newer issues

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Past:
    """What a caller with no lasting store has learned of an issue from its timeline."""

    done: Done = field(default_factory=Done)
    comment_deleted: bool = False
    may_be_triaged: bool = False  # by an earlier run, which left no trace


NO_PAST = Past()


@dataclass(frozen=True)
class Triager:
    store: Store
    queue: Queue
    settings: Settings
    cases: Cases
    analyzer: Analyzer
    metrics: Metrics

    async def triage(
        self, fetched: Fetched, job: IssueJob, past: Past = NO_PAST, asked: bool = False, by_staff: bool = False
    ) -> None:
        """`asked` says that a command asks for the comment, and `by_staff` that staff gave it."""
        issue, comment = fetched.issue, fetched.executor.comment
        record, ruling = await self.store.triages.get(*fetched.key), await self.store.verdicts.ruling(*fetched.key)
        if job.named and ruling.known:  # unless it has been undone
            asked = by_staff = True
        is_new = job.opened or (issue.created_at is not None and issue.created_at > fetched.installed.installed_at)
        if asked and not by_staff and fetched.project.config.mode == "review":  # it looks again, and staff decide
            asked, is_new, job = False, True, job.but(force=True)
        if is_new and not record.is_new:
            record = replace(record, is_new=True)
            await self.store.triages.save(*fetched.key, record)
        if record.comment_id and comment is None and record.outcome != "deleted":
            record = replace(record, outcome="deleted")
            await self.store.triages.save(*fetched.key, record)
        # A comment that a person deleted stays deleted.
        is_followed = comment is not None or (record.is_new and not (record.comment_id or past.comment_deleted))
        if not asked and (ruling.muted or not is_followed):
            return

        thread = await self.cases.thread(fetched)
        basis = _hash(issue.title, issue.state, issue.labels, evidence(thread, fetched.project.config.command))
        # A new verdict always reaches an existing comment; other changes do only while the issue is open.
        overruled = comment is not None and record.ruling not in (None, ruling_hash(ruling))
        changed = job.force or (basis, ruling_hash(ruling)) != (record.basis, record.ruling)
        if not (asked or overruled or (changed and issue.state == "open" and not ruling.duplicate_of)):
            return
        case = await self.cases.open(fetched, thread, ruling, record)
        if comment and not overruled and record_of(comment.body, case.project).rests_on_more(case.thread):
            log.info("the comment stays as it is, as an attachment could not be downloaded")
            await self._try_again(job, self.settings.retry_seconds)
            return
        case = replace(case, is_new=record.is_new and record.outcome is None and not past.may_be_triaged)
        record = replace(record, basis=basis, ruling=ruling_hash(ruling), triaged_at=datetime.now(UTC))
        case = replace(case, asked=asked, may_ping=not job.named, done=case.done | past.done)
        # Only staff overrule staff: a reporter's command does not post what a maintainer discarded. And under
        # review, a verdict is no approval of whatever else has been found.
        is_approved = overruled and (fetched.project.config.mode != "review" or bool(ruling.original))
        overrules = by_staff or is_approved or (asked and record.review != "discarded")
        await self._run(fetched, job, case, record, overrules, uncapped=by_staff or overruled)

    async def _run(
        self, fetched: Fetched, job: IssueJob, case: Case, record: TriageRecord, overrules: bool, uncapped: bool
    ) -> None:
        """`overrules` says that it is written whatever the mode."""
        digest = case.reading.digest.to_bytes()
        await self.store.issues.save_digests(fetched.repository, DIGEST_VERSION, [(fetched.issue, digest)])
        if record.is_new and record.outcome is None:
            await self._redo_newer(fetched)
        seconds = SLOW_LOOKUP_SECONDS if job.slow_lookups else self.settings.upstream_wait_seconds
        answered, retry_in = await self.analyzer.run_with_lookups(case, fetched.api, seconds, job)
        result = answered.result
        await self.store.sibling_quotes.add(*fetched.key, result.record.named_in_siblings)

        record = replace(record, pinged=case.done.pinged, labels=case.done.labels)
        if withheld := None if overrules else _withheld(fetched, result, record):
            record = withheld
            if record.outcome == "held":
                await self._keep_what_was_approved(fetched, answered.case)
        else:
            if not uncapped:
                result = await self._within_caps(fetched, job, answered.case, result)
            record = await self._apply(fetched, job, result, record)
        await self.store.suggestions.save(*fetched.key, result.found[DUPLICATES].duplicates)
        await self.store.sibling_matches.save(*fetched.key, result.found[SIBLINGS])
        if retry_in is not None:  # late answers arrive by an edit
            await self._try_again(job, retry_in)
        analysis = stored_analysis(case, result) | {"label_reasons": result.label_reasons}
        await self.store.analyses.save(*fetched.key, analysis)
        posted = fetched.executor.comment
        named = {*result.record.named, *(record_of(posted.body, case.project).named if posted else ())}
        record = replace(
            record,
            comment=result.text,
            planned_labels=result.labels,
            comment_id=posted.id if posted else record.comment_id,
            record=(read_record(posted.body) or record.record) if posted else None,
            named=tuple(sorted(named)),
        )
        await self.store.triages.save(*fetched.key, record)
        self.metrics.outcomes.labels(record.outcome).inc()
        log.info("%s: %s", record.outcome, record.why)

    async def _try_again(self, job: IssueJob, seconds: float) -> None:
        attempts = job.attempts + 1 if job.slow_lookups else 0
        if attempts < LOOKUP_ATTEMPTS:
            await self.queue.put(job.but(force=True, slow_lookups=True, attempts=attempts), delay=seconds * 2**attempts)

    async def _keep_what_was_approved(self, fetched: Fetched, case: Case) -> None:
        """While an edit waits for approval, the posted comment loses what no longer holds, and gains nothing."""
        if posted := fetched.executor.comment:
            limited = replace(case, may_ping=False, limited_to=record_of(posted.body, case.project))
            for effect in (await self.analyzer.run(limited)).effects:
                await fetched.executor.apply(effect)

    async def _redo_newer(self, fetched: Fetched) -> None:
        """Newer issues that were triaged first could not name this one."""
        newer = await self.store.triages.numbers(fetched.repository, fetched.issue.number, MAX_REDONE)
        await self.queue.put(*(IssueJob.about(fetched.installed, number=number, force=True) for number in newer))

    async def _within_caps(self, fetched: Fetched, job: IssueJob, case: Case, result: Triage) -> Triage:
        """A first comment over a cap waits. A ping over a cap waits alone, and comes by a later edit."""
        settings, item = self.settings, str(fetched.issue.number)

        async def spend(caps: dict[str, int]) -> float:
            return await self.store.caps.spend(fetched.repository, item, caps, settings.cap_window_seconds)

        is_capped = result.replies or result.close or (result.comment and not case.done.commented)
        if is_capped and (wait := await spend(settings.comment_caps(fetched.issue.author))):
            raise Later("the comment is over a cap", wait)
        caps = {f"pings to {handle.lower()}": settings.cap_per_person for handle in result.mentions}
        if caps and (wait := await spend(caps)):
            await self.queue.put(job.but(force=True), delay=wait)
            return await self.analyzer.run(replace(case, may_ping=False))
        return result

    async def _click(self, fetched: Fetched, job: IssueJob) -> Verdict | None:
        """The known problem that was just applied on the pages. Its undo takes back this triage's labels."""
        verdicts = await self.store.verdicts.of(fetched.repository, [job.number]) if job.named else ()
        return next(
            (it for it in reversed(verdicts) if it.review_id and (it.kind, it.state) == ("known", "standing")), None
        )

    async def _apply(self, fetched: Fetched, job: IssueJob, result: Triage, record: TriageRecord) -> TriageRecord:
        record, is_first = replace(record, why=result.why, outcome="silent"), fetched.executor.comment is None
        click = await self._click(fetched, job)
        for effect in result.effects:
            try:
                wrote = await fetched.executor.apply(
                    effect, click.source if click and isinstance(effect, Label) else ""
                )
            except Refused as error:
                if click:
                    refusal = f"GitHub refused a write on #{click.number}: {error}"
                    await self.store.verdicts.move(fetched.repository, click, "standing", refusal)
                raise
            except Impossible as error:  # a type that does not exist is no reason to hold the comment back
                log.warning("%s", error)
                continue
            match effect:
                case Note() if wrote:
                    record = replace(record, outcome="commented")
                case Label(names):
                    # Recorded at once: if the comment fails and a person removes one meanwhile, it stays removed.
                    record = replace(record, labels=tuple(dict.fromkeys(record.labels + names)))
                    stored = await self.store.triages.get(*fetched.key)
                    await self.store.triages.save(*fetched.key, replace(stored, labels=record.labels))
                case Comment(mentions=mentions):
                    record = replace(record, pinged=tuple(dict.fromkeys(record.pinged + mentions)))
                    record = replace(record, outcome="commented" if is_first else "updated" if wrote else "unchanged")
        if click and click.error:  # a later attempt has succeeded
            await self.store.verdicts.move(fetched.repository, click, "standing")
        if record.outcome == "commented" and job.opened and fetched.issue.created_at:
            self.metrics.comment_seconds.observe((datetime.now(UTC) - fetched.issue.created_at).total_seconds())
        return record


def _withheld(fetched: Fetched, result: Triage, record: TriageRecord) -> TriageRecord | None:
    """The record as it stands if the mode lets nothing be written."""
    mode = fetched.project.config.mode
    if is_silenced(fetched.installed):  # with no basis, it is triaged again once the file is mended
        why = f"{result.why} Nothing was written, as the config is broken."
        return replace(record, outcome="silent", why=why, basis=None)
    if mode == "silent":
        return replace(record, outcome="silent", why=f"{result.why} Nothing was written, as the mode is silent.")
    if posted := fetched.executor.comment:
        needs_approval = mode == "review" and _adds_to(posted.body, result, fetched.project)
    else:
        needs_approval = mode == "review" or record.review == "discarded"
    if needs_approval and record.review_of(result.text) != "approved":
        return replace(record, outcome="held" if result.text else "silent", why=result.why)
    return None


def _adds_to(posted: str, result: Triage, project: Project) -> bool:
    """Whether it would make anything public that the posted comment has not."""
    is_reworded = without_markers(posted) != without_markers(result.comment or posted)
    has_new_claims = not set(result.record.claims) <= set(record_of(posted, project).claims)
    return (is_reworded and has_new_claims) or bool(result.mentions or result.labels or result.replies or result.type)


def ruling_hash(ruling: Ruling) -> str:
    """Without GitHub's own mark, which is in view on the issue and so is no reason to edit the comment."""
    said = replace(ruling, marked=None)
    if said == Ruling():
        return ""
    values = said.duplicate_of, sorted(said.not_duplicate_of), said.never_duplicate, said.known, said.muted
    return _hash(*values, *sorted(said.not_in_siblings))


def _hash(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()[:16]
