"""Writes the comment and the short replies from their templates, and decides whom the comment mentions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from ..domain.effect import Done
from ..domain.issue import Thread
from ..domain.opinion import Opinions
from ..domain.project import Project
from ..domain.reason import Owner, Reason
from ..domain.record import CommentRecord, claim_key, section_mark
from ..features import NAMES
from ..features.case import Case
from ..features.feature import Feature, Findings, Values
from ..features.registry import FEATURES
from ..problems.catalog import catalog_of
from ..text.citations import already_involved, mentioned
from ..text.quoting import ping_reason, verbatim
from ..text.templates import render
from .asking import is_answered
from .marker import read_marker
from .quotes import Sources, record_quotes

T = TypeVar("T")
Features = Sequence[Feature[Any]]

_FEATURE_FOLDERS = tuple(Path(str(files("tracetriage.features")), name) for name in NAMES)

MAX_PINGS = 3
MAX_NEAREST = 3


class FeatureFailed(Exception):
    def __init__(self, feature: Feature[Any]) -> None:
        super().__init__(feature.name)
        self.feature = feature


@contextmanager
def blaming(feature: Feature[Any]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise FeatureFailed(feature) from error


def from_each(features: Features, ask: Callable[[Feature[Any]], Iterable[T]]) -> list[T]:
    answers: list[T] = []
    for feature in features:
        try:  # not `blaming`, which would cost more than most answers
            answers += ask(feature)
        except Exception as error:
            raise FeatureFailed(feature) from error
    return answers


def write_comment(case: Case, stated: Findings, features: Features, pings: Sequence[Owner], withdrawn: bool) -> str:
    """Every value that the templates are given is Markdown that is safe to print."""
    values = _common_values(case, pings) | {"withdrawn": withdrawn, "answered": withdrawn and is_answered(case)}
    values |= from_each(features, lambda feature: feature.values(case, stated).items())
    for failed in (feature for feature in FEATURES if feature not in features):
        with suppress(Exception):  # other sections may test its variables, so they must exist
            values |= failed.values(case, stated)
    triggers = from_each(features, lambda feature: feature.triggers(case, stated))
    values["reasons"] = [trigger.words for trigger in triggers if trigger.needs is None]
    sections = []
    for feature in features:
        # Compiling a template is slow, and only an operator's can have something to say about nothing.
        may_speak = stated[feature] != feature.nothing or feature.shares_section or case.project.templates
        if feature.template and may_speak:
            with blaming(feature):
                sections.append(render(feature.template, case.project.templates, values, _FEATURE_FOLDERS))
    return render("comment.md.j2", case.project.templates, values | {"sections": sections}, _FEATURE_FOLDERS)


def record_comment(text: str, case: Case, stated: Findings, features: Features) -> CommentRecord:
    speakers = [feature for feature in features if stated[feature] != feature.nothing]
    claims = from_each(speakers, lambda it: [claim_key(it.name, claim) for claim in it.claims(stated[it])])
    quotes = from_each(features, lambda feature: feature.quotes(case, stated))
    sources = Sources(case.project, case.thread, {}, case.reading.report)
    opinions = next((each.for_record for each in case.answers.values() if isinstance(each, Opinions)), "")
    sections = tuple(map(section_mark, from_each(features, lambda feature: feature.sections(stated))))
    recorded = record_quotes(text, quotes, sources)
    return CommentRecord(tuple(claims), recorded, len(case.thread.attachments), opinions, sections=sections)


def _common_values(case: Case, pings: Sequence[Owner]) -> Values:
    config = case.project.config
    return {
        "asked": case.asked,
        "pings": [
            {"mentions": [f"@{owner.handle}" for owner in owners], "reason": ping_reason(reason)}
            for reason, owners in groupby(pings, key=lambda owner: owner.reason)
        ],
        "greeting": config.greeting,
        "footer": config.footer,
        "word": config.command,
    }


def render_reply(kind: str, project: Project, **values: object) -> str:
    """Renders templates/replies/KIND.md.j2. Text among `values` may be a stranger's, and is set as code."""
    quoted: Values = {
        name: value if isinstance(value, int | None) else verbatim(str(value), 600) for name, value in values.items()
    }
    ids = sorted(catalog_of(project.problem_files).problems)
    problems = list(map(verbatim, ids))
    quoted["nearest"] = list(map(verbatim, _nearest(str(values.get("problem") or ""), ids)))
    replies = [verbatim(name) for name in project.config.replies]
    common = {"word": project.config.command, "problems": problems, "replies": replies}
    return render(f"replies/{kind}.md.j2", project.templates, common | quoted)


def _nearest(typed: str, ids: list[str]) -> list[str]:
    """Those that it is a part or a misspelling of."""
    parts = [each for each in ids if len(typed) > 2 and typed in each]
    return list(dict.fromkeys(parts + get_close_matches(typed, ids, MAX_NEAREST)))[:MAX_NEAREST]


def new_pings(owners: Sequence[Owner], thread: Thread, done: Done) -> tuple[str, ...]:
    """Three at most in an issue's life, each once."""
    room = MAX_PINGS - len(done.pinged)
    if not owners or room <= 0:
        return ()
    told = already_involved(thread) | {handle.lower() for handle in done.pinged}
    handles = {owner.handle.lower(): owner.handle for owner in owners}
    return tuple(handle for lower, handle in handles.items() if lower not in told)[:room]


def standing_pings(thread: Thread, done: Done) -> list[str]:
    """A mention added by an edit pings too. So one that is in the comment stays, and one that is not stays out."""
    if not done.commented:
        return []
    ours = [comment.body for comment in thread.comments if comment.author_is_bot and read_marker(comment.body)]
    return [handle for handle in done.pinged if not ours or handle.lower() in mentioned(ours)]


def with_reasons(handles: Sequence[str], owners: Sequence[Owner]) -> list[Owner]:
    reasons = {owner.handle.lower(): owner.reason for owner in owners}
    return [Owner(handle, reasons.get(handle.lower(), Reason("for an earlier finding"))) for handle in handles]
