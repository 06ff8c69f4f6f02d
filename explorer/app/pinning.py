"""The buttons that lead from any page to the Showcase."""

from collections.abc import Callable

import streamlit as st

from explorer.app.view import go_to, view
from explorer.errors import InputError
from explorer.figures.recipe import Kind
from explorer.insight.cases import Case
from explorer.insight.pins import Pin, PinBoard
from explorer.study import Study


def pins_of(board: PinBoard) -> list[Pin]:
    try:
        return board.read()
    except InputError as error:
        view().complaints.append(str(error))
        return []


def change_pins(change: Callable[[], None]) -> None:
    """For a click handler, which cannot show an error itself."""
    try:
        change()
    except (InputError, OSError) as error:
        view().complaints.append(f"The pins were not changed. {error}")


def pin_button(study: Study, pin: Pin, disabled: bool = False) -> None:
    board = study.pins(pin.task)
    pinned = any(map(pin.is_same_case, pins_of(board)))
    st.button(
        "Pinned" if pinned else "Pin",
        key="pin",
        icon=":material/keep:",
        type="primary" if pinned else "secondary",
        help="Take it off the Showcase page"
        if pinned
        else "Keep this case for a figure, on the Showcase page",
        disabled=disabled,
        on_click=change_pins,
        args=(lambda: board.remove(pin) if pinned else board.add([pin]),),
    )


def pin_bundle_button(study: Study, case: Case) -> None:
    pin_button(study, Pin.of(case, study.dataset), disabled=not case.seeds)


def figure_button(kind: Kind, **entries: str) -> None:
    st.button(
        "Figure",
        key=f"figure_{kind}",
        icon=":material/image:",
        help="This view, for print",
        on_click=lambda: go_to("showcase", figure=kind, **entries),
    )
