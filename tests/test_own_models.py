import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch

from explorer import InputError, Study
from explorer.cli import main
from explorer.tables import csv_text

COUNTER = """
class Counter:
    def __init__(self, study):
        print("training")
        self.counts = study.training_data()["bundles"]["item_id"].value_counts()

    def score(self, seeds):
        # It fails on one query that no test bundle asks.
        return self.counts if seeds != ["i7"] else 1 / 0
"""


@pytest.fixture
def study(shop):
    return Study(shop)


@pytest.fixture
def save(tmp_path):
    def save_table(table):
        (tmp_path / "mine.csv").write_text(csv_text(table))
        return tmp_path / "mine.csv"

    return save_table


@pytest.mark.parametrize(
    "form",
    [
        lambda scores: scores,
        lambda scores: scores.to_dict(),
        lambda scores: scores.tolist(),
        lambda scores: torch.tensor(scores.to_numpy(), requires_grad=True),
    ],
)
def test_an_object_that_scores_as_a_run_does_gets_that_runs_results(study, trained, form):
    clhe = trained.run("clhe")

    def score(seeds):
        scores = clhe.complete(seeds, 90).set_index("item_id")["score"]
        return form(scores.reindex(study.dataset.item_ids, fill_value=1e9))  # seeds are masked for it

    mine = study.add_model(SimpleNamespace(score=score), "mine")
    assert mine.record.test == pytest.approx(clhe.record.test)
    assert (
        mine.complete(["i1", "i40"])["item_id"].tolist() == clhe.complete(["i1", "i40"])["item_id"].tolist()
    )
    ours, theirs = (
        one.explain(run, ["i1", "i40"], "i2")["seeds"] for one, run in ((study, mine), (trained, clhe))
    )
    assert ours["rank_without"].tolist() == theirs["rank_without"].tolist()
    assert study.leaderboard()["run"].tolist() == study.compare().ranked == ["mine"]


def test_an_object_may_recommend_and_leave_candidates_unscored(study):
    mine = study.add_model(
        SimpleNamespace(score=lambda user: {"b1": -5, "b2": -7, "b3": -np.inf}), "mine", "recommendation"
    )
    assert mine.recommend("u0", 2)["bundle_id"].tolist() == ["b1", "b2"]
    assert [pick.by_lot for pick in mine.rank([], 0).best(4)] == [False, False, True, True]


@pytest.mark.parametrize(
    ("score", "cause"),
    [
        (lambda seeds: [1, 2], "all 90 scores"),
        (lambda seeds: {"sku": 1}, "it scores 'sku'"),
        (lambda seeds: {"i1": np.nan}, "NaN"),
        (lambda seeds: {"i1": "high"}, "cannot be used"),
        (lambda seeds: 1 / 0, "ZeroDivisionError"),
        (None, "`score` method"),
    ],
)
def test_an_object_that_cannot_be_used_is_told_why(study, score, cause):
    with pytest.raises(InputError, match=cause):
        study.add_model(SimpleNamespace(score=score), "mine")
    assert study.stored_runs() == []


def test_own_brings_an_object_to_the_commands(study, tmp_path, capsys):
    popularity = study.train("popularity")
    (tmp_path / "mine.py").write_text(COUNTER)
    command = ["evaluate", str(study.dataset.source), "--json", "--own"]
    assert main([*command, f"{tmp_path / 'mine.py'}:Counter"]) == 0
    board = {row["run"]: row["recall@20"] for row in json.loads(capsys.readouterr().out)}
    assert board == dict.fromkeys(["Counter", "popularity"], popularity.record.test["recall@20"])
    assert (main([*command, f"{tmp_path / 'mine.py'}:Other"]), main([*command, "nothing"])) == (2, 2)


@pytest.mark.parametrize("model", ["ramen", "bunca"])
def test_a_file_from_predict_scores_as_its_run_did_and_is_stored(study, trained, save, model):
    run = trained.run(model)
    table = run.predict(20)
    study.add_predictions(save(table.sample(frac=1, random_state=0)), task=run.task)
    mine = Study(study.dataset.source).run("mine")
    assert mine.record.test == run.record.test
    pd.testing.assert_frame_equal(mine.predict(50), table)


def test_beyond_its_k_a_file_is_unknown_and_it_offers_no_what_if(study, trained, save):
    mine = study.add_predictions(save(trained.run("ramen").predict(10).drop(columns="score")))
    study.train("popularity")
    assert list(mine.record.test) == ["recall@10", "ndcg@10"]
    assert study.leaderboard()["recall@20"].isna().tolist() == [False, True]
    assert (study.compare(k=10).ranked, study.compare(k=11).ranked) == (
        ["mine", "popularity"],
        ["popularity"],
    )
    assert "unknown" in study.compare(k=11).to_latex()
    with pytest.raises(InputError, match="file of predictions"):
        mine.complete(["i0"])


