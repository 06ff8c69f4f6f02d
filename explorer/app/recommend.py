"""The Recommend page: a user's history, and the bundles that each model offers them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from explorer.app.influence_controls import RUN_KEY
from explorer.app.picker import show_complaint, stepper, switch, top_k_choice
from explorer.app.runs import choose_runs, require_runs
from explorer.app.session import centre_on, choose_case, go_to, open_study
from explorer.app.shelves import Card, Collage, Shelf, shelves
from explorer.app.text import counted, heading, notice, ranks_text, section
from explorer.evaluation.metrics import METRICS
from explorer.insight.cases import bundle_case
from explorer.insight.influence import edge_weights
from explorer.insight.users import UserCase, recommend_case, telling_user, user_case
from explorer.study import Study
from explorer.training.run import Run

SHOWN_BUNDLES, SHOWN_ITEMS = 16, 8
AS_TESTED, LIVE = "As tested", "New to the user"
CANDIDATES_HELP = (
    "As tested leaves out the user's training bundles, as the leaderboard does. "
    "New to the user leaves out every bundle they have, as `recommend` does."
)


def page() -> None:
    study = open_study()
    track, dataset = study.recommendation, study.dataset
    if not dataset.user_bundles.nnz:
        heading(track, "Recommend bundles", "Whole bundles for a user, from the bundles that users took.")
        notice(f"{dataset.name} does not say which user took which bundle. A user_bundles.csv would.")
        return
    if not require_runs(study, track):
        return
    heading(
        track,
        "Recommend bundles",
        "Each model ranks the bundles for one user. As tested, a green frame with a tick is a test bundle "
        "that it found. Click a bundle for its influence graph.",
    )
    if track.audit.unrankable:
        notice(track.audit.unrankable, "warning")
    chosen = st.session_state.get("user")
    picked = chosen is None and not track.audit.unrankable
    case = user_case(track.split, _opening_user(study) if chosen is None else chosen)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stepper("user", dataset.user_ids, dataset.user_row, track.split.test.owners, case.user, _choose_user)
        k = top_k_choice("bundles_k", default=5)
        live = switch("Candidates", [AS_TESTED, LIVE], "candidates", help=CANDIDATES_HELP) == LIVE
        runs = choose_runs(study, track)
    with st.container():
        show_complaint()
    open_graph = partial(_open_graph, study, runs)
    shelves(dataset, _history(case, picked, live), "user_bundles", open_graph, side_by_side=True)
    shelves(dataset, [_model_shelf(study, run, case, k, live) for run in runs], "offers", open_graph)
    notice(
        "The parts under a bundle add up to its score; a hatched bar counts against it. BunCa's Cohesive "
        "part comes from user-bundle pairs, UP (user preference) from the items that users took, BC (bundle "
        "construction) from the items that bundles hold, and UP × BC from one of these against the other. "
        "Their sizes owe much to the setting beta: at 0.9, BC counts 81 times as much as UP before anything "
        "is learned. A faded bundle was drawn by lot.",
        "quiet",
    )
    if not track.audit.unrankable:
        _show_leaderboard(study)


def _opening_user(study: Study) -> int:
    if "opening_user" not in st.session_state:
        st.session_state["opening_user"] = _telling_user(study, len(study.recommendation.runs()))
    return int(st.session_state["opening_user"])


@st.cache_resource(show_spinner=False, hash_funcs={Study: id})
def _telling_user(study: Study, runs: int) -> int:
    track = study.recommendation
    # Where test scores mean nothing, a user picked for hits would mislead.
    return telling_user(track.split, [] if track.audit.unrankable else track.runs()[:3])


def _choose_user(user: int) -> None:
    st.session_state["user"] = user


def _open_graph(study: Study, shown: list[Run], action: str, row: int) -> None:
    """Show a bundle or an item in the graph of the clicked shelf's run, else of any recommender with one."""
    kind, _, title = action.partition(" by ")
    runs = sorted([*shown, *study.recommendation.runs()], key=lambda run: run.title != title)
    if run := next(filter(edge_weights, runs), None):
        st.session_state[RUN_KEY] = run.title
    if kind == "open bundle":
        choose_case(bundle_case(study.dataset, study.completion.split, row))
    else:
        centre_on(row)
    go_to("influence")


def _history(case: UserCase, picked: bool, live: bool) -> list[Shelf]:
    def shelf(title: str, cards: Sequence[Card | Collage], most: int, *notes: str) -> Shelf:
        cut = [f"The first {most}."] * (len(cards) > most)
        return Shelf(title, cards[:most], f"{len(cards):,}", notes=[*notes, *cut], empty="None.")

    opening = ["This user was picked for their hits; Random gives a typical one."] * picked
    notes = [f"The user also has {counted(len(case.valid), 'validation bundle')}."] * bool(case.valid)
    known = shelf(
        "Training bundles", [Collage(bundle) for bundle in case.train], SHOWN_BUNDLES, *notes, *opening
    )
    items = shelf("Single items", [Card(item, action="open") for item in case.items], SHOWN_ITEMS)
    answers = [Collage(bundle, "hidden") for bundle in case.test]
    role = "Left out of the lists below." if live else "What the models should find."
    hidden = shelf("Test bundles", answers, SHOWN_BUNDLES, role)
    return [known, *(one for one in (items, hidden) if one.cards)]


def _model_shelf(study: Study, run: Run, case: UserCase, k: int, live: bool) -> Shelf:
    notes = [run.model_type.summary]
    if not study.recommendation.audit.unrankable:
        notes.append(f"All users: Recall@20\N{NO-BREAK SPACE}{run.record.test['recall@20']:.3f}")
    if not run.known_users[case.user]:
        return Shelf(
            run.title, [], notes=notes, empty="It knows nothing of this user: its list would be random."
        )
    recommendation = recommend_case(run, case, k, live)
    cards = [
        Collage(
            offer.bundle,
            "hit" if offer.bundle in case.test else "faint" if offer.by_lot else "plain",
            str(rank),
            "validation" * (offer.bundle in case.valid),
            offer.score,
            offer.parts,
            f"open bundle by {run.title}",
        )
        for rank, offer in enumerate(recommendation.offers, 1)
    ]
    if live or not case.test:
        return Shelf(run.title, cards, notes=notes, empty="The user has every bundle.")
    found = sum(card.look == "hit" for card in cards)
    ranks = ranks_text("Test bundles", recommendation.test_ranks, "test bundle")
    return Shelf(run.title, cards, f"{found} of {len(case.test)}", found > 0, [ranks, *notes])


def _show_leaderboard(study: Study) -> None:
    track = study.recommendation
    section(
        "Leaderboard",
        f"The mean over all {len(track.split.test):,} users with a test bundle, under {track.protocol}.",
    )
    titles = {run.name: run.title for run in track.runs()}
    board = study.leaderboard(track.task)
    st.dataframe(
        board.assign(run=board["run"].map(titles))[["run", *METRICS]],
        hide_index=True,
        width=720,
        column_config={"run": "Run"}
        | {
            name: st.column_config.NumberColumn(
                name.replace("recall", "Recall").replace("ndcg", "NDCG"), format="%.3f"
            )
            for name in METRICS
        },
    )
