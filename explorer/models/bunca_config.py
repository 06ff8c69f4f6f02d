"""BunCa's settings, the published ones as presets, and the paper's experiments."""

from typing import Any, ClassVar, Literal

from pydantic import PositiveInt

from explorer.models.base import DropRate, Share
from explorer.models.experiments import Ablation, Space, Span
from explorer.models.multi_view import MultiViewConfig

ItemMatrix = Literal["learned", "symmetric", "laplacian"]

# fmt: off
_PUBLISHED: dict[str, tuple[Any, Any, Any]] = {
    #                        Youshu  NetEase  iFashion
    "up_min_count":         (4,      9,       15),
    "bc_min_count":         (4,      10,      2),
    "peer_edges":           (False,  True,    True),
    "user_min_count":       (None,   3,       5),
    "bundle_min_count":     (None,   3,       5),
    "prospects":            (2,      2,       5),
    "alpha":                (0.5,    0.5,     0.05),
    "beta":                 (0.9,    0.8,     0.9),
    "mu":                   (1.0,    1.0,     0.6),
    "gamma":                (1.0,    0.6,     0.5),
    "contrast":             (0.04,   0.1,     0.25),
    "contrast_temperature": (0.25,   0.25,    0.2),
    "weight_decay":         (1e-4,   1e-4,    4e-5),
    "item_edge_dropout":    (0.2,    0.1,     0.2),
    "bundle_edge_dropout":  (0.2,    0.3,     0.2),
    "pooling_dropout":      (0.2,    0.1,     0.0),
    "learning_rate":        (1e-3,   1e-3,    1e-3),
    "averaging":            (0.0,    0.0,     0.0),
    "negatives":            (1,      1,       1),
    "batch_size":           (2048,   2048,    12000),
    "epochs":               (100,    200,     70),
    "patience":             (100,    200,     70),
}
# fmt: on
PRESETS = {
    dataset + suffix: {name: values[at] for name, values in _PUBLISHED.items()} | {"scorer": scorer}
    for at, dataset in enumerate(["youshu", "netease", "ifashion"])
    for suffix, scorer in (("", "learning"), ("-published", "published"))
}
# Tables 3 and 4, and Figure 4.
ABLATIONS = {
    "no-rv": Ablation("w/o RV (Coherent View)", {"views": "cohesive"}),
    "no-sv": Ablation("w/o SV (Cohesive View)", {"views": "coherent"}),
    "no-up": Ablation("w/o UP (user preference)", {"beta": 1}),
    "no-bc": Ablation("w/o BC (bundle construction)", {"beta": 0}),
    "no-cl": Ablation("w/o CL (contrastive loss)", {"contrast": 0}),
    "no-dc": Ablation("w/o DC (discrete contrast)", {"gamma": 0}),
    "no-cc": Ablation("w/o CC (concrete contrast)", {"gamma": 1}, beside={"gamma": 0.5}),
    "up-sym": Ablation("Symmetric UP matrix", {"up_matrix": "symmetric"}),
    "bc-sym": Ablation("Symmetric BC matrix", {"bc_matrix": "symmetric"}),
    "up-bc-sym": Ablation("Both symmetric", {"up_matrix": "symmetric", "bc_matrix": "symmetric"}),
    "laplacian": Ablation("Normalised Laplacian", {"up_matrix": "laplacian", "bc_matrix": "laplacian"}),
}
# Figure 5.
SWEEPS = {"beta": (0.2, 0.4, 0.6, 0.8), "prospects": range(1, 7)}


class BunCaConfig(MultiViewConfig):
    up_min_count: PositiveInt | None = None
    """Users that two items must share to be linked in the UP sub-view, Eq. 4."""
    bc_min_count: PositiveInt | None = None
    """Bundles that two items must share to be linked in the BC sub-view, Eq. 4."""
    peer_edges: bool | None = None
    """Whether the Cohesive View has user-user and bundle-bundle edges, section 3.1.2."""
    user_min_count: PositiveInt | None = None
    """Bundles that two users must share to be linked."""
    bundle_min_count: PositiveInt | None = None
    """Users that two bundles must share to be linked."""
    prospects: PositiveInt = 2
    """L, Eq. 5."""
    scorer: Literal["learning", "published"] = "learning"
    """As published, MPCNet reads raw embeddings and is decayed, until every weight is 1 over the degree."""
    attention_dropout: DropRate = 0.1
    alpha: Share = 0.5
    """The neighbours' share of an item's embedding, Eq. 8."""
    beta: Share = 0.9
    """The BC sub-view's share against UP, Eq. 11."""
    gamma: Share = 1.0
    """The discrete contrastive loss's share against the concrete one, Eq. 15."""
    mu: Share = 1.0
    """The Cohesive View's weight, Eq. 16."""
    views: Literal["both", "cohesive", "coherent"] = "both"
    """With one view there is nothing to align, so Eq. 12 is left out."""
    up_matrix: ItemMatrix = "learned"
    """What weighs an item's neighbours in Eq. 7: MPCNet, Eq. 4's ones, or those normalised by degree."""
    bc_matrix: ItemMatrix = "learned"

    presets = PRESETS
    ablations = ABLATIONS
    sweeps = SWEEPS
    space: ClassVar[Space] = {
        **MultiViewConfig.space,
        "peer_edges": (True, False),
        "alpha": Span(0.1, 0.9, 0.1),
        "beta": Span(0.1, 0.9, 0.1),
        "gamma": Span(0.5, 1.0, 0.1),
    }

    def share(self, sub_view: str) -> float:
        """Its weight in Eq. 11."""
        return (self.views != "cohesive") * (self.beta if sub_view == "bc" else 1 - self.beta)

    def item_matrix(self, sub_view: str) -> ItemMatrix:
        return self.up_matrix if sub_view == "up" else self.bc_matrix
