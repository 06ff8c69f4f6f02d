"""The Influence page: BunCa's Figure 6, live."""

from functools import lru_cache

import streamlit as st

from explorer.app.controls import search_box
from explorer.app.current import centre_on, choose_case, current_case, item_in_view
from explorer.app.influence_catalogue import show_catalogue
from explorer.app.influence_controls import RUN_KEY, Choices, influence_of, weight_controls
from explorer.app.influence_tables import matrix_content, open_item, pair_content
from explorer.app.influence_text import scope, show_anchor, show_legend, show_warnings
from explorer.app.picker import bundle_stepper, case_name, search_results
from explorer.app.pinning import figure_button, pin_bundle_button
from explorer.app.runs import offer_capable, run_choice
from explorer.app.session import open_study
from explorer.app.shelves import draw
from explorer.app.text import heading, notice, section
from explorer.figures.graph_layout import SCREEN
from explorer.figures.influence import influence_figure
from explorer.insight.cases import Case, bundle_case
from explorer.insight.influence import graph_runs
from explorer.insight.influence_graph import InfluenceGraph, best_connected, bundle_graph, item_graph
from explorer.insight.labels import item_label, item_title
from explorer.models.capabilities import ShowsInfluence
from explorer.study import Study
from explorer.training.run import Run

TITLE = "Influence between items"
HOW_TO_READ = (
    "An arrow from A to B is the share of B's attention that goes to A. These are attention weights, not "
    "proof that one purchase causes another."
)


def page() -> None:
    study = open_study()
    runs = graph_runs(study.stored_runs())
    if not runs:
        heading(study.completion, TITLE, HOW_TO_READ)
        offer_capable(study, ShowsInfluence, "an item graph")
        return
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        run = run_choice(runs, RUN_KEY)
        keep = st.container(horizontal=True, width="content")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        choices = weight_controls(run)
    opening = well_connected(study, runs[0])
    case = current_case(study, lambda: opening)
    with top:
        heading(study.track(run.task), TITLE, HOW_TO_READ)
    with controls:
        bundle_stepper(study, case)
        words = search_box("search")
    with keep:
        pin_bundle_button(study, case)
        figure_button("influence")
    search_results(study, case, words, "open")

    with st.container():
        if (centre := item_in_view(study, "item")) is not None:
            _show_item(study, choices, centre, item_in_view(study, "partner"))
        elif case.items:
            _show_bundle(study, choices, case, opening)
        else:
            notice("Your bundle is empty. Search for an item, or choose a bundle.")
    show_catalogue(study, choices)


@lru_cache(maxsize=16)
def well_connected(study: Study, run: Run) -> Case:
    """The bundle to open on in a tab that has none. It stays while the model and the view change."""
    bundle = best_connected(influence_of(run, 0, None, "lift"), study.dataset.bundle_items)
    return bundle_case(study.dataset, study.completion.split, bundle)


def _show_bundle(study: Study, choices: Choices, case: Case, opening: Case) -> None:
    shown = bundle_graph(choices.influence, case.items, choices.limits)
    # Beside a recommender, "test bundle" would be taken for one of the user's.
    with_part = choices.run.task == "completion"
    with st.container(horizontal=True, vertical_alignment="center"):
        section(case_name(study, case, with_part), scope(shown, case, choices))
        if case != opening:
            st.button("Well-connected bundle", on_click=choose_case, args=(opening,))
    _show(study, choices, shown, case)


def _show_item(study: Study, choices: Choices, item: int, partner: int | None) -> None:
    shown = item_graph(choices.influence, item, choices.limits, partner)
    with st.container(horizontal=True, vertical_alignment="center"):
        section(f"Around {item_title(study.dataset, item)}", scope(shown, Case(), choices, partner))
        st.button("Back to the bundle", on_click=centre_on, args=(None,))
    _show(study, choices, shown, Case())


def _show(study: Study, choices: Choices, shown: InfluenceGraph, case: Case) -> None:
    with st.container():
        show_warnings(choices, case)
    hidden = case.hidden if choices.run.task == "completion" else ()
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=SCREEN.width, key="drawing"):
            if choices.as_matrix:
                draw("weights", [matrix_content(study.dataset, choices, shown, hidden)], "matrix", open_item)
            else:
                _show_graph(study, shown, hidden)
        with st.container(key="legend"):
            if shown.kind == "bundle":
                show_anchor(study.dataset, shown)
            show_legend(choices)
    if shown.pairs and not choices.as_matrix:
        section("Pair by pair", "Weight and lift in each direction.")
        pairs = [pair_content(study.dataset, choices.influence, *pair) for pair in shown.pairs]
        draw("pairs", pairs, "pairs_list", open_item)


def _show_graph(study: Study, shown: InfluenceGraph, hidden: tuple[int, ...]) -> None:
    def recentre() -> None:
        for point in st.session_state["graph"]["selection"]["points"]:
            if (item := point.get("customdata")) is not None:
                centre_on(int(item))

    labels = {node: item_label(study.dataset, node) for node in shown.graph}
    st.plotly_chart(
        influence_figure(shown, labels, hidden),
        config={"displayModeBar": False},
        key="graph",
        on_select=recentre,
        selection_mode="points",
    )
