"""What one browser tab is looking at, as text, and the link that reopens it.

The view is the only state that pages keep. A session takes it from the URL once. From then on, each page
publishes the entries that it used, and these become the URL.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from explorer.app.shelves import component
from explorer.errors import InputError, some


@dataclass
class View:
    entries: dict[str, list[str]]
    unchecked: set[str]
    """The entries that came from a link, and that no page has read yet."""
    published: dict[str, list[str]] = field(default_factory=dict)
    complaints: list[str] = field(default_factory=list)
    page: str = ""
    draws: int = 0

    def get(self, key: str) -> str | None:
        return next(iter(self.entries.get(key, [])), None)

    def change(self, **entries: object) -> None:
        """A value may be a list or a tuple of several. None removes an entry."""
        for key, value in entries.items():
            self.entries[key] = _texts(value)
            self.unchecked.discard(key)

    def keep_only(self, *keys: str) -> None:
        self.change(**{key: None for key in self.entries if key not in keys})

    def publish(self, **entries: object) -> None:
        self.published |= {key: _texts(value) for key, value in entries.items()}

    def read[Found](self, key: str, find: Callable[[str], Found], what: str) -> list[Found]:
        """What `find` makes of each value. A link is told of those that it rejects, which are left out."""
        found, missing = {}, []
        for text in self.entries.get(key, []):
            try:
                found[text] = find(text)
            except InputError, LookupError, ValueError:
                missing.append(text[:80])
        if missing and key in self.unchecked:
            self.complaints.append(f"The link asks for {what} {some(missing)}, which is not here.")
        self.unchecked.discard(key)
        self.published[key] = list(found)
        return list(found.values())

    def read_one[Found](self, key: str, find: Callable[[str], Found], what: str) -> Found | None:
        return next(iter(self.read(key, find, what)), None)

    def pick[Found](self, key: str, options: Sequence[Found], default: Found, what: str) -> Found:
        chosen = self.read_one(key, {str(option): option for option in options}.__getitem__, what)
        return default if chosen is None else chosen


def view() -> View:
    if "view" not in st.session_state:
        entries = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state["view"] = View(entries, set(entries))
    current: View = st.session_state["view"]
    return current


def go_to(page: str, **entries: object) -> None:
    """For a click handler, which cannot switch pages itself."""
    view().change(**entries)
    st.session_state["go_to"] = page


def show_link() -> None:
    """Put what the page published in the address bar, and offer to copy it."""
    current = view()
    current.draws += 1  # so that the address is set again after Streamlit has changed it
    data = {"query": urlencode(current.published, doseq=True), "draws": current.draws}
    component("link", "<button>Copy link</button>", ("link",))(key="link", data=data)


def _texts(value: object) -> list[str]:
    values: Iterable[object] = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return list(map(str, values))
