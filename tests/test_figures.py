"""What the printed figures say."""

import io
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from explorer import InputError, Study
from explorer.data.photos import open_photo
from explorer.figures.paper import fonts
from explorer.figures.paper.sheet import Photo, Shape, Text
from explorer.figures.recipe import SIZE_NAMES
from explorer.places import SAMPLE

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def wardrobe(tmp_path_factory):
    """The sample, for its photos, with runs that are quick to train."""
    study = Study(SAMPLE, workspace=tmp_path_factory.mktemp("wardrobe"))
    study.train("ramen", name="quick", epochs=2, gamma=0.8)
    for model, settings in (("mpcnet", {"epochs": 3}), ("itemknn", {}), ("popularity", {})):
        study.train(model, **settings)
    for damping in (0, 1):
        study.train("itemknn", seed_damping=damping)
    return study


def named_shapes(figure):
    """The points of each named shape, as the SVG file has them."""
    groups = ElementTree.fromstring(figure.file("svg")).iter(f"{SVG}g")
    paths = {group.get("id"): group.find(f"{SVG}path") for group in groups}
    return {
        name: np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)
        for name, path in paths.items()
        if path is not None and "-" in name
    }


def tiles_in_reading_order(figure, study):
    ids = {"item": study.dataset.item_ids, "bundle": study.dataset.bundle_ids}
    found = [(*points.min(0)[::-1].round(), name.split("-")) for name, points in named_shapes(figure).items()]
    return [(look, ids[kind][int(row)]) for *_, (look, kind, row, _) in sorted(found)]


def svg_texts(figure):
    return [text.text for text in ElementTree.fromstring(figure.file("svg")).iter(f"{SVG}text")]


def overlap(one, other):
    return all(
        min(a + length, b + other_length) - max(a, b) > 0.3
        for a, length, b, other_length in (
            (one.x, one.width, other.x, other.width),
            (one.y, one.height, other.y, other.height),
        )
    )


def assert_legible(figure):
    sheet = figure.sheet
    texts, photos = ([mark for mark in sheet.marks if isinstance(mark, kind)] for kind in (Text, Photo))
    assert min(text.size for text in texts) >= 6
    for box in (mark.box for mark in texts + photos):
        assert -sheet.margin <= box.x <= box.x + box.width <= sheet.width + sheet.margin
        assert -sheet.margin <= box.y <= box.y + box.height <= sheet.height + sheet.margin
    for marks in (texts, photos):
        assert [pair for pair in combinations(marks, 2) if overlap(pair[0].box, pair[1].box)] == []
    for shape in sheet.marks:
        if isinstance(shape, Shape) and (shape.name or "").startswith("arrow"):
            for box in (photo.box for photo in photos):
                assert not any(
                    box.x < at.real < box.x + box.width and box.y < at.imag < box.y + box.height
                    for at in shape.points
                )


@pytest.mark.parametrize(
    ("runs", "size"), [(["clhe", "itemknn"], "one-column"), (["bunca", "bpr"], "two-column")]
)
def test_the_framed_tiles_are_the_hits_in_rank_order(trained, runs, size):
    figure = trained.figure("showcase", runs, count=1, k=5, size=size)
    pin, track = figure.recipe.cases[0], trained.track(figure.recipe.task)
    (owners, candidates), test = trained.dataset.task_ids(track.task), track.split.test
    query = test.place_of(owners.get_loc(pin.user or pin.bundle))
    seeds, hidden = (candidates[part[[query]].indices].tolist() for part in (test.seeds, test.targets))
    expected = [("plain", one) for one in seeds] + [("hidden", one) for one in hidden]
    for run in runs:
        top = trained.run(run).predict(5)
        ranked = top["candidate_id"][top["query_id"] == (pin.user or pin.bundle)]
        expected += [("hit" if one in hidden else "plain", one) for one in ranked]
    assert tiles_in_reading_order(figure, trained) == expected
    assert "hit" in dict(expected)


