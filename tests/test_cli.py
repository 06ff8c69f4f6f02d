import json
import subprocess
import sys

import pandas as pd
import pytest

from explorer.cli import main
from explorer.tables import csv_text, write_text


@pytest.fixture
def on_trained(trained, capsys):
    def run(command, *arguments):
        status = main(
            [command, str(trained.dataset.source), *arguments, "--workspace", str(trained.workspace)]
        )
        return status, *capsys.readouterr()

    return run


def test_help_and_import_bring_no_torch():
    script = (
        "import sys, explorer.cli; explorer.cli.parser.build_parser().format_help(); print('torch' in "
        "sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_train_prints_json_alone_with_an_object_per_run(shop, capsys):
    assert (
        main(
            [
                "train",
                str(shop),
                "--model",
                "mpcnet",
                "popularity",
                "--seed",
                "0",
                "1",
                "--set",
                "epochs=2",
                "--json",
            ]
        )
        == 0
    )
    out, err = capsys.readouterr()
    runs = json.loads(out)
    assert [(run["model"], run["seed"], run["epochs"]) for run in runs] == [
        ("mpcnet", 0, 2),
        ("mpcnet", 1, 2),
        ("popularity", 0, 0),
        ("popularity", 1, 0),
    ]
    assert 0 < 2 * runs[0]["seconds_per_epoch"] < runs[0]["seconds"]
    assert {"recall@20", "ndcg@20"} <= set(runs[0]["test"])
    assert "Training MPCNet" in err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["inspect"], "Users who can be evaluated"),
        (["runs"], "best_epoch"),
        (["evaluate"], "recall@20"),
        (["embed"], "ready-made"),
        (["complete", "i1"], "theme0"),
        (["recommend", "u1"], "theme1"),
    ],
)
def test_each_command_prints_text_with_its_protocol_or_json(on_trained, trained, arguments, expected):
    status, text, _ = on_trained(*arguments)
    assert status == 0 and text.startswith(trained.dataset.label)
    assert expected in text and ("strict" in text or arguments == ["embed"])
    assert json.loads(on_trained(*arguments, "--json")[1])


def test_complete_and_predict_agree_with_python(on_trained, trained, tmp_path):
    run = trained.run("clhe")
    printed = json.loads(on_trained("complete", "i1", "i2", "--model", "clhe", "-k", "3", "--json")[1])
    assert printed == run.complete(["i1", "i2"], 3).to_dict("records")
    assert on_trained("predict", "--run", "clhe", "-k", "4", "-o", str(tmp_path / "top.csv"))[0] == 0
    written = pd.read_csv(tmp_path / "top.csv")
    assert list(written.columns) == ["query_id", "rank", "candidate_id", "score"]
    pd.testing.assert_frame_equal(written, run.predict(4), check_dtype=False)


def test_recommend_and_predict_agree_with_python(on_trained, trained, tmp_path):
    run = trained.run("bunca")
    printed = json.loads(on_trained("recommend", "u1", "--model", "bunca", "-k", "3", "--json")[1])
    assert printed == run.recommend("u1", 3).to_dict("records")
    assert on_trained("predict", "--model", "bunca", "-o", str(tmp_path / "top.csv"))[0] == 0
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "top.csv"), run.predict(), check_dtype=False)
    status, text, told = on_trained("recommend", "u239")
    assert (status, "no training bundle" in text, "of those that know this user" in told) == (0, True, True)


def test_each_task_has_its_own_leaderboard(on_trained, trained):
    completion, recommendation = on_trained("evaluate")[1].split("· recommendation")
    assert ("ramen" in completion, "bunca" in completion) == (True, False)
    assert ("ramen" in recommendation, "bunca" in recommendation) == (False, True)
    board = trained.leaderboard()
    assert board["task"].tolist() == ["completion"] * 15 + ["recommendation"] * 10
    assert all(rows["recall@20"].is_monotonic_decreasing for _, rows in board.groupby("task"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["complete", "nope"], "no item 'nope'"),
        (["complete", "i1", "-k", "0"], "k must be a whole number, 1 or more"),
        (["complete", "i1", "--model", "gpt"], "no model 'gpt'"),
        (["complete", "i1", "--run", "mine"], "no run 'mine'"),
        (["complete", "i1", "--split-seed", "9"], "No completion runs"),
        (["train", "--model", "ramen", "--set", "gama=1"], "gama: no such setting"),
        (["train", "--model", "ramen", "--set", "gamma=2"], "gamma: input should be less than or equal to 1"),
        (["recommend", "nope"], "no user 'nope'"),
        (["recommend", "u1", "--model", "ramen"], "RaMen completes partial bundles"),
        (["complete", "i1", "--model", "bunca"], "BunCa recommends bundles to users"),
        (["recommend", "u239", "--model", "bpr"], "knows nothing of user 'u239'"),
        (["train", "--seed", "-1"], "seed must be"),
        (["train", "--device", "toaster"], "no device 'toaster'"),
    ],
)
def test_bad_input_ends_with_status_2_and_its_cause(on_trained, arguments, cause):
    status, out, err = on_trained(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_an_output_replaces_an_earlier_one_but_no_file_of_the_dataset(shop_copy, capsys):
    before = {path: path.read_bytes() for path in shop_copy.rglob("*.*")}
    assert main(["train", str(shop_copy), "--model", "Popularity"]) == 0
    outputs = ["top.csv", "top.csv", "bundles.csv"]
    assert [main(["predict", str(shop_copy), "-o", str(shop_copy / name)]) for name in outputs] == [0, 0, 2]
    assert main(["embed", str(shop_copy), "-o", str(shop_copy / "features")]) == 2
    assert "belongs to the dataset" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in before} == before


def test_complete_says_where_evidence_ends(on_trained):
    assert "drawn by lot" in on_trained("complete", "i1", "--model", "itemknn", "-k", "30")[1]
    assert "drawn by lot" not in on_trained("complete", "i1", "--model", "ramen", "-k", "100")[1]


def test_csv_ids_are_not_formulas(tmp_path):
    write_text(
        csv_text(pd.DataFrame({"id": ["=1+1", "@x", "-5", "007"], "score": -0.5})), tmp_path / "out.csv"
    )
    assert (tmp_path / "out.csv").read_text().split() == [
        "id,score",
        "'=1+1,-0.5",
        "'@x,-0.5",
        "-5,-0.5",
        "007,-0.5",
    ]
