"""RaMen: multi-strategy, multi-modal bundle construction. Equation numbers are the paper's."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize

from explorer.data.dataset import Modality
from explorer.data.view import TrainingView
from explorer.models.base import AttentionConfig, DropRate, Shape, Share, lacks_features
from explorer.models.baskets import Baskets
from explorer.models.capabilities import EdgeWeights
from explorer.models.completer import NeuralCompleter
from explorer.models.experiments import Ablation, Space, Span
from explorer.models.graph import ItemGraph, Prospects
from explorer.models.layers import BundleEncoder, ItemEncoder, Projections, mean_of, xavier
from explorer.models.losses import catalogue_likelihood, contrasted_items, info_nce

# The defaults lean on item content. Where histories say more, these do far better; validation decides.
GRAPH_LED = {
    "gamma": 0.3,
    "graph_layers": 4,
    "separate_graph_ids": False,
    "attention_dropout": 0.1,
    "membership_dropout": 0.0,
    "item_contrast": 0.3,
    "learning_rate": 1e-2,
    "patience": 20,
}
# Table 3.
ABLATIONS = {
    "no-crse": Ablation("w/o CrSE (characteristic)", {"gamma": 0}),
    "no-cbse": Ablation("w/o CbSE (collaborative)", {"gamma": 1}),
    "no-isl": Ablation("w/o ISL (hyperedges)", {"hyperedges": 0}),
    "no-mad": Ablation("w/o MAD (alignment)", {"item_contrast": 0, "bundle_contrast": 0}),
    "no-v": Ablation("w/o V (image features)", {"use_image": False}),
    "no-t": Ablation("w/o T (text features)", {"use_text": False}),
}
# Figures 2 and 3.
SWEEPS = {"gamma": (0.1, 0.3, 0.5, 0.7, 0.9), "hyperedges": (4, 8, 16, 32, 64), "graph_layers": range(1, 6)}


class RaMenConfig(AttentionConfig):
    graph: Literal["users", "bundles"] | None = None
    """Whose co-occurrence makes the item graph: users, if there are any."""
    min_count: PositiveInt | None = None
    """Epsilon, section 3.1.3."""
    graph_layers: PositiveInt = 1
    """N, Eq. 6."""
    heads: PositiveInt = 1
    attention_dropout: DropRate = 0.3
    separate_graph_ids: bool = True
    beta: Share = 0.9
    """The neighbours' share of an item's collaborative embedding, Eq. 6."""
    gamma: Share = 0.8
    """The characteristic encoder's share against the collaborative one, Eq. 7-8."""
    hyperedges: NonNegativeInt = 8
    """H per modality, Eq. 9. Zero switches implicit strategies off."""
    hypergraph_layers: PositiveInt = 1
    """Z, Eq. 11."""
    membership_temperature: PositiveFloat = 0.2
    """Tau, Eq. 10."""
    membership_dropout: DropRate = 0.7
    contrast_temperature: PositiveFloat = 0.2
    """Tau, Eq. 13."""
    item_contrast: NonNegativeFloat = 0.1
    """Lambda 1 of Eq. 17 for the item term of Eq. 14."""
    bundle_contrast: NonNegativeFloat = 0.05
    """Lambda 1 for the bundle term."""

    ablations = ABLATIONS
    sweeps = SWEEPS
    space: ClassVar[Space] = {
        **AttentionConfig.space,
        "gamma": Span(0.1, 0.9, 0.1),
        "beta": Span(0.5, 0.9, 0.1),
        "graph_layers": Span(1, 5, 1),
        "separate_graph_ids": (True, False),
        "attention_dropout": Span(0.0, 0.3, 0.1),
        "membership_dropout": Span(0.0, 0.7, 0.35),
        "item_contrast": Span(0.01, 1.0),
        "patience": Span(10, 20, 10),
    }

    def links_by_users(self, view: TrainingView) -> bool:
        return self.graph != "bundles" and view.history.nnz > 0

    def departures(self) -> dict[str, Any]:
        # Naming one of these fixes it for both candidates, even at its default value.
        return super().departures() | self.model_dump(include=self.model_fields_set & set(GRAPH_LED))


