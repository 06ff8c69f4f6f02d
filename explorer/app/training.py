"""Training from the dashboard. Each study has one job at a time, which all its browser tabs see."""

import threading
from collections.abc import Mapping, Sequence

import streamlit as st

from explorer.app.session import UNTRUSTED, is_trusted, launch_options, study_options
from explorer.app.text import bars, notice
from explorer.app.view import view
from explorer.background import Job, Step
from explorer.data.dataset import Modality, Task
from explorer.models import configure, first_set, model_type
from explorer.places import SAMPLE
from explorer.study import Study
from explorer.training.request import Request

_JOBS: dict[Study, Job] = {}
_STARTING = threading.RLock()


def last_job(study: Study) -> Job | None:
    return _JOBS.get(study)


def is_training(study: Study) -> bool:
    return study in _JOBS and _JOBS[study].running


def start_training(study: Study, requests: Sequence[Request]) -> None:
    with _STARTING:
        if is_training(study):
            view().complaints.append("Training is already going on. Wait for it, or cancel it.")
        else:
            _JOBS[study] = Job(study, vars(study_options()), requests)
            st.session_state["started_job"] = _JOBS[study]


def train_the_sample(study: Study) -> None:
    """Its models are trained unasked, once, when the dashboard is launched on it."""
    options = study_options()
    with _STARTING:
        unasked = options == launch_options() and options.data == SAMPLE and study not in _JOBS
        if unasked and (untrained := first_set(untrained_models(study))):
            start_training(study, _defaults(untrained, {}))


def trainable_models(study: Study, task: Task | None = None) -> list[str]:
    tracks = [track for track in study.tracks(task) if not track.split.shortfall]
    return [model for track in tracks for model in study.models(track.task)]


def untrained_models(study: Study, task: Task | None = None) -> list[str]:
    trained = {run.record.model for run in study.stored_runs(task) if not run.record.settings}
    return [model for model in trainable_models(study, task) if model not in trained]


def offer_training(study: Study, models: list[str]) -> None:
    """A choice among the models, and a button that trains them with default settings."""
    if not is_trusted():
        notice(f"Training is not offered. {UNTRUSTED}", "quiet")
        return
    key = f"train {' '.join(models)}"
    chosen = st.pills(
        "Models",
        models,
        selection_mode="multi",
        default=first_set(models),
        format_func=lambda name: model_type(name).title,
        key=key,
    )
    slow = "image" in _pending(study) and any(configure(name, {}).encoders() for name in models)
    at_first = "text" in study.features.modalities and study.features.photos_would_take_long
    without_photos = slow and st.toggle("Leave the photos out of training, for now", at_first)
    settings = {"use_image": False} if without_photos else {}
    # The choice is read at the click, since `chosen` may be a redraw behind.
    st.button(
        "Train",
        type="primary",
        disabled=not chosen,
        on_click=lambda: start_training(study, _defaults(st.session_state[key], settings)),
    )
    warn_of_encoding(study, models)


def warn_of_encoding(study: Study, models: list[str]) -> None:
    if (pending := _pending(study)) and any(configure(name, {}).encoders() for name in models):
        notice(
            f"Missing {' and '.join(pending)} features are computed first, with encoders that are "
            "downloaded once. Photos take a few minutes per thousand on a small computer.",
            "quiet",
        )


def _pending(study: Study) -> list[Modality]:
    return [kind for kind in study.features.modalities if not study.features.is_ready_made(kind)]


def _defaults(models: list[str], settings: Mapping[str, object]) -> list[Request]:
    """`settings` go to the models that read features."""
    return [
        Request.of(model, 0, None, settings if configure(model, {}).encoders() else {}) for model in models
    ]


def show_progress(study: Study, brief: bool = False) -> None:
    """A bar for each step of the study's job or, `brief`, for the one at hand."""
    job = _JOBS[study]
    st.session_state["progress_shown"] = True
    seen = [step.is_open for step in job.steps]

    @st.fragment(run_every=1 if any(seen) else None)
    def watch() -> None:
        if [step.is_open for step in job.steps] != seen:
            st.rerun()  # the page has a new run to show
        now = [step for step in job.steps if step.is_open][:1]
        with st.container(horizontal=brief, vertical_alignment="center" if brief else "top"):
            count = f"Training {seen.count(False) + 1} of {len(seen)}: " * brief
            bars([(step.share, count + _describe(step)) for step in (now if brief else job.steps)])
            if now and is_trusted():
                st.button("Cancel training", on_click=job.cancel, type="tertiary" if brief else "secondary")

    watch()


def show_job_news(study: Study) -> None:
    """For above any page: the progress, unless the page has shown it, and once, what failed."""
    job, shown = last_job(study), st.session_state.pop("progress_shown", False)
    if job and job.running and not shown:
        show_progress(study, brief=True)
        del st.session_state["progress_shown"]
    elif job and not job.running and st.session_state.pop("started_job", None) is job and not shown:
        failed = [step for step in job.steps if step.state == "failed"]
        view().complaints += [f"{_title(step)} could not be trained. {step.text}" for step in failed]


def _title(step: Step) -> str:
    request = step.request
    return model_type(request.model).title if request.name == request.model else request.name


def _describe(step: Step) -> str:
    state = step.text if step.state == "training" else f"{step.state}. {step.text}".removesuffix(". ")
    return f"{_title(step)} · {state}"
