"""What holds for any data, on seeded random cases: readers, splits and metrics."""

import itertools

import numpy as np
import pandas as pd
import pytest
from test_readers import pairs

from explorer import Study
from explorer.data.readers import read_dataset
from explorer.data.sparse import entries, incidence, sizes
from explorer.evaluation.metrics import query_metrics, target_ranks

pytestmark = pytest.mark.parametrize("seed", range(20))
AWKWARD = [
    "007",
    "7",
    "7.0",
    "NA",
    "null",
    "1e5",
    "-1",
    "=A1",
    "a,b",
    "a;b",
    'say "hi"',
    "two\nlines",
    "é",
    "衬衫",
    "#N",
    "True",
]


def random_bundles(random, ids, count):
    return {
        (f"b{number}", item)
        for number in range(count)
        for item in random.choice(ids, random.integers(1, 7)).tolist()
    }


def test_any_ids_survive_any_way_of_saving_them(seed, tmp_path):
    random = np.random.default_rng(seed)
    expected = random_bundles(random, [one for one in AWKWARD if seed % 4 or one != "=A1"], 12)
    table = pd.DataFrame(sorted(expected) * 2, columns=["Bundle ID", " item_id "]).sample(
        frac=1, random_state=seed
    )
    if seed % 4 == 0:
        table.to_excel(tmp_path / "bundles.xlsx", index=False, startrow=random.integers(4))
    elif seed % 4 == 1:
        table.to_parquet(tmp_path / "bundles.parquet")
    else:
        text = table.to_csv(
            index=False, sep=random.choice([",", ";", "\t", "|"]), quoting=int(random.integers(2))
        )
        text = random.choice(["", "Export, week 3\n\n"]) + text
        (tmp_path / "bundles.csv").write_text(
            text, random.choice(["utf-8", "utf-8-sig"]), newline=random.choice(["\n", "\r\n"])
        )
    assert pairs(read_dataset(tmp_path)) == expected


def test_a_strict_split_loses_nothing_and_parts_no_twins(seed, write):
    random = np.random.default_rng(seed)
    rows = random_bundles(random, [f"i{n}" for n in range(400)], 120)
    rows |= {(f"{bundle}-again", item) for bundle, item in rows if bundle.endswith("7")}
    choices = {(f"u{random.integers(30)}", bundle) for bundle, _ in sorted(rows)}
    tables = {
        "bundles": (rows, ["bundle_id", "item_id"]),
        "user_bundles": (choices, ["user_id", "bundle_id"]),
    }
    study = Study(
        write(
            **{
                name: pd.DataFrame(sorted(one), columns=header).to_csv(index=False)
                for name, (one, header) in tables.items()
            }
        ),
        split_seed=seed,
    )
    split, bundles = study.completion.split, study.dataset.bundle_items
    sides = [split.train_rows, split.valid.owners, split.test.owners]
    assert sorted(np.concatenate(sides)) == list(range(bundles.shape[0]))
    for part in (split.valid, split.test):
        assert np.array_equal((part.seeds + part.targets).toarray(), bundles[part.owners].toarray())
        assert (
            np.array_equal(sizes(part.targets), sizes(bundles[part.owners]) // 2)
            and sizes(part.targets).all()
        )
    for first, second in itertools.combinations(sides, 2):
        shared = (bundles[first] @ bundles[second].T).toarray()
        union = sizes(bundles[first])[:, None] + sizes(bundles[second]) - shared
        assert not ((shared > 1) & (shared >= union / 2)).any()
    assert np.array_equal(
        sum(part.toarray() for part in study.recommendation.split.parts), study.dataset.user_bundles.toarray()
    )


def test_metrics_are_their_definitions(seed):
    random = np.random.default_rng(seed)
    queries, items, k = 8, 30, int(random.integers(1, 25))
    wanted = [set(random.choice(items, random.integers(1, 9)).tolist()) for _ in range(queries)]
    targets = incidence(
        np.repeat(range(queries), list(map(len, wanted))), [*itertools.chain(*wanted)], (queries, items)
    )
    ranked = np.stack([random.permutation(items) for _ in range(queries)])
    found = query_metrics(target_ranks(ranked, targets), entries(targets)[0], k)
    for query, answers in enumerate(wanted):
        hits = [place for place, item in enumerate(ranked[query, :k]) if item in answers]
        gain, ideal = (
            sum(1 / np.log2(place + 2) for place in one) for one in (hits, range(min(k, len(answers))))
        )
        assert (found["recall"][query], found["ndcg"][query]) == pytest.approx(
            (len(hits) / len(answers), gain / ideal)
        )
