"""A user, and the bundles that each run offers them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from explorer.data.pair_split import PairSplit
from explorer.data.sparse import members, sizes
from explorer.evaluation.ranking import Pick, Ranking
from explorer.insight.cases import telling_query
from explorer.models.blending import NOT_SHORTLISTED
from explorer.models.capabilities import ShowsScoreParts
from explorer.training.run import Run


@dataclass(frozen=True)
class UserCase:
    """A user's bundles in each part of the split, and the items that models could see, as rows."""

    user: int
    train: list[int]
    valid: list[int]
    test: list[int]
    items: list[int]


@dataclass(frozen=True)
class Recommendation:
    ranking: Ranking
    offers: list[Pick]
    parts: list[dict[str, float]]
    """For each offer, parts that add up to its score. Empty for a model whose score is all of a piece."""


def user_case(split: PairSplit, user: int) -> UserCase:
    train, valid, test, items = (members(one, user).tolist() for one in (*split.parts, split.history))
    return UserCase(user, train, valid, test, items)


def recommend_case(run: Run, case: UserCase, k: int, live: bool = False) -> Recommendation | None:
    """As the leaderboard ranks, without the training bundles; or, `live`, without any that the user has.

    None for a file of predictions, unless it has a list for just that.
    """
    masked = case.train + case.valid + case.test if live else case.train
    if not run.can_rank(masked, case.user):
        return None
    ranking = run.rank(masked, case.user)
    offers = ranking.best(k)
    splits = issubclass(run.model_type, ShowsScoreParts)
    parts = cast(ShowsScoreParts, run.model).score_parts(case.user) if splits else {}
    if NOT_SHORTLISTED in parts and not parts[NOT_SHORTLISTED][[offer.item for offer in offers]].any():
        del parts[NOT_SHORTLISTED]
    return Recommendation(
        ranking, offers, [{name: float(part[offer.item]) for name, part in parts.items()} for offer in offers]
    )


def telling_user(split: PairSplit, runs: Sequence[Run]) -> int:
    """A test user with a short history on whom the runs score hits, but not all alike. No average case."""
    test = split.test
    return telling_query(test, np.abs(sizes(test.seeds) - 5) + np.abs(sizes(test.targets) - 4), runs, k=5)
