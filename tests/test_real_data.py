"""Checks on the public datasets, which skip where those are absent."""

import pytest

from explorer import Study


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("mango", ("CLHE", 9222, 7291, 0, 9222)),
        ("Youshu", ("CrossCBR", 32770, 4771, 8039, 0)),
        ("bundlerec/food", ("BundleRec", 3767, 1784, 879, 0)),
        ("fixed/electronic-strict", ("CLHE", 3499, 1750, 888, 0)),
    ],
)
def test_datasets_read_whole_and_are_clean_under_strict(real_data, name, counts):
    report = Study(real_data / name).inspect()
    assert tuple(report[key] for key in ("layout", "items", "bundles", "users", "items_with_photo")) == counts
    assert (report["protocol"], report["leaks"]) == ("strict", [])


def test_electronic_has_both_leaks_until_strict_closes_them(real_data):
    published = Study(real_data / "bundlerec/electronic", "published").inspect()
    assert [(leak["task"], leak["name"]) for leak in published["leaks"]] == [
        (task, name) for task in ("completion", "recommendation") for name in ("history", "twins")
    ]
    assert "no training user" in published["recommendation"]["no_leaderboard"]
    assert published["audit"]["copurchase"]["recall@20"] > 0.9
    assert Study(real_data / "bundlerec/electronic").train("copurchase").record.test["recall@20"] < 0.1


def test_a_supplied_split_with_twins_is_never_plain_strict(real_data):
    study = Study(real_data / "fixed/electronic-published")
    study.train("popularity")
    assert study.leaderboard()["protocol"].tolist() == ["strict (leaks found)"]


def test_youshus_supplied_split_is_the_same_under_both_protocols(real_data):
    strict, published = (Study(real_data / "Youshu", protocol) for protocol in ("strict", "published"))
    assert strict.recommendation.split.fingerprint == published.recommendation.split.fingerprint
    assert strict.recommendation.audit.evaluable_users == 2959
    assert strict.train("bundle-popularity").record.test["recall@20"] == pytest.approx(0.2032, abs=0.001)
