"""The signals of `bundle-blend`: what the training pairs and the histories say of each bundle, for a user.

Tensors are [bundles, queries] or [users, queries].
"""

from collections.abc import Mapping

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, hstack
from torch import Tensor
from torch.nn.functional import normalize

from explorer.data.sparse import Matrix, Rows, column_counts, entries, sizes
from explorer.data.view import TrainingView
from explorer.models.blending import Named, Signals, at
from explorer.models.factors import factorise
from explorer.models.sparse_products import Operator, as_columns, pack, unpack

POPULARITY, PEERS, ITEMS, BUNDLES, TASTE = (
    "Popularity",
    "Similar users",
    "Own items",
    "Similar bundles",
    "Taste",
)
NEAREST_USERS = 100
FACTORS, ITEM_CONFIDENCE, LEAST_USERS = 64, 0.3, 3
PAIRS_PER_BLOCK = 20_000


def count_signals(view: TrainingView) -> dict[str, Tensor]:
    """The catalogue that `BundleSignals` reads."""
    pairs, history = view.user_bundles, view.user_items
    common = history[:, np.flatnonzero(column_counts(history) >= LEAST_USERS)]
    users, columns = factorise(hstack([pairs, ITEM_CONFIDENCE * common], format="csr"), FACTORS)
    takers, taken = entries(pairs)
    cuts = [slice(start, start + PAIRS_PER_BLOCK) for start in range(0, pairs.nnz + 1, PAIRS_PER_BLOCK)]
    owned = np.log1p(
        np.concatenate([(history[takers[cut]] * view.bundles[taken[cut]]).sum(1) for cut in cuts])
    )
    owned_in = csr_array((owned, pairs.indices, pairs.indptr), shape=pairs.shape)
    return {
        **pack("pairs", pairs),
        **pack("history", history),
        **pack("bundles", view.bundles),
        "user factors": users,
        "bundle factors": columns[: pairs.shape[1]].clone(),
        "owned by takers": _column(owned_in.sum(0) / (column_counts(pairs) + 1)),
        "owned in taken": _column(owned_in.sum(1) / (sizes(pairs) + 1)),
    }


