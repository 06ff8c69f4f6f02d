"""RaMen and MPCNet against the dense oracles: scores, weights, losses and gradients."""

import numpy as np
import oracles
import pytest
import torch
from scipy.sparse import csr_array
from torch.testing import assert_close

from explorer.data.features import Features
from explorer.data.view import TrainingView
from explorer.models import MODELS, arrows, configure
from explorer.models.base import Shape
from explorer.models.baskets import Baskets
from explorer.models.layers import FEATURE_LENGTH
from explorer.training.loop import make_optimiser

ITEMS = 9


def dense(rows):
    matrix = torch.zeros(len(rows), ITEMS, dtype=torch.float64)
    for number, items in enumerate(rows):
        matrix[number, items] = 1
    return matrix


def sparse(matrix):
    return csr_array(matrix.numpy().astype(np.float32))


# Item 8 has no neighbour in either graph, and some pairs occur twice.
BUNDLES = dense([[0, 1, 2], [1, 2, 3, 4], [5, 6], [8], [0, 1, 7]])
HISTORY = dense([[0, 3, 5], [0, 3, 5, 6, 7], [1, 2, 6], [1, 2, 4, 6], [5, 0, 7]])


@pytest.fixture(autouse=True)
def several_edge_blocks(monkeypatch):
    monkeypatch.setattr(arrows, "CPU_BLOCK", 5)


def build(name, widths, **settings):
    torch.manual_seed(1)
    features = {kind: Features(torch.randn(ITEMS, width), "test") for kind, width in widths.items()}
    model = MODELS[name](
        configure(name, {"dim": 6, "attention_dropout": 0, **settings}), Shape(ITEMS, widths)
    )
    model.prepare(TrainingView(sparse(BUNDLES), sparse(HISTORY), [], features))
    for key, parameter in model.named_parameters():
        parameter.data.normal_(std=0.15 if key.startswith("projections") else 0.7)
    return model.double(), {kind: FEATURE_LENGTH * one.centred.double() for kind, one in features.items()}


def weight_matrices(edges):
    return [
        torch.tensor(
            csr_array((column.numpy(), edges.senders, edges.offsets), shape=(ITEMS, ITEMS)).toarray()
        )
        for column in edges.weights.T
    ]


def assert_same_gradients(model, loss, expected):
    assert_close(loss, expected)
    parameters = list(model.parameters())
    found = torch.autograd.grad(loss, parameters)
    assert_close(found, torch.autograd.grad(expected, parameters))
    assert [
        name for (name, _), one in zip(model.named_parameters(), found, strict=True) if not one.any()
    ] == []


SHALLOW = {"min_count": 1, "graph_layers": 1, "heads": 1, "separate_graph_ids": False}
DEEP = {
    "min_count": 2,
    "projection_layers": 2,
    "item_layers": 2,
    "bundle_layers": 3,
    "graph_layers": 3,
    "hypergraph_layers": 2,
    "heads": 2,
    "separate_graph_ids": True,
    "contrast_temperature": 0.4,
}
RAMEN_CASES = pytest.mark.parametrize(
    ("widths", "depth"),
    [({"image": 5, "text": 4}, SHALLOW), ({"image": 5, "text": 4}, DEEP), ({"text": 4}, SHALLOW)],
    ids=["shallow", "deep", "one modality"],
)


def build_ramen(widths, depth):
    mix = {"beta": 0.7, "gamma": 0.4, "item_contrast": 0.3, "bundle_contrast": 0.2}
    return build("ramen", widths, hyperedges=3, membership_dropout=0, **mix, **depth)


@RAMEN_CASES
def test_ramen_scores_weights_and_memberships(widths, depth):
    model, features = build_ramen(widths, depth)
    expected = oracles.ramen(model, features, HISTORY, BUNDLES)
    seeds = Baskets.of(sparse(BUNDLES))
    assert_close(model.freeze().score(seeds), expected["scores"])
    assert_close(weight_matrices(*model.edge_weights()), expected["alphas"])
    for modality, (of_items, of_bundles) in expected["memberships"].items():
        assert_close(model.item_hyperedge_logits()[modality].softmax(1), of_items)
        assert_close(model.bundle_hyperedge_logits(seeds)[modality].softmax(1), of_bundles)


@RAMEN_CASES
def test_ramen_training_loss_and_gradients_with_gumbel_noise(widths, depth, monkeypatch):
    model, features = build_ramen(widths, depth)
    noise = {rows: torch.rand(rows, 3, dtype=torch.float64) for rows in (ITEMS, len(BUNDLES))}
    monkeypatch.setattr(torch, "rand_like", lambda like: noise[len(like)])
    expected = oracles.ramen(model, features, HISTORY, BUNDLES, noise)["loss"]
    assert_same_gradients(model, model.train().loss(Baskets.of(sparse(BUNDLES))), expected)


def test_ramen_decays_every_parameter_and_mpcnet_spares_its_scorer():
    def decayed(model):
        groups = make_optimiser(model).param_groups
        return {one for group in groups if group["weight_decay"] for one in group["params"]}

    ramen, _ = build_ramen({"text": 4}, SHALLOW)
    assert decayed(ramen) == set(ramen.parameters())
    mpcnet, _ = build("mpcnet", {})
    assert decayed(mpcnet) == {mpcnet.ids}


@pytest.mark.parametrize(("prospects", "threshold"), [(1, 1), (3, 1), (2, 2)])
def test_mpcnet_scores_and_weights(prospects, threshold):
    model, _ = build("mpcnet", {}, prospects=prospects, min_count=threshold, alpha=0.3)
    items, weights = oracles.mpcnet(model, BUNDLES, threshold)
    means = BUNDLES @ items / BUNDLES.sum(1, keepdim=True)
    assert_close(model.freeze().score(Baskets.of(sparse(BUNDLES))), means @ items.T)
    assert_close(weight_matrices(*model.edge_weights()), list(weights))
    assert_close(model.catalogue["items"][8], 0.7 * model.ids[8])


def test_mpcnet_loss_predicts_the_hidden_half_from_the_rest():
    model, _ = build("mpcnet", {}, min_count=1, embedding_dropout=0)
    batch = Baskets.of(sparse(BUNDLES))
    torch.manual_seed(5)
    seeds, hidden = (torch.tensor(half.as_matrix(ITEMS).toarray()).bool() for half in batch.halves())
    assert hidden.sum(1).tolist() == [1, 2, 1, 0, 1]
    assert torch.equal(seeds ^ hidden, BUNDLES.bool())

    items, _ = oracles.mpcnet(model, BUNDLES, 1)
    losses = [
        -oracles.softmax(items[~given] @ items[given].mean(0))[wanted[~given]].log().mean()
        for given, wanted in zip(seeds, hidden, strict=True)
        if wanted.any()
    ]
    torch.manual_seed(5)
    assert_same_gradients(model, model.train().loss(batch), sum(losses) / len(BUNDLES))
