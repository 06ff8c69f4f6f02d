import numpy as np
import pytest
import torch

from explorer import InputError, Study
from explorer.data.readers import read_dataset
from explorer.figures.hyperedges import diagram_figure
from explorer.insight.hyperedges import Hyperedge, Memberships
from explorer.insight.item_map import item_map
from explorer.insight.labels import ItemLabel
from explorer.insight.traits import Traits
from explorer.places import SAMPLE


def test_a_group_is_named_by_what_it_holds_and_a_random_one_is_not():
    dataset = read_dataset(SAMPLE)
    traits, items = Traits(dataset), dataset.items
    beach = traits.of(np.flatnonzero(items["style"] == "beach"))[0]
    assert (beach.name, beach.share, beach.overall) == (
        "style beach",
        1,
        pytest.approx((items["style"] == "beach").mean()),
    )
    names = [one.name for one in traits.of(np.flatnonzero(items["category"] == "necklace"))]
    assert (names[0], "“necklace”" in names) == ("necklace", False)
    assert traits.of(np.flatnonzero(items["title"].str.contains("hiking")))[0].name == "“hiking”"
    random = np.random.default_rng(0)
    assert sum(bool(traits.of(random.permutation(len(items))[:75])) for _ in range(200)) <= 2


def test_empty_collapsed_and_diffuse_hyperedges_are_called_so(trained):
    study = Study(trained.dataset.source, workspace=trained.workspace)
    model = study.run("ramen").model
    image, text = torch.zeros(90, 8), 0.01 * torch.eye(8)[torch.arange(90) % 8]
    image[:80, 0], image[80:89, 1], image[89:, 2] = 5, 5, 5
    model.catalogue |= {"image.dependency": image, "text.dependency": text}
    table = study.hyperedges("ramen")
    assert table["state"].tolist() == ["collapsed", "", "nearly empty", *["empty"] * 5, *["diffuse"] * 8]
    assert (table["size"][:4].tolist(), table["item_ids"][2]) == ([80, 9, 1, 0], ["i89"])
    with pytest.raises(InputError, match="no hyperedges"):
        study.hyperedges("clhe")


def test_the_diagram_joins_each_item_to_its_own_hyperedges():
    labels = [ItemLabel(name, name, "", None) for name in ("hat", "<b>$x$")]
    found = [Hyperedge(f"Text {n}", np.array([n]), np.ones(1), [], "") for n in (1, 2, 3)]
    shares = Memberships(np.array([0, 0, 1.0]), np.array([[0.05, 0, 0.95], [0.7, 0, 0.3]]))
    figure = diagram_figure("Bundle", labels, ["", "Hidden"], shares, found)
    boxes = {one.x: one.text[3:9] for one in figure.layout.annotations if "bundle " in one.text}
    links = {
        (one.hovertext.split("<br>")[0], boxes[one.x[-1]], one.line.dash)
        for one in figure.data
        if one.hovertext
    }
    odd = "&lt;b&gt;&#36;x&#36;"
    assert links == {("hat", "Text 3", "solid"), (odd, "Text 1", "dot"), (odd, "Text 3", "dot")}


def test_the_map_keeps_clusters_together_beyond_its_landmarks(tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.insight.item_map.LANDMARKS", 120)
    torch.manual_seed(0)
    cluster = torch.arange(400) % 4
    embeddings = torch.eye(16)[cluster] + 0.05 * torch.randn(400, 16)
    places = item_map(embeddings, tmp_path)
    centres = np.stack([places[cluster == at].mean(0) for at in range(4)])
    assert np.linalg.norm(places[:, None] - centres, axis=2).argmin(1).tolist() == cluster.tolist()
    next((tmp_path / "maps").iterdir()).write_bytes(b"damaged")
    assert np.array_equal(item_map(embeddings, tmp_path), places)
