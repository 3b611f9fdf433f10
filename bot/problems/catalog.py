"""The known problems of one repository, and which of them a report has."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from ..domain.project import ProblemFiles
from ..read.report import Report
from ..text.forms import Templates
from ..text.patterns import occurs
from .classifier import Classifier, shipped_classifier
from .mentions import MAX_QUOTE, Mention, best_mention
from .problem import Example, Problem, ProblemMatch, shipped_problems
from .problem_file import read_problems
from .signs import Page, Scanner, failure_of, is_crash
from .training import OWN_WEIGHT, Sample, fit, own_samples

THRESHOLD = 0.6  # above even odds: a wrong comment costs more than a missing one
MAX_STATED = 2


@dataclass(frozen=True, slots=True)
class Candidate:
    """A problem whose signs are in a report."""

    problem: Problem
    mention: Mention
    confidence: float
    beaten_by: str | None = None

    @property
    def stated(self) -> bool:
        return self.confidence >= THRESHOLD and self.beaten_by is None


class Catalog:
    def __init__(self, files: Mapping[str, Problem]) -> None:
        """`files` are a repository's problems by file name. They add to the shipped ones, or replace them."""
        merged = shipped_problems() | {problem.id: problem for problem in files.values()}
        self.problems: Mapping[str, Problem] = {key: value for key, value in merged.items() if not value.disabled}
        self.files = files
        self._taught: dict[str, tuple[Classifier, list[Sample]]] = {}

    def advises(self, key: str) -> bool:
        """Whether the repository wrote this problem, or its advice."""
        shipped = shipped_problems().get(key)
        return shipped is None or shipped.advice != self.problems[key].advice

    def recognise(self, report: Report, templates: Templates = ()) -> tuple[ProblemMatch, ...]:
        """The problems that the report has, best first. `templates` are the repository's issue forms."""
        return tuple(
            ProblemMatch(candidate.problem, round(candidate.confidence, 3), candidate.mention.quote)
            for candidate in self.weigh(report, templates)
            if candidate.stated
        )

    def weigh(self, report: Report, templates: Templates = ()) -> list[Candidate]:
        """Every problem that the report mentions, with the verdict on it, best first."""
        page = Page(report, templates)
        mentions = {key: best_mention(key, page, hits) for key, hits in self._scanner.scan(page).items()}
        candidates = [
            Candidate(self.problems[key], mention, self._confidence(self.problems[key], mention))
            for key, mention in mentions.items()
        ]
        crashes = self._crashes(report, page)
        candidates = [*crashes.values(), *(each for each in candidates if each.problem.id not in crashes)]
        return _settle(sorted(candidates, key=self._precedence))

    def _crashes(self, report: Report, page: Page) -> dict[str, Candidate]:
        """A parsed crash has happened, so its wording needs no judging."""
        described = [problem for problem in self.files.values() if problem.crashes and not problem.disabled]
        if not described:
            return {}
        failure = failure_of(report)
        quote = (failure.error or "".join(failure.frames[:1]))[:MAX_QUOTE]
        mention = Mention(quote, start=0, exact=True, is_pasted=True, in_title=True, doubts=(), features={})
        return {
            problem.id: Candidate(problem, mention, 1.0)
            for problem in described
            if any(is_crash(crash, failure) for crash in problem.crashes)
            and not any(occurs(pattern, page.text) for pattern in problem.unless)
        }

    def _precedence(self, candidate: Candidate) -> tuple[bool, bool, bool, bool, bool, int]:
        """Ties go to the earlier sign, as the first error in a log tends to cause the rest."""
        problem, mention = candidate.problem, candidate.mention
        general = problem.id in shipped_problems()
        return (
            not candidate.stated,
            problem.kind == "symptom",
            general,
            not mention.exact,
            not mention.in_title,
            mention.start,
        )

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self.problems.values())

    def _confidence(self, problem: Problem, mention: Mention) -> float:
        """A repository's examples teach only their own problem."""
        shipped = shipped_classifier().confidence(mention)
        if not _has_own_examples(problem):
            return shipped
        if problem.id not in self._taught:
            samples = [*own_samples(problem, self._scanner), *own_samples(_as_titles(problem), self._scanner)]
            classifier = fit(samples * OWN_WEIGHT, shipped_classifier()) if samples else shipped_classifier()
            self._taught[problem.id] = classifier, samples
        classifier, samples = self._taught[problem.id]
        # A few look-alikes would teach that the sign itself means nothing, so each counts only against its like.
        if mention.exact and not any(_resembles(mention, other) for other, has_it in samples if not has_it):
            return max(shipped, classifier.confidence(mention))
        return classifier.confidence(mention)


def _resembles(mention: Mention, look_alike: Mention) -> bool:
    return 2 * len(mention.context & look_alike.context) > len(look_alike.context)


def _has_own_examples(problem: Problem) -> bool:
    shipped = shipped_problems().get(problem.id)
    return shipped is None or (problem.examples, problem.look_alikes) != (shipped.examples, shipped.look_alikes)


def _as_titles(problem: Problem) -> Problem:
    """What an example says in its text, a report may say in its title."""
    groups = {"examples": problem.examples, "look_alikes": problem.look_alikes}
    titles = {key: [Example(title=each.text) for each in group if not each.title] for key, group in groups.items()}
    return problem.model_copy(update=titles)


def _settle(candidates: list[Candidate]) -> list[Candidate]:
    """Leave standing the best problem, and a second cause that has an exact sign and doesn't follow from another."""
    beaten: dict[str, str] = {}
    for winner in filter(lambda candidate: candidate.stated, candidates):
        for loser in candidates:
            has_as_much = winner.mention.exact or winner.mention.in_title or not loser.mention.exact
            if loser.problem.id in winner.problem.beats and has_as_much and winner.problem.id not in beaten:
                beaten.setdefault(loser.problem.id, winner.problem.id)
    standing = [candidate for candidate in candidates if candidate.stated and candidate.problem.id not in beaten]
    for place, other in enumerate(standing[1:], start=2):
        if place > MAX_STATED or other.problem.kind == "symptom" or not other.mention.exact:
            beaten[other.problem.id] = standing[0].problem.id
    settled = [replace(candidate, beaten_by=beaten.get(candidate.problem.id)) for candidate in candidates]
    return sorted(settled, key=lambda candidate: not candidate.stated)


@cache
def shipped_catalog() -> Catalog:
    return Catalog({})


def load_catalog(files: Mapping[str, str]) -> Catalog:
    """The shipped problems with a repository's files (name -> text) laid over them."""
    return Catalog(read_problems(files)) if files else shipped_catalog()


@lru_cache(maxsize=64)
def catalog_of(files: ProblemFiles) -> Catalog:
    return load_catalog(dict(files))
