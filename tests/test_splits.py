import numpy as np
import pytest

from explorer import InputError, Study
from explorer.data import cooccurrence, sparse
from explorer.data.cooccurrence import cooccurrence_graph
from explorer.data.histories import containing
from explorer.data.sparse import incidence, members, sizes
from explorer.data.twins import similar_pairs


def table(header, baskets):
    return header + "\n" + "".join(f"{owner},{item}\n" for owner, items in baskets.items() for item in items)


def apart(count, size=4):
    """Bundles that share no item."""
    return {f"b{number}": [f"{number}-{place}" for place in range(size)] for number in range(count)}


def sides(study):
    split = study.completion.split
    parts = {"train": split.train_rows, "valid": split.valid.owners, "test": split.test.owners}
    return {study.dataset.bundle_ids[row]: side for side, rows in parts.items() for row in rows}


def leaks(study):
    return [leak.name for leak in study.completion.audit.leaks]


@pytest.mark.parametrize("protocol", ["strict", "published"])
def test_bundles_split_7_1_2_and_half_of_each_is_hidden(write, protocol):
    bundles = {name: items[: 1 + at % 7] for at, (name, items) in enumerate(apart(100, 7).items())}
    study = Study(write(bundles=table("bundle_id,item_id", bundles)), protocol)
    side = sides(study)
    assert [list(side.values()).count(name) for name in ("train", "valid", "test")] == [70, 10, 20]
    assert {side[name] for name, items in bundles.items() if len(items) == 1} == {"train"}
    for queries in (study.completion.split.valid, study.completion.split.test):
        whole = study.dataset.bundle_items[queries.owners]
        assert (queries.seeds + queries.targets != whole).nnz == 0
        assert sizes(queries.targets).tolist() == [max(1, size // 2) for size in sizes(whole)]


def test_the_split_follows_its_seed_and_not_the_order_of_rows(write):
    header, *rows = table("bundle_id,item_id", apart(50)).splitlines()
    folder = write(bundles="\n".join([header, *rows]))
    first = Study(folder).completion.split.fingerprint
    assert Study(folder, split_seed=1).completion.split.fingerprint != first
    assert Study(write(bundles="\n".join([header, *rows[::-1]]))).completion.split.fingerprint == first


@pytest.mark.parametrize("tie", ["items", "group", "buyer"])
def test_strict_keeps_twins_on_one_side_and_published_does_not(write, tie):
    bundles = apart(200)
    partner = {f"b{number}": f"b{number - 100}" for number in range(100, 200)}
    if tie == "items":  # Jaccard 3/6, the threshold itself
        bundles |= {name: [*bundles[other][:3], f"{name}-x", f"{name}-y"] for name, other in partner.items()}
    files = {"bundles": table("bundle_id,item_id", bundles)}
    if tie == "group":
        files["bundles"] = table(
            "bundle_id,group,item_id", {f"{b},{partner.get(b, b)}": i for b, i in bundles.items()}
        )
    if tie == "buyer":
        files["user_bundles"] = table(
            "bundle_id,user_id", {name: [partner.get(name, name)] for name in bundles}
        )
    strict, published = (Study(write(**files), protocol) for protocol in ("strict", "published"))
    side = sides(strict)
    assert all(side[name] == side[other] for name, other in partner.items())
    assert (len(strict.completion.split.test), leaks(strict), strict.completion.protocol) == (
        40,
        [],
        "strict",
    )
    assert leaks(published) == ["twins"]


def test_a_long_chain_ties_only_repeats_and_the_label_owns_up(write):
    chain = {f"b{number}": range(number, number + 4) for number in range(100)}
    repeats = {f"r{number}": range(number, number + 4) for number in range(100)}
    study = Study(write(bundles=table("bundle_id,item_id", chain | repeats)))
    side = sides(study)
    assert all(side[f"b{number}"] == side[f"r{number}"] for number in range(100))
    assert (len(study.completion.split.test), study.completion.protocol) == (40, "strict (leaks found)")


@pytest.mark.parametrize("linked", [True, False])
def test_strict_withholds_histories_that_restate_held_out_bundles(write, linked):
    bundles = apart(100)
    files = {
        "bundles": table("bundle_id,item_id", bundles),
        "user_items": table("user_id,item_id", {name: [*items, "extra"] for name, items in bundles.items()}),
    }
    if linked:
        files["user_bundles"] = table("user_id,bundle_id", {name: [name] for name in bundles})
    strict, published = (Study(write(**files), protocol) for protocol in ("strict", "published"))
    assert (leaks(published), published.completion.audit.reproduced_share) == (["history"], 1)
    assert published.inspect()["audit"]["copurchase"]["recall@20"] == 1
    assert (leaks(strict), strict.completion.audit.withheld_pairs, strict.completion.audit.unseen_share) == (
        [],
        30 * 4,
        1,
    )
    for name, side in sides(strict).items():
        kept = strict.dataset.item_ids[
            members(strict.completion.split.history, strict.dataset.user_ids.get_loc(name))
        ]
        assert set(kept) == {"extra", *(bundles[name] if side == "train" else [])}


@pytest.mark.parametrize(("size", "withheld"), [(2, 0), (6, 30 * 6)])
def test_with_links_a_strangers_history_counts_only_beyond_chance(write, size, withheld):
    bundles = apart(100, size)
    folder = write(
        bundles=table("bundle_id,item_id", bundles),
        user_items=table("user_id,item_id", bundles),
        user_bundles=table("user_id,bundle_id", {"fan": bundles, "other fan": bundles}),
    )
    assert Study(folder).completion.audit.withheld_pairs == withheld


@pytest.mark.parametrize("seed", range(3))
def test_the_search_for_twins_misses_none(seed):
    random = np.random.default_rng(seed)
    left, right = (
        random.random((300, 16)) < random.random((300, 1)) * np.linspace(1, 0.05, 16) for _ in range(2)
    )
    shared = left.astype(int) @ right.T
    expected = (shared > 1) & (2 * shared >= left.sum(1)[:, None] + right.sum(1) - shared)
    found = similar_pairs(*(incidence(*side.nonzero(), side.shape) for side in (left, right)))
    assert np.array_equal(incidence(*found, shared.shape).toarray(), expected)


def test_too_few_bundles_can_be_inspected_but_not_trained(write):
    study = Study(write(bundles=table("bundle_id,item_id", apart(2))))
    assert study.inspect()["bundles"] == 2
    with pytest.raises(InputError, match="Each part needs some"):
        study.train("popularity")


@pytest.mark.parametrize("min_count", [None, 1, 7])
def test_the_graph_is_the_thresholded_cooccurrence_whatever_the_block_size(min_count, monkeypatch):
    monkeypatch.setattr(sparse, "PRODUCTS_PER_BLOCK", 3000)
    monkeypatch.setattr(cooccurrence, "LEAST_BAND", 1)
    dense = np.random.default_rng(0).random((300, 120)) < np.tile([0.3, 0.12, 0.1, 0.01], 30)
    counts = dense.T.astype(int) @ dense
    np.fill_diagonal(counts, 0)
    graph, threshold = cooccurrence_graph(incidence(*dense.nonzero(), dense.shape), min_count)
    assert np.array_equal(graph.toarray(), counts >= threshold)
    nearest = min(
        range(1, 25), key=lambda one: abs(np.log((counts >= one).sum() / 120 / cooccurrence.EDGES_PER_ITEM))
    )
    assert threshold == (min_count or nearest)


def test_the_histories_that_hold_a_whole_bundle_are_all_found(monkeypatch):
    monkeypatch.setattr(sparse, "PRODUCTS_PER_BLOCK", 200)
    random = np.random.default_rng(0)
    history, bundles = random.random((80, 20)) < 0.5, random.random((60, 20)) < 0.15
    found = containing(*(incidence(*one.nonzero(), one.shape) for one in (history, bundles)))
    expected = (history.astype(int) @ bundles.T == bundles.sum(1)) & bundles.any(1)
    assert np.array_equal(found.toarray(), expected) and not bundles.any(1).all()
