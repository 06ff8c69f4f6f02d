"""BunCa and its baselines against the dense oracles: scores, parts, weights, losses and gradients."""

import numpy as np
import oracles
import pytest
import torch
from test_equations import BUNDLES, HISTORY, ITEMS, assert_same_gradients, sparse, weight_matrices
from torch.testing import assert_close

from explorer import InputError
from explorer.data.sparse import holds, incidence
from explorer.data.view import TrainingView
from explorer.models import MODELS, configure
from explorer.models.base import Shape
from explorer.models.bunca_config import BunCaConfig
from explorer.models.propagation import MeanPooling
from explorer.models.recommender import Triples, _not_taken
from explorer.training.loop import make_optimiser
from explorer.training.request import Request

# User 4 has no bundle and bundle 3 no user. User 5 has no item.
PAIRS = torch.tensor(
    [[1, 1, 0, 0, 1], [1, 1, 1, 0, 0], [0, 0, 1, 0, 1], [1, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 1, 0, 0, 0]]
).double()
USER_ITEMS = torch.cat([HISTORY, torch.zeros(1, ITEMS)])
# A user, a bundle of theirs and two negatives; with repeats, as in any batch.
TRIPLES = [(0, 0, 2, 3), (0, 1, 3, 3), (1, 0, 4, 3), (2, 4, 1, 0), (3, 0, 3, 1), (0, 4, 2, 2)]
BATCH = Triples(*torch.tensor(TRIPLES).T[:2], torch.tensor(TRIPLES)[:, 2:])
EVERYONE = torch.arange(len(PAIRS))
VIEW = TrainingView(sparse(BUNDLES), sparse(USER_ITEMS), user_bundles=sparse(PAIRS))


def build(name, view=VIEW, **settings):
    torch.manual_seed(1)
    calm = {key: 0 for key in MODELS[name].config_type.model_fields if key.endswith("dropout")}
    model = MODELS[name](Request.of(name, 0, None, calm | settings).config, Shape(ITEMS, {}, *PAIRS.shape))
    model.prepare(view)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.7)
    return model.double()


MIX = {"dim": 5, "alpha": 0.3, "beta": 0.7, "mu": 0.6, "gamma": 0.4, "contrast": 0.5}
LINKS = {"up_min_count": 1, "bc_min_count": 1, "user_min_count": 1, "bundle_min_count": 1}
BUNCA_CASES = pytest.mark.parametrize(
    "settings",
    [
        MIX | LINKS,
        MIX
        | LINKS
        | {"up_min_count": 2, "user_min_count": 2, "bundle_min_count": 2, "layers": 3, "prospects": 3},
        MIX | LINKS | {"scorer": "published", "peer_edges": False, "prospects": 1, "gamma": 1},
        MIX | LINKS | {"gamma": 0},
    ],
    ids=["plain", "deep", "published", "concrete only"],
)


@BUNCA_CASES
def test_bunca_scores_parts_and_weights(settings):
    model = build("bunca", **settings)
    expected = oracles.bunca(model, PAIRS, USER_ITEMS, BUNDLES, TRIPLES)
    assert_close(model.freeze().score(EVERYONE), expected["scores"])
    for user in range(len(PAIRS)):
        parts = model.score_parts(user)
        assert list(parts) == ["Cohesive", "UP", "BC", "UP × BC"]
        assert_close(sum(parts.values()), expected["scores"][user])
        for name, part in expected["parts"].items():
            assert_close(parts[name], part[user])
    found = {edges.name: tuple(weight_matrices(edges)) for edges in model.edge_weights()}
    assert_close(found, expected["weights"])


@BUNCA_CASES
def test_bunca_loss_and_gradients(settings):
    model = build("bunca", **settings)
    expected = oracles.bunca(model, PAIRS, USER_ITEMS, BUNDLES, TRIPLES)["loss"]
    assert_same_gradients(model, model.train().loss(BATCH), expected)


@pytest.mark.parametrize("ablation", BunCaConfig.ablations)
def test_each_ablation_of_bunca_is_the_equations_without_that_part(ablation):
    model, whole = build("bunca", ablation=ablation, **MIX, **LINKS), build("bunca", **MIX, **LINKS)
    expected = oracles.bunca(model, PAIRS, USER_ITEMS, BUNDLES, TRIPLES)
    loss, parameters = model.train().loss(BATCH), list(model.parameters())
    assert_close(loss, expected["loss"])
    assert not torch.isclose(loss, whole.train().loss(BATCH))
    gradients = (
        torch.autograd.grad(one, parameters, materialize_grads=True) for one in (loss, expected["loss"])
    )
    assert_close(*gradients)
    assert_close(model.freeze().score(EVERYONE), expected["scores"])
    assert_close(sum(model.score_parts(0).values()), expected["scores"][0])
    assert {edges.name for edges in model.edge_weights()} == set(expected["weights"])


