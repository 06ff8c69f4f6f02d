"""Killed training, two processes, data that changes, and folders from a stranger."""

import json
import pickle
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal
from test_readers import BUNDLES, CLHE

from explorer import InputError, Study
from explorer.cli import main
from explorer.insight.pins import Pin
from explorer.training import checkpoints, loop

FORMAT_1 = Path(__file__).parent / "format-1"


def interrupted_after(epochs, monkeypatch):
    """Counts the epochs that are trained, and stops at one of them."""
    train_epoch, trained = loop._train_epoch, []

    def counted(*arguments):
        trained.append(1)
        if len(trained) == epochs + 1:
            raise KeyboardInterrupt
        return train_epoch(*arguments)

    monkeypatch.setattr(loop, "_train_epoch", counted)
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN", 0)
    return trained


@pytest.mark.parametrize(("model", "candidates"), [("ramen", 2), ("bunca", 2), ("ramen-plus", 1)])
def test_training_goes_on_from_its_checkpoint_and_ends_as_it_would_have(
    shop, tmp_path, monkeypatch, model, candidates
):
    whole = Study(shop, workspace=tmp_path / "other").train(model, epochs=5)
    trained, study = interrupted_after(5 * candidates - 2, monkeypatch), Study(shop)
    with pytest.raises(KeyboardInterrupt):
        study.train(model, epochs=5)
    resumed = Study(shop).train(model, epochs=5)
    assert len(trained) == 5 * candidates + 1
    assert_frame_equal(resumed.predict(), whole.predict(), check_exact=True)
    assert (resumed.record.best_epoch, resumed.record.valid) == (whole.record.best_epoch, whole.record.valid)
    assert not list(study.workspace.glob("checkpoints/*"))


def test_a_damaged_checkpoint_is_named_and_passed_over(shop, monkeypatch, caplog):
    interrupted_after(2, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        (study := Study(shop)).train("mpcnet", epochs=4)
    next(study.workspace.glob("checkpoints/*")).write_bytes(b"half")
    assert len(study.train("mpcnet", epochs=4).record.history) == 4
    assert "is damaged" in caplog.text


def test_a_kill_and_a_second_process_leave_finished_runs_whole(shop):
    study = Study(shop)
    command = [sys.executable, "-m", "explorer", "train", shop, "--model", "itemknn", "mpcnet", "--set"]
    brief, endless = (subprocess.Popen([*command, f"epochs={n}", f"patience={n}"]) for n in (2, 10**6))
    assert brief.wait() == 0
    while endless.poll() is None and len(study.runs()) < 2:
        time.sleep(0.05)
    endless.kill()
    assert endless.wait() != 0
    assert [len(run.complete(["i1"])) for run in Study(shop).stored_runs()] == [10, 10]


def test_a_full_disk_costs_a_checkpoint_but_not_the_training(shop, monkeypatch, caplog):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN", 0)
    monkeypatch.setattr(checkpoints, "write_bytes", full)
    assert len(Study(shop).train("mpcnet", epochs=3).record.history) == 3
    assert "No space left" in caplog.text


@pytest.fixture
def a_week_later(shop_copy, tmp_path):
    """Runs, a pin and a figure; then item i4 is withdrawn, and a bundle with a new item is added."""
    study = Study(shop_copy)
    runs = [study.train(model) for model in ("itemknn", "blend", "bundle-ease")]
    study.refit("blend")
    study.pins().add([Pin(bundle=study.dataset.bundle_ids[study.completion.split.test.owners[0]])])
    study.figure("showcase", runs[:2], cases=study.pins().read()).save(tmp_path / "figure.svg")
    for path in shop_copy.glob("*.csv"):
        kept = [line for line in path.read_text().splitlines() if "i4" not in line.split(",")]
        path.write_text("\n".join(kept + ["new,i1", "new,arrival"] * (path.stem == "bundles")))
    return study


def test_stale_runs_leave_the_leaderboard_but_still_answer_by_id(a_week_later, shop_copy, caplog):
    before, study = a_week_later.run("blend").complete(["i1"], 20), Study(shop_copy)
    study.train("popularity")
    assert study.leaderboard()["run"].tolist() == ["popularity"]
    assert study.runs().set_index("run")["stale"].to_dict() == {
        "popularity": False,
        "itemknn": True,
        "blend": True,
        "bundle-ease": True,
    }
    after = study.run("blend").complete(["i1"], 19)
    assert "i4" in set(before["item_id"]) and "stale runs" in caplog.text
    assert after.to_dict("records") == before.query("item_id != 'i4'").to_dict("records")
    assert study.run("bundle-ease").recommend("u1").equals(a_week_later.run("bundle-ease").recommend("u1"))
    assert len(study.explain("blend", ["i1"], "i2")["parts"]) > 1
    with pytest.raises(InputError, match="is stale"):
        study.earlier().train("mpcnet")
    with pytest.raises(InputError, match="is stale"):
        study.refit("blend")
    assert not study.train("itemknn").dataset.version and not study.run("itemknn").dataset.version


def test_the_commands_fall_back_on_stale_runs_and_say_so(a_week_later, shop_copy, capsys):
    assert (
        main(["complete", str(shop_copy), "i1"])
        == main(["recommend", str(shop_copy), "u1"])
        == main(["runs", str(shop_copy)])
        == 0
    )
    out = capsys.readouterr().out
    assert (out.count("· stale"), "blend-refit" in out, "Stale: trained before" in out) == (2, True, True)


def test_pins_and_recipes_keep_their_runs(a_week_later, shop_copy, tmp_path):
    study = Study(shop_copy)
    for model in ("itemknn", "blend"):
        study.train(model)
    assert study.rebuild(tmp_path / "figure.svg.json").file("svg") == (tmp_path / "figure.svg").read_bytes()
    assert (study.pins().read(), study.earlier().pins().read()) == ([], a_week_later.pins().read())
    command = [
        "figure",
        shop_copy,
        "showcase",
        "--pins",
        "--model",
        "itemknn",
        "blend",
        "-o",
        tmp_path / "pinned.svg",
    ]
    assert main(list(map(str, command))) == 0
    assert (tmp_path / "pinned.svg").read_bytes() == (tmp_path / "figure.svg").read_bytes()


def test_a_supplied_split_outlasts_a_change_too(trained, tmp_path):
    for task, model, file in (
        ("completion", "itemknn", "ui_full.txt"),
        ("recommendation", "bundle-ease", "user_item.txt"),
    ):
        trained.export(folder := tmp_path / task, task)
        before = Study(folder).train(model).predict()
        (folder / file).write_text("")
        assert_frame_equal(Study(folder).run(model).predict(), before)
        assert Study(folder).leaderboard().empty


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (CLHE, "bi_train.txt"),
        (CLHE, "item_info.json"),
        ({"bundles.csv": BUNDLES}, "items.csv"),
        ({"bundles.csv": BUNDLES}, "dataset.toml"),
    ],
)
def test_a_strangers_folder_reads_nothing_through_a_link(write, tmp_path, files, name):
    (tmp_path / "private").write_text("a secret")
    (link := write(files) / name).unlink(missing_ok=True)
    link.symlink_to(tmp_path / "private")
    with pytest.raises(InputError, match="outside") as refusal:
        Study(link.parent)
    assert "secret" not in str(refusal.value)


