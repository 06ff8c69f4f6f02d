"""Training and the run store, through Study."""

import json

import pytest
import torch

from explorer import InputError, Study
from explorer.training import store
from explorer.training.referee import merit


def test_validation_picks_the_epoch_and_stops_early(shop):
    record = Study(shop).train("mpcnet", epochs=500, patience=3).record
    merits = [merit(epoch) for epoch in record.history]
    assert record.best_epoch == merits.index(max(merits)) + 1
    assert len(merits) == record.best_epoch + 3


@pytest.mark.parametrize("model", ["ramen", "clhe", "mpcnet"])
def test_the_stored_weights_are_those_of_the_best_epoch(shop, trained, model):
    run = trained.run(model)
    assert run.record.best_epoch < len(run.record.history)
    assert Study(shop).train(model, epochs=run.record.best_epoch).predict().equals(run.predict())


def test_validation_picks_among_candidate_settings(shop, trained):
    chosen = trained.run("itemknn").record
    study = Study(shop)
    others = [
        study.train("itemknn", seed_damping=damping, candidate_damping=damping).record for damping in (0, 0.5)
    ]
    assert chosen.config["seed_damping"] is not None
    assert merit(chosen.valid) >= max(merit(other.valid) for other in others)


def test_seeds_differ_and_leave_the_callers_random_state_alone(shop):
    study, state = Study(shop), torch.get_rng_state()
    first, second = (study.train("mpcnet", seed=seed, epochs=2).predict() for seed in (0, 1))
    assert not first.equals(second)
    assert torch.equal(torch.get_rng_state(), state)


def test_runs_are_named_reused_and_never_overwritten(shop):
    study = Study(shop)
    plain = study.train("popularity", seed=2)
    assert (plain.name, study.train("mpcnet", epochs="2").name) == ("popularity-seed2", "mpcnet-epochs=2")
    assert (
        Study(shop).train("mpcnet", epochs=2, dim=64).record.created
        == study.run("mpcnet-epochs=2").record.created
    )
    assert study.train("popularity", seed=5, name="../my run").folder.parent == plain.folder.parent
    assert study.default_run("popularity").name == "popularity-seed2"
    with pytest.raises(InputError, match="exists, trained otherwise"):
        study.train("itemknn", name="../my run")
    with pytest.raises(InputError, match="no mpcnet run with default settings"):
        study.default_run("mpcnet")
    assert sorted(study.runs()["run"]) == ["../my run", "mpcnet-epochs=2", "popularity-seed2"]


def test_a_run_is_json_and_safetensors_with_a_version(trained):
    folder = trained.run("ramen").folder
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors"}
    record = json.loads((folder / "run.json").read_text())
    assert (record["format_version"], record["split_fingerprint"]) == (
        1,
        trained.completion.split.fingerprint,
    )


def test_runs_follow_the_data_and_its_split_not_its_path(shop, shop_copy):
    folder = Study(shop).train("popularity").folder
    assert len(Study(shop_copy).runs()) == 1
    assert Study(shop, split_seed=1).leaderboard().empty
    items = shop_copy / "items.csv"
    items.write_text(items.read_text().replace("thing i7,", "renamed,"))
    changed = Study(shop_copy)
    assert changed.leaderboard().empty
    assert changed.train("popularity").folder != folder
    assert folder.is_dir()


def test_a_failed_write_leaves_no_run(shop, monkeypatch):
    write = store._write

    def full_disk(path, content):
        if path.name == store.RECORD:
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(store, "_write", full_disk)
    study = Study(shop)
    with pytest.raises(OSError, match="No space"):
        study.train("popularity")
    assert not list(study.workspace.glob("runs/*/*"))


@pytest.mark.parametrize("file", [store.RECORD, "items.json", store.CATALOGUE, store.LISTS])
def test_a_damaged_run_is_named_skipped_and_can_be_trained_again(shop, file, caplog):
    path = Study(shop).train("itemknn").folder / file
    path.write_bytes(path.read_bytes()[:-9])
    study = Study(shop)
    assert study.runs().empty
    assert f"{path.parent} is damaged" in caplog.text
    assert len(study.train("itemknn").complete(["i1"])) == 10


def test_with_ids_alone_the_models_that_work_are_named(shop_copy):
    for name in ("items.csv", "user_items.csv", "features/image.safetensors", "features/text.safetensors"):
        (shop_copy / name).unlink()
    with pytest.raises(
        InputError, match=r"ramen needs item photos or text.*mpcnet, itemknn, popularity, gat.*bunca"
    ):
        Study(shop_copy).train("ramen")


def test_without_users_ramen_labels_its_graph(shop_copy, trained):
    (shop_copy / "user_items.csv").unlink()
    assert Study(shop_copy).train("ramen", epochs=1).model.edge_weights()[0].source == "training bundles"
    assert trained.run("ramen").model.edge_weights()[0].source == "user histories"


@pytest.mark.parametrize(
    "settings",
    [
        {"gamma": 0},
        {"gamma": 1},
        {"hyperedges": 0},
        {"use_image": False},
        {"min_count": 999},
        {"batch_size": 1},
    ],
    ids=str,
)
def test_ramen_trains_with_parts_switched_off(shop, settings):
    assert len(Study(shop).train("ramen", epochs=1, **settings).complete(["i1"])) == 10


def test_a_diverging_run_stops_with_advice(shop):
    with pytest.raises(InputError, match="lower learning_rate"):
        Study(shop).train("mpcnet", learning_rate=1e30)


def test_a_record_that_has_lost_its_config_is_damaged_and_not_read_with_defaults(shop):
    path = Study(shop).train("itemknn").folder / "run.json"
    record = json.loads(path.read_text())
    del record["config"]
    path.write_text(json.dumps(record))
    assert Study(shop).stored_runs() == []
