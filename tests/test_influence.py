"""From a model's edge weights to the graph, the matrix and the drawn figure."""

import numpy as np
import pytest
import torch

from explorer import InputError, Study
from explorer.data.sparse import incidence
from explorer.data.view import TrainingView
from explorer.evaluation.statistics import high_influence_items
from explorer.figures.influence import influence_figure, weight_text
from explorer.insight.influence import Influence, edge_weights
from explorer.insight.influence_graph import (
    MOST_ITEMS,
    Limits,
    best_connected,
    bundle_graph,
    item_graph,
    weight_matrix,
)
from explorer.insight.labels import ItemLabel
from explorer.models import MODELS, configure
from explorer.models.base import Shape
from explorer.models.capabilities import EdgeWeights

# INTO[i][j] is the weight of j -> i. Item 4 has no neighbour.
INTO = {0: {1: 0.1, 2: 0.6, 3: 0.3}, 1: {0: 1.0}, 2: {0: 0.5, 3: 0.5}, 3: {0: 0.8, 2: 0.2}, 4: {}}
EVEN = {item: dict.fromkeys(row, 1 / max(1, len(row))) for item, row in INTO.items()}
# It does to the small shop in one epoch what the published decay does to Youshu in many.
HEAVY_DECAY = {
    "epochs": 1,
    "batch_size": 16,
    "learning_rate": 0.01,
    "weight_decay": 0.01,
    "bc_min_count": 1,
    "up_min_count": 1,
}


def influence(into=INTO, measure="lift"):
    offsets = torch.tensor([0, *np.cumsum([len(row) for row in into.values()])])
    senders = torch.tensor([sender for row in into.values() for sender in row], dtype=torch.int64)
    weights = torch.tensor([weight for row in into.values() for weight in row.values()])[:, None]
    return Influence(EdgeWeights(offsets, senders, weights, "prospect", "training bundles", 1), None, measure)


def figure(shown, title=None):
    labels = {item: ItemLabel(str(item), title or f"item {item}", "", None) for item in shown.graph}
    return influence_figure(shown, labels)


def test_on_three_items_an_arrow_keeps_its_direction_from_buncas_matrix_to_the_drawing():
    """Items 0 - 1 - 2 in a row. Eq. 5 is rigged so that item 1 gives 0.9 of its attention to item 0."""
    bundles = incidence([0, 0, 1, 1], [0, 1, 1, 2], (2, 3))
    model = MODELS["bunca"](configure("bunca", {"dim": 3, "prospects": 1, "alpha": 1}), Shape(3, {}, 2, 2))
    model.prepare(TrainingView(bundles, bundles, user_bundles=incidence([0, 1], [0, 1], (2, 2))))
    prospect = model.mpcnets["bc"].each[0]
    model.items.data, prospect.source.data, prospect.target.data = (
        torch.eye(3),
        torch.eye(3),
        torch.zeros(3, 3),
    )
    prospect.context.data = torch.tensor([9.0, 1, 1]).log()
    matrix = np.array([[0, 1, 0], [0.9, 0, 0.1], [0, 1, 0]])  # A(i, j) is j -> i
    # With one-hot items, what each item receives in Eq. 7 is its row of A.
    assert model.eval().enhanced_items("bc")[0].detach().numpy() == pytest.approx(matrix)

    weights = Influence(model.freeze().edge_weights()[0])
    cells = weight_matrix(weights, [0, 1, 2], 0)
    assert np.array([[cell.weight if cell else 0 for cell in row] for row in cells]) == pytest.approx(matrix)

    shown = bundle_graph(weights, [0, 1, 2], Limits(5))
    drawn = figure(shown)
    tiles = {
        int(note.text[-1]): complex(note.x, note.y)
        for note in drawn.layout.annotations
        if note.text.startswith("item")
    }
    labels = [note for note in drawn.layout.annotations if note.hovertext]

    def nearest(trace):
        return min(tiles, key=lambda item: abs(tiles[item] - complex(trace.x[0], trace.y[0])))

    arrows = {}
    for shaft, head in zip(drawn.data[:-1:2], drawn.data[1::2], strict=True):
        assert head.fill == "toself"
        line = np.array(shaft.x) + 1j * np.array(shaft.y)
        label = min(labels, key=lambda note, line=line: np.abs(line - complex(note.x, note.y)).min())
        arrows[nearest(shaft), nearest(head)] = label.text, shaft.line.dash
    assert arrows == {
        (0, 1): ("<b>0.90</b> ×1.80", "solid"),
        (2, 1): ("<b>0.10</b> ×0.20", "dashdot"),
        (1, 0): ("<b>1.00</b> ×1.00", "solid"),
        (1, 2): ("<b>1.00</b> ×1.00", "solid"),
    }
    clickable = drawn.data[-1]
    assert (
        dict(zip(clickable.customdata, map(complex, clickable.x, clickable.y, strict=True), strict=True))
        == tiles
    )


