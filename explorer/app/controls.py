"""Widgets that mirror an entry of the view, so that a choice lasts from page to page and is in the link."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from explorer.app.view import view


def show_value(widget: str, value: object) -> None:
    """Setting it at every draw would wipe out what the user is typing."""
    if widget not in st.session_state or st.session_state[widget] != value:
        st.session_state[widget] = value


def mirror(key: str, value: object, then: Callable[[], None] | None = None) -> dict[str, Any]:
    """The arguments that make a widget show the value, and write a change to the view."""
    widget = f"{view().page}_{key}_control"  # on another page it is another widget, which needs the value too
    show_value(widget, value)

    def changed() -> None:
        view().change(**{key: st.session_state[widget]})
        if then:
            then()

    return {"key": widget, "on_change": changed}


def switch[Option](
    label: str,
    options: Sequence[Option],
    key: str,
    default: Option | None = None,
    then: Callable[[], None] | None = None,
    names: Mapping[Any, str] | None = None,
    **look: Any,
) -> Option:
    """One of a few options, the first by default. They are read as Markdown: no users' text here."""
    chosen = view().pick(key, options, options[0] if default is None else default, f"“{label}” to be")
    st.segmented_control(
        label,
        options,
        required=True,
        format_func=lambda option: (names or {}).get(option, str(option)[0].upper() + str(option)[1:]),
        size="large",
        **mirror(key, chosen, then),
        **look,
    )
    return chosen


def choice(
    label: str,
    names: Mapping[str, str],
    key: str,
    default: str | None = None,
    then: Callable[[], None] | None = None,
    what: str | None = None,
    **look: Any,
) -> str:
    """One of the keys of `names`, from a list that shows their values."""
    options = list(names)
    chosen = view().pick(key, options, default or options[0], what or f"“{label}” to be")
    st.selectbox(label, options, format_func=names.__getitem__, **mirror(key, chosen, then), **look)
    return chosen


def categories_choice(
    names: Sequence[str], key: str, then: Callable[[], None] | None = None
) -> tuple[str, ...]:
    chosen = view().read(key, dict(zip(names, names, strict=True)).__getitem__, "the category")
    if names:
        st.multiselect(
            "Categories",
            names,
            placeholder="Any category",
            label_visibility="collapsed",
            width=220,
            **mirror(key, chosen, then),
        )
    return tuple(chosen)


def whole_number(key: str, allowed: range, default: int, label: str) -> int:
    chosen = view().read_one(key, lambda text: allowed[allowed.index(int(text))], f"“{label}” to be")
    return default if chosen is None else chosen


def number(label: str, key: str, allowed: range, default: int, **look: Any) -> int:
    chosen = whole_number(key, allowed, default, label)
    st.number_input(label, allowed[0], allowed[-1], **mirror(key, chosen), **look)
    return chosen


def toggle(label: str, key: str, help: str) -> bool:
    chosen = view().pick(key, [False, True], False, f"“{label}” to be")
    st.toggle(label, help=help, **mirror(key, chosen))
    return chosen


def search_box(key: str, then: Callable[[], None] | None = None) -> str:
    words = view().read_one(key, str, "the search") or ""
    st.text_input(
        "Search the catalogue",
        type="search",
        live="250ms",
        placeholder="Search the catalogue",
        width=220,
        label_visibility="collapsed",
        **mirror(key, words, then),
    )
    view().publish(**{key: words or None})
    return words.strip()
