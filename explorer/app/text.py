"""Words on the page, escaped. Streamlit's own elements would read users' text as Markdown and maths."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from explorer.evaluation.ranking import Pick, Ranking
from explorer.training.run import Run
from explorer.training.track import AnyTrack

SHOWN_RANKS = 6
STALE_HELP = "This is the data as it was when these runs were trained. The Data page switches versions."
PROTOCOL_HELP = (
    "Published is the papers' protocol: a random split and the whole history. Strict keeps near copies of a "
    "bundle on one side of the split, and withholds histories that restate the answers."
)


def style_page() -> None:
    st.html(Path(__file__).with_name("page.css"))


def heading(track: AnyTrack, title: str, how_to_read: str) -> None:
    """The page's title, with the dataset and protocol that everything below it belongs to."""
    chips = f'<span class="chip">{escape(track.dataset.name)}</span>'
    if track.dataset.synthetic:
        chips += '<span class="chip flagged">synthetic data</span>'
    if track.dataset.version:
        chips += f'<span class="chip flagged" title="{STALE_HELP}">stale: the data has changed</span>'
    flag = " flagged" * bool(track.audit.leaks)
    chips += f'<span class="chip{flag}" title="{escape(PROTOCOL_HELP)}">{escape(track.protocol)}</span>'
    st.html(
        f'<div class="heading"><h1>{escape(title)}</h1><div>{chips}</div><p>{escape(how_to_read)}</p></div>'
    )
    if track.audit.leaks:
        notice(" ".join(leak.message for leak in track.audit.leaks), "warning")


def section(title: str, how_to_read: str) -> None:
    st.html(f'<div class="section"><h2>{escape(title)}</h2><p>{escape(how_to_read)}</p></div>')


def notice(text: str, kind: Literal["quiet", "info", "good", "warning", "error"] = "info") -> None:
    st.html(f'<p class="notice {kind}" role="{"alert" if kind == "error" else "note"}">{escape(text)}</p>')


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def facts(tiles: Iterable[tuple[str, str]]) -> None:
    """A figure in large type over its story, for each."""
    inside = "".join(f"<p><b>{escape(figure)}</b>{escape(story)}</p>" for figure, story in tiles)
    st.html(f'<div class="facts">{inside}</div>')


def bars(rows: Iterable[tuple[float, str]]) -> None:
    inside = "".join(f'<p><progress value="{share}"></progress>{escape(text)}</p>' for share, text in rows)
    st.html(f'<div class="bars">{inside}</div>')


def recall_note(run: Run) -> str:
    recall = run.record.test.get("recall@20")
    return "Overall Recall@20\N{NO-BREAK SPACE}" + ("unknown" if recall is None else f"{recall:.3f}")


def rank_text(ranking: Ranking, pick: Pick | None, k: int) -> str:
    """A place that was drawn by lot is told only where it is on show, in the top k."""
    if pick is None:
        return f"beyond {ranking.count}, unknown"
    return "no evidence" if pick.by_lot and pick.rank > k else f"{pick.rank:,}"


def ranks_text(what: str, ranking: Ranking, answers: Sequence[int], k: int, noun: str) -> str:
    """Where the answers stand in a model's whole ranking."""
    known = sorted(
        pick.rank for pick in ranking.find(answers) if pick and (pick.rank <= k or not pick.by_lot)
    )
    shown = " · ".join(f"{rank:,}" for rank in known[:SHOWN_RANKS]) + "…" * (len(known) > SHOWN_RANKS)
    parts = [f"{what} at rank {shown}"] * bool(known)
    if others := len(answers) - len(known):
        parts.append(f"{'no evidence' if ranking.whole else 'rank unknown'} for {counted(others, noun)}")
    text = "; ".join(parts)
    return text[:1].upper() + text[1:]
