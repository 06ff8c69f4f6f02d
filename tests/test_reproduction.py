"""Ablations by name, the tables of `reproduce`, and the adapter for Cornac."""

import json

import numpy as np
import pandas as pd
import pytest
import torch

from explorer import InputError, Reproduction, Study
from explorer.cli import main
from explorer.insight.comparison import entries_of
from explorer.insight.picking import first_runs
from explorer.insight.variants import sensitivity_points, variants
from explorer.models import MODELS, cornac_models
from explorer.models.ramen import RaMenConfig
from explorer.training import track
from explorer.training.referee import merit
from explorer.training.request import Request

ARGUMENTS = "--model ramen trans itemknn --seeds 2 --trials 2 --set epochs=2 --json"


@pytest.mark.parametrize(
    ("ablation", "silent"),
    [
        ("no-crse", ["Characteristic", "Cross terms"]),
        ("no-cbse", ["Collaborative", "Cross terms"]),
        ("no-isl", ["Hyperedges"]),
        ("no-mad", []),
    ],
)
def test_an_ablation_of_ramen_silences_its_part_of_the_score(shop, ablation, silent):
    study = Study(shop)
    run = study.train("ramen", ablation=ablation, epochs=1)
    parts = study.explain(run, ["i1", "i2"], "i3")["parts"]
    assert parts["part"][parts["score"] == 0].tolist() == silent
    assert run.record.history[0]["loss"] != study.train("ramen", epochs=1).record.history[0]["loss"]


def test_a_modality_is_ablated_only_where_there_is_one(shop_copy):
    assert list(Study(shop_copy).train("ramen", ablation="no-v", epochs=1).record.feature_widths) == ["text"]
    (shop_copy / "features" / "image.safetensors").unlink()
    (table,) = Reproduction(
        Study(shop_copy), models=["ramen"], seeds=1, trials=0, settings={"epochs": 1}
    ).tables(["ablations"])
    assert len(table.rows) == 5
    assert "has no image features to take away" in table.caption and "Not run: w/o T" in table.caption


def test_an_ablation_wins_over_settings_and_one_that_changes_nothing_is_refused():
    request = Request.of("bunca", 0, None, {"ablation": "No-CC", "gamma": "0.5", "preset": "youshu"})
    assert (request.config.gamma, request.name) == (1, "bunca-ablation=no-cc-gamma=0.5-preset=youshu")
    assert Request.of("bunca", 0, None, request.settings) == request
    with pytest.raises(InputError, match=r"would change nothing.*Set gamma=0\.5 beside it"):
        Request.of("bunca", 0, None, {"ablation": "no-cc"})
    with pytest.raises(InputError, match="Choose from no-crse, no-cbse"):
        Request.of("ramen", 0, None, {"ablation": "no-up"})


def changed(run, whole):
    return {key for key, value in run.record.config.items() if value != whole.record.config[key]}


def test_a_variant_differs_from_the_whole_run_in_its_own_settings_alone(shop):
    study = Study(shop)
    for name, ablation in RaMenConfig.ablations.items():
        run = study.train("ramen", ablation=name, epochs=2)
        assert changed(run, study.run("ramen-epochs=2")) == set(ablation.settings)
    (table,) = Reproduction(study, models=["ramen"], seeds=1, trials=0, settings={"epochs": 2}).tables(
        ["sweeps"]
    )
    for row in table.rows.itertuples():
        assert changed(study.run(row.run), study.run(row.against)) <= {row.row.split("=")[0]}
    assert len(study.compare().entries) == 2 and len(study.compare(variants=True).entries) > 18


def test_a_sweep_marks_a_value_for_which_validation_chose_otherwise(shop):
    study = Study(shop)
    whole, *others = (
        study.train("ramen", epochs=2, **one) for one in ({}, *({"dim": n} for n in (2, 4, 128, 256)))
    )
    (found,) = variants(entries_of(study.stored_runs())).values()
    labels = {point.label for point in sensitivity_points(study.compare(variants=True), found, "dim")}
    assert labels == {
        "64",
        *(str(run.model.config.dim) + "*" * (changed(run, whole) != {"dim"}) for run in others),
    }
    assert any("*" in label for label in labels)


def test_a_label_goes_to_the_models_that_have_it(shop):
    shares = Study(shop).trainer.share_out(
        ["ramen", "BunCa", "ease"], {"ablation": "no-isl", "preset": "youshu", "dim": 8}
    )
    assert shares == {
        "ramen": {"ablation": "no-isl", "dim": 8},
        "bunca": {"preset": "youshu", "dim": 8},
        "ease": {},
    }


