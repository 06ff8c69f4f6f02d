"""The Showcase page's cases: the pinned ones, or those that a rule picks."""

from functools import partial
from typing import Any

import streamlit as st

from explorer.app.controls import choice, mirror, number, toggle
from explorer.app.current import choose_case
from explorer.app.pinning import change_pins, pins_of
from explorer.app.runs import choose_track
from explorer.app.shelves import Card, Click, Collage, Shelf, shelves
from explorer.app.text import notice
from explorer.app.view import go_to, view
from explorer.errors import InputError
from explorer.insight.picking import RULES, pick_cases, showcase_runs, usual_k, usual_rule
from explorer.insight.pins import Pin
from explorer.insight.users import user_case
from explorer.study import Study
from explorer.training.run import Run
from explorer.training.track import AnyTrack

SOURCES = {
    "pinned": "Pinned",
    "wins": "Largest wins of the first model",
    "typical": "Typical",
    "random": "Random",
    "failures": "Failures of the first model",
}
THUMBNAILS = 5


def case_controls(study: Study) -> dict[str, Any]:
    track = choose_track(study)
    runs, board = _choose_runs(track), study.pins(track.task)
    pins, small = pins_of(board), view().get("size") in ("one-column", "slide")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k = number("Top K", "figure_k", range(1, 21), usual_k(track, runs, not small), width=130)
        titles = track.task == "completion" and toggle(
            "Titles", "titles", "Print each photo's title under it."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = "pinned" if pins else usual_rule(track, runs, k)
        source = choice("Cases", SOURCES, "cases", first, width=250)
        rule = next((rule for rule in RULES if rule == source), None)
        count = number("How many", "count", range(1, 9), 2, width=125, disabled=not rule)
        seed = (
            number("Draw number", "draw", range(10**6), 0, width=125) if rule in ("random", "failures") else 0
        )
    if rule:
        cases = pick_cases(track, runs, rule, count, k, seed)

        def pin_these() -> None:
            change_pins(lambda: board.add(cases))
            view().change(cases="pinned")

        st.button("Pin these", icon=":material/keep:", on_click=pin_these)
    else:
        cases = pins
        shelves(
            study.dataset,
            [_pin_shelf(track, pins, at) for at in range(len(pins))],
            "pins",
            partial(_on_click, study, track, pins),
            "panels",
        )
    if not cases:
        raise InputError("Nothing is pinned yet. Press Pin on another page, or choose cases by a rule.")
    if rule:
        notice("The caption states this rule. Pinned cases keep it.", "quiet")
    return {"task": track.task, "runs": [run.name for run in runs], "cases": cases, "k": k, "titles": titles}


def _choose_runs(track: AnyTrack) -> list[Run]:
    runs, key = {run.name: run for run in track.runs()}, f"{track.task}_figure_run"
    if not runs:
        raise InputError(f"There are no {track.task} runs yet. Train some on the Data page.")
    chosen = view().read(key, runs.__getitem__, "the run") or showcase_runs(list(runs.values()))
    titles = {name: run.title for name, run in runs.items()}
    st.multiselect(
        "Models, in this order",
        list(runs),
        format_func=titles.__getitem__,
        **mirror(key, [run.name for run in chosen]),
    )
    return chosen


def _pin_shelf(track: AnyTrack, pins: list[Pin], at: int) -> Shelf:
    pin, dataset = pins[at], track.dataset
    moves = {"Up": Click("up", at)} if at else {}
    moves |= {"Down": Click("down", at)} if at + 1 < len(pins) else {}
    buttons = moves | {"Open": Click("open", at), "Unpin": Click("unpin", at)}
    cards: list[Card | Collage]
    try:
        if pin.user is None:
            cards = [Card(item) for item in pin.case(dataset, track.split).seeds[:THUMBNAILS]]
        else:
            train = user_case(track.split, dataset.user_row(pin.user)).train
            cards = [Collage(bundle, action="", hint="") for bundle in train[:2]]
    except InputError as error:
        return Shelf(pin.name, [], empty=str(error), buttons={"Unpin": buttons["Unpin"]})
    return Shelf(pin.name, cards, buttons=buttons)


def _on_click(study: Study, track: AnyTrack, pins: list[Pin], click: Click) -> None:
    if not click.action or click.item >= len(pins):
        return
    pin, board = pins[click.item], study.pins(track.task)
    if click.action == "unpin":
        change_pins(lambda: board.remove(pin))
    elif click.action != "open":
        change_pins(lambda: board.move(pin, -1 if click.action == "up" else 1))
    elif pin.user is None:
        choose_case(pin.case(study.dataset, track.split))
        go_to("complete")
    else:
        go_to("recommend", user=pin.user, user_picked=None)