class RaMen(NeuralCompleter[RaMenConfig]):
    name = "ramen"
    title = "RaMen"
    summary = "Item content, an item graph and learned hyperedges"
    config_type = RaMenConfig
    parts_legend = (
        "Characteristic matches the bundle and the item by content and ID, collaborative by the item graph, "
        "and the cross terms one against the other."
    )

    def __init__(self, config: RaMenConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        dim = config.dim
        self.projections = Projections(shape.feature_widths, dim, config.projection_layers)
        self.fusion = xavier(dim, dim * len(shape.feature_widths))
        self.ids = xavier(shape.items, dim)
        self.graph_ids = xavier(shape.items, dim) if config.separate_graph_ids else None
        self.item_encoder = ItemEncoder(dim, config.item_layers)
        self.bundle_encoder = BundleEncoder(dim, config.bundle_layers)
        self.graph = ItemGraph()
        self.contexts = nn.ModuleList(
            Prospects(config.heads, dim, config.attention_dropout, unit_inputs=False)
            for _ in range(config.graph_layers)
        )
        self.modalities = list(shape.feature_widths) if config.hyperedges else []
        self.hyperedges = nn.ParameterDict({kind: xavier(config.hyperedges, dim) for kind in self.modalities})

    @classmethod
    def lacks(cls, config: RaMenConfig, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        if config.graph == "users" and not view.history.nnz:
            return "user histories (graph=users)"
        return lacks_features(config, modalities)

    @classmethod
    def candidates(cls, config: RaMenConfig, view: TrainingView) -> list[RaMenConfig]:
        open_settings = {
            name: value for name, value in GRAPH_LED.items() if name not in config.model_fields_set
        }
        if open_settings and config.links_by_users(view):
            return [config, config.model_copy(update=open_settings)]
        return [config]

    def prepare(self, view: TrainingView) -> None:
        self.projections.prepare(view.features)
        if self.config.links_by_users(view):
            self.facts = self.graph.build(view.history, "user histories", self.config.min_count)
        else:
            self.facts = self.graph.build(view.bundles, "training bundles", self.config.min_count)

    def encode_catalogue(self) -> dict[str, Tensor]:
        return self.encode_items()

    def encode_items(self, has_id: Tensor | None = None) -> dict[str, Tensor]:
        """In the paper every item has an ID. One that `has_id` [items] leaves out goes by its content."""
        projected = self.projections()  # Eq. 1
        characteristic = self.characteristic_items(projected, has_id)
        collaborative, weights = self.collaborative_items(has_id)
        return {
            "characteristic": characteristic,
            "collaborative": collaborative,
            "explicit": self.explicit(characteristic, collaborative),
            **self.implicit_items(projected, collaborative),
            **self.graph.with_weights(weights),
        }

    def characteristic_items(self, projected: dict[Modality, Tensor], has_id: Tensor | None = None) -> Tensor:
        """Eq. 2-3: p_i [items, dim], from a content token and an ID token."""
        content = torch.cat(list(projected.values()), 1) @ self.fusion.T
        ids = self.ids if has_id is None else self.ids.where(has_id[:, None], content)
        return self.item_encoder.encode([content, ids])

    def collaborative_items(self, has_id: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Eq. 5-6: c_i [items, dim], and each layer's attention [edges, layers]."""
        ids: Tensor = self.ids if self.graph_ids is None else self.graph_ids
        if has_id is not None:
            ids = ids * has_id[:, None]
        layers: list[Tensor] = [ids]
        weights = []
        for context in self.contexts:
            gathered, by_head = context(layers[-1], self.graph)
            layers.append(gathered)
            weights.append(by_head.mean(1))
        return ids.lerp(mean_of(layers[1:]), self.config.beta), torch.stack(weights, 1)

    def explicit(self, characteristic: Tensor, collaborative: Tensor) -> Tensor:
        """Eq. 7-8: g, of items or of bundles."""
        return collaborative.lerp(characteristic, self.config.gamma)

    def memberships(self, dependency: Tensor) -> Tensor:
        """Eq. 10, with noise in training only. [rows, hyperedges] -> the same."""
        if self.training:
            dependency = dependency + torch.rand_like(dependency).logit(eps=1e-7)
        shares = (dependency / self.config.membership_temperature).softmax(1)
        return dropout(shares, self.config.membership_dropout, self.training)

    def implicit_items(self, projected: dict[Modality, Tensor], collaborative: Tensor) -> dict[str, Tensor]:
        """Eq. 9-12 for items, and what bundles need of each modality's last layer.

        phi_i is `implicit.mix` [items, all hyperedges] times `implicit.basis`. It is kept as these two
        factors, which are far smaller.
        """
        tensors: dict[str, Tensor] = {}
        mixes, bases = [collaborative[:, :0].detach()], [collaborative[:0].detach()]
        for modality in self.modalities:
            dependency = projected[modality] @ self.hyperedges[modality].T
            memberships = self.memberships(dependency)
            hyperedges = memberships.T @ collaborative
            for _ in range(self.config.hypergraph_layers - 1):
                hyperedges = memberships.T @ memberships @ hyperedges
            tensors |= {f"{modality}.dependency": dependency, f"{modality}.hyperedges": hyperedges}
            mixes.append(memberships)
            bases.append(hyperedges)
        mix, basis = torch.cat(mixes, 1), torch.cat(bases)
        squared_lengths = (mix @ (basis @ basis.T) * mix).sum(1, keepdim=True).clamp(min=1e-24)
        return {**tensors, "implicit.mix": mix * squared_lengths.rsqrt(), "implicit.basis": basis}

    def encode_bundles(self, catalogue: dict[str, Tensor], bundles: Baskets) -> tuple[Tensor, Tensor]:
        """Eq. 4 and 8-12 for bundles: g_b and phi_b, each [bundles, dim]."""
        characteristic, collaborative, implicit = self.bundle_views(catalogue, bundles)
        return self.explicit(characteristic, collaborative), implicit

    def bundle_views(self, catalogue: dict[str, Tensor], bundles: Baskets) -> tuple[Tensor, Tensor, Tensor]:
        """p_b, c_b and phi_b."""
        characteristic = self.bundle_encoder.encode(catalogue["characteristic"], bundles)
        collaborative = bundles.mean(bundles.gather(catalogue["collaborative"]))
        implicit = torch.zeros_like(collaborative)
        for modality in self.modalities:
            dependency = bundles.sum(bundles.gather(catalogue[f"{modality}.dependency"]))
            implicit = implicit + self.memberships(dependency) @ catalogue[f"{modality}.hyperedges"]
        return characteristic, collaborative, normalize(implicit)

    @staticmethod
    def retrieve(catalogue: dict[str, Tensor], explicit: Tensor, implicit: Tensor) -> Tensor:
        """Eq. 15: [bundles, items]."""
        by_hyperedge = implicit @ catalogue["implicit.basis"].T
        return (explicit @ catalogue["explicit"].T).addmm_(by_hyperedge, catalogue["implicit.mix"].T)

    def score(self, seeds: Baskets) -> Tensor:
        return self.retrieve(self.catalogue, *self.encode_bundles(self.catalogue, seeds))

    def loss(self, bundles: Baskets) -> Tensor:
        """Eq. 16-17. The optimiser's weight decay is the last term of Eq. 17."""
        catalogue = self.encode_catalogue()
        explicit, implicit = self.encode_bundles(catalogue, bundles)
        loss = catalogue_likelihood(self.retrieve(catalogue, explicit, implicit), bundles)
        return loss + self.alignment(catalogue, bundles, explicit, implicit)

    def alignment(
        self, catalogue: dict[str, Tensor], bundles: Baskets, explicit: Tensor, implicit: Tensor
    ) -> Tensor:
        """Eq. 13-14, weighted."""
        config, loss = self.config, explicit.new_zeros(())
        if config.hyperedges and config.item_contrast:
            items = contrasted_items(bundles)
            g_i, mix = (catalogue[view].index_select(0, items) for view in ("explicit", "implicit.mix"))
            phi_i = mix @ catalogue["implicit.basis"]
            loss = loss + config.item_contrast * info_nce(g_i, phi_i, config.contrast_temperature)
        if config.hyperedges and config.bundle_contrast:
            loss = loss + config.bundle_contrast * info_nce(explicit, implicit, config.contrast_temperature)
        return loss

    def item_parts(self, seeds: Baskets) -> dict[str, Tensor]:
        """Eq. 15, with Eq. 7-8 multiplied out."""
        catalogue, gamma = self.catalogue, self.config.gamma
        p_b, c_b, phi_b = self.bundle_views(catalogue, seeds)
        p_i, c_i = (catalogue[name].T for name in ("characteristic", "collaborative"))
        return {
            "Characteristic": gamma**2 * p_b @ p_i,
            "Collaborative": (1 - gamma) ** 2 * c_b @ c_i,
            "Cross terms": gamma * (1 - gamma) * (p_b @ c_i + c_b @ p_i),
            "Hyperedges": phi_b @ catalogue["implicit.basis"].T @ catalogue["implicit.mix"].T,
        }

    def seed_attention(self, seeds: Baskets) -> Tensor:
        return self.bundle_encoder.shares(self.catalogue["characteristic"], seeds)

    def item_embeddings(self) -> dict[str, Tensor]:
        return {name: self.catalogue[name] for name in ("explicit", "characteristic", "collaborative")}

    def edge_weights(self) -> list[EdgeWeights]:
        return [self.graph.stored(self.catalogue, self.facts, "layer")] if self.config.beta else []

    def item_hyperedge_logits(self) -> dict[Modality, Tensor]:
        temperature = self.config.membership_temperature
        return {kind: self.catalogue[f"{kind}.dependency"] / temperature for kind in self.modalities}

    def bundle_hyperedge_logits(self, bundles: Baskets) -> dict[Modality, Tensor]:
        return {
            kind: bundles.sum(bundles.gather(logits)) for kind, logits in self.item_hyperedge_logits().items()
        }
