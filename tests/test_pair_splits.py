"""The split of user-bundle pairs, and its audit."""

import json

import numpy as np
import pytest
from test_splits import apart, table

from explorer import InputError, Study
from explorer.cli import main
from explorer.data import cooccurrence
from explorer.data.cooccurrence import cooccurrence_graph
from explorer.data.sparse import entries, incidence, members

BUNDLES = apart(40)
CHOICES = {f"u{user}": [f"b{(user + 3 * step) % 40}" for step in range(10)] for user in range(30)}


def folder(write, bundles=BUNDLES, choices=CHOICES, history=None):
    tables = {
        "bundles": table("bundle_id,item_id", bundles),
        "user_bundles": table("user_id,bundle_id", choices),
    }
    return write(**tables, **({"user_items": table("user_id,item_id", history)} if history else {}))


def sides(study):
    dataset = study.dataset
    return {
        (dataset.user_ids[user], dataset.bundle_ids[bundle]): side
        for side, pairs in study.recommendation.split.parts._asdict().items()
        for user, bundle in zip(*entries(pairs), strict=True)
    }


def leaks(study):
    return [leak.name for leak in study.recommendation.audit.leaks]


def test_pairs_split_7_1_2_whatever_the_order_of_rows(write):
    study = Study(folder(write))
    side = sides(study)
    assert [list(side.values()).count(name) for name in ("train", "valid", "test")] == [210, 30, 60]
    assert side != sides(Study(folder(write), split_seed=1))
    assert side == sides(
        Study(folder(write, choices={user: CHOICES[user][::-1] for user in reversed(CHOICES)}))
    )
    audit = study.recommendation.audit
    assert audit.evaluable_users == len({user for (user, _), name in side.items() if name == "test"})
    assert (audit.label, audit.unrankable) == ("strict", None)


@pytest.mark.parametrize("tie", ["items", "group"])
def test_a_users_twins_stay_on_one_side_under_strict(write, tie):
    twins = {
        f"{name}'": [*items[:3], f"{name}-new"] if tie == "items" else [f"{name}-new"]
        for name, items in BUNDLES.items()
    }
    data = folder(
        write, BUNDLES | twins, {user: [*own, *(f"{one}'" for one in own)] for user, own in CHOICES.items()}
    )
    if tie == "group":
        rows = [
            f"{name},{item},{name.rstrip(chr(39))}\n"
            for name, items in (BUNDLES | twins).items()
            for item in items
        ]
        write(bundles="bundle_id,item_id,group\n" + "".join(rows))
    strict = Study(data)
    side = sides(strict)
    assert all(name == side[user, bundle.rstrip("'")] for (user, bundle), name in side.items())
    assert (
        len({side[user, "b12"] for user in CHOICES if "b12" in CHOICES[user]}) > 1
    )  # other users' are not tied
    assert (leaks(strict), leaks(Study(data, "published"))) == ([], ["twins"])


def test_strict_withholds_only_the_items_that_restate_a_users_held_out_bundles(write):
    bundles = {name: [*items, "bag"] for name, items in BUNDLES.items()}
    history = {
        user: ["own", *(item for name in own for item in bundles[name])] for user, own in CHOICES.items()
    }
    data = folder(write, bundles, history=history)
    published, strict = Study(data, "published"), Study(data)
    assert (leaks(published), published.recommendation.audit.reproduced_share) == (["history"], 1)
    assert published.recommendation.split.history.nnz == published.dataset.user_items.nnz
    assert (leaks(strict), strict.recommendation.audit.withheld_pairs) == ([], 90 * 4)
    side, dataset = sides(strict), strict.dataset
    for user, own in CHOICES.items():
        expected = {"own", *(item for name in own if side[user, name] == "train" for item in bundles[name])}
        kept = members(strict.recommendation.split.history, dataset.user_row(user))
        assert set(dataset.item_ids[kept]) == expected


def test_a_history_that_holds_parts_of_bundles_is_left_whole(write):
    history = {user: [item for name in own for item in BUNDLES[name][:3]] for user, own in CHOICES.items()}
    data = folder(write, history=history)
    assert (
        Study(data).recommendation.split.fingerprint
        == Study(data, "published").recommendation.split.fingerprint
    )


def test_a_supplied_split_is_kept_and_one_that_repeats_pairs_is_never_plain_strict(trained, crosscbr_folder):
    split = trained.recommendation.split
    train, valid, test = split.parts
    kept = Study(crosscbr_folder("kept", split.bundle_items, split.history, split.parts), split_seed=5)
    assert (kept.recommendation.split.fingerprint, kept.recommendation.protocol) == (
        split.fingerprint,
        "strict",
    )
    leaky = Study(crosscbr_folder("leaky", split.bundle_items, split.history, (train + test, valid, test)))
    leaky.train("bundle-popularity")
    assert (
        leaky.leaderboard()["protocol"].tolist() == [leaky.inspect()["protocol"]] == ["strict (leaks found)"]
    )


def test_bundles_with_one_buyer_each_get_an_explanation_and_no_leaderboard(write, capsys, caplog):
    data = folder(write, choices={f"u{user}": [f"b{4 * user + at}" for at in range(4)] for user in range(10)})
    assert main(["train", str(data), "--set", "epochs=1"]) == 0
    assert "no recommendation model is trained unless named" in caplog.text
    study = Study(data)
    assert study.stored_runs("recommendation") == []
    study.train("bundle-popularity")
    assert set(study.leaderboard()["task"]) == {"completion"}
    for command in ("evaluate", "inspect"):
        assert main([command, str(data)]) == 0
        text = capsys.readouterr().out
        assert "no leaderboard for recommendation: in 100% of test pairs" in text
        assert "bundle-popularity" not in text
    main(["inspect", str(data), "--json"])
    assert json.loads(capsys.readouterr().out)["recommendation"]["audit"]["cold_share"] == 1


def test_too_few_pairs_stop_recommendation_alone(write, capsys):
    data = folder(write, choices={"u": ["b1", "b2"]})
    with pytest.raises(InputError, match="Each part needs some"):
        Study(data).train("bunca")
    assert main(["train", str(data), "--set", "epochs=1"]) == 0


def test_data_without_user_bundles_cannot_recommend(write, capsys):
    data = write(bundles=table("bundle_id,item_id", BUNDLES))
    assert Study(data).inspect()["recommendation"] is None
    with pytest.raises(InputError, match="bunca needs user-bundle pairs"):
        Study(data).train("bunca")
    assert main(["recommend", str(data), "u1"]) == 2
    assert "needs user-bundle pairs" in capsys.readouterr().err


def test_a_graph_whose_counts_all_tie_does_not_grow_huge(monkeypatch):
    monkeypatch.setattr(cooccurrence, "HUGE_EDGES", 1000)
    everyone = incidence(np.zeros(200), np.arange(200), (1, 200))
    graph, count = cooccurrence_graph(everyone, None, budget=100)
    assert (graph.nnz, count) == (0, 2)
    assert cooccurrence_graph(everyone[:, :30], None, budget=100)[0].nnz == 30 * 29
