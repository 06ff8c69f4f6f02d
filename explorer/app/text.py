"""Words on the page, escaped. Streamlit's own elements would read users' text as Markdown and maths."""

from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from explorer.training.track import AnyTrack

SHOWN_RANKS = 6


def style_page() -> None:
    st.html(Path(__file__).with_name("page.css"))


def heading(track: AnyTrack, title: str, how_to_read: str) -> None:
    """The page's title, with the dataset and protocol that everything below it belongs to."""
    chips = f'<span class="chip">{escape(track.dataset.name)}</span>'
    if track.dataset.synthetic:
        chips += '<span class="chip flagged">synthetic data</span>'
    chips += f'<span class="chip{" flagged" * bool(track.audit.leaks)}">{escape(track.protocol)}</span>'
    st.html(
        f'<div class="heading"><h1>{escape(title)}</h1><div>{chips}</div><p>{escape(how_to_read)}</p></div>'
    )
    if track.audit.leaks:
        notice(" ".join(leak.message for leak in track.audit.leaks), "warning")


def section(title: str, how_to_read: str) -> None:
    st.html(f'<div class="section"><h2>{escape(title)}</h2><p>{escape(how_to_read)}</p></div>')


def notice(text: str, kind: Literal["quiet", "info", "warning", "error"] = "info") -> None:
    st.html(f'<p class="notice {kind}" role="{"alert" if kind == "error" else "note"}">{escape(text)}</p>')


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ranks_text(what: str, ranks: list[int | None], noun: str) -> str:
    """Where the answers stand in a model's whole ranking."""
    known = [f"{rank:,}" for rank in ranks if rank]
    more = "…" * (len(known) > SHOWN_RANKS)
    parts = [f"{what} at rank {' · '.join(known[:SHOWN_RANKS])}{more}"] * bool(known)
    if unknown := ranks.count(None):
        parts.append(f"{'no' if known else 'No'} evidence for {counted(unknown, noun)}")
    return "; ".join(parts)
