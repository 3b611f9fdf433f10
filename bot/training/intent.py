"""Learns the wording of failure reports and of requests from the issue types that maintainers gave."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ..domain.errors import UserError
from ..learning.intent import OPENING, Intent, terms_of

FAILURES = {"bug", "c-bug", "i-crash", "i-ice", "i-wrong"}
REQUESTS = {"feature", "new feature", "improvement", "enhancement", "c-enhancement", "c-cleanup", "b-rfc", "a-docs"}
HOLD_OUT_EVERY = 5  # for files that have no split of their own
MAX_OF_A_KIND = 4000  # from one file, so that the largest tracker doesn't set the tone
MIN_ISSUES = 8  # a rarer term is left out
MIN_FILES = 2  # a term of one tracker alone is its jargon


@dataclass(frozen=True, slots=True)
class Labelled:
    source: str
    title: str
    body: str
    is_failure: bool
    held_out: bool


def labelled_issues(source: str, lines: Iterable[tuple[str, str]]) -> Iterator[Labelled]:
    """Those whose labels say either failure or request. Questions are left out, as many are about a failure."""
    taken: Counter[bool] = Counter()
    for number, (place, line) in enumerate(lines, 1):
        try:
            issue = json.loads(line)
            labels = {label.lower() for label in issue.get("labels") or [issue.get("label", "")]}
            title, body = issue["title"] or "", (issue["body"] or "")[:OPENING]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{place}: expected a title, a body and the names of labels") from error
        is_failure = bool(labels & FAILURES)
        if is_failure != bool(labels & REQUESTS) and taken[is_failure] < MAX_OF_A_KIND:
            taken[is_failure] += 1
            held_out = issue["split"] == "test" if "split" in issue else number % HOLD_OUT_EVERY == 0
            yield Labelled(source, title, body, is_failure, held_out)


def fit_intent(issues: Sequence[Labelled]) -> Intent:
    bags = [terms_of(issue.title, issue.body) for issue in issues]
    counts = Counter(term for bag in bags for term in bag)
    sourced = {(term, issue.source) for issue, bag in zip(issues, bags, strict=True) for term in bag}
    spread = Counter(term for term, _ in sourced)
    vocabulary = sorted(term for term, count in counts.items() if count >= MIN_ISSUES and spread[term] >= MIN_FILES)
    kinds = [issue.is_failure for issue in issues]
    if not vocabulary or len(set(kinds)) < 2:
        raise UserError(
            f"too few issues are labelled as bugs and as features: it takes {MIN_FILES} files that have some"
        )
    # Each kind weighs the same within a tracker, or the tracker's style would stand in for the label.
    sizes = Counter((issue.source, issue.is_failure) for issue in issues)
    shares = [len(issues) / len(sizes) / sizes[issue.source, issue.is_failure] for issue in issues]
    vectorizer = TfidfVectorizer(analyzer=list, vocabulary=vocabulary)
    model = LogisticRegression(C=2, solver="liblinear", random_state=0)
    model.fit(vectorizer.fit_transform(bags), kinds, sample_weight=shares)
    rows = zip(vectorizer.idf_.round(1).tolist(), model.coef_[0].round(2).tolist(), strict=True)
    return Intent(dict(zip(vocabulary, rows, strict=True)), round(float(model.intercept_[0]), 2))
