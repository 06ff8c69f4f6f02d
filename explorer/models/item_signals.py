"""The signals of `blend`: what the catalogue and the training bundles say of each item, given some seeds.

Tensors are [items, queries] or [bundles, queries]. Counts are scaled to about 1, and then put on a log scale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding, normalize

from explorer.data.dataset import Modality
from explorer.data.sparse import Matrix, incidence
from explorer.models.baskets import Baskets
from explorer.models.blending import Named, Signals, at
from explorer.models.sparse_products import Operator, as_columns, unpack

LIKENESS = {"image": "Photo likeness", "text": "Text likeness"}
TITLE, ATTRIBUTES, BUYERS = "Title words", "Category and attributes", "Shared buyers"
DIRECT, INDIRECT, SIMILAR = "Shared bundles", "Indirect links", "Similar bundles"
POPULARITY, NEW = "Popularity", "New item"
SHARPNESS = 15
"""Of the softmax that turns cosines into weights on bundles or items."""


@dataclass(frozen=True)
class Asked:
    """A block of queries, and the data that each may count."""

    matrix: Matrix
    seeds: Tensor
    sizes: Tensor
    """[1, queries]"""
    bundles: Tensor
    """[bundles, queries or 1]: 0 for one that is hidden from the query, else 1."""
    users: Tensor | None
    """The same, or None if no user is hidden."""


class Attribute:
    """One column of the item table. Code 0 is a blank, which goes with nothing."""

    def __init__(self, codes: Tensor, bundles: Matrix) -> None:
        known = np.flatnonzero(codes)
        values = incidence(known, codes[known], (len(codes), int(codes.max()) + 1))
        self.codes, self.items, self.bundles = codes, Operator(values), Operator((bundles @ values).sign())
        self.counts = codes.bincount()[:, None].clamp(min=1)

    def signals(self, asked: Asked, similar: Tensor, rows: Tensor) -> dict[str, Tensor]:
        """Whether the seeds share the value, and how often bundles with the seeds' values hold it."""
        of_seeds = self.items.summed(asked.matrix) / asked.sizes
        holders = self.bundles.T @ asked.bundles
        alongside = self.bundles.T @ ((self.bundles @ (of_seeds / (holders + 2))) * asked.bundles)
        prior = holders / len(asked.bundles) + 0.003
        by_value = {
            "share": of_seeds,
            "any": of_seeds.sign(),
            "lift": (alongside / prior + 0.3).log(),
            "each": (300 * alongside / self.counts).log1p(),
            "similar": (300 * (self.bundles.T @ similar) / self.counts).log1p(),
            "size": self.counts.log().expand_as(of_seeds) / 3,
        }
        found = torch.stack(list(by_value.values())).gather(1, self.codes[rows].expand(len(by_value), -1, -1))
        return dict(zip(by_value, found, strict=True))


