import numpy as np
import pytest
import torch

from explorer import InputError
from explorer.data.sparse import stack
from explorer.models import MODELS
from explorer.models.baskets import Baskets
from explorer.models.layers import BundleEncoder

COMPLETERS = [name for name, model in MODELS.items() if model.task == "completion"]
SEEDS, ITEM = ["i3", "i0", "i20"], "i5"


def standing(run, seeds):
    return run.complete(seeds, 90).set_index("item_id").loc[ITEM]


@pytest.mark.parametrize("model", COMPLETERS)
def test_the_parts_add_up_and_each_seed_is_really_left_out(trained, model):
    run = trained.run(model)
    why = trained.explain(run, SEEDS, ITEM)
    assert why["parts"]["score"].sum() == pytest.approx(standing(run, SEEDS)["score"], abs=1e-5)
    assert why["parts"]["top_k_mean"].sum() == pytest.approx(run.complete(SEEDS)["score"].mean(), abs=1e-5)
    assert len(why["parts"]) > 1 or model in ("popularity", "bilstm")
    assert sorted(why["seeds"]["item_id"]) == sorted(SEEDS)
    for seed in why["seeds"].itertuples():
        without = standing(run, [one for one in SEEDS if one != seed.item_id])
        assert seed.score_without == pytest.approx(without["score"], abs=1e-5)
        assert seed.rank_without == without["rank"] if without["score"] else np.isnan(seed.rank_without)


def test_each_of_ramens_parts_is_what_its_name_says(trained):
    run = trained.run("ramen")
    parts = trained.explain(run, SEEDS, ITEM)["parts"].set_index("part")["score"]
    gamma, catalogue = run.model.config.gamma, run.model.catalogue
    seeds, item = trained.dataset.item_rows(SEEDS), trained.dataset.item_rows([ITEM])[0]
    collaborative = catalogue["collaborative"][seeds].mean(0) @ catalogue["collaborative"][item]
    bundle = run.model.bundle_encoder.encode(catalogue["characteristic"], Baskets.of(stack([seeds], 90)))[0]
    assert parts["Collaborative"] == pytest.approx((1 - gamma) ** 2 * collaborative.item(), abs=1e-5)
    characteristic = (bundle @ catalogue["characteristic"][item]).item()
    assert parts["Characteristic"] == pytest.approx(gamma**2 * characteristic, abs=1e-5)
    assert list(parts.index) == ["Characteristic", "Collaborative", "Cross terms", "Hyperedges"]


def test_attention_is_the_mix_that_the_encoder_makes_through_several_layers():
    torch.manual_seed(0)
    encoder, items = BundleEncoder(8, layers=3), torch.randn(6, 8)
    bundles = Baskets.of(stack([[0, 2, 3, 5], [1, 4]], 6))
    shares = encoder.shares(items, bundles)
    mixed = (shares[..., None] * encoder.tokens(items, bundles)).sum(1)
    assert torch.allclose(mixed, encoder.encode(items, bundles), atol=1e-5)
    assert shares[1, 2:].tolist() == [0, 0]


def test_support_is_counted_in_training_data_alone(trained):
    data, why = trained.training_data(), trained.explain("clhe", SEEDS, ITEM)
    bundles = data["bundles"].groupby("bundle_id")["item_id"].agg(set)
    histories = data["user_items"].groupby("user_id")["item_id"].agg(set)
    expected = {
        name: len(items & set(SEEDS))
        for name, items in bundles.items()
        if ITEM in items and items & set(SEEDS)
    }
    assert dict(why["support"].to_numpy()) == expected != {}
    for seed in why["seeds"].itertuples():
        both = {seed.item_id, ITEM}
        assert (seed.shared_bundles, seed.shared_buyers) == tuple(
            sum(map(both.issubset, one)) for one in (bundles, histories)
        )
    assert why["seeds"]["attention"].sum() == pytest.approx(1)


def test_a_lone_seed_cannot_be_left_out_and_a_seed_cannot_be_explained(trained):
    assert np.isnan(trained.explain("ramen", "i0", ITEM)["seeds"]["rank_without"][0])
    with pytest.raises(InputError, match="another item"):
        trained.explain("ramen", SEEDS, "i0")
