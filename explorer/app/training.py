"""Training from the dashboard. It runs beside the pages, so that a click or a reload does not stop it."""

import io
import logging
import threading
from typing import Any

import streamlit as st
from tqdm import tqdm

from explorer.app.text import heading, notice
from explorer.data.dataset import Task
from explorer.errors import InputError
from explorer.models import configure, model_type
from explorer.study import Study

logger = logging.getLogger(__name__)


class TrainingJob:
    """Trains a study's models one after another, and keeps how far it is."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.models: list[str] = []
        self.finished = 0
        self.bar: tqdm[Any] | None = None
        self.failures: list[str] = []
        self.running = False
        self._starting = threading.Lock()

    def start(self, models: list[str]) -> None:
        with self._starting:
            if not self.running:
                self.models, self.finished, self.failures, self.running = models, 0, [], True
                threading.Thread(target=self._train, daemon=True).start()

    def _train(self) -> None:
        for model in self.models:
            self.bar = None
            try:
                self.study.train(model, progress=self._progress)
            except Exception as error:  # one model's failure must reach the page, and not stop the others
                self.failures.append(f"{model_type(model).title} could not be trained. {error}")
                if not isinstance(error, InputError):
                    logger.exception("Training %s failed", model)
            self.finished += 1
        self.running = False

    def _progress(self, task: str, total: int) -> "tqdm[Any]":
        self.bar = tqdm(desc=task, total=total, file=io.StringIO(), disable=False)
        return self.bar


@st.cache_resource(show_spinner=False, hash_funcs={Study: id})
def _job(study: Study) -> TrainingJob:
    return TrainingJob(study)


def training_holds_the_page(study: Study, unasked: bool) -> bool:
    """Show the progress of training, if any is going on. The sample's models are trained `unasked`."""
    job = _job(study)
    if unasked and not job.models and (untrained := untrained_models(study)):
        job.start(untrained)
    if job.running:
        track = study.track(model_type(job.models[0]).task)
        heading(track, "Training the models", "This happens once. Later launches reuse the stored runs.")
        _show_progress(job)
        return True
    for failure in job.failures:
        notice(failure, "error")
    return False


def untrained_models(study: Study, task: Task | None = None) -> list[str]:
    trained = {run.record.model for run in study.stored_runs(task) if not run.record.settings}
    possible = [track.task for track in study.tracks(task) if not track.split.shortfall]
    return [model for task in possible for model in study.models(task) if model not in trained]


def offer_training(study: Study, models: list[str]) -> None:
    """A choice among the models, and a button that trains them with default settings."""
    key = f"train {' '.join(models)}"
    chosen = st.pills(
        "Models",
        models,
        selection_mode="multi",
        default=models,
        format_func=lambda name: model_type(name).title,
        key=key,
    )
    # The choice is read at the click, since `chosen` may be a redraw behind.
    st.button(
        "Train",
        type="primary",
        disabled=not chosen,
        on_click=lambda: _job(study).start(st.session_state[key]),
    )
    pending = [kind for kind in study.features.modalities if not study.features.is_ready_made(kind)]
    if pending and any(configure(name, {}).encoders() for name in models):
        notice(
            f"Missing {' and '.join(pending)} features are computed first, with encoders that are "
            "downloaded once. Photos take a few minutes per thousand on a small computer.",
            "quiet",
        )


@st.fragment(run_every=0.5)
def _show_progress(job: TrainingJob) -> None:
    if not job.running:
        st.rerun()
    finished, bar = job.finished, job.bar
    for position, name in enumerate(job.models):
        model = model_type(name)
        share, state = (1.0, "done") if position < finished else (0.0, "waiting")
        if position == finished:
            share, state = (
                (bar.n / (bar.total or 1), _describe(bar)) if bar is not None else (0.0, "starting")
            )
        st.progress(share, f"**{model.title}** · {model.summary} · {state}", width=820)


def _describe(bar: "tqdm[Any]") -> str:
    if bar.postfix:
        return ", ".join([*bar.desc.split(", ")[1:], f"epoch {bar.n} of at most {bar.total}", bar.postfix])
    return f"{bar.desc.split(' with ')[0].lower()}, {bar.n:,} of {bar.total:,}"
