"""The Influence page's choices: whose weights, which of them, and how many."""

from dataclasses import dataclass, replace
from functools import lru_cache

import streamlit as st

from explorer.app.controls import choice, mirror, number, switch
from explorer.app.view import view
from explorer.insight.influence import Influence, Measure, edge_weights
from explorer.insight.influence_graph import Limits
from explorer.models.capabilities import EdgeWeights
from explorer.training.run import Run

RUN_KEY = "graph_run"
MATRIX_ITEMS = 12
MEASURES: list[Measure] = ["lift", "weight"]
THRESHOLDS = {
    "lift": [0, 1, 1.05, 1.1, 1.2, 1.3, 1.5, 2, 3, 5, 10],
    "weight": [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9],
}


@dataclass(frozen=True)
class Choices:
    run: Run
    graph: int
    view: int | None
    measure: Measure
    limits: Limits
    as_matrix: bool

    @property
    def edges(self) -> EdgeWeights:
        return edge_weights(self.run)[self.graph]

    @property
    def influence(self) -> Influence:
        return influence_of(self.run, self.graph, self.view, self.measure)


@lru_cache(maxsize=16)
def influence_of(run: Run, graph: int, view: int | None, measure: Measure) -> Influence:
    return Influence(edge_weights(run)[graph], view, measure)


def weight_controls(run: Run, with_matrix: bool = True) -> Choices:
    graphs = edge_weights(run)
    graph = _choose_graph(graphs)
    weights = _choose_view(graphs[graph])
    effects = "It ranks the pairs, sets the arrows' width and picks the anchor."
    measure = switch("Strength by", MEASURES, "measure", help=effects)
    threshold = view().pick(f"least_{measure}", THRESHOLDS[measure], 0, "the threshold")
    st.select_slider(
        "Threshold",
        THRESHOLDS[measure],
        format_func=lambda value: f"{'×' * (measure == 'lift')}{value:g}" if value else "None",
        help=f"Shows the pairs in which at least one arrow reaches this {measure}.",
        width=200,
        **mirror(f"least_{measure}", threshold),
    )
    as_matrix = with_matrix and switch("Show as", ["graph", "matrix"], "show_as") == "matrix"
    pairs = number("Pairs (1–15)", "pairs", range(1, 16), 7, width=130, disabled=as_matrix)
    limits = Limits(pairs, threshold=threshold)
    if as_matrix:
        limits = replace(limits, pairs=MATRIX_ITEMS**2, items=MATRIX_ITEMS)
    return Choices(run, graph, weights, measure, limits, as_matrix)


def _choose_graph(graphs: list[EdgeWeights]) -> int:
    if not graphs[0].name:
        return 0
    names = [graph.name for graph in graphs]
    sources = " ".join(f"{graph.name} links items that share {graph.source}." for graph in graphs)
    return names.index(switch("Sub-view", names, "sub_view", help=sources))


def _choose_view(edges: EdgeWeights) -> int | None:
    numbers = range(1, edges.weights.shape[1] + 1)
    views = {str(at): f"{edges.view_name.capitalize()} {at}" for at in numbers}
    chosen = choice(
        "Weights",
        {"mean": "Mean", **views} if len(views) > 1 else views,
        "weights",
        help=f"Each {edges.view_name} learns its own weights for the same links.",
        disabled=len(views) == 1,
        width=130,
    )
    return None if chosen == "mean" else int(chosen) - 1
