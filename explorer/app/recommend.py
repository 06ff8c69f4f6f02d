"""The Recommend page: a user's history, and the bundles that each model offers them."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

import streamlit as st

from explorer.app.browse import browse_controls, show_position
from explorer.app.controls import switch
from explorer.app.current import centre_on, choose_bundle
from explorer.app.influence_controls import RUN_KEY
from explorer.app.picker import stepper, top_k_choice
from explorer.app.pinning import pin_button
from explorer.app.runs import choose_runs, require_runs
from explorer.app.session import open_study
from explorer.app.shelves import Card, Click, Collage, Shelf, shelves
from explorer.app.text import counted, heading, notice, ranks_text, recall_note
from explorer.app.view import go_to, view
from explorer.insight.influence import edge_weights
from explorer.insight.picking import first_runs
from explorer.insight.pins import Pin
from explorer.insight.users import UserCase, recommend_case, telling_user, user_case
from explorer.study import Study
from explorer.training.run import Run

SHOWN_BUNDLES, SHOWN_ITEMS, MOST_SHOWN = 16, 8, 200
CANDIDATES = {"tested": "As tested", "new": "New to the user"}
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
    with st.container(horizontal=True, vertical_alignment="bottom"):
        steps, browse = (
            st.container(horizontal=True, vertical_alignment="bottom", width="content") for _ in range(2)
        )
    with (tools := st.container(horizontal=True, vertical_alignment="bottom")):
        k = top_k_choice("users_k", default=5)
        live = (
            switch("Candidates", list(CANDIDATES), "candidates", names=CANDIDATES, help=CANDIDATES_HELP)
            == "new"
        )
        runs = choose_runs(study, track)
    with browse:
        browsing = browse_controls(track, k, _choose_user)
    case = user_case(track.split, _current_user(study))
    with steps:
        stepper("user", dataset.user_ids, dataset.user_row, browsing.stops, case.user, _choose_user)
    with tools:
        pin_button(study, Pin(user=dataset.user_ids[case.user]))
    show_position(browsing, case.user)
    on_click = partial(_on_click, study)
    shelves(dataset, _history(case, live), "user_bundles", on_click, "panels")
    shelves(
        dataset, [_model_shelf(study, run, case, k, live) for run in browsing.first(runs)], "offers", on_click
    )
    notice(
        "The parts under a bundle add up to its score; a hatched bar counts against it. BunCa's Cohesive "
        "part comes from user-bundle pairs, UP (user preference) from the items that users took, BC (bundle "
        "construction) from the items that bundles hold, and UP × BC from one of these against the other. "
        "Their sizes owe much to the setting beta: at 0.9, BC counts 81 times as much as UP before anything "
        "is learned. Bundle Blend's parts are what each signal adds or takes, against the average bundle on "
        "this user's shortlist. A faded bundle was drawn by lot.",
        "quiet",
    )
    if not track.audit.unrankable:
        st.button("See the leaderboard", on_click=lambda: go_to("compare", task=track.task))


def _current_user(study: Study) -> int:
    track = study.recommendation
    if (user := view().read_one("user", study.dataset.user_row, "the user")) is not None:
        view().read("user_picked", str, "")
        return user
    # Where test scores mean nothing, a user picked for hits would mislead.
    runs = [] if track.audit.unrankable else first_runs(track.runs())[:3]
    _choose_user(_telling_user(study, *runs))
    view().change(user_picked="hits" if runs else None)
    return _current_user(study)


@lru_cache(maxsize=16)
def _telling_user(study: Study, *runs: Run) -> int:
    return telling_user(study.recommendation.split, runs)


def _choose_user(user: int) -> None:
    view().change(user=open_study().dataset.user_ids[user], user_picked=None, history=None)


def _on_click(study: Study, click: Click) -> None:
    """Show a bundle or an item in the graph of the clicked shelf's run, else of any recommender with one."""
    if click.action == "expand":
        view().change(history="all")
        return
    runs = sorted(study.recommendation.runs(), key=lambda run: run.name != click.of)
    if run := next(filter(edge_weights, runs), None):
        view().change(**{RUN_KEY: run.name})
    (choose_bundle if click.action == "open bundle" else centre_on)(click.item)
    go_to("influence")


def _history(case: UserCase, live: bool) -> list[Shelf]:
    expanded = bool(view().read("history", str, ""))

    def shelf(title: str, cards: Sequence[Card | Collage], most: int, *notes: str) -> Shelf:
        most = MOST_SHOWN if expanded else most
        cut = len(cards) > most
        return Shelf(
            title,
            cards[:most],
            f"{len(cards):,}",
            notes=[*notes, f"The first {most}." * cut],
            empty="None.",
            buttons={"Show more": Click("expand")} if cut and not expanded else {},
        )

    opening = "This user was picked for their hits; Random gives a typical one." * bool(
        view().get("user_picked")
    )
    valid = f"The user also has {counted(len(case.valid), 'validation bundle')}. " * bool(case.valid)
    known = shelf("Training bundles", list(map(Collage, case.train)), SHOWN_BUNDLES, valid, opening)
    items = shelf("Single items", [Card(item, action="open") for item in case.items], SHOWN_ITEMS)
    answers = [Collage(bundle, "hidden") for bundle in case.test]
    role = "Left out of the lists below." if live else "What the models should find."
    hidden = shelf("Test bundles", answers, SHOWN_BUNDLES, role)
    return [known, *(one for one in (items, hidden) if one.cards)]


def _model_shelf(study: Study, run: Run, case: UserCase, k: int, live: bool) -> Shelf:
    notes = [run.description]
    if not study.recommendation.audit.unrankable:
        notes.append(recall_note(run))
    if not run.known_users[case.user]:
        return Shelf(
            run.title, [], notes=notes, empty="It knows nothing of this user: its list would be random."
        )
    if not (recommendation := recommend_case(run, case, k, live)):
        return Shelf(
            run.title, [], notes=notes, empty="A file of predictions has lists for test users, as tested."
        )
    cards = [
        Collage(
            offer.item,
            "hit" if offer.item in case.test else "faint" if offer.by_lot else "plain",
            str(offer.rank),
            "validation" * (offer.item in case.valid),
            None if math.isnan(offer.score) else offer.score,
            parts,
            run.name,
        )
        for offer, parts in zip(recommendation.offers, recommendation.parts, strict=True)
    ]
    if live or not case.test:
        return Shelf(run.title, cards, notes=notes, empty="The user has every bundle.")
    found = sum(card.look == "hit" for card in cards)
    ranks = ranks_text("Test bundles", recommendation.ranking, case.test, k, "test bundle")
    return Shelf(run.title, cards, f"{found} of {len(case.test)}", found > 0, [ranks, *notes])
