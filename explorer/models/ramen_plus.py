"""Our variant of RaMen, which is trained so that it carries over to bundles and items that it never saw."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from explorer.data.cooccurrence import cooccurrence_counts
from explorer.data.dataset import Modality
from explorer.data.sparse import Matrix, at_least, column_counts
from explorer.data.view import TrainingView
from explorer.models.base import AttentionConfig, DropRate, Shape, Share
from explorer.models.baskets import Baskets
from explorer.models.experiments import Ablation, Space, Span
from explorer.models.losses import catalogue_likelihood, even_and_sharp
from explorer.models.ramen import RaMen, RaMenConfig
from explorer.models.sparse_products import Operator, pack, spans, unpack

RESIDUAL, NEIGHBOURS, PRIOR = "Content residual", "Graph neighbours", "Popularity and newness"
# The added terms' weights must travel far in few steps, so each is its start plus its pace times a parameter.
STARTS_AND_PACES = {
    "image": (4, 30),
    "text": (4, 30),
    "words": (4, 30),
    "neighbours": (0.75, 2.5),
    "popularity": (0, 10),
    "new": (0, 10),
}
EXCLUDED = -1e4


class RaMenPlusConfig(RaMenConfig):
    graph: Literal["users", "bundles"] | None = "bundles"
    separate_graph_ids: bool = False
    beta: Share = 0.5
    gamma: Share = 0.5
    membership_dropout: DropRate = 0.0
    learning_rate: PositiveFloat = 6e-3
    averaging: DropRate = 0.5
    patience: PositiveInt = 6
    id_dropout: DropRate = 0.3
    """The share of items that go by their content alone in a training step."""
    hide_own_edges: bool = True
    """Whether the graph and the counts of a training step leave out the step's bundles."""
    content_residual: bool = True
    graph_residual: bool = True
    balance: NonNegativeFloat = 0.1
    """The weight of the loss that keeps every hyperedge in use, and each item sure of its own."""

    ablations: ClassVar[dict[str, Ablation]] = {
        "no-hiding": Ablation("w/o hiding its own edges", {"hide_own_edges": False}),
        "no-id-dropout": Ablation("w/o ID dropout", {"id_dropout": 0}),
        "no-content-residual": Ablation("w/o the content residual", {"content_residual": False}),
        "no-graph-residual": Ablation("w/o the graph residual", {"graph_residual": False}),
        "no-balance": Ablation("w/o balanced hyperedges", {"balance": 0}),
    }
    sweeps: ClassVar[dict[str, Sequence[float]]] = {}
    space: ClassVar[Space] = {
        **AttentionConfig.space,
        "gamma": Span(0.1, 0.9, 0.1),
        "id_dropout": Span(0.0, 0.6, 0.1),
        "item_contrast": Span(0.01, 1.0),
    }

    def departures(self) -> dict[str, Any]:
        return AttentionConfig.departures(self)