def test_a_strangers_tensors_run_no_code(write, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    with pytest.raises(InputError, match="more than a plain tensor"):
        Study(write(CLHE | {"content_feature.pt": pickle.dumps(Trap(), 2)})).embed()
    assert not (tmp_path / "sprung").exists()


def test_a_strangers_run_is_refused_if_it_links_out_or_does_not_fit(shop, tmp_path, caplog):
    linked, unfit = (Study(shop).train("mpcnet", seed, epochs=1).folder for seed in (0, 1))
    (linked / "items.json").rename(tmp_path / "outside.json")
    (linked / "items.json").symlink_to(tmp_path / "outside.json")
    (unfit / "items.json").write_text('["one"]')
    (run,) = Study(shop).stored_runs()
    assert "items.json is a link" in caplog.text
    with pytest.raises(InputError, match="is damaged"):
        run.complete(["i1"])


def test_nothing_but_download_opens_a_connection(shop, tmp_path, monkeypatch):
    def refuse(*arguments):
        pytest.fail(f"a connection to {arguments}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for command in (
        ["init"],
        ["inspect"],
        ["train", "--model", "blend"],
        ["complete", "i1"],
        ["report", "-o", tmp_path / "r.html"],
    ):
        assert main([command[0], str(shop), *map(str, command[1:])]) == 0


def test_what_format_1_stored_opens_whole(tmp_path):
    """These files are never made again: a later format needs a migration."""
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    study, answers = Study(tmp_path / "data"), json.loads((tmp_path / "answers.json").read_text())
    assert set(study.runs()["run"]) == set(answers)
    for name, scores in answers.items():
        run = study.run(name)
        table = run.complete(["i1", "i2"], 5) if run.task == "completion" else run.recommend("u1", 5)
        assert dict(zip(table.iloc[:, 1], table["score"], strict=True)) == pytest.approx(scores, abs=1e-3)
    figure, recipe = (
        study.rebuild(tmp_path / "figure.svg.json"),
        json.loads((tmp_path / "figure.svg.json").read_text()),
    )
    assert (figure.caption, list(figure.recipe.cases)) == (recipe["output"]["caption"], study.pins().read())
    assert study.trainer.request("ramen", 0, None, {"preset": "tiny"}).config.dim == 4
    (version,) = tmp_path.glob("workspace/versions/*/*")
    study.train("popularity")
    (again,) = set(tmp_path.glob("workspace/versions/*/*")) - {version}
    shutil.copytree(version, again.with_name("stored"))
    assert Study(tmp_path / "data", version="stored").leaderboard().equals(study.leaderboard())
