from math import log2

import numpy as np
import pytest
import torch

from explorer.data.sparse import entries, incidence, one_basket
from explorer.errors import InputError
from explorer.evaluation import ranking
from explorer.evaluation.metrics import query_metrics, target_ranks
from explorer.evaluation.ranking import NO_ITEM, top_k


class Fixed:
    name = "fixed"

    def __init__(self, scores):
        self.catalogue = {"scores": torch.tensor(scores, dtype=torch.float32)}

    def answer(self, seeds, users):
        return self.catalogue["scores"].expand(seeds.shape[0], -1)


def metrics_of(ranked, targets, k):
    found = query_metrics(target_ranks(ranked, targets), entries(targets)[0], k)
    return {f"{name}@{k}": values for name, values in found.items()}


def test_metrics_match_values_worked_by_hand():
    targets = incidence([0, 0, 1, 1, 1, 1, 2], [1, 3, 0, 1, 2, 3, 5], (3, 6))
    ranked = np.array([[1, 0, 3], [4, 2, 0], [0, 1, 2]])
    found = metrics_of(ranked, targets, 3)
    assert found["recall@3"].tolist() == [1, 0.5, 0]
    # The second query has four targets, but its ideal ranking has only three places.
    assert found["ndcg@3"] == pytest.approx(
        [1.5 / (1 + 1 / log2(3)), (1 / log2(3) + 0.5) / (1.5 + 1 / log2(3)), 0]
    )
    assert metrics_of(ranked, targets, 1)["ndcg@1"].tolist() == [1, 0, 0]


def test_padding_is_never_a_hit():
    targets = incidence([0, 1], [2, 0], (2, 3))
    assert metrics_of(np.array([[0, 1], [1, NO_ITEM]]), targets, 5)["recall@5"].tolist() == [0, 0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", ["ramen", "itemknn"])
def test_leaderboard_matches_ranx_on_the_exported_predictions(trained, model, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # not worth compiling for 30 queries
    monkeypatch.setenv("IR_DATASETS_HOME", str(trained.workspace / "ir"))
    import ranx

    dataset, test = trained.dataset, trained.completion.split.test
    answers, ranked = {}, {}
    for query, item in zip(*entries(test.targets), strict=True):
        answers.setdefault(dataset.bundle_ids[test.owners[query]], {})[dataset.item_ids[item]] = 1
    for row in trained.run(model).predict(20).itertuples():
        ranked.setdefault(row.query_id, {})[row.candidate_id] = 1 / row.rank
    ours = trained.leaderboard().set_index("run").loc[model]
    names = ["recall@10", "ndcg@10", "recall@20", "ndcg@20"]
    assert ours[names].to_dict() == pytest.approx(ranx.evaluate(ranx.Qrels(answers), ranx.Run(ranked), names))


def test_ranking_sorts_negative_scores_masks_seeds_and_pads():
    top = top_k(Fixed([-2.0, 3.0, -0.5, 9.0, 1e-30]), one_basket(np.array([3]), 5), 8)
    assert top.items.tolist() == [[1, 4, 2, 0, NO_ITEM]]
    assert top.scores[0, :4] == pytest.approx([3, 1e-30, -0.5, -2])


def test_ties_favour_neither_low_nor_high_ids_and_do_not_depend_on_k():
    model, seeds = Fixed([0.0, -0.0] * 1000), one_basket(np.array([0]), 2000)
    tied = top_k(model, seeds, 200).items[0]
    assert 850 < tied.mean() < 1150
    assert 0.35 < (tied % 2).mean() < 0.65
    assert top_k(model, seeds, 7).items[0].tolist() == tied[:7].tolist()


def test_ranking_in_blocks_changes_nothing(trained, monkeypatch):
    whole = trained.run("itemknn").predict()
    monkeypatch.setattr(ranking, "SCORES_PER_BLOCK", 400)
    assert trained.run("itemknn").predict().equals(whole)


def test_scores_that_are_not_numbers_are_refused():
    with pytest.raises(InputError, match="not finite"):
        top_k(Fixed([1.0, float("nan"), 0.0]), one_basket(np.array([0]), 3), 2)
