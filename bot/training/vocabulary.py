"""The words, and pairs of words, that so many people's errors have that they can be nobody's secret."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ..read.report import Report
from ..text.redaction import split_words

MIN_REPORTERS = 3  # of two projects or more
MIN_REPORTERS_OF_ONE = 6  # few of the trackers share a language, so even Python's own messages may be in only one

_HEADING = "# Each line has a common word, and then the words that commonly follow it in an error."
# No address, path or long number, however many people share it.
_WORD = re.compile(r"(?!.*\d{4})[a-z_][a-z\d_]*(?:(?:['-]|::)[a-z\d_]+)*\+{0,2}|i/o|\d{1,3}")
# Reading finds the errors that ended a run. Other failures in a log are worded alike, and are many more.
_FAILURE = re.compile(r"(?i)(?:error|exception|fatal|failed|warning|panic)\]?:|\[(?:error|warn)")


def build_vocabulary(reports: Iterable[tuple[str, str | None, Report]]) -> str:
    """From reports, each after its project and its author. One with no author counts as a new person's."""
    writers: defaultdict[tuple[str, ...], set[tuple[str, str | int]]] = defaultdict(set)
    for place, (project, author, report) in enumerate(reports):
        for words in _wordings(report):
            writers[words].add((project, author or place))
    followers: defaultdict[str, list[str]] = defaultdict(list)
    for (word, *follower), people in sorted(writers.items()):
        projects = {project for project, _ in people}
        if len(people) >= (MIN_REPORTERS if len(projects) > 1 else MIN_REPORTERS_OF_ONE):
            followers[word] += follower
    return "\n".join([_HEADING, *(" ".join([word, *after]) for word, after in followers.items())]) + "\n"


def _wordings(report: Report) -> set[tuple[str, ...]]:
    """The words of its title and errors, and the pairs in its errors."""
    errors = [str(error) for error in (*report.errors, *(trace.error for trace in report.traces)) if error]
    lines = {*errors, *filter(_FAILURE.search, report.text.splitlines())}
    found: set[tuple[str, ...]] = {(word.key,) for word in split_words(report.title)}
    for line in lines:
        keys = [word.key for word in split_words(line)]
        found.update(zip(keys), pairwise(keys))
    return {words for words in found if all(map(_WORD.fullmatch, words))}