def test_lists_that_hold_training_bundles_betray_another_split(study, trained, save):
    table, test = trained.run("bpr").predict(20), study.recommendation.split.test
    table.loc[0, "candidate_id"] = study.dataset.bundle_ids[test.seeds.indices[0]]
    with pytest.raises(InputError, match=r"row 2: .* already holds"):
        study.add_predictions(save(table), task="recommendation")


def test_k_is_the_length_of_most_lists_and_oddities_are_told(study, trained, save, caplog):
    table = trained.run("ramen").predict(20).assign(score=lambda table: table["rank"])
    table = table[(table["rank"] <= 5) | (table.index < 20)].drop(index=24)
    assert study.add_predictions(save(table)).depth == 5
    assert "1 lists shorter than 5" in caplog.text
    assert "scores that rise" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table[20:], "has no list for some test bundles: 1 "),
        (
            lambda table: table.assign(query_id="b0" + table["query_id"]),
            "row 2: query_id .* not among the test",
        ),
        (lambda table: table.assign(candidate_id="x"), "candidate_id 'x' is not in"),
        (lambda table: table.assign(rank=table["rank"] - 1), "should count 1, 2, 3"),
        (lambda table: table.drop(index=4), "row 6: the ranks"),
        (lambda table: table.assign(candidate_id="i1"), "row 3: this candidate is in its list twice"),
        (lambda table: table.assign(score="high"), "the score 'high' is not a number"),
        (lambda table: table.drop(columns="rank"), "needs a header"),
        (lambda table: table[:0], "has no list"),
    ],
)
def test_a_file_that_does_not_fit_the_split_is_refused(study, trained, save, spoil, cause):
    with pytest.raises(InputError, match=cause):
        study.add_predictions(save(spoil(trained.run("ramen").predict(20))))
    assert study.stored_runs() == []


def test_a_name_keeps_its_predictions_and_seeds_of_one_name_are_averaged(study, trained, save):
    ramen, clhe = (trained.run(name) for name in ("ramen", "clhe"))
    for _ in range(2):
        study.add_predictions(save(ramen.predict(20)))
    for name in (None, "ramen", "RaMen"):
        with pytest.raises(InputError, match="another name"):
            study.add_predictions(save(clhe.predict(20)), name)
    study.add_predictions(save(clhe.predict(20)), seed=1)
    mean = np.mean([run.record.test["ndcg@20"] for run in (ramen, clhe)])
    assert study.compare().leaderboard[["run", "seeds", "ndcg@20"]].to_numpy().tolist() == [
        ["mine", 2, pytest.approx(mean)]
    ]


def test_ids_that_look_like_formulas_survive_the_round_trip(write, tmp_path):
    data = str(
        write(bundles="bundle_id,item_id\n" + "".join(f"@{n},={n % 7}\n@{n},+{n % 11}\n" for n in range(60)))
    )
    file = str(tmp_path / "out.csv")
    for command in (
        ["train", data, "--model", "itemknn"],
        ["predict", data, "-o", file],
        ["add", data, file],
    ):
        assert main(command) == 0
    assert Study(data).leaderboard()["recall@10"].nunique() == 1


@pytest.mark.parametrize(("task", "model"), [("completion", "content"), ("recommendation", "bundle-ease")])
def test_a_model_trained_on_the_export_comes_back_with_the_same_scores(
    study, trained, tmp_path, save, task, model
):
    folder = tmp_path / "out"
    assert main(["export", str(study.dataset.source), "-o", str(folder), "--task", task]) == 0
    elsewhere = Study(folder, protocol="published")
    assert elsewhere.track(task).split.fingerprint == study.track(task).split.fingerprint
    assert pd.read_csv(folder / "item_ids.csv")["item_id"].tolist() == study.dataset.item_ids.tolist()
    mine = study.add_predictions(save(elsewhere.train(model).predict(20)), task=task, numbered=True)
    assert mine.record.test == pytest.approx(trained.run(model).record.test)
    with pytest.raises(InputError, match="not an empty folder"):
        study.export(folder)


def test_what_is_given_to_train_on_holds_no_answer(write, tmp_path):
    pairs = "".join(f"{n},a{n}\n{n},b{n}\n{n},c{n}\n" for n in range(40))
    study = Study(write(bundles="bundle_id,item_id\n" + pairs, user_items="user_id,item_id\n" + pairs))
    hidden = study.completion.split.test.targets.indices
    data = study.training_data()
    assert set(study.dataset.item_ids[hidden]).isdisjoint(
        [*data["bundles"]["item_id"], *data["user_items"]["item_id"]]
    )
    study.export(tmp_path / "out")
    exported = Study(tmp_path / "out", protocol="published").completion.split
    assert exported.history.nnz == len(data["user_items"]) > 0 == exported.history[:, hidden].nnz
