"""Stepping through some test queries: a slice, or where one run beats, trails or contradicts another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from explorer.app.controls import switch
from explorer.app.runs import run_choice
from explorer.app.text import notice
from explorer.app.view import view
from explorer.data.dataset import QUERIES
from explorer.data.sparse import Rows
from explorer.errors import InputError
from explorer.insight.duels import DUELS, Duel, duel
from explorer.training.run import Run
from explorer.training.track import AnyTrack

PREFIXES = {"completion": "", "recommendation": "users_"}
STORIES = {
    "wins": "{run} has more hits than {rival} in its top {k}",
    "losses": "{run} has fewer hits than {rival} in its top {k}",
    "disagreements": "{run} and {rival} share less than half of their top {k}",
}


@dataclass(frozen=True)
class Browsing:
    track: AnyTrack
    stops: Rows
    """Bundles or users, in the order to visit them."""
    story: str = ""
    """Which they are, if not all."""
    pair: tuple[Run, ...] = ()
    aside: str = ""
    sliced: bool = False

    def first(self, runs: list[Run]) -> list[Run]:
        """The runs, with the two that are being compared at the top."""
        return list(dict.fromkeys([*self.pair, *runs]))


def start_browsing(track: AnyTrack, **entries: object) -> None:
    """Change some of `browse`, `model`, `rival` and `slice`, and move to the first query that they give."""
    view().change(**{PREFIXES[track.task] + key: value for key, value in entries.items()})
    st.session_state["jump"] = True


def browse_controls(track: AnyTrack, k: int, show: Callable[[int], None]) -> Browsing:
    prefix, runs, test = PREFIXES[track.task], track.runs(), track.split.test
    kind: Duel | None = None
    if len(runs) > 1 and not track.obstacle:
        chosen = switch("Browse", ["all", *DUELS], f"{prefix}browse", then=lambda: start_browsing(track))
        kind = next((one for one in DUELS if one == chosen), None)

        def again() -> None:  # naming a model asks for a duel
            start_browsing(track, browse=kind or "wins")

        runs.sort(key=lambda one: one.depth < k)
        run = run_choice(runs, f"{prefix}model", "of", again, width=125)
        others = sorted(
            (one for one in runs if one is not run),
            key=lambda one: (one.depth < k, one.record.model == run.record.model),
        )
        rival = run_choice(others, f"{prefix}rival", "against", again, width=125)
    part = view().read_one(
        f"{prefix}slice", lambda key: {one.key: one for one in track.slices}[key], "the slice"
    )
    queries = part.queries if part else np.arange(len(test))
    among = f"{len(queries):,} {QUERIES[track.task]}" + (f" in the slice “{part.key}”" if part else "")
    browsing = Browsing(track, test.owners[queries], f"the {among}" * bool(part), sliced=bool(part))
    if kind:
        try:
            found = {one: duel(one, run, rival, test, k) for one in {kind, "wins", "losses"}}
        except InputError as error:
            view().complaints.append(str(error))
            return browsing
        found = {one: places[np.isin(places, queries)] for one, places in found.items()}
        story = STORIES[kind].format(run=run.title, rival=rival.title, k=k)
        aside = f"Of all {among}, {run.title} wins {len(found['wins']):,} and loses {len(found['losses']):,}."
        story = f"the {len(found[kind]):,} where {story}, the clearest first"
        browsing = Browsing(track, test.owners[found[kind]], story, (run, rival), aside, bool(part))
    if st.session_state.pop("jump", False) and browsing.story and len(browsing.stops):
        show(int(browsing.stops[0]))
    return browsing


def show_position(browsing: Browsing, here: int | None, edited: bool = False) -> None:
    """It keeps its place when empty, so that the rest is not redrawn."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if not browsing.story:
            return
        stops = browsing.stops.tolist()
        place = f"Number {stops.index(here) + 1:,} of" if here in stops else "This is not one of"
        place = f"Before your edits: {place.lower()}" if edited else place
        notice(
            f"{place} {browsing.story}. {browsing.aside}" if stops else f"There are none. {browsing.aside}"
        )
        if browsing.sliced:
            st.button(
                "Leave the slice",
                on_click=lambda: view().change(**{f"{PREFIXES[browsing.track.task]}slice": None}),
            )