def test_arrows_run_from_sender_to_receiver_with_the_receivers_lift():
    shown = bundle_graph(influence(), [0, 1, 4], Limits(5))
    assert shown.graph[0][1] == pytest.approx({"weight": 1.0, "lift": 1.0})
    assert shown.graph[1][0] == pytest.approx({"weight": 0.1, "lift": 0.3})
    assert (shown.kind, shown.pairs, set(shown.graph)) == ("bundle", [(0, 1)], {0, 1, 4})


def test_a_trimmed_graph_keeps_linked_items_linked():
    shown = bundle_graph(influence(), [0, 1, 2, 3], Limits(3))
    assert (shown.pairs, shown.all_pairs) == ([(2, 0), (0, 3), (0, 1)], 4)


@pytest.mark.parametrize(
    ("measure", "threshold", "pairs"),
    [("lift", 1.5, [(2, 0), (0, 3)]), ("weight", 0.7, [(0, 1), (0, 3)]), ("lift", 5, [])],
)
def test_the_threshold_applies_to_a_pairs_stronger_arrow(measure, threshold, pairs):
    weights, limits = influence(measure=measure), Limits(9, threshold=threshold)
    shown = bundle_graph(weights, [0, 1, 2, 3], limits)
    assert (shown.pairs, shown.passing_pairs, shown.all_pairs) == (pairs, len(pairs), 4)
    assert item_graph(weights, 0, limits).pairs == pairs
    assert sum(bool(cell) for row in weight_matrix(weights, range(4), threshold) for cell in row) == 2 * len(
        pairs
    )
    assert len(figure(shown).layout.shapes) == 4


def test_a_bundle_with_no_inner_edge_shows_outside_neighbours():
    shown = bundle_graph(influence(), [4, 1, 2], Limits(5))
    assert (shown.kind, shown.focus, set(shown.graph)) == ("outside", (1, 2, 4), {0, 1, 2, 3, 4})


