"""What every recommender must do. One in MODELS is tested here without further ado."""

import numpy as np
import pytest
import torch
from pandas.testing import assert_frame_equal
from test_model_contract import brief

from explorer import InputError, Study
from explorer.data.sparse import entries, members
from explorer.models import MODELS, configure
from explorer.models.capabilities import ShowsScoreParts
from explorer.progress import terminal_bar
from explorer.training.loop import fit

pytestmark = pytest.mark.parametrize(
    "model", [name for name, model in MODELS.items() if model.task == "recommendation"]
)


def test_a_stored_run_scores_as_the_fitted_model_did(shop, model):
    study = Study(shop, device="cpu")
    study.train(model, seed=4, name="kept", **brief(model))
    split = study.recommendation.split
    config = configure(model, brief(model))
    fitted = fit(MODELS[model], config, split.view, split.valid, 4, study.device, terminal_bar).model
    users = torch.as_tensor(split.test.owners)
    assert torch.equal(Study(shop).run("kept").model.score(users), fitted.score(users))


def test_a_user_scores_the_same_alone_and_in_a_batch(trained, model):
    scorer, users = trained.run(model).model, torch.as_tensor(trained.recommendation.split.test.owners)
    alone = torch.cat([scorer.score(user[None]) for user in users])
    torch.testing.assert_close(scorer.score(users), alone, atol=1e-4, rtol=1e-4)


def test_recommend_masks_every_known_bundle_and_predict_only_the_training_ones(trained, model):
    dataset, split, run = trained.dataset, trained.recommendation.split, trained.run(model)
    row = split.test.owners[0]
    user, everything = dataset.user_ids[row], set(dataset.bundle_ids)
    known, seen = (
        set(dataset.bundle_ids[members(pairs, row)]) for pairs in (dataset.user_bundles, split.train)
    )
    table = run.recommend(user, k=1000)
    assert list(table.columns) == ["rank", "bundle_id", "score"]
    assert sorted(table["bundle_id"]) == sorted(everything - known)
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    assert table["score"].is_monotonic_decreasing
    predicted = run.predict(k=1000)
    assert set(predicted["query_id"]) == set(dataset.user_ids[split.test.owners])
    assert sorted(predicted.query("query_id == @user")["candidate_id"]) == sorted(everything - seen)


def test_the_stored_recall_is_that_of_the_predictions(trained, model):
    dataset, run = trained.dataset, trained.run(model)
    users, bundles = entries(trained.recommendation.split.parts.test)
    predicted = set(run.predict(20)[["query_id", "candidate_id"]].itertuples(index=False, name=None))
    found = np.array(
        [pair in predicted for pair in zip(dataset.user_ids[users], dataset.bundle_ids[bundles], strict=True)]
    )
    assert run.record.test["recall@20"] == pytest.approx(
        np.mean([found[users == user].mean() for user in set(users)])
    )


def test_score_parts_add_up_to_the_recommended_scores(trained, model):
    run = trained.run(model)
    table = run.recommend("u3")
    if not issubclass(run.model_type, ShowsScoreParts):
        with pytest.raises(InputError, match="have no parts"):
            run.score_parts("u3", table["bundle_id"])
        return
    parts = run.score_parts("u3", table["bundle_id"]).set_index("bundle_id")
    assert parts.drop(columns="score").sum(axis=1).tolist() == pytest.approx(
        table["score"].tolist(), abs=1e-5
    )


def test_an_unknown_user_and_the_wrong_task_are_named(trained, model):
    with pytest.raises(InputError, match="no user 'nope'"):
        trained.run(model).recommend("nope")
    with pytest.raises(InputError, match="Choose a model that completes partial bundles"):
        trained.run(model).complete(["i1"])


def test_a_user_that_the_model_never_saw_gets_no_random_list(trained, model):
    run = trained.run(model)  # u239 has items, but no bundle
    if model in ("bundle-blend", "bunca", "crosscbr", "bundle-popularity", "bundlegt", "multicbr", "dcbr"):
        assert len(run.recommend("u239")) == 10
    else:
        with pytest.raises(InputError, match="knows nothing of user 'u239'"):
            run.recommend("u239")


def test_the_planted_themes_are_found(trained, model):
    recall = trained.run(model).record.test["recall@20"]
    assert recall < 0.3 if model == "bundle-popularity" else recall > 0.7


def test_predictions_do_not_depend_on_the_test_answers(trained, model, crosscbr_folder):
    split = trained.recommendation.split
    train, valid, test = split.parts
    shifted = test[:, np.roll(np.arange(test.shape[1]), 1)]
    true, replaced = (
        Study(
            crosscbr_folder(name, split.bundle_items, split.history, (train, valid, answers)), "published"
        ).train(model, **brief(model))
        for name, answers in (("true", test), ("replaced", shifted))
    )
    assert true.record.test != replaced.record.test
    assert_frame_equal(true.predict(), replaced.predict(), check_exact=True)
