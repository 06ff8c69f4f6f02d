"""The models of both tasks, by name."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from explorer.errors import InputError, problems
from explorer.models.base import Config, Model
from explorer.models.bilstm import BiLSTM
from explorer.models.blend import Blend
from explorer.models.bpr import BPR
from explorer.models.bunca import BunCa
from explorer.models.bundle_blend import BundleBlend
from explorer.models.bundle_ease import BundleEASE
from explorer.models.bundle_popularity import BundlePopularity
from explorer.models.clhe import CLHE
from explorer.models.content import Content
from explorer.models.copurchase import CoPurchase
from explorer.models.cornac_models import DCBR, BundleGT, MultiCBR
from explorer.models.crosscbr import CrossCBR
from explorer.models.ease import EASE
from explorer.models.gat import GAT
from explorer.models.hypergraph import HyperGraph
from explorer.models.itemknn import ItemKNN
from explorer.models.lightgcn import LightGCN
from explorer.models.mpcnet import MPCNet
from explorer.models.popularity import Popularity
from explorer.models.ramen import RaMen
from explorer.models.ramen_plus import RaMenPlus
from explorer.models.trans import Trans, TransCL

MODELS: dict[str, type[Model[Any]]] = {
    model.name: model
    for model in (
        *(RaMen, CLHE, Blend, MPCNet, ItemKNN, CoPurchase, Content, Popularity),
        *(RaMenPlus, GAT, TransCL, Trans, HyperGraph, BiLSTM, EASE),
        *(BunCa, CrossCBR, BundleBlend, LightGCN, BPR, BundleEASE, BundlePopularity),
        *(BundleGT, MultiCBR, DCBR),
    )
}
DEFAULT_COMPLETER = Blend.name


def model_type(name: str) -> type[Model[Any]]:
    if str(name).lower() not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    return MODELS[name.lower()]


def first_set(names: Iterable[str]) -> list[str]:
    """Those that are trained when no model is named."""
    return [name for name in names if MODELS[name].in_first_set]


def configure(name: str, settings: Mapping[str, object]) -> Config:
    config_type = model_type(name).config_type
    try:
        return config_type.model_validate(settings)
    except ValidationError as error:
        known = config_type.model_fields
        hint = f" Its settings: {', '.join(known) or 'none'}." if set(settings) - set(known) else ""
        raise InputError(f"{name} cannot use {problems(error)}.{hint}") from error
