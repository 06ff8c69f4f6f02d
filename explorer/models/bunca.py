"""BunCa: Bundle Recommendation with Item-level Causation-enhanced Multi-view Learning, Eq. 1-19."""

import torch
from torch import Tensor, nn

from explorer.data.cooccurrence import cooccurrence_graph
from explorer.data.sparse import Matrix
from explorer.data.view import TrainingView
from explorer.models.base import Shape
from explorer.models.bunca_config import BunCaConfig
from explorer.models.capabilities import EdgeWeights
from explorer.models.graph import ItemGraph, Prospects
from explorer.models.multi_view import ItemView, MultiView, View, by_name
from explorer.models.recommender import Triples

# Thresholds that are not given aim at these sizes.
EDGES_PER_ITEM = 10
PEER_EDGES_PER_PAIR = 0.25
SMALL_GRAPH = 100_000

SUB_VIEWS = {"bc": "BC", "up": "UP"}


class BunCa(MultiView[BunCaConfig]):
    name = "bunca"
    title = "BunCa"
    summary = "Users and bundles seen directly, and through directed item weights"
    config_type = BunCaConfig

    def __init__(self, config: BunCaConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.bundle_construction = ItemView(config)
        self.graphs = {key: ItemGraph(key) for key in SUB_VIEWS}
        for key, graph in self.graphs.items():
            self.add_module(f"{key}_graph", graph)
        learns = config.scorer == "learning"
        self.mpcnets = nn.ModuleDict(
            {
                key: Prospects(config.prospects, config.dim, config.attention_dropout, learns)
                for key in SUB_VIEWS
            }
        )

    @classmethod
    def candidates(cls, config: BunCaConfig, view: TrainingView) -> list[BunCaConfig]:
        # The published settings have these edges for two datasets of three.
        asked_for = config.user_min_count or config.bundle_min_count
        return config.grid(peer_edges=(True,) if asked_for else (True, False))

    def undecayed(self) -> list[nn.Parameter]:
        return list(self.mpcnets.parameters()) if self.config.scorer == "learning" else []

    def prepare(self, view: TrainingView) -> None:
        config, pairs = self.config, view.user_bundles
        self.bundle_level.connect(  # section 3.1.2
            pairs,
            self._peers("user", pairs.T.tocsr(), config.user_min_count),
            self._peers("bundle", pairs, config.bundle_min_count),
        )
        self.user_preference.connect(view.user_items, view.bundles)  # section 3.1.3
        self.bundle_construction.connect(view.bundles, view.user_items)
        source = "user histories" if view.history.nnz else "users' training bundles"
        self._link_items("up", view.user_items, source, config.up_min_count)
        self._link_items("bc", view.bundles, "bundles", config.bc_min_count)

    def _link_items(self, sub_view: str, baskets: Matrix, source: str, min_count: int | None) -> None:
        """Eq. 3-4. A large graph aims at no more arrows than the pairs that it is counted from."""
        budget = min(EDGES_PER_ITEM * baskets.shape[1], max(baskets.nnz, SMALL_GRAPH))
        self.facts |= self.graphs[sub_view].build(baskets, source, min_count, budget)

    def _peers(self, kind: str, baskets: Matrix, min_count: int | None) -> Matrix | None:
        """The user-user or bundle-bundle edges of the Cohesive View."""
        if self.config.peer_edges is False:
            return None
        budget = max(2, round(PEER_EDGES_PER_PAIR * baskets.nnz))
        graph, min_count = cooccurrence_graph(baskets, min_count, budget)
        self.facts |= {f"{kind}_min_count": min_count, f"{kind}_edges": graph.nnz}
        return graph

    def enhanced_items(self, sub_view: str) -> tuple[Tensor, Tensor]:
        """Eq. 5-8: the items [items, dim] that a sub-view starts from, and its weights [edges, prospects]."""
        graph, matrix = self.graphs[sub_view], self.config.item_matrix(sub_view)
        fixed = (
            None if matrix == "learned" else graph.symmetric_weights(matrix == "laplacian", self.items.dtype)
        )
        gathered, weights = self.mpcnets[sub_view](self.items, graph, fixed)
        return self.items.lerp(gathered, self.config.alpha), weights

    def views(self) -> tuple[dict[str, View], dict[str, Tensor]]:
        """The Cohesive View and both sub-views of the Coherent View; and each sub-view's item weights.

        One that the settings leave out is zero, and has no weights.
        """
        nothing = View(*(table.new_zeros(1).expand_as(table) for table in (self.users, self.bundles)))
        views, weights = dict.fromkeys(("cohesive", "up", "bc"), nothing), {}
        if self.config.share("up"):
            items, weights["up"] = self.enhanced_items("up")
            views["up"] = View(*self.user_preference(self.users, items))  # Eq. 9
        if self.config.share("bc"):
            items, weights["bc"] = self.enhanced_items("bc")
            views["bc"] = View(*reversed(self.bundle_construction(self.bundles, items)))  # Eq. 10
        if self.config.views != "coherent":
            views["cohesive"] = View(*self.bundle_level(self.users, self.bundles))  # Eq. 1-2
        return views, weights

    def coherent(self, views: dict[str, View]) -> View:
        """Eq. 11."""
        return View(*(up.lerp(bc, self.config.beta) for up, bc in zip(views["up"], views["bc"], strict=True)))

    def fused(self, cohesive: View, coherent: View) -> View:
        """Eq. 16."""
        return View(*(self.config.mu * table for table in cohesive)).beside(coherent)

    def contrastive_loss(self, cohesive: View, coherent: View, batch: Triples) -> Tensor | float:
        """Eq. 12-15. A term of weight zero is skipped."""
        gamma, temperature = self.config.gamma, self.config.contrast_temperature
        combined = View(*map(torch.add, cohesive, coherent, strict=True)) if gamma < 1 else None  # Eq. 13
        aligned = gamma and self.config.views == "both"
        discrete = aligned and cohesive.contrast(coherent, batch, temperature)  # Eq. 12
        # Eq. 14 is InfoNCE of a view against itself: a vector's cosine with itself is the numerator's 1.
        concrete = combined.contrast(combined, batch, temperature) if combined else 0
        return gamma * discrete + (1 - gamma) * concrete

    def loss(self, batch: Triples) -> Tensor:
        """Eq. 17-19. The optimiser's weight decay is the last term of Eq. 19."""
        views, _ = self.views()
        cohesive, coherent = views["cohesive"], self.coherent(views)
        loss = batch.ranking_loss(*self.fused(cohesive, coherent))
        if self.config.contrast:
            loss = loss + self.config.contrast * self.contrastive_loss(cohesive, coherent, batch)
        return loss

    def encode_catalogue(self) -> dict[str, Tensor]:
        views, weights = self.views()
        catalogue = self.fused(views["cohesive"], self.coherent(views))._asdict() | by_name(views)
        for key, one in weights.items():
            catalogue |= self.graphs[key].with_weights(one)
        return catalogue

    def score_parts(self, user: int) -> dict[str, Tensor]:
        """Eq. 17, with Eq. 11 and 16 multiplied out."""
        cohesive, up, bc = map(self.stored_view, ("cohesive", "up", "bc"))
        beta = self.config.beta
        return {
            "Cohesive": self.config.mu**2 * cohesive.scores(user, cohesive),
            "UP": (1 - beta) ** 2 * up.scores(user, up),
            "BC": beta**2 * bc.scores(user, bc),
            "UP × BC": beta * (1 - beta) * (up.scores(user, bc) + bc.scores(user, up)),
        }

    def edge_weights(self) -> list[EdgeWeights]:
        config = self.config
        return [
            graph.stored(self.catalogue, self.facts, "prospect", SUB_VIEWS[key])
            for key, graph in self.graphs.items()
            if config.alpha and config.share(key) and config.item_matrix(key) == "learned"
        ]