def test_a_large_bundle_and_a_busy_item_are_cut_to_their_strongest_arrows():
    raw = np.random.default_rng(0).uniform(1, 2, (100, 100))
    raw[7, 93] = 9
    np.fill_diagonal(raw, 0)
    weights = influence(
        {i: {j: w for j, w in enumerate((row / row.sum()).tolist()) if w} for i, row in enumerate(raw)}
    )
    shown = bundle_graph(weights, range(100), Limits(15))
    assert (len(shown.graph), shown.pairs[0], shown.all_pairs) == (MOST_ITEMS, (93, 7), 100 * 99 // 2)
    assert shown.anchor.item in shown.graph
    around = item_graph(weights, 7, Limits(3), partner=50)
    assert (around.pairs[0], around.all_pairs, len(around.graph)) == ((93, 7), 99, 4)
    assert 50 in around.graph


def test_an_anchor_sends_most_beyond_what_it_receives():
    by_weight, by_lift = influence(measure="weight"), influence()
    assert [(one.item, one.lead) for one in by_weight.anchors(5)] == [(0, pytest.approx(1.3))]
    assert [(one.item, round(one.lead, 5)) for one in by_lift.anchors(5)] == [(0, 0.6), (2, 0.2)]
    assert bundle_graph(by_lift, [0, 2], Limits(5)).anchor.item == 2
    assert (by_weight.one_sided(5), by_lift.one_sided(5)) == ([(0, 1), (3, 2)], [(2, 0)])


def test_even_weights_are_called_uniform_and_degree_explains_them_all():
    even, learned = influence(EVEN), influence()
    assert (even.is_uniform, even.anchors(5), even.one_sided(5), even.agreement(learned)) == (
        True,
        [],
        [],
        None,
    )
    assert (even.degree_effect.explained, even.degree_effect.same_direction) == (pytest.approx(1), 1)
    of_weights, of_lifts = (
        np.log([1 / 0.1, 0.6 / 0.5, 0.8 / 0.3, 0.5 / 0.2]),
        np.log([1 / 0.3, 1.8, 1.6 / 0.9, 2.5]),
    )
    assert not learned.is_uniform
    assert learned.degree_effect.explained == pytest.approx(1 - (of_lifts**2).sum() / (of_weights**2).sum())
    assert (learned.degree_effect.same_direction, learned.agreement(learned)) == (2 / 3, pytest.approx(1))


def test_the_opening_bundle_is_the_best_connected():
    assert best_connected(influence(), incidence([0, 0, 0, 1, 1, 1], [1, 2, 4, 0, 2, 3], (2, 5))) == 1


def test_a_graph_with_no_edges_still_draws():
    empty = influence({0: {}, 1: {}})
    assert (empty.lift_range, empty.degree_effect, empty.anchors(3), empty.one_sided(3)) == (
        None,
        None,
        [],
        [],
    )
    for shown in (bundle_graph(empty, [0, 1], Limits(5)), item_graph(empty, 0, Limits(5))):
        assert len(figure(shown).layout.shapes) == len(shown.graph)


@pytest.mark.parametrize("measure", ["lift", "weight"])
def test_the_figure_is_solid_from_a_half_and_wider_with_the_measure(measure):
    shown = item_graph(influence(measure=measure), 0, Limits(5))
    shafts = [trace.line for trace in figure(shown).data if trace.line.dash]
    arrows = [arrow for *_, arrow in shown.graph.edges(data=True)]
    assert [line.dash for line in shafts] == [
        "solid" if arrow["weight"] >= 0.5 else "dashdot" for arrow in arrows
    ]
    widths = [
        line.width for _, line in sorted(zip(arrows, shafts, strict=True), key=lambda both: both[0][measure])
    ]
    assert widths == sorted(widths) and widths[0] < widths[-1]
    assert [weight_text(weight) for weight in (0.4999, 0.5, 0.004)] == ["0.49", "0.50", "0.004"]


def test_titles_are_not_markup_in_figures():
    drawn = figure(item_graph(influence(), 1, Limits(5)), "<a>$x$")
    assert "&lt;a&gt;&#36;x&#36;" in [note.text for note in drawn.layout.annotations]
    assert "<a>" not in drawn.data[-1].hovertext[0]


def test_weight_decay_flattens_the_published_scorer_but_not_ours(shop):
    study = Study(shop)
    for preset, uniform in (("youshu", False), ("youshu-published", True)):
        run = study.train("bunca", preset=preset, **HEAVY_DECAY)
        assert [Influence(edges).is_uniform for edges in edge_weights(run)] == [uniform, uniform]


def test_the_table_of_weights_speaks_in_item_ids(trained):
    table = trained.item_weights(trained.run("bunca"))
    assert set(table["graph"]) == {"BC", "UP"}
    into = table.groupby(["graph", "receiver"])
    assert into["weight"].sum().to_numpy() == pytest.approx(1, abs=1e-5)
    assert into["lift"].mean().to_numpy() == pytest.approx(1, abs=1e-5)
    assert set(table["sender"]) <= set(trained.dataset.item_ids)
    with pytest.raises(InputError, match="has no item graph"):
        trained.item_weights("bpr")


def test_high_influence_items_are_more_popular_than_their_bundles_mean(write):
    data = write(
        bundles="bundle_id,item_id\nA,a\nA,b\nA,c\nB,a\nB,d\nB,e\nC,b\nC,c\n",
        user_items="user_id,item_id\n1,a\n2,a\n3,a\n1,d\n2,d\n3,d\n1,b\n1,c\n",
    )
    items = high_influence_items(Study(data).dataset)
    assert (items.popularity, items.bundles, items.mean) == ("users", {"0": 1, "1": 1, "2": 1}, 1)