def test_reproduce_writes_the_stored_runs_figures_and_trains_nothing_twice(
    shop, capsys, tmp_path, monkeypatch
):
    command = ["reproduce", str(shop), *ARGUMENTS.split(), "-o", str(tmp_path / "out")]
    assert main(command) == 0
    first, study = capsys.readouterr().out, Study(shop)
    tables = {one["table"]: one for one in json.loads(first)}
    assert list(tables) == ["models", "ramen-ablations", "ramen-sweeps"]
    assert "trials on validation: 2, for RaMen (epochs=2), Trans (epochs=2)" in tables["models"]["caption"]

    models, ablations, sweeps = (
        pd.read_csv(f"{one['files']}.csv").set_index("row") for one in tables.values()
    )
    recalls = [
        study.run(name).record.test["recall@20"]
        for name in ("trans-preset=tuned", "trans-preset=tuned-seed1")
    ]
    trans = models.loc["Trans"]
    assert [trans["recall@20"], trans["recall@20_sd"]] == pytest.approx(
        [np.mean(recalls), np.std(recalls, ddof=1)]
    )
    assert trans["change"] == pytest.approx(trans["recall@20"] - models.loc["RaMen", "recall@20"])
    assert models["seeds"].tolist() == [2, 2, 1]
    markdown = next((tmp_path / "out").glob("*-models-ramen-trans-itemknn.md")).read_text()
    assert f"| Trans | 2 | {np.mean(recalls):.3f} ± {np.std(recalls, ddof=1):.3f} |" in markdown
    assert r"graph\_layers=5 & 2 &" in next((tmp_path / "out").glob("*-sweeps.tex")).read_text()
    assert ablations.index.tolist() == ["RaMen", *(one.title for one in RaMenConfig.ablations.values())]
    assert all(f" {row} " in f" {config} " for row, config in sweeps["config"].items())

    (found,) = variants(entries_of(study.stored_runs())).values()
    assert found.base.name == "ramen-preset=tuned"
    assert [one.entry.name for one in found.ablations] == ablations["run"].tolist()[1:]
    assert sorted(found.sweeps["hyperedges"]) == [4, 8, 16, 32, 64]
    assert study.figure("ablation").recipe.base == study.figure("sensitivity").recipe.base == found.base.name

    board = study.figure("leaderboard").recipe.runs
    assert {name.split("-seed")[0] for name in board} == {
        "ramen-preset=tuned",
        "trans-preset=tuned",
        "itemknn",
    }
    assert [run.title for run in first_runs(study.stored_runs())] == [
        "RaMen (tuned)",
        "ItemKNN",
        "Trans (tuned)",
    ]

    for module in ("explorer.training.track", "explorer.training.tuning"):
        monkeypatch.setattr(f"{module}.fit", lambda *_, **__: pytest.fail("trained again"))
    assert main(command) == 0
    assert capsys.readouterr().out == first


def test_a_part_that_is_off_by_default_is_ablated_from_a_run_that_has_it_on(shop):
    study = Study(shop)
    settings = {"epochs": 1, "peer_edges": False}
    (table,) = Reproduction(study, "recommendation", ["bunca"], 1, 0, settings).tables(["ablations"])
    row = table.rows.set_index("row").loc["w/o CC (concrete contrast), at gamma=0.5"]
    assert (study.run(row["run"]).model.config.gamma, study.run(row["against"]).model.config.gamma) == (
        1,
        0.5,
    )
    (found,) = variants(entries_of(study.stored_runs())).values()
    assert {one.entry.name: one.against.name for one in found.ablations}[row["run"]] == row["against"]
    assert len(found.ablations) == 11


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--model ramen --set ablation=no-isl", "none can be set"),
        ("--model ramen --set epoch=1", "epoch: no such setting"),
        ("--model bunca --task completion", "bunca is no completion model"),
        ("--model trans --only ablations", "There are no ablations for trans"),
        ("--seeds 0", "number of seeds must be a whole number"),
    ],
)
def test_reproduce_refuses_before_it_trains(shop, capsys, monkeypatch, arguments, message):
    monkeypatch.setattr(track, "fit", None)
    assert main(["reproduce", str(shop), *arguments.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("model", ["bundlegt", "multicbr", "dcbr"])
def test_a_cornac_run_keeps_the_best_epoch_and_scores_as_cornac_does(shop, model, monkeypatch):
    import cornac

    kind, scores = getattr(cornac.models, MODELS[model].title), []
    real_fit = kind.fit

    def fit(theirs, *sets):
        ours = theirs.early_stop
        theirs.early_stop = lambda *given: scores.append(theirs.score(7)) or ours(*given)
        return real_fit(theirs, *sets)

    monkeypatch.setattr(kind, "fit", fit)
    run = Study(shop).train(model, learning_rate=0.1, patience=2)
    record = run.record
    assert len(record.history) == len(scores) == record.best_epoch + 2
    assert merit(record.valid) == max(map(merit, record.history))
    assert run.model.score(torch.tensor([7]))[0].numpy() == pytest.approx(
        scores[record.best_epoch - 1], abs=1e-4
    )


def test_without_cornac_its_runs_still_open_and_training_names_the_extra(trained, monkeypatch):
    monkeypatch.setattr(cornac_models, "find_spec", lambda name: None)
    study = Study(trained.dataset.source, workspace=trained.workspace)
    assert "dcbr" not in study.models() and len(study.run("dcbr").recommend("u3")) == 10
    with pytest.raises(InputError, match=r"pip install .*\[cornac\]"):
        study.train("dcbr", seed=1)
