"""Recipes, pins, the rules that pick cases, their captions, and the report."""

import json
import re
import shutil
import subprocess
import sys

import matplotlib
import numpy as np
import pytest

from explorer import InputError, Study
from explorer.cli import main
from explorer.insight.pins import Pin


@pytest.fixture
def study(trained, tmp_path):
    return Study(trained.dataset.source, workspace=shutil.copytree(trained.workspace, tmp_path / "workspace"))


def hits_by_bundle(study, run, k):
    test, dataset = study.completion.split.test, study.dataset
    lists = study.run(run).predict(k).groupby("query_id")["candidate_id"].agg(set)
    bundles = enumerate(dataset.bundle_ids[test.owners])
    return {
        bundle: len(lists[bundle] & set(dataset.item_ids[test.targets[[at]].indices]))
        for at, bundle in bundles
    }


@pytest.mark.parametrize(
    ("kind", "format"), [("showcase", "pdf"), ("influence", "svg"), ("hyperedges", "png")]
)
def test_another_process_rebuilds_the_same_bytes(study, tmp_path, kind, format):
    first, again = tmp_path / f"first.{format}", tmp_path / f"again.{format}"
    with matplotlib.rc_context({"font.family": "serif", "savefig.bbox": "tight", "figure.facecolor": "red"}):
        recipe = study.figure(kind).save(first)
    assert str(tmp_path) not in recipe.read_text()
    command = [
        sys.executable,
        "-m",
        "explorer",
        "figure",
        study.dataset.source,
        "--recipe",
        recipe,
        "-o",
        again,
        "--json",
    ]
    assert json.loads(subprocess.check_output(command))["same_as_recipe"] is True
    assert again.read_bytes() == first.read_bytes()


