import numpy as np
import pytest

from explorer.insight.cases import Case, bundle_case, complete_case
from explorer.insight.hyperedges import hyperedges, memberships
from explorer.insight.users import recommend_case, user_case


def test_a_test_case_agrees_with_the_predictions(trained):
    dataset, run = trained.dataset, trained.run("ramen")
    case = bundle_case(dataset, trained.completion.split, int(trained.completion.split.test.owners[0]))
    predicted = run.predict(len(dataset.items)).query("query_id == @dataset.bundle_ids[@case.bundle]")
    hits = predicted["candidate_id"].isin(dataset.item_ids[list(case.hidden)])
    completion = complete_case(run, case, 20)
    assert completion.hidden_ranks == predicted["rank"][hits].tolist()
    assert [one.hit for one in completion.suggestions] == hits.tolist()[:20]


def test_an_answer_is_hidden_again_when_it_leaves_the_seeds():
    added = Case((1,), (2, 3)).with_seed(2)
    assert (added.seeds, added.hidden, added.without_seed(2).hidden) == ((1, 2), (3,), (2, 3))


def test_suggestions_without_evidence_are_marked(trained):
    suggestions = complete_case(trained.run("itemknn"), Case(seeds=(0,)), 30).suggestions
    assert [one.by_lot for one in suggestions] == [one.score == 0 for one in suggestions]
    assert suggestions[-1].by_lot


def test_galleries_and_memberships_agree(trained):
    run = trained.run("ramen")
    shares = memberships(run, "text", [0, 1], range(len(trained.dataset.items)))
    assert shares.items.sum(1) == pytest.approx(1, abs=1e-5)
    found = hyperedges(run, trained.dataset, "text", 5)
    assert [one.size for one in found] == np.bincount(shares.items.argmax(1), minlength=len(found)).tolist()
    for number, hyperedge in enumerate(found):
        for item, share in hyperedge.strongest:
            assert (shares.items[item].argmax(), shares.items[item, number]) == (number, pytest.approx(share))


def test_a_users_offers_agree_with_predict_as_tested_and_with_recommend_when_live(trained):
    dataset, split, run = trained.dataset, trained.recommendation.split, trained.run("bunca")
    case = user_case(split, int(split.test.owners[0]))
    user = dataset.user_ids[case.user]
    predicted = run.predict(len(dataset.bundle_ids)).query("query_id == @user")
    tested, live = (recommend_case(run, case, 20, live) for live in (False, True))
    assert (
        tested.test_ranks
        == predicted["rank"][predicted["candidate_id"].isin(dataset.bundle_ids[case.test])].tolist()
    )
    assert [dataset.bundle_ids[offer.bundle] for offer in live.offers] == run.recommend(user, 20)[
        "bundle_id"
    ].tolist()
    for offer in tested.offers:
        assert sum(offer.parts.values()) == pytest.approx(offer.score, abs=1e-5)
