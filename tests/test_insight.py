import numpy as np
import pytest
import torch

from explorer.data.sparse import incidence
from explorer.figures.influence import influence_figure, weight_text
from explorer.insight.cases import Case, bundle_case, complete_case
from explorer.insight.hyperedges import hyperedges, memberships
from explorer.insight.influence import MOST_ITEMS, Influence
from explorer.insight.labels import ItemLabel
from explorer.models.capabilities import EdgeWeights

# INTO[i][j] is the weight of j -> i. Item 4 has no neighbour.
INTO = {0: {1: 0.1, 2: 0.6, 3: 0.3}, 1: {0: 1.0}, 2: {0: 0.5, 3: 0.5}, 3: {0: 0.8, 2: 0.2}, 4: {}}


def influence(into=INTO):
    offsets = torch.tensor([0, *np.cumsum([len(row) for row in into.values()])])
    senders = torch.tensor([sender for row in into.values() for sender in row], dtype=torch.int64)
    weights = torch.tensor([weight for row in into.values() for weight in row.values()])[:, None]
    return Influence(EdgeWeights(offsets, senders, weights, "prospect", "training bundles", 1))


def figure(shown, title="thing"):
    return influence_figure(shown, {item: ItemLabel(str(item), title, "", None) for item in shown.graph})


def test_arrows_run_from_sender_to_receiver_with_the_receivers_lift():
    shown = influence().of_bundle([0, 1, 4], 5)
    assert shown.graph[0][1] == pytest.approx({"weight": 1.0, "lift": 1.0})
    assert shown.graph[1][0] == pytest.approx({"weight": 0.1, "lift": 0.3})
    assert (shown.kind, shown.pairs, set(shown.graph)) == ("bundle", [(0, 1)], {0, 1, 4})


def test_a_trimmed_graph_keeps_linked_items_linked():
    shown = influence().of_bundle([0, 1, 2, 3], 3)
    assert (shown.pairs, shown.all_pairs) == ([(2, 0), (0, 3), (0, 1)], 4)


def test_a_bundle_with_no_inner_edge_shows_outside_neighbours():
    shown = influence().of_bundle([4, 1, 2], 5)
    assert (shown.kind, shown.focus, set(shown.graph)) == ("outside", (1, 2, 4), {0, 1, 2, 3, 4})


def test_a_large_bundle_is_cut_to_a_readable_size():
    clique = {item: {other: 1 / 59 for other in range(60) if other != item} for item in range(60)}
    shown = influence(clique).of_bundle(range(60), 15)
    assert (len(shown.graph), len(shown.pairs), shown.all_pairs) == (MOST_ITEMS, 15, 60 * 59 // 2)


def test_the_opening_bundle_is_the_best_connected():
    assert influence().best_connected(incidence([0, 0, 0, 1, 1, 1], [1, 2, 4, 0, 2, 3], (2, 5))) == 1


def test_a_graph_with_no_edges_still_draws():
    empty = influence({0: {}, 1: {}})
    assert empty.lift_range is None
    for shown in (empty.of_bundle([0, 1], 5), empty.of_item(0, 5)):
        assert len(figure(shown).layout.shapes) == len(shown.graph)


def test_the_figure_is_solid_from_a_half_and_wider_with_lift():
    shown = influence().of_item(0, 5)
    shafts = [trace.line for trace in figure(shown).data if trace.line.dash]
    arrows = [arrow for *_, arrow in shown.graph.edges(data=True)]
    assert [line.dash for line in shafts] == [
        "solid" if arrow["weight"] >= 0.5 else "dashdot" for arrow in arrows
    ]
    widths = [
        line.width for _, line in sorted(zip(arrows, shafts, strict=True), key=lambda both: both[0]["lift"])
    ]
    assert widths == sorted(widths) and widths[0] < widths[-1]
    assert [weight_text(weight) for weight in (0.4999, 0.5, 0.004)] == ["0.49", "0.50", "0.004"]


def test_titles_are_not_markup_in_figures():
    drawn = figure(influence().of_item(1, 5), "<a>$x$")
    assert "&lt;a&gt;&#36;x&#36;" in [note.text for note in drawn.layout.annotations]
    assert "<a>" not in drawn.data[-1].hovertext[0]


def test_a_test_case_agrees_with_the_predictions(trained):
    dataset, run = trained.dataset, trained.run("ramen")
    case = bundle_case(dataset, trained.split, int(trained.split.test.bundles[0]))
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
