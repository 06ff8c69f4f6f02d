import numpy as np
import pytest

from explorer import InputError
from explorer.evaluation.shortlist import Rules
from explorer.insight.cases import Case, bundle_case, complete_case
from explorer.insight.duels import duel
from explorer.insight.hyperedges import hyperedges, memberships
from explorer.insight.users import recommend_case, user_case


def test_a_test_case_agrees_with_the_predictions(trained):
    dataset, run = trained.dataset, trained.run("ramen")
    case = bundle_case(dataset, trained.completion.split, int(trained.completion.split.test.owners[0]))
    predicted = run.predict(len(dataset.items)).query("query_id == @dataset.bundle_ids[@case.bundle]")
    hits = predicted["candidate_id"].isin(dataset.item_ids[list(case.hidden)])
    completion = complete_case(run, dataset, case, 20, Rules())
    assert (
        sorted(pick.rank for pick in completion.ranking.find(case.hidden)) == predicted["rank"][hits].tolist()
    )
    assert [one.item in case.hidden for one in completion.suggestions] == hits.tolist()[:20]


def test_an_answer_is_hidden_again_when_it_leaves_the_seeds():
    added = Case((1,), (2, 3)).with_seed(2)
    assert (added.seeds, added.hidden, added.without_seed(2).hidden) == ((1, 2), (3,), (2, 3))


def test_suggestions_without_evidence_are_marked(trained):
    suggestions = trained.run("itemknn").suggest((0,), 30, Rules())
    assert [one.by_lot for one in suggestions] == [one.score == 0 for one in suggestions]
    assert suggestions[-1].by_lot


def test_galleries_and_memberships_agree(trained):
    run = trained.run("ramen")
    shares = memberships(run, "text", [0, 1], range(len(trained.dataset.items)))
    assert shares.items.sum(1) == pytest.approx(1, abs=1e-5)
    found = hyperedges(run, trained.dataset, "text")
    assert [len(one.items) for one in found] == np.bincount(
        shares.items.argmax(1), minlength=len(found)
    ).tolist()
    for number, hyperedge in enumerate(found):
        for item, share in zip(hyperedge.items, hyperedge.shares, strict=True):
            assert (shares.items[item].argmax(), shares.items[item, number]) == (number, pytest.approx(share))


def test_a_users_offers_agree_with_predict_as_tested_and_with_recommend_when_live(trained):
    dataset, split, run = trained.dataset, trained.recommendation.split, trained.run("bunca")
    case = user_case(split, int(split.test.owners[0]))
    user = dataset.user_ids[case.user]
    predicted = run.predict(len(dataset.bundle_ids)).query("query_id == @user")
    tested, live = (recommend_case(run, case, 20, live) for live in (False, True))
    assert (
        sorted(pick.rank for pick in tested.ranking.find(case.test))
        == predicted["rank"][predicted["candidate_id"].isin(dataset.bundle_ids[case.test])].tolist()
    )
    assert [dataset.bundle_ids[offer.item] for offer in live.offers] == run.recommend(user, 20)[
        "bundle_id"
    ].tolist()
    for offer, parts in zip(tested.offers, tested.parts, strict=True):
        assert sum(parts.values()) == pytest.approx(offer.score, abs=1e-5)


def test_an_edit_tells_what_rose_and_what_fell(trained):
    dataset, run = trained.dataset, trained.run("ramen")
    before, after = (
        run.complete(seeds, 90).set_index("item_id")["rank"] for seeds in (["i0"], ["i0", "i50"])
    )
    case = Case(tuple(dataset.item_rows(["i0"]).tolist())).with_seed(int(dataset.item_rows(["i50"])[0]))
    completion = complete_case(run, dataset, case, 10, Rules())
    assert {dataset.item_ids[item]: pick.rank for item, pick in completion.earlier.items()} == {
        item: before[item] for item in after.index[:10]
    }
    fallen = {dataset.item_ids[pick.item]: pick.rank for pick in completion.fallen}
    assert fallen == {item: after[item] for item in before.index[:10] if after[item] > 10} != {}


def test_undoing_an_edit_by_hand_restores_the_bundle():
    case = Case((1, 2), (3,), bundle=7).without_seed(1)
    assert (case.edited, case.with_seed(1).edited, case.with_seed(1).seeds) == (True, False, (1, 2))


def test_filters_keep_the_catalogues_order_and_ranks(trained):
    run, categories = trained.run("ramen"), trained.dataset.items["category"]
    whole = run.complete(["i0"], 90).assign(category=lambda table: categories[table["item_id"]].array)
    wanted = whole[whole["category"].isin(["kind 2", "kind 4"])][:5]
    assert run.complete(["i0"], 5, ["kind 2", "kind 4"])["rank"].tolist() == wanted["rank"].tolist()
    firsts = whole.drop_duplicates("category")["item_id"].tolist()
    assert run.complete(["i0"], 10, one_per_category=True)["item_id"].tolist() == firsts
    with pytest.raises(InputError, match="no category 'kind 9'"):
        run.complete(["i0"], categories="kind 9")


def test_step_by_step_scores_again_after_each_item(trained):
    run, seeds = trained.run("clhe"), ["i0", "i50"]
    steps = run.complete(seeds, 4, step_by_step=True)
    for _ in range(4):
        seeds = [*seeds, run.complete(seeds, 1)["item_id"][0]]
    assert (steps["item_id"].tolist(), steps["rank"].tolist()) == (seeds[2:], [1, 2, 3, 4])
    varied = run.complete(["i0"], 10, one_per_category=True, step_by_step=True)["item_id"]
    assert sorted(trained.dataset.items["category"][["i0", *varied]]) == [f"kind {n}" for n in range(6)]
    # ItemKNN knows of nothing outside the seed's theme, and does not go on by lot.
    assert len(trained.run("itemknn").complete(["i0"], 40, step_by_step=True)) == 14


def test_duels_agree_with_the_predictions(trained):
    test, dataset = trained.completion.split.test, trained.dataset
    run, rival = trained.run("mpcnet"), trained.run("content")
    ours, theirs = (one.predict(5).groupby("query_id")["candidate_id"].agg(set) for one in (run, rival))
    expected = {"wins": set(), "losses": set(), "disagreements": set()}
    for query, bundle in enumerate(dataset.bundle_ids[test.owners]):
        hidden = set(dataset.item_ids[test.targets[[query]].indices])
        lead = len(ours[bundle] & hidden) - len(theirs[bundle] & hidden)
        kinds = {
            "wins": lead > 0,
            "losses": lead < 0,
            "disagreements": len(ours[bundle] & theirs[bundle]) < 2.5,
        }
        for kind in filter(kinds.get, kinds):
            expected[kind].add(query)
    assert all(expected.values())
    assert {kind: set(duel(kind, run, rival, test, 5)) for kind in expected} == expected