class BundleSignals:
    def __init__(self, catalogue: Mapping[str, Tensor]) -> None:
        pairs, history, bundles = (unpack(name, catalogue) for name in ("pairs", "history", "bundles"))
        self.catalogue = catalogue
        self.pairs, self.history, self.bundles = Operator(pairs), Operator(history), Operator(bundles)
        self.unit_history, self.unit_bundles = Operator(_tfidf(history)), Operator(_tfidf(bundles))
        self.takers, self.taken = _column(column_counts(pairs)), _column(sizes(pairs))
        self.bundle_sizes, self.history_sizes = _column(sizes(bundles)).clamp(min=1), _column(sizes(history))
        self.buyers = _column(column_counts(history))
        self.profile_lengths = _column(_lengths(pairs, self.unit_bundles.matrix)).clamp(min=1e-6)
        per_taker, per_taken = self.takers.clamp(min=1), self.taken.clamp(min=1)
        self.of_bundles: Named = {
            (POPULARITY, "users"): self.takers.log1p(),
            (POPULARITY, "size"): self.bundle_sizes.log(),
            (POPULARITY, "of its items"): self.bundles @ self.buyers.log1p() / self.bundle_sizes,
            (POPULARITY, "of its items in bundles"): self.bundles
            @ _column(column_counts(bundles)).log1p()
            / self.bundle_sizes,
            (POPULARITY, "activity of its users"): self.pairs.T @ per_taken.log() / per_taker,
            (POPULARITY, "with light users"): (5 * (self.pairs.T @ per_taken.reciprocal())).log1p(),
            (ITEMS, "owned by its users"): catalogue["owned by takers"],
            (ITEMS, "reach"): (self.bundles @ self.buyers).log1p(),
        }
        # These are the same for all of a user's bundles: they only set the gates.
        self.of_users: Named = {
            (PEERS, "own bundles"): self.taken.log1p(),
            (PEERS, "has bundles"): self.taken.sign(),
            (ITEMS, "count"): self.history_sizes.log1p(),
            (ITEMS, "has items"): self.history_sizes.sign(),
            (ITEMS, "in own bundles"): catalogue["owned in taken"],
            (POPULARITY, "of own bundles"): self.pairs @ self.takers.log1p() / per_taken,
            (POPULARITY, "size of own bundles"): self.pairs @ self.bundle_sizes.log() / per_taken,
        }

    def of(self, users: Rows) -> Signals:
        held, items = as_columns(self.pairs.matrix[users]), as_columns(self.history.matrix[users])
        unit_items = as_columns(self.unit_history.matrix[users])
        cosine, profile = self.unit_bundles @ unit_items, self.unit_bundles.T @ held
        like_own = self.unit_bundles @ profile - held
        mine, theirs = self.catalogue["user factors"][users], self.catalogue["bundle factors"]
        taste = theirs @ mine.T
        peers = self._peers(users, held, unit_items, cosine, like_own)
        broad = {
            (POPULARITY, "users"): self.of_bundles[POPULARITY, "users"],
            (TASTE, "product"): (taste / taste.square().mean(0).sqrt().clamp(min=1e-9)).asinh(),
            (ITEMS, "cosine"): _relative(cosine),
            (BUNDLES, "to own"): _relative(like_own),
            **{(PEERS, name): _relative(votes) for name, votes in peers.items()},
        }

        def close(rows: Tensor) -> Named:
            overlap = (self.bundles @ items).gather(0, rows)
            wide = {
                (ITEMS, "rare ones"): (10 * (self.bundles @ (items / self.buyers.clamp(min=1)))).log1p(),
                (BUNDLES, "to those with own items"): _relative(
                    self.unit_bundles @ (self.unit_bundles.T @ cosine.square()) - cosine.square()
                ),
                (TASTE, "cosine"): 3 * normalize(theirs) @ normalize(mine).T,
            }
            return {
                **at(rows, self.of_bundles | wide),
                **{name: one[users].T for name, one in self.of_users.items()},
                (ITEMS, "overlap"): overlap.log1p(),
                (ITEMS, "share of the bundle"): 3 * (overlap / self.bundle_sizes[rows, 0]).sqrt(),
                (ITEMS, "share of the user's"): 3
                * (overlap / self.history_sizes[users].T.clamp(min=1)).sqrt(),
            }

        return Signals(held, broad, close)

    def _peers(
        self, users: Rows, held: Tensor, unit_items: Tensor, cosine: Tensor, like_own: Tensor
    ) -> dict[str, Tensor]:
        """Other users' bundles, under several measures of how alike those users are."""
        per_taker, roots = self.takers.clamp(min=1), self.taken.clamp(min=1).sqrt()

        def votes(weights: Tensor, nearest: bool = False) -> Tensor:
            weights[users, np.arange(len(users))] = 0
            if nearest and len(weights) > NEAREST_USERS:
                weights = weights * (
                    weights >= weights.T.contiguous().topk(NEAREST_USERS, sorted=False).values.amin(1)
                )
            return self.pairs.T @ weights

        by_bundles = self.pairs @ (held / (self.takers + 1).sqrt()) / roots
        by_items = self.unit_history @ unit_items
        by_profile = self.pairs @ (like_own + held) / self.profile_lengths / self.profile_lengths[users].T
        walk = votes(self.pairs @ (held / per_taker) / roots.square())
        return {
            "walk": walk,
            "longer walk": votes(self.pairs @ (walk / per_taker) / roots.square()),
            "by bundles": votes(by_bundles.square()),
            "nearest by bundles": votes(by_bundles, nearest=True),
            "by items": votes(by_items.square() / roots),
            "nearest by items": votes(by_items / roots, nearest=True),
            "by their bundles' items": votes(by_profile.square().square() / roots),
            "whose bundles hold own items": votes(
                (self.pairs @ cosine / self.profile_lengths).square() / roots
            ),
            "of bundles with own items": votes(self.pairs @ (cosine.square() / per_taker) / roots.square())
            / (self.takers + 3),
        }


def _column(values: np.ndarray) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)[:, None]


def _relative(counts: Tensor) -> Tensor:
    """On a log scale, against the user's mean, so that light and heavy users are alike."""
    counts = counts.clamp(min=0)
    return counts.mul_(0.3 / counts.mean(0).clamp(min=1e-9)).log1p_()


def _tfidf(sets: Matrix) -> Matrix:
    """Rows of unit length, in which a rare item counts for more."""
    weighted = sets @ diags_array(np.log1p(sets.shape[0] / np.maximum(column_counts(sets), 1)))
    return csr_array(
        diags_array(np.maximum(weighted.power(2).sum(1), 1e-12) ** -0.5) @ weighted, dtype=np.float32
    )


def _lengths(pairs: Matrix, bundles: Matrix) -> np.ndarray:
    """Of each user's sum of bundle rows."""
    starts = range(0, pairs.shape[0], 1000)
    return (
        np.concatenate([(pairs[start : start + 1000] @ bundles).power(2).sum(1) for start in starts]) ** 0.5
    )
