"""The smaller completion baselines against their definitions, written out densely."""

import oracles
import pytest
import torch
from test_equations import BUNDLES, HISTORY, ITEMS, assert_same_gradients, sparse
from torch.nn.functional import layer_norm
from torch.testing import assert_close

from explorer.data.features import Features
from explorer.data.view import TrainingView
from explorer.models import MODELS, configure
from explorer.models.base import Shape
from explorer.models.baskets import Baskets
from explorer.models.layers import FEATURE_LENGTH

WIDTHS = {"image": 5, "text": 4}
QUERIES = Baskets.of(sparse(BUNDLES))
MEMBERS = [row.nonzero()[:, 0] for row in BUNDLES]


def build(name, widths=WIDTHS, **settings):
    """The model, and each modality's projected features."""
    torch.manual_seed(1)
    features = {kind: Features(torch.randn(ITEMS, width), "test") for kind, width in widths.items()}
    model = MODELS[name](configure(name, {"dim": 6, **settings}), Shape(ITEMS, widths))
    model.prepare(TrainingView(sparse(BUNDLES), sparse(HISTORY), [], features))
    model.double()
    return model, [
        (FEATURE_LENGTH * one.centred).double() @ model.projections.each[kind].mlp[0].weight.T
        for kind, one in features.items()
    ]


def content(projected):
    return unit_rows(sum(map(unit_rows, projected)))


def unit_rows(table):
    return torch.stack(list(map(oracles.unit, table)))


def assert_is_mean_of_seeds(model, propagated):
    items = unit_rows(propagated)
    assert_is(model, oracles.pooled(BUNDLES, layer_norm(items, [6])) @ items.T)


def attended(model, items, baskets):
    tokens = layer_norm(items, [6])
    return torch.stack([oracles.self_attention(model.bundle_encoder, tokens[one], 2) for one in baskets])


def likelihood(scores):
    return -sum(oracles.softmax(row).log()[one].mean() for row, one in zip(scores, MEMBERS, strict=True)) / 5


def assert_is(model, scores):
    assert_same_gradients(model, model.train().loss(QUERIES), likelihood(scores))
    assert_close(model.freeze().score(QUERIES), scores)


def test_trans_attends_over_layer_normalised_content():
    model, projected = build("trans", bundle_layers=2)
    items = content(projected)
    assert_is(model, attended(model, items, MEMBERS) @ items.T)


def test_transcl_adds_the_contrast_of_a_bundle_with_half_of_it():
    model, projected = build("transcl", bundle_layers=2, bundle_contrast=0.7, bundle_temperature=0.3)
    items = content(projected)
    torch.manual_seed(5)
    kept = QUERIES.halves()[0]
    halves = [row[mask] for row, mask in zip(kept.items, kept.mask, strict=True)]
    whole, half = attended(model, items, MEMBERS), attended(model, items, halves)
    contrast = oracles.info_nce(model.bundle_head(whole), model.bundle_head(half), 0.3)
    torch.manual_seed(5)
    assert_same_gradients(model, model.train().loss(QUERIES), likelihood(whole @ items.T) + 0.7 * contrast)


def test_bilstm_reads_each_bundle_to_its_own_end_in_both_directions():
    model, projected = build("bilstm")
    items = content(projected)
    outputs = [model.lstm(layer_norm(items[one], [6]))[0] for one in MEMBERS]
    ends = torch.stack([torch.cat([one[-1, :6], one[0, 6:]]) for one in outputs])
    assert model.lstm.num_layers == 2
    assert_is(model, model.head(ends) @ items.T)


@pytest.mark.parametrize("widths", [WIDTHS, {}], ids=["features", "ids alone"])
def test_hypergraph_propagates_once_over_normalised_cooccurrence(widths):
    model, projected = build("hypergraph", widths)
    start, scales = model.ids + sum(map(unit_rows, projected)), torch.diag(BUNDLES.sum(0) ** -0.5)
    cooccurrence = scales @ BUNDLES.T @ torch.diag(1 / BUNDLES.sum(1)) @ BUNDLES @ scales
    assert_is_mean_of_seeds(model, start + cooccurrence @ start)


def test_gat_attends_between_items_and_their_bundles():
    model, projected = build("gat", attention_dropout=0)
    start, linked = model.ids + sum(map(unit_rows, projected)), oracles.bipartite(BUNDLES.T).bool()
    first, _ = oracles.graph_attention(
        model.layers[0].each[0], torch.cat([start, oracles.pooled(BUNDLES, start)]), linked
    )
    second, _ = oracles.graph_attention(model.layers[1].each[0], first, linked)
    assert_is_mean_of_seeds(model, start + (first + second)[:ITEMS] / 2)


def test_ease_is_a_ridge_regression_for_each_item_and_ignores_one_never_seen():
    training = BUNDLES * (torch.arange(ITEMS) != 0)
    view = TrainingView(sparse(training), sparse(HISTORY))
    model = MODELS["ease"](configure("ease", {"penalty": 2}), Shape(ITEMS, {}))
    model.prepare(view)
    assert_close(model.score(QUERIES), oracles.ease(training, 2).float())
    assert "at most 7 items" in model.lacks(configure("ease", {"most_items": 7}), [], view)
    assert model.lacks(configure("ease", {"most_items": 8}), [], view) is None
