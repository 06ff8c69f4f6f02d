"""What is particular to blend, bundle-blend and ramen-plus. The contract suites hold the rest."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from explorer import Study
from explorer.data.sparse import incidence, members, stack
from explorer.models import configure, factors
from explorer.models.base import Shape
from explorer.models.baskets import Baskets
from explorer.models.blend import Blend
from explorer.models.bundle_blend import BundleBlend
from explorer.models.item_signals import DIRECT, POPULARITY, ItemSignals
from explorer.models.ramen_plus import RaMenPlus
from explorer.models.ranker import Ranker, fit_shortlister

SEEDS = ["i3", "i0", "i20"]


def prepared(kind, view, **settings):
    torch.manual_seed(0)
    model = kind(configure(kind.name, settings), Shape.of(view))
    model.prepare(view)
    return model


@pytest.fixture
def view(trained):
    return trained.completion.view(trained.embed())


def test_a_training_query_counts_neither_its_bundle_nor_its_group_nor_its_buyer(write):
    # Each pair of items is in the two bundles of one group, and in one history, and nowhere else.
    bundles = "".join(
        f"{n}{side},{item}{n},g{n}\n" for n in range(60) for side in "ab" for item in ("x", "y", side)
    )
    users = "".join(f"u{n},{item}{n}\n" for n in range(60) for item in "xyab")
    study = Study(
        write(bundles="bundle_id,item_id,group\n" + bundles, user_items="user_id,item_id\n" + users)
    )
    view = study.completion.view({})
    model = prepared(Blend, view)
    live = ItemSignals(model.catalogue, []).of(stack([members(view.bundles, 0)[:1]], view.items))
    assert live.broad[DIRECT, "walk"][members(view.bundles, 0)].all()
    count, lessons = model.lessons(view)
    for signals, hidden in lessons():
        answers, count = hidden.nonzero()[::-1], count - hidden.shape[0]
        for name, signal in signals.broad.items():
            assert name[0] == "New item" or not signal[answers].any(), name
    assert count == 0


def test_hiding_bundles_from_a_query_gives_the_counts_of_data_without_them(view):
    view = replace(view, history=incidence([], [], view.history.shape))
    family = view.families == view.families[0]
    seeds = stack([members(view.bundles, 0)[:2]], view.items)
    hidden = stack([np.flatnonzero(family)], len(family)), stack([[]], view.history.shape[0])
    masked, recounted = (
        ItemSignals(prepared(Blend, one).catalogue, list(view.features)).of(seeds, without)
        for one, without in (
            (view, hidden),
            (replace(view, bundles=view.bundles[~family], groups=None), None),
        )
    )
    torch.testing.assert_close(masked.broad, recounted.broad, atol=1e-4, rtol=1e-4)


def test_a_users_hidden_bundles_are_not_counted_as_theirs(trained):
    view = trained.recommendation.split.view
    count, lessons = prepared(BundleBlend, view).lessons(view)
    takers, answers = torch.tensor(view.user_bundles.sum(0)), 0
    for signals, hidden in lessons():
        counted = signals.broad["Popularity", "users"].expm1()[:, 0].round()
        assert not signals.held[hidden.nonzero()[::-1]].any()
        assert (counted + torch.tensor(hidden.sum(0)) <= takers).all()
        count, answers = count - hidden.shape[0], answers + hidden.nnz
    assert (count, answers) == (0, view.user_bundles.nnz)


def test_the_shortlister_weighs_the_signal_that_marks_the_answers():
    torch.manual_seed(0)
    answers = torch.randn(400, 2) + torch.tensor([2.0, 0])
    weights = fit_shortlister(torch.randn(400, 200, 2), torch.ones(400, 200), answers)
    assert weights.tolist() == pytest.approx([2, 0], abs=0.3)


def test_the_ranker_learns_a_weight_that_depends_on_the_query_and_its_shares_add_up():
    torch.manual_seed(0)
    signals = torch.randn(2000, 20, 3)
    signals[..., 1] = torch.randn(2000, 1).sign()  # says whether the first signal counts for or against
    best = (signals[..., 0] * signals[..., 1]).argmax(1)
    ranker = Ranker(3, 16)
    ranker.learn(signals.clone(), torch.ones(2000, 20, dtype=bool), torch.eye(20)[best], 8, 0.03, 0.0)
    standard = ranker.standardised(signals)
    assert (ranker(standard).argmax(1) == best).float().mean() > 0.8
    base = standard.mean(1, keepdim=True)
    torch.testing.assert_close(
        ranker.shares(standard, base).sum(2), ranker(standard) - ranker(base), atol=1e-3, rtol=1e-3
    )


def test_alternating_least_squares_reaches_each_rows_exact_solution(monkeypatch):
    monkeypatch.setattr(factors, "GRADIENT_STEPS", 8)
    random = np.random.default_rng(0)
    pairs = incidence(random.integers(40, size=500), random.integers(30, size=500), (40, 30))
    rows, columns = factors.factorise(pairs, 4)
    for liked, found in zip(torch.tensor(pairs.toarray().T), columns, strict=True):
        weighted = rows.T * (1 + factors.CONFIDENCE * liked)
        exact = torch.linalg.solve(weighted @ rows + factors.PENALTY * torch.eye(4), weighted @ liked)
        torch.testing.assert_close(found, exact, atol=1e-3, rtol=1e-3)


def test_blends_parts_are_named_and_add_up_on_and_off_the_shortlist(shop):
    study = Study(shop)
    run = study.train("blend", shortlist=10)
    ranked = run.complete(SEEDS, 90).set_index("item_id")["score"]
    for item, is_listed in ((ranked.index[0], True), (ranked.index[50], False)):
        parts = study.explain(run, SEEDS, item)["parts"].set_index("part")["score"]
        assert parts.sum() == pytest.approx(ranked[item], abs=1e-4)
        assert {"Photo likeness", "Title words", "Shared buyers", DIRECT, POPULARITY} < set(parts.index)
        assert ("Not shortlisted" not in parts) == is_listed


@pytest.mark.parametrize(
    "gone", [["features"], ["features", "items.csv", "user_items.csv"], ["user_items.csv"]]
)
def test_blend_works_with_whichever_inputs_exist(shop_copy, gone):
    for name in gone:
        (shop_copy / name).rename(shop_copy.parent / name)
    assert Study(shop_copy).train("blend", use_text=False).record.test["recall@20"] > 0.8


def test_a_column_of_serial_numbers_is_not_read(view):
    attributes = view.attributes.assign(barcode=list(map(str, range(view.items))))
    assert prepared(Blend, replace(view, attributes=attributes)).facts["attributes"] == ["category"]


def test_ramen_plus_trains_on_a_graph_without_the_steps_bundles(view):
    def arrows(model):
        senders, receivers = (model.graph.linked[one] for one in (model.graph.senders, model.graph.receivers))
        return set(zip(senders.tolist(), receivers.tolist(), strict=True))

    hiding, showing = (prepared(RaMenPlus, view, min_count=1, hide_own_edges=one) for one in (True, False))
    for model in (hiding, showing):
        model.loss(Baskets.of(view.bundles[:30]))
    rest = (view.bundles[30:].T @ view.bundles[30:]).nonzero()
    assert arrows(hiding) == {(a, b) for a, b in zip(*rest, strict=True) if a != b} < arrows(showing)


def test_ramen_plus_keeps_its_hyperedges_in_use(shop):
    study = Study(shop)
    table = study.hyperedges(study.train("ramen-plus", hyperedges=3))
    assert len(table) == 6 and not table["state"].isin(["empty", "collapsed"]).any()
