"""Whether to install the bot, and with which config, going by its backtest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...domain.config import CAUTIONS, Caution
from ...domain.project import Project
from ...review.effects import kind_name
from .scoring import Outcome, Scores, labelling

FEWEST = 10  # flags or labels; the share of fewer is noise
LINKED = 1 / 3  # of the flags. People mark or cite only some true repeats, so many more than that are right.


@dataclass(frozen=True, slots=True)
class Advice:
    headline: str
    why: str
    config: str  # to paste
    writes: list[tuple[str, int]]  # each kind that it would have made, with the number of issues


def advise(outcomes: Sequence[Outcome], scores: Scores, project: Project) -> Advice:
    writes = Counter(name for each in outcomes for name in set(map(kind_name, each.effects))).most_common()
    labels, proven = labelling(outcomes, project), proven_caution(scores)
    judged = proven or next((it for it in CAUTIONS if it != "low" and scores.cautions[it].issues >= FEWEST), None)
    caution = proven or ("high" if judged else "medium")
    flagged, linked = scores.cautions[judged or caution].issues, scores.linked[judged or caution]
    record = f"People marked or cited the match for {linked:,} of the {flagged:,} issues that it calls duplicates"
    if proven:
        headline, why = f"Install it, at {proven} caution.", f"{record} at that caution."
    elif judged:
        headline = "Install it under review, at high caution."
        why = f"{record} at {judged} caution. That is too few to let it post alone, unless you seldom mark duplicates."
    elif writes or labels.issues:
        headline = "Install it under review."
        why = "It calls too few issues duplicates to judge it by, so approve its first comments yourself."
    else:
        headline, why = "Install it only for its inbox and search.", "It would have written nothing here."
    if not proven and any(each.closed_by for each in outcomes):
        why += " Under review your rules close nothing: that takes mode: comment."
    config = f"mode: {'comment' if proven else 'review'}\ncaution: {caution}"
    is_right = labels.checked >= FEWEST and labels.right >= project.config.labels.precision * labels.checked
    if is_right and not project.config.labels.learned and any(each.earned for each in labels.records):
        config += "\nlabels:\n  learned: true"
    return Advice(headline, why, config, writes)


def proven_caution(scores: Scores) -> Caution | None:
    """The lowest one whose own flags hold up. The good flags of a higher one must not carry it."""
    proven, flagged, linked = None, 0, 0
    for caution in CAUTIONS:
        more, more_linked = scores.cautions[caution].issues - flagged, scores.linked[caution] - linked
        if more < FEWEST:
            continue
        if more_linked < LINKED * more:
            break
        proven, flagged, linked = caution, flagged + more, linked + more_linked
    return proven