def test_each_tile_holds_its_own_photo_whole_and_at_its_true_aspect(write):
    colours = {f"i{n}": (8 * n, 255 - 8 * n, 90) for n in range(30)}
    folder = write(
        bundles="bundle_id,item_id\n"
        + "".join(f"{n},i{(n * step) % 30}\n" for n in range(1, 60) for step in (1, 7, 11)),
        items="item_id,image\n" + "".join(f"{item},{item}.png\n" for item in colours),
    )
    for item, colour in colours.items():
        Image.new("RGB", (600, 900), colour).save(folder / f"{item}.png")
    study = Study(folder)
    study.train("popularity")
    figure = study.figure("showcase", k=3, count=1)
    picture = Image.open(io.BytesIO(figure.file("png")))
    for name, points in named_shapes(figure).items():
        centre = (points.min(0) + points.max(0)) / 2 * picture.width / 504
        assert picture.getpixel(tuple(centre))[:3] == colours[study.dataset.item_ids[int(name.split("-")[2])]]
    assert {
        round(mark.box.height / mark.box.width, 6) for mark in figure.sheet.marks if isinstance(mark, Photo)
    } == {1.5}
    assert set(re.findall(rb"/Width (\d+)\s+/Height (\d+)", figure.file("pdf"))) == {(b"600", b"900")}


@pytest.mark.parametrize("size", SIZE_NAMES)
def test_arrows_run_from_sender_to_receiver_with_their_own_weight(wardrobe, size):
    figure = wardrobe.figure("influence", size=size, measure="weight")
    weights = wardrobe.item_weights(figure.recipe.runs[0]).set_index(["sender", "receiver"])["weight"]
    shapes, ids = named_shapes(figure), wardrobe.dataset.item_ids
    centres = {int(name.split("-")[2]): points.mean(0) for name, points in shapes.items() if "-item-" in name}
    labels = [
        mark for mark in figure.sheet.marks if isinstance(mark, Text) and re.match(r"<?[01]\.\d", mark.text)
    ]
    arrows = [
        mark
        for mark in figure.sheet.marks
        if isinstance(mark, Shape) and (mark.name or "").startswith("arrow")
    ]
    assert len(arrows) == len(labels) >= 6
    for arrow, label in zip(arrows, labels, strict=True):
        sender, receiver = map(int, re.findall(r"\d+", arrow.name))
        ends = shapes[arrow.name][0], shapes[f"head-of-{arrow.name}"][0]
        nearest = [min(centres, key=lambda item: np.hypot(*(centres[item] - end))) for end in ends]
        assert nearest == [sender, receiver]
        weight = weights[ids[sender], ids[receiver]]
        assert float(label.text.split()[0].lstrip("<")) == pytest.approx(weight, abs=0.011)
        assert np.abs(np.array(arrow.points) - label.box.centre).min() < 3
        assert arrow.dash == ("solid" if weight >= 0.5 else "dashdot")


def test_galleries_show_each_hyperedges_surest_items(wardrobe):
    figure = wardrobe.figure("hyperedges", modality="text", k=4)
    table = wardrobe.hyperedges("quick").query("hyperedge.str.startswith('Text')")
    expected = [item for items in table["item_ids"] for item in items[:4]]
    assert [item for _, item in tiles_in_reading_order(figure, wardrobe)] == expected


@pytest.mark.parametrize("size", SIZE_NAMES)
@pytest.mark.parametrize("items", [2, 3, 5, 8, 12])
def test_nothing_overlaps_or_is_cut_off(wardrobe, size, items):
    popular = wardrobe.dataset.item_ids[np.argsort(-wardrobe.dataset.item_popularity, kind="stable")]
    cases = [{"add": popular[:items].tolist()}]
    assert_legible(
        wardrobe.figure(
            "showcase", ["quick", "itemknn-seed_damping=0.0"], cases=cases, size=size, titles=True
        )
    )
    assert_legible(wardrobe.figure("influence", cases=cases, size=size, pairs=15))
    assert_legible(wardrobe.figure("hyperedges", cases=cases, size=size))


