"""The Influence page: BunCa's Figure 6, live."""

import streamlit as st

from explorer.app.picker import bundle_controls, case_name, run_choice, search_results
from explorer.app.session import choose_case, chosen_case, open_study
from explorer.app.shelves import Card, describe, draw
from explorer.app.text import counted, heading, notice, section
from explorer.app.training import offer_capable
from explorer.figures.influence import influence_figure, lift_text, weight_text
from explorer.insight.cases import Case, bundle_case
from explorer.insight.influence import STRONG_WEIGHT, Influence, InfluenceGraph, edge_weights
from explorer.insight.labels import item_label
from explorer.models.capabilities import EdgeWeights, ShowsInfluence
from explorer.study import Study
from explorer.training.run import Run

FLAT_LIFT = 0.05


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
        influence, opening = _influence(study, run, _choose_view(edges))
        most_pairs = st.number_input("Pairs", 1, 15, 7, key="pairs", width=130, persist_state="session")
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
            _scope(shown, case, edges),
        )
        if item is not None:
            st.button("Back to the bundle", on_click=_open_item, args=("", None))
        elif case != opening:
            st.button("Well-connected bundle", on_click=choose_case, args=(opening,))
    with st.container(horizontal=True, gap="medium"):
        st.plotly_chart(
            influence_figure(shown, labels), width=880, config={"displayModeBar": False}, key="graph"
        )
        with st.container(key="legend"):
            _explain(run, edges, influence)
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
    return options[st.selectbox("Weights", list(options), width=130, disabled=len(options) == 1)]


@st.cache_resource(show_spinner=False, max_entries=16, hash_funcs={Study: id, Run: id})
def _influence(study: Study, run: Run, view: int | None) -> tuple[Influence, Case]:
    """The weights, and a bundle to open on, which is the same for each view of them."""
    influence = Influence(_edges(run), view)
    if view is not None and _edges(run).weights.shape[1] > 1:
        return influence, _influence(study, run, None)[1]
    bundle = influence.best_connected(study.dataset.bundle_items)
    return influence, bundle_case(study.dataset, study.split, bundle)


def _open_item(_: str, item: int | None) -> None:
    st.session_state["item"] = item


def _scope(shown: InfluenceGraph, case: Case, edges: EdgeWeights) -> str:
    """What is drawn, and what was left out."""
    drawn, total = len(shown.pairs), shown.all_pairs
    if shown.kind == "item":
        if not total:
            return f"This item has no neighbours in the graph of {edges.source}."
        return (
            f"Its {counted(total, 'neighbour')}."
            if drawn == total
            else f"The {drawn} strongest by lift of its {total:,} neighbours."
        )
    of_items = f" Showing {len(shown.focus)} of its {len(case.items)} items." * (
        len(shown.focus) < len(case.items)
    )
    if shown.kind == "outside":
        rest = (
            "Each, framed, is shown with its strongest outside neighbours."
            if total
            else "None has any neighbour at all."
        )
        return f"No two of its items are linked in the graph of {edges.source}. {rest}{of_items}"
    pairs = (
        f"All {counted(total, 'linked pair')}."
        if drawn == total
        else f"{drawn} of its {total:,} linked pairs: solid ones, then by lift."
    )
    return pairs + of_items + " Its hidden items are included." * bool(case.hidden)


def _explain(run: Run, edges: EdgeWeights, influence: Influence) -> None:
    st.html(
        '<div class="legend">'
        f'<b><i class="solid"></i>Solid</b><p>A weight of {STRONG_WEIGHT} or more.</p>'
        f'<b><i class="dashed"></i>Dash-dotted</b><p>A weight below {STRONG_WEIGHT}.</p>'
        "<b>0.30 is a weight</b><p>The weights into an item add up to 1 over all its neighbours, "
        "drawn or not. So 1.00 may only mean that it has a single neighbour.</p>"
        "<b>×2.0 is a lift</b><p>The weight times the receiver's number of neighbours. ×1 is an even "
        "share: nothing learned. Thicker arrows have more lift.</p></div>"
    )
    notice(
        f"{run.title}: {run.model_type.summary}. Two items are linked when {edges.min_count} or more "
        f"{edges.source} hold both, which gives {len(edges.senders) // 2:,} pairs.",
        "quiet",
    )
    if lifts := influence.lift_range():
        low, high = lifts
        flat = high - low < FLAT_LIFT
        verdict = " These weights are all but even: they show degree, not learning." * flat
        notice(
            f"Eight in ten lifts lie between {low:.2f} and {high:.2f}.{verdict}",
            "warning" if flat else "quiet",
        )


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
