import io
import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from explorer import InputError, Study
from explorer.cli import main
from explorer.evaluation.significance import estimate, holm


@pytest.fixture
def study(trained, tmp_path):
    """A copy of the trained study, to which runs may be added."""
    return Study(trained.dataset.source, workspace=shutil.copytree(trained.workspace, tmp_path / "workspace"))


def recalls(study, run, k, counts=lambda item: True):
    """Each test bundle's recall, worked out from the predictions and the ids alone."""
    test, dataset = study.completion.split.test, study.dataset
    lists = study.run(run).predict(k).groupby("query_id")["candidate_id"].agg(set)
    hidden = (set(filter(counts, dataset.item_ids[test.targets[[at]].indices])) for at in range(len(test)))
    pairs = zip(dataset.bundle_ids[test.owners], hidden, strict=True)
    return np.array([len(lists[bundle] & items) / len(items) for bundle, items in pairs if items])


def test_with_no_twins_it_is_students_t():
    values = np.random.default_rng(0).normal(0.2, 1, 40)
    found, expected = estimate(values, np.arange(40)), stats.ttest_1samp(values, 0)
    assert (found.low, found.high, found.p) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )


def test_copies_of_a_query_bring_no_certainty():
    values = np.random.default_rng(0).normal(0.2, 1, 40)
    once, thrice = estimate(values, np.arange(40)), estimate(values.repeat(3), 2 * np.arange(40).repeat(3))
    assert vars(thrice) == pytest.approx(vars(once))
    assert (estimate(np.zeros(5), np.arange(5)).p, estimate(values, np.zeros(40, int)).p) == (1, 1)


def test_two_equal_differences_prove_nothing():
    found = estimate(np.ones(2), np.arange(2))
    assert (np.isnan(found.low), found.p) == (True, 0.5)


def test_holm_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("task", ["completion", "recommendation"])
def test_at_20_it_is_the_stored_leaderboard(trained, task):
    board = trained.compare(task).leaderboard.set_index("run")
    stored = trained.leaderboard(task).set_index("run").loc[board.index]
    assert board[["recall@20", "ndcg@20"]].to_numpy() == pytest.approx(
        stored[["recall@20", "ndcg@20"]].to_numpy()
    )
    assert board["recall@20"].is_monotonic_decreasing


def test_seeds_are_averaged_and_other_settings_stand_apart(study):
    study.train("mpcnet", seed=1)
    study.train("mpcnet", epochs=2)
    comparison = study.compare(k=3)
    board = comparison.leaderboard.set_index("run")
    seeds = np.stack([recalls(study, run, 3) for run in ("mpcnet", "mpcnet-seed1")])
    assert board.loc["mpcnet", ["seeds", "recall@3", "recall@3_seed_sd"]].tolist() == pytest.approx(
        [2, seeds.mean(), seeds.mean(1).std(ddof=1)]
    )
    assert board.loc["mpcnet-epochs=2", "seeds"] == 1
    test = comparison.tests.set_index(["run", "rival"]).loc["mpcnet", "popularity"]
    gap = estimate(seeds.mean(0) - recalls(study, "popularity", 3), study.completion.clusters)
    assert (test["difference"], test["p"]) == pytest.approx((gap.mean, gap.p))
    assert test["p"] < test["p_holm"]
    wide = study.compare(k=14).leaderboard.set_index("run")
    assert ("popularity" in wide["beats"]["ramen"], wide["beats"]["popularity"]) == (True, [])


def test_a_k_beyond_the_kept_lists_is_ranked_afresh(trained):
    trained.compare(k=5)
    board = trained.compare(k=70).leaderboard.set_index("run")
    assert board["recall@70"]["popularity"] == pytest.approx(recalls(trained, "popularity", 70).mean())
    assert "chance alone" in trained.compare(k=70).caveats[0]


def test_a_slice_counts_its_own_answers_alone(trained):
    table, categories = trained.compare(k=5).slices, trained.dataset.items["category"]
    row = table.query("kind == 'Category' and run == 'clhe'").iloc[1]
    expected = recalls(trained, "clhe", 5, lambda item: categories[item] == row["slice"])
    assert row[["queries", "recall@5"]].tolist() == pytest.approx([len(expected), expected.mean()])
    for track in trained.tracks():
        sizes = [part.answers for part in track.slices if part.kind == "Bundle size"]
        assert (np.sum(sizes, axis=0) == 1).all()


def test_behaviour_by_hand(write):
    files = {
        "count.json": '{"#U": 0, "#B": 5, "#I": 6}',
        "bi_train.txt": "0, 0, 1, 2\n1, 0, 1\n2, 0, 3",
        "bi_valid_input.txt": "3, 2",
        "bi_valid_gt.txt": "3, 3",
        "bi_test_input.txt": "4, 4",
        "bi_test_gt.txt": "4, 3, 5",
        "item_info.json": json.dumps({n: {"category": kind} for n, kind in enumerate("abbbab")}),
    }
    study = Study(write(files))
    study.train("popularity")
    # Given item 4, of category a, it lists items 0 (a, the most popular) and 1 (b).
    assert study.compare(k=2).behaviour.to_numpy().tolist() == [
        ["popularity", 2 / 6, 0.5, 0, 0.5],
        ["The answers", 2 / 6, 0, 0.5, 0],
    ]


def test_runs_of_another_split_are_never_ranked_or_explained_here(study):
    other = Study(study.dataset.source, split_seed=1, workspace=study.workspace)
    with pytest.raises(InputError, match="no completion runs"):
        other.compare()
    other.train("popularity")
    assert other.compare().leaderboard["run"].tolist() == ["popularity"]
    with pytest.raises(InputError, match="another split"):
        other.explain(study.run("popularity"), ["i0"], "i1")


def test_names_stay_text_in_csv_and_latex(study, tmp_path):
    name = r"=50% of $a_b & \emph{c} [1] <~^#> --"
    study.train("itemknn", name=name, seed_damping=1)
    comparison = study.compare()
    assert f"'{name}" in pd.read_csv(io.StringIO(comparison.to_csv()))["run"].tolist()
    latex = comparison.to_latex()
    assert r"=50\% of \$a\_b \& \textbackslash{}emph\{c\} {[}1{]} \textless{}\textasciitilde{}" in latex
    assert "protocol: strict" in latex
    if shutil.which("pdflatex"):
        document = (
            rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{latex}\end{{document}}"
        )
        (tmp_path / "table.tex").write_text(document)
        subprocess.run(["pdflatex", "-halt-on-error", "table.tex"], cwd=tmp_path, check=True, input=b"")


def test_the_command_prints_and_writes_the_same_table(study, tmp_path, capsys):
    data = str(study.dataset.source)
    assert main(["compare", data, "-k", "7", "--json", "-o", str(tmp_path / "board.csv")]) == 0
    printed = pd.DataFrame(json.loads(capsys.readouterr().out, parse_constant=pytest.fail)["leaderboard"])
    assert pd.read_csv(tmp_path / "board.csv")["recall@7"].tolist() == pytest.approx(
        printed["recall@7"].tolist()
    )
    assert main(["compare", data, "--task", "recommendation"]) == 0
    assert "bundle-ease" in capsys.readouterr().out
    assert main(["compare", data, "-o", "board.pdf"]) == 2
