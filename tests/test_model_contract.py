"""What every completion model must do. One in MODELS is tested here without further ado."""

import json

import numpy as np
import pytest
import torch
from pandas.testing import assert_frame_equal

from explorer import InputError, Study
from explorer.data.sparse import members
from explorer.models import MODELS, configure
from explorer.models.baskets import Baskets
from explorer.progress import terminal_bar
from explorer.training.loop import fit

pytestmark = pytest.mark.parametrize(
    "model", [name for name, model in MODELS.items() if model.task == "completion"]
)
SEEDS = ["i3", "i40", "i7"]


def brief(model):
    return {"epochs": 3} if "epochs" in MODELS[model].config_type.model_fields else {}


def test_a_stored_run_scores_as_the_fitted_model_did(shop, model):
    study = Study(shop, device="cpu")
    study.train(model, seed=4, name="kept", **brief(model))
    config, split = configure(model, brief(model)), study.completion.split
    view = study.completion.view(study.embed(config.encoders()))
    fitted = fit(MODELS[model], config, view, split.valid, 4, study.device, terminal_bar).model
    reloaded = Study(shop).run("kept").model
    seeds = Baskets.of(split.test.seeds)
    assert torch.equal(reloaded.score(seeds), fitted.score(seeds))
    assert torch.equal(reloaded.score(seeds), reloaded.score(seeds))


def test_order_and_repeats_of_seeds_do_not_matter(trained, model):
    run = trained.run(model)
    assert_frame_equal(run.complete(SEEDS), run.complete([*SEEDS[::-1], SEEDS[0]]), check_exact=True)


def test_a_query_scores_the_same_alone_and_in_a_batch(trained, model):
    scorer, seeds = trained.run(model).model, trained.completion.split.test.seeds
    alone = torch.cat([scorer.score(Baskets.of(seeds[[row]])) for row in range(seeds.shape[0])])
    torch.testing.assert_close(scorer.score(Baskets.of(seeds)), alone, atol=1e-4, rtol=1e-4)


def test_every_item_but_the_seeds_is_ranked_once(trained, model):
    table = trained.run(model).complete(SEEDS, k=1000)
    assert list(table.columns) == ["rank", "item_id", "title", "score"]
    assert sorted(table["item_id"]) == sorted(set(trained.dataset.item_ids) - set(SEEDS))
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    assert table["score"].is_monotonic_decreasing


def test_an_unknown_id_is_named(trained, model):
    with pytest.raises(InputError, match="no item 'nope'"):
        trained.run(model).complete(["i3", "nope"])
    with pytest.raises(InputError, match="at least one item"):
        trained.run(model).complete([])


def test_the_planted_themes_are_found(trained, model):
    recall = trained.run(model).record.test["recall@20"]
    assert recall < 0.5 if model == "popularity" else recall > 0.7


def test_predictions_do_not_depend_on_the_test_answers(trained, model, tmp_path):
    split, random = trained.completion.split, np.random.default_rng(0)
    count = len(trained.dataset.items)

    def lines(owners, matrix):
        return "".join(
            f"{owner}, {', '.join(map(str, members(matrix, at)))}\n" for at, owner in enumerate(owners)
        )

    def train_with(name, answers):
        folder = tmp_path / name
        folder.mkdir()
        files = {
            "count.json": json.dumps(
                {"#U": split.history.shape[0], "#B": len(trained.dataset.bundle_ids), "#I": count}
            ),
            "ui_full.txt": lines(range(split.history.shape[0]), split.history),
            "bi_train.txt": lines(split.train_rows, split.train),
            "bi_valid_input.txt": lines(split.valid.owners, split.valid.seeds),
            "bi_valid_gt.txt": lines(split.valid.owners, split.valid.targets),
            "bi_test_input.txt": lines(split.test.owners, split.test.seeds),
            "bi_test_gt.txt": answers,
        }
        for file, text in files.items():
            (folder / file).write_text(text)
        torch.save(trained.embed()["text"].vectors, folder / "description_feature.pt")
        return Study(folder, protocol="published", workspace=folder / "workspace").train(
            model, **brief(model)
        )

    wrong = "".join(
        f"{bundle}, {random.choice(np.setdiff1d(np.arange(count), members(split.test.seeds, at)))}\n"
        for at, bundle in enumerate(split.test.owners)
    )
    true, replaced = (
        train_with("true", lines(split.test.owners, split.test.targets)),
        train_with("replaced", wrong),
    )
    assert true.record.test != replaced.record.test
    assert_frame_equal(true.predict(), replaced.predict(), check_exact=True)