def test_a_recipe_brings_its_split_and_is_refused_elsewhere(shop_copy, tmp_path, capsys, caplog):
    data, figure = str(shop_copy), tmp_path / "board.svg"
    Study(data, "published", 4).train("popularity")
    assert (
        main(["figure", data, "leaderboard", "--protocol=published", "--split-seed=4", "-o", str(figure)])
        == 0
    )
    again = ["figure", data, "--recipe", f"{figure}.json", "-o", str(tmp_path / "again.svg")]
    assert main(again) == 0
    assert "same bytes as before" in capsys.readouterr().out

    recipe = figure.with_name("board.svg.json")
    fields = json.loads(recipe.read_text())
    recipe.write_text(json.dumps(fields | {"k": 3}))
    assert (main([*again[:-1], str(figure)]), "not replaced" in capsys.readouterr().err) == (2, True)
    assert figure.read_bytes() == (tmp_path / "again.svg").read_bytes()
    assert (main([*again[:-1], str(tmp_path / "new.svg")]), "differs from the file" in caplog.text) == (
        0,
        True,
    )
    for change, cause in (
        ({"fingerprint": "0"}, "other data"),
        ({"format_version": 99}, "newer"),
        ({"kk": 1}, "no such"),
    ):
        recipe.write_text(json.dumps(fields | change))
        assert (main(again), cause in capsys.readouterr().err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("showcase -o out.jpg", ".pdf, .svg or .png"),
        ("-o out.pdf", "Name a figure"),
        ("showcase --run nothing -o out.pdf", "no stored run 'nothing'"),
        ("showcase --model ramen bunca -o out.pdf", "cannot mix"),
        ("showcase --bundle b1 --rule wins -o out.pdf", "not both"),
        ("showcase --pins -o out.pdf", "is pinned"),
        ("-o out.pdf influence --model clhe", "No chosen run"),
        ("influence --set graph=XY -o out.pdf", "no sub-view 'XY'"),
        ("influence --titles -o out.pdf", "no option 'titles'"),
        ("hyperedges --rule wins -o out.pdf", "showcase figure only"),
        ("ablation -o out.pdf", "runs of it with other settings"),
    ],
)
def test_a_figure_that_cannot_be_made_says_why(study, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["figure", str(study.dataset.source), *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("out*"))


def test_rules_pick_what_they_say_and_the_caption_says_how_common_it_is(study):
    ours, theirs = (hits_by_bundle(study, run, 5) for run in ("mpcnet", "content"))
    leads = np.array([ours[bundle] - theirs[bundle] for bundle in ours])

    def figure(rule, **options):
        made = study.figure("showcase", ["mpcnet", "content"], rule=rule, k=5, count=1, **options)
        return made.recipe.cases[0].bundle, made.caption

    bundle, caption = figure("wins")
    assert ours[bundle] - theirs[bundle] == leads.max() > 0
    assert "among the largest wins of MPCNet over Content" in caption
    shares = [float(text) for text in re.findall(r"([\d.]+)%", caption)]
    assert shares == pytest.approx(
        [100 * one.mean() for one in (leads > 0, leads < 0, leads >= leads.max())], abs=0.51
    )
    assert "strict protocol" in caption
    assert ours[figure("failures")[0]] == 0
    assert ours[figure("typical")[0]] == np.median(list(ours.values()))
    assert len({figure("random", seed=seed)[0] for seed in range(5)}) > 1


def test_a_caption_gives_each_lead_its_own_rarity_and_owns_up_to_training_and_edits(study):
    ours, theirs = (hits_by_bundle(study, run, 10) for run in ("ramen", "popularity"))
    by_lead = {ours[bundle] - theirs[bundle]: bundle for bundle in ours}
    trained_on = study.training_data()["bundles"]["bundle_id"][0]
    cases = [{"bundle": by_lead[1]}, {"bundle": by_lead[2]}, {"bundle": trained_on, "add": ["i89"]}]
    caption = study.figure("showcase", ["ramen", "popularity"], cases=cases).caption
    assert re.search(r"1 or more, as in \(a\), occurs in .* 2 or more, as in \(b\), occurs in", caption)
    assert "(c) is a training bundle" in caption
    assert "(c) was edited" in caption


def test_a_chart_takes_every_seed_of_a_named_model_and_its_recipe_keeps_them(study, tmp_path):
    study.train("mpcnet", seed=1)
    recipe = study.figure("leaderboard", ["mpcnet"]).save(tmp_path / "board.svg")
    study.train("mpcnet", seed=2)
    assert study.rebuild(recipe).recipe.runs == ("mpcnet", "mpcnet-seed1")


def test_a_short_file_of_predictions_does_not_block_the_default_figure(study, tmp_path):
    study.run("ramen").predict(3).to_csv(tmp_path / "short.csv", index=False)
    study.add_predictions(tmp_path / "short.csv")
    assert study.figure("showcase").recipe.runs[:2] == ("ramen", "clhe")
    assert study.figure("showcase", ["short", "clhe"]).recipe.k == 3


def test_pins_keep_their_order_and_edits_across_studies(study):
    pins = [Pin(bundle="b1"), Pin(bundle="b2", add=("i80",)), Pin(add=("i1", "i2"))]
    study.pins().add([*pins, Pin(bundle="b1", chosen="again")])
    study.pins().move(pins[2], -1)
    study.pins().remove(pins[0])
    later = Study(study.dataset.source, workspace=study.workspace)
    assert (later.pins().read(), later.pins("recommendation").read()) == ([pins[2], pins[1]], [])
    assert Study(study.dataset.source, split_seed=1, workspace=study.workspace).pins().read() == []


def test_damaged_pins_are_not_written_over(study):
    study.pins().add([Pin(bundle="b1")])
    study.pins().path.write_text(cut := study.pins().path.read_text()[:-9])
    with pytest.raises(InputError, match="damaged"):
        study.pins().add([Pin(bundle="b2")])
    assert study.pins().path.read_text() == cut


def test_the_report_is_whole_needs_nothing_else_and_keeps_text_as_text(study, tmp_path):
    run = study.train("itemknn", name="<script>x</script>", seed_damping=1)
    study.pins().add([Pin(bundle="b1")])
    assert main(["report", str(study.dataset.source), "-o", str(tmp_path / "report.html")]) == 0
    html = (tmp_path / "report.html").read_text()
    assert html.startswith("<!doctype html>")
    for expected in (
        "Pinned cases",
        "Failures in recommendation",
        "BunCa UP",
        "RaMen, by text",
        "&lt;script&gt;x",
    ):
        assert expected in html
    assert f"<td>{run.record.test['recall@20']:.3f}</td>" in html
    assert "<script" not in html
    assert {link[:5] if link[0] != "#" else "#" for link in re.findall(r'(?:src|href)="([^"]+)', html)} == {
        "#",
        "data:",
    }
