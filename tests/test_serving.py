"""Putting a run to use: refits, files of partial bundles, lists of stock, and items added after training."""

import json

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from PIL import Image
from test_features import encoders, folder  # noqa: F401

from explorer import InputError, Study
from explorer.cli import main

CARTS = "bundle_id,item_id\n007,i3\nb,i40\n007,i7\nb,i41\nc,i80\n"
NEW = pd.DataFrame({"item_id": ["n0", "n2"], "title": ["theme0 novelty", "theme2 novelty"]})


@pytest.mark.parametrize(("model", "settings"), [("blend", {}), ("itemknn", {}), ("mpcnet", {"epochs": 3})])
def test_a_refit_has_seen_every_bundle_and_is_never_ranked(shop, model, settings):
    study = Study(shop)
    judged = study.train(model, **settings)
    refit = study.refit(judged)
    reopened = Study(shop)
    assert refit.split.train.nnz == study.dataset.bundle_items.nnz > judged.split.train.nnz
    assert not refit.complete(["i3"]).equals(judged.complete(["i3"]))
    assert len(refit.record.history) == judged.record.best_epoch
    assert_frame_equal(reopened.run(refit.name).complete(["i3"]), refit.complete(["i3"]))
    assert reopened.refit(judged.name).record == refit.record
    assert reopened.leaderboard()["run"].tolist() == [judged.name]
    assert len(reopened.compare().leaderboard) == 1
    assert reopened.runs()["protocol"].tolist() == ["strict", "refit on all the data"]
    with pytest.raises(InputError, match="not for testing"):
        refit.predict()
    with pytest.raises(InputError, match="cannot be refitted"):
        study.refit(refit)
    with pytest.raises(InputError):
        study.figure("showcase", [refit])


@pytest.mark.parametrize("model", ["bundle-blend", "bundle-ease"])
def test_a_recommenders_refit_knows_the_held_out_pairs(shop, model):
    study = Study(shop)
    judged = study.train(model)
    refit = study.refit(judged)
    assert refit.split.train.nnz == study.dataset.user_bundles.nnz
    assert all(int(bundle[1:]) % 6 == 1 for bundle in refit.recommend("u1", 5)["bundle_id"])
    assert not refit.recommend("u1").equals(judged.recommend("u1"))


def test_complete_uses_blend_and_then_its_refit(shop, capsys):
    def used(*choice):
        assert main(["complete", str(shop), "i3", *choice]) == 0
        return capsys.readouterr().out.split("Suggested by ")[1].split(":")[0].lower()

    Study(shop).train("itemknn")
    assert used() == "itemknn"
    Study(shop).train("blend")
    assert used() == "blend"
    assert main(["refit", str(shop)]) == 0
    assert (used(), used("--model", "blend"), used("--run", "blend")) == (
        "blend-refit",
        "blend-refit",
        "blend",
    )


@pytest.mark.parametrize("wishes", [{}, {"step_by_step": True}, {"only": ["i1", "i2", "i44", "i85", "i86"]}])
def test_a_file_of_bundles_gets_what_each_would_get_alone(trained, tmp_path, wishes):
    (file := tmp_path / "carts.csv").write_text(CARTS)
    run = trained.run("blend")
    table = run.complete_many(file, 3, **wishes)
    assert table["bundle_id"].unique().tolist() == ["007", "b", "c"]
    for name, rows in pd.read_csv(file, dtype=str).groupby("bundle_id"):
        many = table[table["bundle_id"] == name].drop(columns="bundle_id").reset_index(drop=True)
        assert_frame_equal(many, pd.DataFrame(run.complete(rows["item_id"], 3, **wishes)), atol=1e-4)


def test_a_file_of_bundles_gets_nothing_that_was_drawn_by_lot(trained, caplog):
    table = trained.run("itemknn").complete_many(pd.DataFrame({"bundle_id": [1], "item_id": ["i3"]}), 50)
    assert 0 < len(table) < 15 and (table["score"] > 0).all()
    assert "fewer than 50" in caplog.text


def test_only_what_is_in_stock_is_suggested(trained, caplog):
    run = trained.run("blend")
    everything = run.complete(["i3"], 90)
    table = run.complete(["i3"], 10, only=["i80", "i3", "i4", "sold-elsewhere"])
    assert table.to_dict("records") == everything.query("item_id in ['i4', 'i80']").to_dict("records")
    assert "'sold-elsewhere'" in caplog.text
    with pytest.raises(InputError, match="None of the items"):
        run.complete(["i3"], only=["nope"])


