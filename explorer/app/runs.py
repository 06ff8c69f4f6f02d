"""Choosing among stored runs, and what a page shows when it has none."""

import streamlit as st

from explorer.app.session import go_to
from explorer.app.text import heading, notice
from explorer.app.training import offer_training, untrained_models
from explorer.models import model_type
from explorer.study import Study
from explorer.training.run import Run
from explorer.training.track import AnyTrack

PAGES = {"completion": "complete", "recommendation": "recommend"}


def require_runs(study: Study, track: AnyTrack) -> bool:
    """Whether the task has runs to show. If not, offer to train them."""
    if track.split.shortfall:
        heading(track, f"Too little data for {track.task}", track.split.shortfall)
    elif track.runs():
        return True
    else:
        _offer_first_runs(study, track)
    for other in study.tracks():
        if other.runs():
            st.button(f"See the stored {other.task} runs", on_click=go_to, args=(PAGES[other.task],))
    return False


def _offer_first_runs(study: Study, track: AnyTrack) -> None:
    heading(
        track, f"No {track.task} models yet", "Train them here, or in a terminal with bundle-explorer train."
    )
    dataset = study.dataset
    notice(
        f"{len(dataset.items):,} items, {len(dataset.bundle_ids):,} bundles and "
        f"{len(dataset.user_ids):,} users. Runs are stored in {study.workspace}.",
        "quiet",
    )
    for note in filter(None, [track.audit.unrankable, *dataset.notes]):
        notice(note, "warning")
    offer_training(study, study.models(track.task))


def offer_capable(study: Study, capability: type, what: str) -> None:
    """For a page that no stored run can fill."""
    if models := [name for name in untrained_models(study) if issubclass(model_type(name), capability)]:
        notice(f"None of the stored runs has {what}. Train one that does.")
        offer_training(study, models)
    else:
        notice(
            study.completion.split.shortfall
            or f"The models that have {what} need item photos or text, and {study.dataset.name} has neither."
        )


def choose_runs(study: Study, track: AnyTrack) -> list[Run]:
    """Each model's first run, unless the user has chosen otherwise."""
    runs = {run.title: run for run in track.runs()}
    firsts = {run.record.model: title for title, run in reversed(runs.items())}
    wishes: dict[str, bool] = st.session_state.setdefault("run_wishes", {})
    key = f"shown_{track.task}_runs"

    def remember() -> None:
        wishes.update({title: title in st.session_state[key] for title in runs})

    st.session_state[key] = [title for title in runs if wishes.get(title, title in firsts.values())]
    with st.popover("Models"):
        titles = st.multiselect("Shown", list(runs), key=key, on_change=remember, width=340)
        if untrained := untrained_models(study, track.task):
            offer_training(study, untrained)
    return [runs[title] for title in titles]


def run_choice(runs: list[Run], key: str) -> Run:
    by_title = {run.title: run for run in runs}
    return by_title[st.selectbox("Model", list(by_title), key=key, width=160, persist_state="session")]
