"""A user, and the bundles that each run offers them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.data.pair_split import PairSplit
from explorer.data.sparse import members, one_basket, sizes
from explorer.evaluation.ranking import rank_all
from explorer.insight.cases import telling_query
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
class Offer:
    bundle: int
    score: float
    by_lot: bool
    """The model has no evidence for it: its score ties with the lowest."""
    parts: dict[str, float]
    """They add up to the score. Empty for a model whose score is all of a piece."""


@dataclass(frozen=True)
class Recommendation:
    offers: list[Offer]
    test_ranks: list[int | None]
    """Best first; None for a test bundle that the model has no evidence for."""


def user_case(split: PairSplit, user: int) -> UserCase:
    train, valid, test, items = (members(one, user).tolist() for one in (*split.parts, split.history))
    return UserCase(user, train, valid, test, items)


def recommend_case(run: Run, case: UserCase, k: int, live: bool = False) -> Recommendation:
    """As the leaderboard ranks, without the training bundles; or, `live`, without any that the user has."""
    masked = case.train + case.valid + case.test if live else case.train
    model = run.model
    ranking = rank_all(model, one_basket(np.array(masked), model.shape.bundles), np.array([case.user]))
    parts = model.score_parts(case.user) if isinstance(model, ShowsScoreParts) else {}
    return Recommendation(
        [
            Offer(bundle, score, by_lot, {name: float(part[bundle]) for name, part in parts.items()})
            for bundle, score, by_lot in ranking.best(k)
        ],
        ranking.ranks_of(case.test, k),
    )


def telling_user(split: PairSplit, runs: Sequence[Run]) -> int:
    """A test user with a short history on whom the runs score hits, but not all alike. No average case."""
    test = split.test
    return telling_query(test, np.abs(sizes(test.seeds) - 5) + np.abs(sizes(test.targets) - 4), runs, k=5)