def test_crosscbr_scores_loss_and_gradients():
    model = build("crosscbr", dim=5, layers=2, contrast=0.5)
    expected = oracles.crosscbr(model, PAIRS, USER_ITEMS, BUNDLES, TRIPLES)
    assert_same_gradients(model, model.train().loss(BATCH), expected["loss"])
    assert_close(model.freeze().score(EVERYONE), expected["scores"])
    assert_close(sum(model.score_parts(1).values()), expected["scores"][1])


def test_lightgcn_scores_loss_and_gradients():
    model = build("lightgcn", dim=5, layers=3)
    users, bundles = oracles.light_gcn(oracles.bipartite(PAIRS), model.users, model.bundles, 3, False)
    assert_same_gradients(model, model.train().loss(BATCH), oracles.bpr(users @ bundles.T, TRIPLES))
    assert_close(model.freeze().score(EVERYONE), users @ bundles.T)


def test_ease_is_a_ridge_regression_for_each_bundle():
    users = torch.tensor([3, 4, 0, 1])
    assert_close(build("bundle-ease", penalty=2).score(users), oracles.ease(PAIRS, 2)[users].float())
    assert "at most 3 bundles" in MODELS["bundle-ease"].lacks(
        configure("bundle-ease", {"most_bundles": 3}), [], VIEW
    )


def test_only_the_published_scorer_is_decayed():
    def spared(model):
        return {
            one
            for group in make_optimiser(model).param_groups
            if not group["weight_decay"]
            for one in group["params"]
        }

    ours = build("bunca", preset="youshu")
    assert spared(ours) == set(ours.mpcnets.parameters())
    assert spared(build("bunca", preset="youshu-published")) == set()


def test_with_no_histories_a_users_items_are_those_of_their_training_bundles():
    view = TrainingView(sparse(BUNDLES), sparse(0 * USER_ITEMS), user_bundles=sparse(PAIRS))
    model = build("bunca", view, **MIX, **LINKS).freeze()
    expected = oracles.bunca(model, PAIRS, (PAIRS @ BUNDLES).sign(), BUNDLES, TRIPLES)
    assert_close(model.score(EVERYONE), expected["scores"])
    assert model.edge_weights()[1].source == "users' training bundles"


def test_edges_are_dropped_anew_each_epoch_and_only_in_training():
    pooling = MeanPooling(edge_dropout=0.25)
    pooling.build(sparse(torch.ones(40, 50)))
    draws = []
    for _ in range(2):
        pooling.redraw()
        draws.append(pooling.train()(torch.eye(50)))
        assert torch.equal(draws[-1], pooling(torch.eye(50)))
        assert_close(draws[-1].sum(1), torch.ones(40))
        assert (draws[-1] == 0).float().mean() == pytest.approx(0.25, abs=0.05)
        assert_close(pooling.eval()(torch.eye(50)), torch.full((40, 50), 1 / 50))
    assert not torch.equal(*draws)


def test_an_epoch_redraws_every_graph(monkeypatch):
    model = build("bunca", pooling_dropout=0.5, item_edge_dropout=0.5, bundle_edge_dropout=0.5).train()
    epochs = []
    for _ in range(2):
        assert [size for _, size in model.losses(VIEW, torch.device("cpu"))] == [PAIRS.sum()]
        epochs.append([table for view in model.views()[0].values() for table in view])
    assert not any(map(torch.equal, *epochs, strict=True))


def test_negatives_are_never_the_users_own_bundles():
    users = np.repeat([0, 1, 2], 200)
    drawn = _not_taken(sparse(PAIRS), users)
    assert not holds(sparse(PAIRS), users, drawn).any()
    assert set(drawn[users == 0]) == {2, 3}
    assert _not_taken(incidence([0], [0], (1, 1)), np.array([0])).tolist() == [0]  # ends, with none to draw


def test_a_preset_yields_to_given_settings_and_names_the_run():
    request = Request.of("bunca", 0, None, {"preset": "iFashion", "mu": "0.3"})
    config = request.config
    assert (config.prospects, config.alpha, config.user_min_count, config.mu) == (5, 0.05, 5, 0.3)
    assert request.name == "bunca-mu=0.3-preset=ifashion"
    assert configure("bunca", config.model_dump()) == config
    with pytest.raises(InputError, match=r"no preset 'amazon'\. Choose from youshu"):
        Request.of("bunca", 0, None, {"preset": "amazon"})