@pytest.mark.parametrize("size", SIZE_NAMES)
def test_charts_print_the_comparisons_figures(wardrobe, size):
    board = wardrobe.compare(k=5).leaderboard.set_index("run")["recall@5"]
    charts = {kind: wardrobe.figure(kind, k=5, size=size) for kind in ("leaderboard", "ablation")}
    for chart in charts.values():
        assert_legible(chart)
    assert [text for text in svg_texts(charts["leaderboard"]) if re.fullmatch(r"0\.\d{3}", text)] == [
        f"{value:.3f}" for value in board
    ]
    dots = named_shapes(charts["leaderboard"])
    assert np.corrcoef([dots[f"point-{row}"][0, 0] for row in range(len(board))], board)[
        0, 1
    ] == pytest.approx(1)
    board = wardrobe.compare(k=5, variants=True).leaderboard.set_index("run")["recall@5"]
    change = board["itemknn-seed_damping=1.0"] - board["itemknn"]
    assert f"{change:+z.3f}".replace("-", "\N{MINUS SIGN}") in svg_texts(charts["ablation"])


def test_a_sensitivity_chart_runs_by_value_and_marks_the_default(shop):
    study = Study(shop)
    runs = {alpha: study.train("mpcnet", alpha=alpha) for alpha in (0.9, 0.5, 0.1)}
    figure = study.figure("sensitivity", k=10, metric="ndcg")
    assert_legible(figure)
    dots = [mark for mark in figure.sheet.marks if isinstance(mark, Shape) and mark.name]
    scores = [runs[alpha].record.test["ndcg@10"] for alpha in sorted(runs)]
    assert np.corrcoef([-dot.points[0].imag for dot in dots], scores)[0, 1] == pytest.approx(1)
    assert [dot.fill != "#ffffff" for dot in dots] == [False, True, False]


def titled(write, title):
    bundles = "bundle_id,item_id\n" + "".join(f"{n},a{n}\n{n},b{n}\n" for n in range(30))
    items = pd.DataFrame({"item_id": [f"{kind}{n}" for n in range(30) for kind in "ab"], "title": title})
    study = Study(write(bundles=bundles, items=items.to_csv(index=False)))
    study.train("popularity")
    return study


def test_signs_print_as_themselves_and_long_titles_wrap(write):
    figure = titled(write, "$5 & 10% a_b $x^2$ <b>\x07 " + "long " * 40).figure("showcase", count=1)
    assert_legible(figure)
    words = " ".join(svg_texts(figure))
    assert "$5 & 10% a_b $x^2$ <b> long" in words
    assert "…" in words
    assert b"font/woff;base64" in figure.file("svg")
    assert b"/FontFile2" in figure.file("pdf")


def test_chinese_prints_or_the_font_is_named(write, monkeypatch):
    study = titled(write, "夏季新款女士连衣裙" * 3)
    if fonts.family_of("裙"):
        figure = study.figure("showcase", count=1)
        assert_legible(figure)
        assert "连衣裙" in "".join(svg_texts(figure))
    monkeypatch.setattr(fonts, "family_of", lambda letter: fonts.MAIN if letter.isascii() else None)
    with pytest.raises(InputError, match="Install WenQuanYi Micro Hei"):
        study.figure("showcase")


@pytest.mark.parametrize("size", SIZE_NAMES)
def test_long_run_names_print_whole(shop, size):
    study = Study(shop)
    names = [f"GraphTransformer_large_contrastive_lr1e-3_temp0.2_v{n}" for n in (0, 1)]
    for damping, name in enumerate(names):
        study.train("itemknn", name=name, seed_damping=damping)
    for figure in (
        study.figure("showcase", names, rule="random", size=size),
        study.figure("leaderboard", names, size=size),
    ):
        assert_legible(figure)
        assert all(name in "".join(svg_texts(figure)) for name in names)


def test_a_16_bit_photo_keeps_its_shades(tmp_path):
    Image.fromarray(np.full((4, 4), 20_000, np.uint16)).save(tmp_path / "grey.png")
    assert open_photo(tmp_path / "grey.png").getpixel((0, 0)) == (78, 78, 78)


def test_what_cannot_fit_is_refused_and_not_shrunk(wardrobe):
    with pytest.raises(InputError, match="too tall"):
        wardrobe.figure("showcase", rule="random", count=8, size="slide")


def test_a_completion_shows_itself_as_photos_until_it_is_changed(wardrobe):
    table = wardrobe.run("itemknn").complete(["sku-12"])
    assert Image.open(io.BytesIO(table._repr_mimebundle_()["image/jpeg"])).width > 800
    assert type(table.head()) is pd.DataFrame
    table["note"] = "mine"
    assert "mine" in table._repr_mimebundle_()["text/html"]