class ItemSignals:
    def __init__(self, catalogue: Mapping[str, Tensor], modalities: Sequence[Modality]) -> None:
        self.bundles, self.history, self.words, self.letters, self.labels = (
            Operator(unpack(name, catalogue)) for name in ("bundles", "history", "words", "letters", "labels")
        )
        self.bundle_sizes = (self.bundles @ torch.ones(self.bundles.matrix.shape[1], 1)).clamp(min=1)
        self.votes = catalogue["votes"][:, None]
        self.vectors = {kind: catalogue[f"{kind}.vectors"] for kind in modalities}
        self.spreads = {kind: catalogue[f"{kind}.spreads"] for kind in modalities}
        self.crowding = {kind: catalogue[f"{kind}.crowding"] for kind in modalities}
        self.centroids = {kind: normalize(self.bundles @ one) for kind, one in self.vectors.items()}
        self.attributes = [Attribute(codes, self.bundles.matrix) for codes in catalogue["attributes"]]

    def of(self, seeds: Matrix, hidden: tuple[Matrix, Matrix] | None = None) -> Signals:
        """`hidden` is the bundles and the users that each query must do without."""
        bundles = 1 - as_columns(hidden[0]) if hidden else torch.ones(len(self.votes), 1)
        users = 1 - as_columns(hidden[1]) if hidden else None
        dense = as_columns(seeds)
        asked = Asked(seeds, dense, dense.sum(0, keepdim=True), bundles, users)
        baskets, counts = Baskets.of(seeds), self.bundles.T @ bundles
        means = {kind: baskets.mean(baskets.gather(one)) for kind, one in self.vectors.items()}
        likeness = self._likeness(asked, means)
        similar = self._similar_bundles(asked, means, likeness, counts)
        linked, more_linked = self._links(asked, counts)
        held_by_similar = {
            (SIMILAR, name): (300 * (self.bundles.T @ weights)).log1p_() for name, weights in similar.items()
        }
        broad = {
            **likeness,
            **linked,
            **held_by_similar,
            **self._buyers(asked),
            (POPULARITY, "bundles"): counts.log1p(),
            (NEW, "in no bundle"): 1 - counts.sign(),
        }

        def close(rows: Tensor) -> Named:
            named = {name: one.log1p() for name, one in at(rows, more_linked).items()}
            named[TITLE, "letters"] = self._letters(asked, rows)
            for kind in self.vectors:
                named |= self._close_likeness(kind, baskets, means[kind], similar, rows)
            for number, attribute in enumerate(self.attributes):
                found = attribute.signals(asked, similar["items"], rows)
                named |= {(ATTRIBUTES, f"{number} {name}"): one for name, one in found.items()}
            # The same for all of a query's items: they only set the gates.
            named[DIRECT, "seeds"] = asked.sizes.log()
            named[POPULARITY, "seeds"] = baskets.mean(
                at(baskets.items.T, broad)[POPULARITY, "bundles"].T[..., None]
            ).T
            return named

        return Signals(dense, broad, close)

    def _likeness(self, asked: Asked, means: Mapping[Modality, Tensor]) -> Named:
        """The mean cosine to the seeds, times 3."""
        named = {(LIKENESS[kind], "mean"): self.vectors[kind] @ (3 * mean.T) for kind, mean in means.items()}
        for name, table in (((TITLE, "words"), self.words), ((ATTRIBUTES, "words"), self.labels)):
            if table.matrix.nnz:
                named[name] = table @ (table.summed(asked.matrix) * (3 / asked.sizes))
        return named

    def _letters(self, asked: Asked, rows: Tensor) -> Tensor:
        distinct, places = rows.unique(return_inverse=True)
        query = self.letters.summed(asked.matrix) * (3 / asked.sizes)
        return (Operator(self.letters.matrix[distinct.numpy()]) @ query).gather(0, places)

    def _links(self, asked: Asked, counts: Tensor) -> tuple[Named, Named]:
        """Walks from the seeds through training bundles: broad signals, and raw counts for close ones."""
        to_bundles, to_items = self.bundles, self.bundles.T
        votes = asked.bundles * self.votes
        voters = to_items @ votes
        per_vote, spread = voters.clamp(min=0.5).reciprocal_(), votes / self.bundle_sizes

        def step(weights: Tensor) -> Tensor:
            return to_items @ ((to_bundles @ (weights * per_vote)) * spread)

        first = step(asked.seeds)
        second = step(first * (1 - asked.seeds)).div_(asked.sizes)
        third = step(second)
        shared = (to_bundles @ asked.seeds) * asked.bundles
        roots = counts.clamp(min=1).rsqrt_()
        broad = {
            (DIRECT, "walk"): (200 * first).log1p_(),
            (INDIRECT, "2 hops"): (1000 * second).log1p_(),
            (INDIRECT, "4 hops"): step(third).mul_(per_vote).mul_(10_000).log1p_(),
        }
        return broad, {
            (DIRECT, "count"): to_items @ shared,
            (DIRECT, "pairs of seeds"): to_items @ (shared * (shared - 1)),
            (DIRECT, "cosine"): (to_items @ ((to_bundles @ (asked.seeds * roots)) * asked.bundles * 15)).mul_(
                roots
            ),
            (INDIRECT, "3 hops"): third.mul_(per_vote).mul_(5000),
            (POPULARITY, "groups"): voters,
        }

    def _similar_bundles(
        self, asked: Asked, means: Mapping[Modality, Tensor], likeness: Named, counts: Tensor
    ) -> dict[str, Tensor]:
        """Weights on the bundles: by their mean photo or text, and by holding items like the seeds."""
        weights = {
            str(kind): _sharpened(self.centroids[kind] @ normalize(mean).T, asked.bundles)
            for kind, mean in means.items()
        }
        alike = sum(likeness.values(), torch.zeros_like(asked.seeds)) / (3 * max(1, len(likeness)))
        stand_ins = _sharpened(alike * asked.sizes.sqrt(), counts.sign() * (1 - asked.seeds))
        return weights | {"items": (self.bundles @ stand_ins.div_(counts.clamp(min=1))) * asked.bundles}

    def _buyers(self, asked: Asked) -> Named:
        if not self.history.matrix.nnz:
            return {}
        if asked.users is None:
            # Reading the seeds' own buyers spares two passes over all histories.
            buyers = self.history.column_sums
            shares = asked.matrix.copy()
            shares.data /= buyers[shares.indices, 0].clamp(min=1).numpy()
            peers = as_columns(shares @ self.history.T.matrix)
        else:
            buyers = self.history.T @ asked.users
            peers = (self.history @ (asked.seeds / buyers.clamp(min=1))) * asked.users
        return {
            (BUYERS, "walk"): (30 * (self.history.T @ peers)).log1p_(),
            (POPULARITY, "buyers"): buyers.log1p(),
        }

    def _close_likeness(
        self, kind: Modality, seeds: Baskets, mean: Tensor, similar: Mapping[str, Tensor], rows: Tensor
    ) -> Named:
        vectors, part = self.vectors[kind], LIKENESS[kind]
        listed, of_seeds = embedding(rows.T, vectors), seeds.gather(vectors)
        # Multiplying by the spreads undoes the whitening: broad kinds count again, and details less.
        broadly = seeds.mean(normalize(of_seeds * self.spreads[kind], dim=2)) * self.spreads[kind]
        expected = [similar[name].T @ self.centroids[kind] for name in (kind, "items")]
        cosines = 3 * listed @ torch.cat([torch.stack([broadly, *expected], 1), of_seeds], 1).mT
        crowding = self.crowding[kind]
        return {
            (part, "broadly"): cosines[..., 0].T / crowding[1][rows],
            (part, "nearest seed"): cosines[..., 3:].masked_fill(~seeds.mask[:, None], -3).amax(2).T,
            (part, "crowding"): 3 * crowding[0][rows],
            (part, "crowding of seeds"): 3 * seeds.mean(seeds.gather(crowding[:1].T)).T,
            (part, "agreement of seeds"): 3 * mean.square().sum(1)[None],
            (SIMILAR, f"{kind} of theirs"): cosines[..., 1].T,
            (SIMILAR, f"{kind} of the stand-ins'"): cosines[..., 2].T,
        }


def _sharpened(cosines: Tensor, allowed: Tensor) -> Tensor:
    """A softmax down each column, over what is allowed; zeros if nothing is."""
    raised = (SHARPNESS * cosines.clamp(max=3)).exp_() * allowed
    return raised.div_(raised.sum(0).clamp(min=1e-20))