class RaMenPlus(RaMen):
    name = "ramen-plus"
    title = "RaMen+"
    summary = "RaMen, trained for bundles and items that it never saw"
    config_type = RaMenPlusConfig
    in_first_set = False
    parts_legend = (
        f"{RaMen.parts_legend} The residual is plain likeness to the seeds, and neighbours are the seeds' "
        "attention on the item."
    )
    config: RaMenPlusConfig
    bundle_counts: Tensor

    def __init__(self, config: RaMenPlusConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.added = nn.ParameterDict({name: torch.zeros(()) for name in STARTS_AND_PACES})

    @classmethod
    def candidates(cls, config: RaMenConfig, view: TrainingView) -> list[RaMenConfig]:
        return [config]

    def undecayed(self) -> list[nn.Parameter]:
        return list(self.added.values())

    def prepare(self, view: TrainingView) -> None:
        super().prepare(view)
        baskets = view.history if self.config.links_by_users(view) else view.bundles
        self._links = cooccurrence_counts(baskets, self.facts["graph_min_count"])[0]
        self._words = pack("words", view.title_tfidf)
        self.register_buffer("bundle_counts", torch.tensor(column_counts(view.bundles)), persistent=False)
        for kind, features in view.features.items():
            self.register_buffer(f"{kind}_whitened", features.whitened[0], persistent=False)

    def carried_to(self, view: TrainingView) -> Self:
        """Added items have no ID and no edges."""
        config = self.config.model_copy(update={"min_count": self.facts["graph_min_count"]})
        model, added = (
            type(self)(config, Shape.of(view)),
            view.items - self.shape.items,
        )
        model.prepare(view)
        weights = self.state_dict()
        model.load_state_dict(
            weights
            | {name: pad(weights[name], (0, 0, 0, added)) for name in weights.keys() & {"ids", "graph_ids"}}
        )
        return model.freeze()

    def encode_catalogue(self) -> dict[str, Tensor]:
        return self._encode(self._links, self.bundle_counts) | self._words

    def _encode(self, links: Matrix, bundle_counts: Tensor) -> dict[str, Tensor]:
        """With the arrows of `links` that reach the graph's threshold."""
        self.graph.connect(at_least(links, self.facts["graph_min_count"]), self.ids.device)
        encoded = self.encode_items(dropout(bundle_counts.float(), self.config.id_dropout, self.training) > 0)
        whitened = {f"{kind}.whitened": self.get_buffer(f"{kind}_whitened") for kind in self._kinds}
        return {**encoded, **whitened, "bundle_counts": bundle_counts}

    def score(self, seeds: Baskets) -> Tensor:
        return sum(self._added_parts(self.catalogue, seeds).values(), super().score(seeds))

    def item_parts(self, seeds: Baskets) -> dict[str, Tensor]:
        return super().item_parts(seeds) | self._added_parts(self.catalogue, seeds)

    def loss(self, bundles: Baskets) -> Tensor:
        """Half of each bundle is found from the other half, as if the batch had been held out."""
        config, links, counts = self.config, self._links, self.bundle_counts
        if config.hide_own_edges:
            own = bundles.as_matrix(self.shape.items)
            links = links - (own.T @ own).tocsr()
            counts = counts - bundles.items[bundles.mask].bincount(minlength=len(counts))
        catalogue, (seeds, hidden) = self._encode(links, counts), bundles.halves()
        explicit, implicit = self.encode_bundles(catalogue, seeds)
        scores = sum(
            self._added_parts(catalogue, seeds).values(), self.retrieve(catalogue, explicit, implicit)
        )
        scores = (scores + self._stand_in_offsets(counts)).scatter_add_(1, seeds.items, seeds.mask * EXCLUDED)
        loss = catalogue_likelihood(scores, hidden) + self.alignment(catalogue, bundles, explicit, implicit)
        for kind in self.modalities:
            logits = catalogue[f"{kind}.dependency"] / config.membership_temperature
            loss = loss + config.balance * even_and_sharp(logits)
        return loss

    def _stand_in_offsets(self, counts: Tensor) -> Tensor:
        """Items that only this batch holds stand in for all the new ones, in the softmax.

        Truly new items are left out of it: they are never answers here, so it would learn to shun them.
        """
        unseen = self.bundle_counts == 0
        stand_ins = (counts == 0) & ~unseen
        # A refit may have no new item yet. Those of one bundle tell how many are to come.
        expected = torch.maximum(unseen.sum(), (self.bundle_counts == 1).sum() / 2)
        return stand_ins * (expected / stand_ins.sum().clamp(min=1)).clamp(min=1).log() + unseen * EXCLUDED

    def _added_parts(self, catalogue: dict[str, Tensor], seeds: Baskets) -> dict[str, Tensor]:
        """What is added to Eq. 15: [bundles, items] each."""
        weights = {name: start + pace * self.added[name] for name, (start, pace) in STARTS_AND_PACES.items()}
        counts = catalogue["bundle_counts"]
        prior = weights["popularity"] * counts.log1p() + weights["new"] * (counts == 0)
        parts = {PRIOR: prior.expand(len(seeds.items), -1)}
        if self.config.content_residual:
            words = self._word_table
            query = words.summed(seeds.as_matrix(self.shape.items)) / seeds.mask.sum(1).cpu()
            parts[RESIDUAL] = weights["words"] * (words @ query).to(prior).T
            for kind in self._kinds:
                vectors = catalogue[f"{kind}.whitened"]
                parts[RESIDUAL] = parts[RESIDUAL] + weights[kind] * (
                    seeds.mean(seeds.gather(vectors)) @ vectors.T
                )
        if self.config.graph_residual:
            parts[NEIGHBOURS] = self._attended(catalogue, seeds, weights["neighbours"])
        return parts

    def _attended(self, catalogue: dict[str, Tensor], seeds: Baskets, weight: Tensor) -> Tensor:
        """The attention that the seeds pay to each item, on a log scale."""
        edges = self.graph.stored(catalogue, self.facts, "layer")
        queries, arrows = spans(edges.offsets, seeds.items[seeds.mask])
        places = seeds.mask.nonzero()[queries, 0] * self.shape.items + edges.senders[arrows]
        paid = weight * (100 * edges.weights.index_select(0, arrows).mean(1)).log1p()
        return (
            paid.new_zeros(len(seeds.items) * self.shape.items)
            .index_add_(0, places, paid)
            .view(-1, self.shape.items)
        )

    @property
    def _kinds(self) -> list[Modality]:
        return list(self.shape.feature_widths)

    @cached_property
    def _word_table(self) -> Operator:
        return Operator(unpack("words", self.catalogue or self._words))
