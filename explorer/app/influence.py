"""The Influence page: BunCa's Figure 6, live."""

import streamlit as st

from explorer.app.influence_text import scope, show_legend
from explorer.app.picker import bundle_controls, case_name, run_choice, search_results
from explorer.app.session import choose_case, chosen_case, open_study
from explorer.app.shelves import Card, describe, draw
from explorer.app.text import heading, notice, section
from explorer.app.training import offer_capable
from explorer.figures.graph_layout import WIDTH
from explorer.figures.influence import influence_figure, lift_text, weight_text
from explorer.insight.cases import Case, bundle_case
from explorer.insight.influence import STRONG_WEIGHT, Influence, InfluenceGraph, edge_weights
from explorer.insight.labels import item_label
from explorer.models.capabilities import EdgeWeights, ShowsInfluence
from explorer.study import Study
from explorer.training.run import Run


def page() -> None:
    study = open_study()
    heading(
        study,
        "Influence between items",
        "An arrow from A to B is the share of B's attention that goes to A. These are attention weights, not "
        "proof that one purchase causes another.",
    )
    runs = [run for run in study.stored_runs() if edge_weights(run)]
    if not runs:
        offer_capable(study, ShowsInfluence, "an item graph")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        # Those with several prospects first: this is their figure.
        run = run_choice(sorted(runs, key=lambda one: _edges(one).view_name != "prospect"), "influence_run")
        edges = _edges(run)
        influence, opening = _influence(run, _choose_view(edges)), _well_connected(study, run)
        most_pairs = st.number_input(
            "Pairs (1–15)", 1, 15, 7, key="pairs", width=130, persist_state="session"
        )
    case = chosen_case() or opening
    with controls:
        bundle_controls(study, case)
    search_results(study, "open", _open_item)

    item = st.session_state.get("item")
    if item is None and not case.items:
        notice("Your bundle is empty. Search for an item, or choose a bundle.")
        return
    shown = (
        influence.of_bundle(case.items, most_pairs) if item is None else influence.of_item(item, most_pairs)
    )
    labels = {node: item_label(study.dataset, node) for node in shown.graph}
    with st.container(horizontal=True, vertical_alignment="center"):
        section(
            case_name(study, case) if item is None else f"Around {labels[item].title}",
            scope(shown, case, edges),
        )
        if item is not None:
            st.button("Back to the bundle", on_click=_open_item, args=("", None))
        elif case != opening:
            st.button("Well-connected bundle", on_click=choose_case, args=(opening,))
    with st.container(horizontal=True, gap="medium"):
        st.plotly_chart(
            influence_figure(shown, labels), width=WIDTH, config={"displayModeBar": False}, key="graph"
        )
        with st.container(key="legend"):
            show_legend(run, edges, influence)
    if shown.pairs:
        section("Pair by pair", "Weight and lift in each direction. Click a photo to see that item's graph.")
        draw("pairs", [_pair(study, shown, *pair) for pair in shown.pairs], "pairs_list", _open_item)


def _edges(run: Run) -> EdgeWeights:
    edges = edge_weights(run)
    assert edges
    return edges


def _choose_view(edges: EdgeWeights) -> int | None:
    views = {f"{edges.view_name.capitalize()} {view + 1}": view for view in range(edges.weights.shape[1])}
    options: dict[str, int | None] = {"Mean": None, **views} if len(views) > 1 else {**views}
    chosen = st.selectbox(
        "Weights",
        list(options),
        help=f"Each {edges.view_name} learns its own weights for the same links.",
        disabled=len(options) == 1,
        width=130,
        key=f"{len(views)}_{edges.view_name}s",
        persist_state="session",
    )
    return options[chosen]


@st.cache_resource(show_spinner=False, max_entries=16, hash_funcs={Run: id})
def _influence(run: Run, view: int | None) -> Influence:
    return Influence(_edges(run), view)


@st.cache_resource(show_spinner=False, max_entries=16, hash_funcs={Study: id, Run: id})
def _well_connected(study: Study, run: Run) -> Case:
    """The bundle to open on, which is the same for each view of the weights."""
    bundle = _influence(run, None).best_connected(study.dataset.bundle_items)
    return bundle_case(study.dataset, study.split, bundle)


def _open_item(_: str, item: int | None) -> None:
    st.session_state["item"] = item


def _pair(study: Study, shown: InfluenceGraph, one: int, other: int) -> dict[str, object]:
    return {
        "cards": [describe(study.dataset, Card(item, action="open")) for item in (one, other)],
        "arrows": [
            {
                "weight": weight_text(arrow["weight"]),
                "lift": lift_text(arrow["lift"]),
                "strong": arrow["weight"] >= STRONG_WEIGHT,
            }
            for arrow in (shown.graph[one][other], shown.graph[other][one])
        ],
    }