def test_the_command_takes_bundles_stock_and_new_items_from_files(trained, tmp_path, capsys):
    carts, stock, new, output = (tmp_path / f"{name}.csv" for name in ("carts", "stock", "new", "out"))
    carts.write_text(CARTS)
    stock.write_text("\ufeffItem ID;left\r\nn0;3\r\nn2;1\r\n")
    NEW.to_csv(new, index=False)
    command = ["complete", trained.dataset.source, "--workspace", trained.workspace, "-k", 1, "--json"]
    command += ["--from", carts, "--only", stock, "--new-items", new, "-o"]
    assert main(list(map(str, [*command, output]))) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 3
    assert pd.read_csv(output)["item_id"][:2].tolist() == ["n0", "n2"]
    assert main(list(map(str, [*command, carts]))) == 2
    assert carts.read_text() == CARTS


@pytest.mark.parametrize("model", ["blend", "ramen-plus", "content"])
def test_a_new_item_is_suggested_with_its_theme_and_serves_as_a_seed(trained, model):
    stored = trained.run(model)
    run = trained.with_new_items(stored, NEW)
    ranks = run.complete(["i3", "i7"], 100).set_index("item_id")["rank"]
    assert ranks["n0"] <= 15 < ranks["n2"]
    assert run.complete(["n2"], 5)["title"].str.startswith("theme2").all()
    assert "n0" not in set(stored.complete(["i3", "i7"], 100)["item_id"])
    assert trained.explain(run, ["i3"], "n0")["support"].empty


def test_a_new_photo_goes_through_the_runs_own_encoder(folder, encoders, tmp_path):  # noqa: F811
    study = Study(folder)
    run = study.train("content", image_encoder=encoders["image"], use_text=False, tfidf_weight=0)
    Image.open(folder / "7.png").save(tmp_path / "arrival.png")
    (tmp_path / "new.csv").write_text("item_id,image\nnew,arrival.png\n")
    best = study.with_new_items(run, tmp_path / "new.csv").complete(["7"], 1)
    assert (best["item_id"][0], best["score"][0]) == ("new", pytest.approx(1, abs=0.02))


@pytest.mark.parametrize(
    ("model", "items", "cause"),
    [
        ("ramen", NEW, "These take new ones: blend, content, ramen-plus"),
        ("blend", NEW.assign(item_id=["n", "i3"]), "row 3: .* has an item 'i3' already"),
        ("blend", NEW.assign(title=""), "nothing to go by"),
        ("blend", NEW.assign(image="lost.jpg"), "'lost.jpg' is not a photo"),
        ("blend", NEW[:0], "no rows"),
    ],
)
def test_new_items_that_cannot_be_taken_are_refused_with_the_cause(trained, model, items, cause):
    with pytest.raises(InputError, match=cause):
        trained.with_new_items(model, items)


def test_an_unknown_item_in_a_file_is_named_with_its_row(trained, tmp_path):
    (file := tmp_path / "carts.csv").write_text(CARTS + "c,nope\n")
    with pytest.raises(InputError, match=r"row 7: .* no item 'nope'"):
        trained.run("blend").complete_many(file)


def test_a_new_item_may_have_a_title_where_the_catalogue_has_none(shop_copy):
    (shop_copy / "items.csv").unlink()
    study = Study(shop_copy)
    run = study.with_new_items(study.train("blend", use_text=False), NEW)
    assert sorted(run.complete(["i3"], only=NEW)["item_id"]) == ["n0", "n2"]


def test_what_is_guessed_or_not_read_of_a_new_item_is_said(trained, caplog):
    trained.with_new_items("blend", NEW.assign(photo="coat.jpg"))
    assert "not read: 'photo'" in caplog.text
    assert "guessed from similar items, in 'category'" in caplog.text


def test_blend_refuses_to_learn_from_a_handful_of_bundles(write):
    bundles = "".join(f"{n},a{n}\n{n},b{n}\n" for n in range(12))
    with pytest.raises(InputError, match=r"20 training bundles.*itemknn"):
        Study(write(bundles="bundle_id,item_id\n" + bundles)).train("blend")
