"""BunCa's settings, and the published ones as presets."""

from typing import Any, Literal

from pydantic import PositiveInt, field_validator, model_validator

from explorer.models.base import DropRate, Share
from explorer.models.multi_view import MultiViewConfig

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


class BunCaConfig(MultiViewConfig):
    preset: str | None = None
    """One of `PRESETS`. Settings that are given beside it win."""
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

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        return PRESETS.get(str(given.get("preset")).lower(), {}) | given

    @field_validator("preset")
    @classmethod
    def _known_preset(cls, preset: str | None) -> str | None:
        if preset is not None and preset.lower() not in PRESETS:
            raise ValueError(f"choose from {', '.join(PRESETS)}")
        return preset and preset.lower()

    def departures(self) -> dict[str, Any]:
        base = BunCaConfig(preset=self.preset).model_dump() | {"preset": None}
        return {name: value for name, value in self.model_dump().items() if value != base[name]}
