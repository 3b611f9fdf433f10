"""Owners in a triage: where the trace enters the repository's own code, and whom to ping."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from ...domain.codeowners import HANDLE, PathRule, codeowners_rules, matches
from ...domain.issue import Repository
from ...domain.project import Project
from ...domain.reason import Owner, Reason
from ...domain.record import Quote
from ...problems.problem import ProblemMatch
from ...read.own_code import OwnFrame, own_frames
from ...read.signature import main_trace
from ...search.issues.matching import Duplicate
from ...text.citations import already_involved
from ...text.quoting import code, verbatim
from ..case import Case
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings, Trigger, Values
from ..problems.feature import PROBLEMS
from ..rules.feature import RULES

_FILES_CONSIDERED = 20


@dataclass(frozen=True, slots=True)
class Ownership:
    frame: OwnFrame | None = None  # the innermost one in the repository's own code
    owners: tuple[Owner, ...] = ()
    is_configured: bool = False  # the config's `ping` names them


class Owners(Feature[Ownership]):
    name = "owners"
    nothing = Ownership()

    def find(self, case: Case, found: Findings) -> Ownership:
        project, trace = case.project, main_trace(case.reading.report.traces)
        own = own_frames(trace, project.tree, project.full_name.partition("/")[2]) if trace else []
        paths = [frame.path for frame in own]
        ruled = RULES.pings(case, found)
        owners = find_owners(project, found[PROBLEMS], found[DUPLICATES].duplicates, paths, ruled)
        configured = configured_owners(project, found[PROBLEMS], paths, ruled)
        return Ownership(own[0] if own else None, owners, bool(configured))

    def claims(self, finding: Ownership) -> list[str]:
        return [f"@{owner.handle}" for owner in finding.owners] + ([finding.frame.path] if finding.frame else [])

    def only(self, finding: Ownership, is_claimed: Callable[[str], bool]) -> Ownership:
        if finding.frame and is_claimed(finding.frame.path):
            return finding
        return replace(finding, frame=None, owners=tuple(it for it in finding.owners if is_claimed(f"@{it.handle}")))

    def quotes(self, case: Case, stated: Findings) -> list[Quote]:
        own = stated[self].frame
        return [Quote(own.frame.function or "")] if own else []

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        owners = stated[self].owners
        if not owners or case.ruling.original:
            return []
        if stated[self].frame:
            return [Trigger("a crash in code that has an owner")]
        is_routed = any(match.stance == "route" for match in stated[PROBLEMS]) and stated[self].is_configured
        is_news = case.done.pinged or {owner.handle.lower() for owner in owners} - already_involved(case.thread)
        return [Trigger("a problem that has an owner")] if is_routed and is_news else []

    def values(self, case: Case, stated: Findings) -> Values:
        frame = stated[self].frame
        return {"own_frame": frame and _frame_values(frame, case.project)}

    def pings(self, case: Case, found: Findings) -> tuple[Owner, ...]:
        return found[self].owners


def _frame_values(own: OwnFrame, project: Project) -> Values:
    url, line = None, own.frame.line
    if repository := project.repository:
        path = quote(f"{repository.full_name}/blob/{repository.default_branch}/{own.path}")
        url = f"{project.server_url.rstrip('/')}/{path}" + (f"#L{line}" if line else "")
    return {
        "place": verbatim(f"{own.path}:{line}" if line else own.path, 200),
        "function": code(own.frame.function or "", 80),
        "url": url,
    }


FEATURE = OWNERS = Owners()


def find_owners(
    project: Project,
    problems: Sequence[ProblemMatch],
    duplicates: Sequence[Duplicate],
    paths: Sequence[str],
    ruled: Sequence[Owner] = (),
) -> tuple[Owner, ...]:
    """The first source with anybody to notify decides. `paths` are the trace's own files, innermost first.

    `ruled` are those whom the config's `rules` name.
    """
    owners = configured_owners(project, problems, paths, ruled)
    if not owners and project.config.ping.default != ():
        owners = (
            _by_path(codeowners_rules(project.codeowners), paths, project)
            or _assignees(duplicates)
            or _personal_owner(project.repository)
        )
    distinct: dict[str, Owner] = {}
    for owner in owners:
        distinct.setdefault(owner.handle.lower(), owner)
    return tuple(distinct.values())


def configured_owners(
    project: Project, problems: Sequence[ProblemMatch], paths: Sequence[str], ruled: Sequence[Owner]
) -> list[Owner]:
    ping = project.config.ping
    by_rules = [owner for owner in (*_by_rules(problems, paths, project), *ruled) if project.can_notify(owner.handle)]
    return by_rules or _named(filter(project.can_notify, ping.default or ()), Reason("triages this repository"))


def _by_rules(problems: Sequence[ProblemMatch], paths: Sequence[str], project: Project) -> Iterator[Owner]:
    ping = project.config.ping
    for match in problems:
        yield from _named(ping.problems.get(match.problem.id, ()), Reason("follows", (match.problem.id,)))
    yield from _by_path(tuple(ping.paths.items()), paths, project)


def _by_path(rules: Sequence[PathRule], paths: Sequence[str], project: Project) -> list[Owner]:
    """The owners of the innermost file that has any: the callers further out are seldom at fault."""
    for path in list(dict.fromkeys(paths))[:_FILES_CONSIDERED]:
        handles = next((handles for pattern, handles in reversed(rules) if matches(pattern, path)), ())
        if owners := _named(filter(project.can_notify, handles), Reason("owns", (path,))):
            return owners
    return []


def _assignees(duplicates: Sequence[Duplicate]) -> list[Owner]:
    return [
        Owner(login, Reason(f"assigned to #{duplicate.issue.number}"))
        for duplicate in duplicates
        if duplicate.is_actionable
        for login in duplicate.issue.assignees
        if HANDLE.fullmatch("@" + login)
    ]


def _personal_owner(repository: Repository | None) -> list[Owner]:
    if repository is None or not repository.owner_is_person:
        return []
    return [Owner(repository.owner, Reason("owns this repository"))]


def _named(handles: Iterable[str], reason: Reason) -> list[Owner]:
    return [Owner(handle, reason) for handle in handles]
