"""Choosing among runs, and what a page shows when it has none."""

from collections.abc import Callable

import streamlit as st

from explorer.app.controls import choice, switch
from explorer.app.text import heading, notice
from explorer.app.training import is_training, offer_training, show_progress, untrained_models
from explorer.app.view import go_to, view
from explorer.insight.picking import first_runs
from explorer.models import model_type
from explorer.study import Study
from explorer.training.run import Run
from explorer.training.track import AnyTrack

PAGES = {"completion": "complete", "recommendation": "recommend"}
SHOWN_KEYS = {"completion": ("run", "hide"), "recommendation": ("users_run", "users_hide")}


def require_runs(study: Study, track: AnyTrack) -> bool:
    """Whether the task has runs to show. If not, offer to train them."""
    if track.split.shortfall:
        heading(track, f"Too little data for {track.task}", track.split.shortfall)
    elif track.runs():
        return True
    elif is_training(study):
        heading(track, "Training the models", "This page opens when its first model is done. Runs are kept.")
        show_progress(study)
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
    if stale := study.stale_runs(track.task):
        notice("The data has changed since the last training. Those runs are stale, and keep their pins.")
        st.button("Open the stale runs", on_click=lambda: view().change(version=stale[0].version))


def offer_capable(study: Study, capability: type, what: str) -> None:
    """For a page that no stored run can fill."""
    if is_training(study):
        notice(f"None of the stored runs has {what} yet.")
        show_progress(study)
    elif models := [name for name in untrained_models(study) if issubclass(model_type(name), capability)]:
        notice(f"None of the stored runs has {what}. Train one that does.")
        offer_training(study, models)
    else:
        notice(
            study.completion.split.shortfall
            or f"The models that have {what} need item photos or text, and {study.dataset.name} has neither."
        )


def choose_track(study: Study) -> AnyTrack:
    """By default the first task that has runs."""
    tracks = {track.task: track for track in study.tracks()}
    first = next((task for task, track in tracks.items() if track.runs()), study.completion.task)
    return tracks[switch("Task", list(tracks), "task", first) if len(tracks) > 1 else first]


def choose_runs(study: Study, track: AnyTrack) -> list[Run]:
    """The first run of each model, and each of the user's own, unless the user has chosen otherwise."""
    runs = {run.name: run for run in track.runs()}
    firsts = [run.name for run in first_runs(list(runs.values()))]
    (show, hide), current, widget = SHOWN_KEYS[track.task], view(), f"shown_{track.task}_runs"
    linked = show in current.unchecked
    named = [run.name for run in current.read(show, runs.__getitem__, "the run")]
    if linked and named:
        current.change(**{hide: [name for name in firsts if name not in named]})
    hidden = current.entries.get(hide, [])
    names = [name for name in runs if name in (*firsts, *named) and name not in hidden]
    current.publish(**{show: names})

    def remember() -> None:
        chosen = st.session_state[widget]
        current.change(**{show: chosen, hide: [name for name in firsts if name not in chosen]})

    st.session_state[widget] = names  # at every draw: in a closed popover, it would miss a single one
    with st.popover("Models"):
        titles = {name: run.title for name, run in runs.items()}
        st.multiselect(
            "Shown", list(runs), format_func=titles.__getitem__, key=widget, on_change=remember, width=340
        )
        if (untrained := untrained_models(study, track.task)) and not is_training(study):
            offer_training(study, untrained)
    return [runs[name] for name in names]


def run_choice(
    runs: list[Run], key: str, label: str = "Model", then: Callable[[], None] | None = None, width: int = 160
) -> Run:
    name = choice(label, {run.name: run.title for run in runs}, key, then=then, what="the run", width=width)
    view().publish(**{key: name})
    return next(run for run in runs if run.name == name)
