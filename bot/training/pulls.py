"""Fits the pull request model, with the losses of the duplicate model.

For each question, the ranker is a softmax over the candidates, and the judge a logistic regression over its best few.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ..domain.errors import UserError
from ..search.issues.features import EMBEDDING
from ..search.issues.weights import Linear
from ..search.pulls.weights import PullModel, Question, Weights, with_scores
from .duplicates import FREE, Bounds, fit, logistic_loss, ranking_loss
from .pull_examples import Example

JUDGED = 3
MIN_ANSWERS = 5  # for each question


class Recipe(NamedTuple):
    ranker: Bounds
    judge: Bounds
    linked: float  # the share of right pairs that people ever link


def _bounds(rising: str = "", falling: str = "", free: str = "", **least: float) -> Bounds:
    """Each weight in `least` is at least so far from zero. Too few examples have those features to set it."""
    signs = {rising: (0, inf), falling: (-inf, 0), free: FREE}
    floors = {name: (weight, inf) if weight > 0 else (-inf, weight) for name, weight in least.items()}
    return {name: bounds for names, bounds in signs.items() for name in names.split()} | floors


_ALIKE = _bounds(
    rising="text description title rare_mass pair_mass title_letters_mass our_title_found their_title_found "
    "titles_found embedding_title embedding_opening embedding_ours embedding_theirs embedding_and_words",
    falling="our_title_missing their_title_missing",
)
_RANKED = _ALIKE | _bounds(
    rising="title_to_text text_to_title description_mass title_letters name_mass code_name_mass code_pair "
    "error_words_mass cite_the_same both_docs both_tests fix_for_bug addition_for_request",
    free="their_prose_length their_code_length same_author",
)
# Of an issue, these compare with its replies; of a pull request, with the paths of its files.
_REPLIES = _bounds("replies_text replies_title_found replies_rare_mass")
_AUTHOR = _bounds("author_replied_last author_replied_day author_replied_week regular_took_part", free="author_replied")
_ISSUE = _bounds(
    "issue_invited issue_bug",
    "issue_tracking issue_question issue_citations",
    "issue_request issue_docs issue_tests replies reporter_contributes",
)
_PULL = _bounds("", "only_pull_docs only_pull_tests pull_chore partial", "pull_fix pull_addition pull_citations")
_KINDS = _bounds("both_docs fix_for_bug addition_for_request")
# In a small repository every match stands out, so a judge must rest mostly on what the two texts share.
_STANDING = {"score": (0, 0.15), "lead": (0, 0.2)}
_STATE = _bounds("open open_text merged_lately closes_similar cited_by_similar cites_similar", "age ended abandoned")

RECIPES: dict[Question, Recipe] = {
    "addressed": Recipe(
        _RANKED
        | _REPLIES
        | _AUTHOR
        | _ISSUE
        | _bounds("mentions follows_attempt age_day age_week silent_day silent_week", "age silent", "labelled"),
        _ALIKE
        | _STANDING
        | _ISSUE
        | _PULL
        | _KINDS
        | _bounds(
            "author_replied_day silent_day age_day follows_attempt cite_the_same",
            "mentions attempts age regulars_own their_prose_length",
            only_pull_docs=-2,
            only_pull_tests=-2,
            pull_revert=-1,
            pull_chore=-1,
            partial=-1,
            issue_tracking=-1,
        ),
        linked=1,
    ),
    "earlier": Recipe(
        _RANKED
        | _REPLIES
        | _PULL
        | _STATE
        | _bounds("age_day age_week ended_day ended_week citations cited_lately took", "newcomer", "open_age"),
        _ALIKE
        | _STANDING
        | _PULL
        | _STATE
        | _ISSUE
        | _KINDS
        | _bounds("ended_week took citations cited_lately", "their_prose_length same_author newcomer"),
        linked=0.6,
    ),
    "later": Recipe(
        _RANKED
        | _PULL
        | _AUTHOR
        | _bounds("mentions mentioned closes_similar waited_day waited_week", "waited named_in_report", "came_first"),
        _ALIKE
        | _STANDING
        | _ISSUE
        | _PULL
        | _KINDS
        | _bounds(
            "mentions mentioned closes_similar",
            "cited_since attempts waited closes_other pull_citations regulars_own",
            named_in_report=-2,
            came_first=-1,
            repliers_since=-1,
            pull_revert=-2,
            partial=-1,
            issue_tracking=-1,
            regular_since=-1,
            only_pull_docs=-1,
            only_pull_tests=-1,
        ),
        linked=0.6,
    ),
    "released": Recipe(
        _RANKED | _REPLIES | _bounds("took", "pull_chore", trace_file=2, only_pull_docs=-2, only_pull_tests=-2),
        {"score": (0, inf), "lead": (0, inf)},
        linked=1,
    ),
}


def fit_pull_model(examples: Sequence[Example]) -> PullModel:
    model = PullModel({}, {})
    for question, recipe in RECIPES.items():
        asked = [each for each in examples if each.question == question and each.is_right.size]
        if (answers := _answers(asked)) < MIN_ANSWERS:
            raise UserError(f'training needs {MIN_ANSWERS} examples of "{question}" pull requests, and found {answers}')
        by_words = recipe._replace(ranker=_without_vectors(recipe.ranker), judge=_without_vectors(recipe.judge))
        model.words[question] = _fit_weights(asked, by_words)
        with_vectors = [each for each in asked if f"{EMBEDDING}_title" in each.names]
        if _answers(with_vectors) >= MIN_ANSWERS:
            model.embedding[question] = _fit_weights(with_vectors, recipe)
    return model


def _answers(examples: Sequence[Example]) -> int:
    return sum(bool(each.weight and each.is_right.any()) for each in examples)


def _without_vectors(bounds: Bounds) -> Bounds:
    return {name: each for name, each in bounds.items() if not name.startswith(EMBEDDING)}


def _fit_weights(examples: Sequence[Example], recipe: Recipe) -> Weights:
    ranker = _fit_ranker([each for each in examples if each.worth and each.is_right.any()], recipe.ranker)
    blocks, truth, counts = [], [], []
    for example in (each for each in examples if each.weight):
        columns = with_scores(ranker, example.features)
        best = np.argsort(-columns["score"], kind="stable")[:JUDGED]
        blocks.append(np.array([columns[name][best] for name in recipe.judge]))
        truth += example.is_right[best].tolist()
        counts += [example.weight] * len(best)
    loss = logistic_loss(np.array(truth, float), np.array(counts), np.zeros(len(truth)), recipe.linked)
    return Weights(ranker, fit(recipe.judge, dict(zip(recipe.judge, np.hstack(blocks), strict=True)), loss, 0.05))


def _fit_ranker(examples: Sequence[Example], bounds: Bounds) -> Linear:
    worth, is_right = np.array([each.worth for each in examples]), [each.is_right for each in examples]
    loss = ranking_loss(list(map(len, is_right)), np.concatenate(is_right), worth / worth.sum())
    values = np.hstack([each.values[list(map(each.names.index, bounds))] for each in examples])
    return fit(bounds, dict(zip(bounds, values, strict=True)), loss, penalty=0.05)
