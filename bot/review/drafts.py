"""Drafts a known-problem file from the reports of one crash, and tries it on the whole history."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import shorten

import yaml

from ..problems.catalog import load_catalog
from ..problems.problem import Crash, Problem, shipped_problems
from ..problems.signs import Failure, failure_of, is_crash, without_module, without_repeats
from ..read.report import Report
from ..read.signature import frame_key, is_noise
from ..search.digest import Digest
from ..store.backlog import Group
from ..text.masking import masked
from ..text.quoting import plain
from ..text.redaction import GAP, common_words, redacted_title, split_words

MOST = 0.75  # of a group's reports
DEPTHS = range(3, 9)  # how many frames a draft names: the fewest that keep other reports out
MIN_CLUES = 3  # frames, or words after the error's type; a type and one frame fit many bugs
ERROR_WORDS = 20
TITLE_WORDS = 12

# Numbers and paths differ from one report to the next.
_VALUE = re.compile(rf"{GAP}|[/\\]|(?<![A-Za-z_\d])\d|[a-z]\d\d\d")
_LOOSE_END = re.compile(rf"(?:[\s:=!{GAP}-]|\b(?:an?|the|at|by|for|from|in|into|of|on|to|with|is|and|but))+$")
_TO_FILL_IN = """\
# Say why it happens, and what a reporter should do:
# explanation: One or two sentences.
# advice:
#   - Upgrade to the release that has the fix.
"""


@dataclass(frozen=True)
class Draft:
    file_name: str
    text: str
    matched: int  # of the group's reports
    outside: Sequence[int]  # the other issues that it matches, newest first


@dataclass(frozen=True)
class NoDraft:
    why: str
    outside: Sequence[int] = ()


def known_as(group: Group, digest: Digest | None, problems: Mapping[str, Problem]) -> Problem | None:
    """The repository's own problem for a crash group. The group's digests may be older than the problem's file."""
    for problem in problems.values():
        is_its_crash = digest and any(is_crash(crash, _failure(digest)) for crash in problem.crashes)
        is_recognised = problem.id == group.problem and problem.id not in shipped_problems()
        if is_its_crash or is_recognised or problem.issue in group.members:
            return problem
    return None


def draft_problem(
    reports: Sequence[Report],
    authors: Sequence[str | None],
    members: Collection[int],
    history: Mapping[int, Digest],
    tracking: int,
    taken: Collection[str],
) -> Draft | NoDraft:
    """`reports` are some of the group's `members`, and `authors` wrote them. `taken` are the ids in use."""
    failures = [failure for failure in map(failure_of, reports) if any(failure)]
    error = _common_error([failure.error for failure in failures], _shared_words(reports, authors))
    frames = _common_frames(failures)
    clues = len(re.findall(r"\w+", error)[1:]) + len(_own_frames(reports).intersection(frames))
    if clues < MIN_CLUES or (not error and any(failure.error for failure in failures)):
        return NoDraft("Its reports have too little in common to tell this crash from others.")

    crashes = [Crash(error=error, whole=bool(error), frames=tuple(frames[:depth])) for depth in DEPTHS]
    suspects = _matches(crashes[0], history)
    crash = min(crashes, key=lambda crash: len(_matches(crash, suspects).keys() - members))
    matches = _matches(crash, suspects).keys()
    matched, outside = len(matches & members), sorted(matches - members, reverse=True)
    if len(outside) >= matched > 0:
        return NoDraft("A draft would match as many issues outside the group as in it, or more.", outside)

    title = _title(crash)
    key = shorten(re.sub(r"[^a-z0-9]+", " ", title.lower()), 50, placeholder="").replace(" ", "-") or "crash"
    key = f"{key}-{tracking}" if key in taken or key == "none" else key
    keys = {"title": title, "issue": tracking, "crashes": [crash.model_dump(mode="json", exclude_defaults=True)]}
    text = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=120) + _TO_FILL_IN
    if matched < MOST * len(members) or _recognised(key, text, reports) < MOST * len(failures):
        return NoDraft("Its reports differ too much: a draft would miss many of them.")
    return Draft(f"{key}.yml", text, matched, outside)


def _failure(digest: Digest) -> Failure:
    return Failure(next(iter(digest.errors), ""), digest.frames)


def _matches(crash: Crash, digests: Mapping[int, Digest]) -> dict[int, Digest]:
    return {number: digest for number, digest in digests.items() if is_crash(crash, _failure(digest))}


def _recognised(key: str, text: str, reports: Iterable[Report]) -> int:
    """By the file itself, as it would be once committed."""
    catalog = load_catalog({f"{key}.yml": text})
    return sum(any(match.problem.id == key for match in catalog.recognise(report)) for report in reports)


def _shared_words(reports: Sequence[Report], authors: Sequence[str | None]) -> set[str]:
    """Those in the errors of two people. One person may paste the same secret in each report."""
    errors = (redacted_title(without_module(failure_of(report).error)) for report in reports)
    written = {(word.key, author) for error, author in zip(errors, authors, strict=True) for word in split_words(error)}
    return {word for word, people in Counter(word for word, author in written if author).items() if people > 1}


def _common_error(errors: Sequence[str], shared: Collection[str]) -> str:
    """The most typical one, with a gap for each value and for each word that most of the others lack."""
    wordings = [common_words(without_module(error), shared).split() for error in errors]
    wordings = [words[:ERROR_WORDS] + [GAP] * (len(words) > ERROR_WORDS) for words in wordings]
    counts = Counter(word for words in wordings for word in {word.strip(".,:") for word in words})

    def is_common(word: str) -> bool:
        return counts[word.strip(".,:")] >= MOST * len(errors) and not _VALUE.search(word)

    typical = max(wordings, key=lambda words: (sum(map(is_common, words)), len(words)), default=[])
    error = " ".join(" ".join(words) if kept else GAP for kept, words in groupby(typical, is_common))
    return error if error != GAP else ""


def _common_frames(failures: Sequence[Failure]) -> list[str]:
    """The innermost frames, as far as most of the reports agree."""
    stacks = [tuple(without_repeats(failure.frames)) for failure in failures]
    for depth in range(max(DEPTHS), 0, -1):
        for start, count in Counter(stack[:depth] for stack in stacks).most_common(1):
            if count >= MOST * len(stacks) and all(masked(key) == key and len(key) <= 400 for key in start):
                return list(start)
    return []


def _own_frames(reports: Iterable[Report]) -> set[str]:
    """The runtime's own frames are the same in many programs' crashes."""
    traces = [trace for report in reports for trace in report.traces]
    return {frame_key(frame) for trace in traces for frame in trace.frames if not is_noise(trace.language, frame)}


def _title(crash: Crash) -> str:
    """The error's first clause, or as much of it as is short and whole, and the innermost function."""
    clause = re.split(r"[,;(\[{]|\.(?:\s|$)| because ", crash.error.lstrip(f"{GAP} :,").replace("`", ""))[0]
    choices = [clause, clause.rpartition(": ")[0] or clause.partition(GAP)[0], clause.partition(": ")[0]]
    words = next((each for each in choices if len(each.split()) <= TITLE_WORDS), shorten(clause, 60, placeholder=""))
    names = (re.search(r"([A-Za-z_$][\w$]*)(?:\.<init>)?$", key) for key in crash.frames)
    function = next((name[1] for name in names if name), None)
    return plain(" in ".join(filter(None, [_LOOSE_END.sub("", words) or "Crash", function])), 150)
