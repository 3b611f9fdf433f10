"""The report: its summary, its examples, the duplicates still open, and the page that holds them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from ...domain.config import CAUTIONS, Caution
from ...domain.issue import Issue
from ...search.issues.matching import Duplicate
from ...text.html import preview, template_environment
from .advice import Advice
from .fixed import LISTED, Row, fixed_summary
from .past import Past
from .scoring import HEADLINE_RANK, Flagging, Outcome, Scores, labelling
from .sources import EXAMPLES, Added
from .trial import Result

EXAMPLES_OF_EACH = 2
COMMONEST_PROBLEMS = 5
FEW_MARKS = 20
LISTED_PAIRS = 100  # for each caution

LEFT, RIGHT, TOP, BOTTOM = 56, 384, 58, 258  # of the axes, in the units of the SVG's viewBox
FEWEST_FLAGS = 10  # the precision of fewer is noise
MAX_POINTS = 300
STEPS = (0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25)  # between ticks
TICKS = 4

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Pair:
    issue: Issue
    original: Issue  # as it is today
    match: Duplicate


def summary(outcomes: Sequence[Outcome], scores: Scores, caution: Caution) -> list[str]:
    """The headline, then what the marks say of it."""
    commented = sum(each.comment is not None for each in outcomes)
    among = f"{commented:,} of {_count(len(outcomes), 'issue')}"
    headline = f"tracetriage would have commented on {among} ({percent(commented, len(outcomes))})."
    if not scores.duplicates:
        return [headline, "There are no marked duplicates to check it against, so judge it by its comments."]
    ours, theirs = (len(method.found[HEADLINE_RANK]) for method in (scores.bot, scores.baseline))
    standing = {
        "ahead": "clearly better",
        "behind": "clearly worse",
        "level": "the gap could be chance" if ours != theirs else "a tie",
    }[scores.standing]
    flagging = scores.cautions[caution]
    return [
        headline,
        f"It ranked the original in its top three for {ours:,} of {_count(scores.duplicates, 'marked duplicate')}, "
        f"against {theirs:,} for plain text search: {standing}.",
        f"It was sure enough to flag {_count(flagging.issues, 'issue')}, and marks confirm {flagging.right:,}.",
    ]


def label_summary(outcomes: Sequence[Outcome], past: Past) -> list[str]:
    labels = labelling(outcomes, past.project)
    if not labels.issues:
        return []
    checked = f"where people labelled too, {labels.right:,} of its {_count(labels.checked, 'label')} were right"
    if labels.unchecked:
        checked += f", and it put {labels.unchecked:,} more on issues that nobody labelled"
    return [f"With labels.learned, it would have labelled {_count(labels.issues, 'issue')}; {checked}."]


def closes(outcomes: Sequence[Outcome]) -> dict[str, list[Issue]]:
    """By rule, the issues that it would have closed, as they are today."""
    names = dict.fromkeys(each.closed_by for each in outcomes if each.closed_by)
    return {name: [each.issue for each in outcomes if each.closed_by == name] for name in names}


def close_summary(outcomes: Sequence[Outcome]) -> list[str]:
    closed = [each.issue for each in outcomes if each.closed_by]
    still = sum(issue.state == "open" for issue in closed)
    return [
        f"Your rules would have closed {_count(len(closed), 'issue')}, with {still:,} of them still open today."
    ] * bool(closed)


def reply_summary(past: Past) -> list[str]:
    count = sum(not each.is_saved for each in past.offers)
    return [f"Staff repeat {count} {'reply' if count == 1 else 'replies'} that could be saved."] * bool(count)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def examples(outcomes: Sequence[Outcome], reasons: Sequence[str]) -> list[tuple[str, Outcome]]:
    """The latest comments for each reason, so that none is picked for being good."""
    chosen: dict[int, tuple[str, Outcome]] = {}
    for reason in reasons:
        fresh = [each for each in outcomes if reason in each.reasons and each.issue.number not in chosen]
        chosen |= {each.issue.number: (reason, each) for each in reversed(fresh[-EXAMPLES_OF_EACH:])}
    return list(chosen.values())


def still_open(outcomes: Sequence[Outcome], scores: Scores) -> list[Pair]:
    """Open issues that nobody has marked, each with its surest match. Pairs of two open issues come first."""
    today, pairs = {each.issue.number: each.issue for each in outcomes}, []
    for outcome in outcomes:
        issue = outcome.issue
        likely = [match for match in outcome.suggestions if match.tier == "likely"]
        if likely and issue.state == "open" and not (issue.duplicate_of or scores.originals[issue.number]):
            pairs.append(Pair(issue, today.get(likely[0].issue.number, likely[0].issue), likely[0]))
    return sorted(pairs, key=lambda pair: (pair.original.state != "open", -pair.match.confidence))


def first_flagged(outcomes: Sequence[Outcome], scores: Scores) -> dict[Caution, list[Pair]]:
    """Each flagged issue with its surest match, newest first, under the highest caution that flags it."""
    today = {each.issue.number: each.issue for each in outcomes}
    pairs: dict[Caution, list[Pair]] = {caution: [] for caution in CAUTIONS}
    for outcome in reversed(outcomes):
        match = next((each for each in outcome.suggestions if each.likely_at), None)
        if match and outcome.issue.number not in scores.left_out:
            pairs[match.likely_at[0]].append(Pair(outcome.issue, today.get(match.issue.number, match.issue), match))
    return pairs


def percent(part: float, whole: float) -> str:
    share = part / whole if whole else 0
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def render_report(
    past: Past,
    outcomes: Sequence[Outcome],
    scores: Scores,
    trial: Result | None,
    fixed: Sequence[Row],
    advice: Advice,
    sources: Sequence[Added],
) -> str:
    reasons = Counter(reason for each in outcomes for reason in each.reasons)
    dates = [each.issue.created_at for each in outcomes if each.issue.created_at]
    caution = past.project.config.caution
    template = template_environment(None).get_template("backtest/report.html.j2", globals={"percent": percent})
    return template.render(
        past=past,
        advice=advice,
        caution=caution,
        total=len(outcomes),
        period=(dates[0], dates[-1]) if dates else None,
        verdict=summary(outcomes, scores, caution)
        + close_summary(outcomes)
        + label_summary(outcomes, past)
        + fixed_summary(fixed),
        commented=sum(each.comment is not None for each in outcomes),
        reasons=reasons.most_common(),
        problems=Counter(title for each in outcomes for title in each.problems).most_common(COMMONEST_PROBLEMS),
        examples=examples(outcomes, [reason for reason, _ in reasons.most_common()]),
        scores=scores,
        trial=trial,
        few_marks=scores.duplicates < FEW_MARKS,
        plot=plot(scores) if scores.duplicates else None,
        still_open=still_open(outcomes, scores),
        fixed=fixed,
        sources=sources,
        listed_leads=EXAMPLES,
        listed_fixes=LISTED,
        labelling=labelling(outcomes, past.project),
        label_rules=past.project.config.labels,
        rules=[
            (name, rule.describe(), [each.issue for each in outcomes if name in each.rules])
            for name, rule in past.project.config.all_rules()
        ],
        closes=closes(outcomes),
        offers=past.offers,
        flagged=first_flagged(outcomes, scores),
        listed=LISTED_PAIRS,
        preview=preview,
        version=version("tracetriage"),
        today=datetime.now(UTC).date(),
    )


@dataclass(frozen=True, slots=True)
class Plot:
    bot: list[Point]
    baseline: list[Point]
    cautions: dict[str, Point]  # those that flag anything
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]


def plot(scores: Scores) -> Plot:
    """It reaches about twice as far as the lowest caution does."""
    width = _axis_end(2 * max(scores.cautions["low"].issues, FEWEST_FLAGS) / scores.counted)
    fewest = min(FEWEST_FLAGS, scores.cautions["high"].issues or FEWEST_FLAGS)  # so that the line reaches each dot

    def visible(curve: Sequence[Flagging]) -> list[Flagging]:
        shown = [point for point in curve if point.issues >= fewest and point.issues <= width * scores.counted]
        return shown[:: len(shown) // MAX_POINTS + 1]

    bot, baseline = visible(scores.bot.curve), visible(scores.baseline.curve)
    height = _axis_end(max(0.2, *(point.precision for point in [*bot, *baseline, *scores.cautions.values()])))

    def x(share: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * share / width, 1)

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share / height, 1)

    def place(point: Flagging) -> Point:
        return x(point.issues / scores.counted), y(point.precision)

    return Plot(
        bot=list(map(place, bot)),
        baseline=list(map(place, baseline)),
        cautions={caution: place(point) for caution, point in scores.cautions.items() if point.issues},
        x_ticks={label: x(share) for label, share in _ticks(width).items()},
        y_ticks={label: y(share) for label, share in _ticks(height).items()},
    )


def _axis_end(share: float) -> float:
    return next((step * TICKS for step in STEPS if step * TICKS >= share), 1)


def _ticks(end: float) -> dict[str, float]:
    return {f"{100 * end * tick / TICKS:g}%": end * tick / TICKS for tick in range(TICKS + 1)}
