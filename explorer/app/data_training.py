"""Training with chosen settings, and the runs that there are."""

from functools import partial
from typing import Any

import streamlit as st

from explorer.app.controls import choice
from explorer.app.grids import Cell, grid
from explorer.app.runs import SHOWN_KEYS
from explorer.app.session import UNTRUSTED, is_trusted
from explorer.app.text import notice, section
from explorer.app.training import (
    is_training,
    last_job,
    show_progress,
    start_training,
    trainable_models,
    warn_of_encoding,
)
from explorer.app.view import view
from explorer.errors import InputError
from explorer.models import model_type
from explorer.study import Study
from explorer.training.record import settings_text
from explorer.training.request import run_name

COMMON = ("preset", "ablation", "epochs", "batch_size", "learning_rate")


def show_training(study: Study) -> None:
    if is_trusted() and not study.dataset.version:
        _show_form(study)
    else:
        notice(f"Training is not offered. {'This version is stale.' if study.dataset.version else UNTRUSTED}")
    _show_runs(study)


def _show_form(study: Study) -> None:
    section(
        "Train a model",
        "It trains in the background: you can leave this page, or reload it. Empty means default.",
    )
    if not (usable := trainable_models(study)):
        notice(study.completion.split.shortfall or "No model suits this data.", "warning")
        return
    titles = {name: f"{model_type(name).title} ({model_type(name).task})" for name in usable}
    model = choice("Model", titles, "train", width=320)
    settings = _settings_of(study, model)
    with st.form("training", border=False, enter_to_submit=False):
        with st.container(horizontal=True):
            st.text_input("Seeds", key="training_seeds", placeholder="0", help="Such as 0 1 2.", width=150)
            st.text_input("Name", key="training_name", placeholder="from the settings", width=150)
            _fields(model, {name: settings[name] for name in COMMON if name in settings})
        if others := {name: schema for name, schema in settings.items() if name not in COMMON}:
            with st.expander(f"{len(others)} more settings"), st.container(horizontal=True):
                _fields(model, others)
        submit = partial(_submit, study, model, list(settings))
        st.form_submit_button("Train", type="primary", on_click=submit, disabled=is_training(study))
    with st.container():
        warn_of_encoding(study, [model])
        if last_job(study):
            show_progress(study)


def _settings_of(study: Study, model: str) -> dict[str, Any]:
    """The JSON schema of each."""
    labels = {
        key: {"enum": list(names), "default": "none"}
        for key, names in study.trainer.labels(model).items()
        if names
    }
    return labels | model_type(model).config_type.model_json_schema()["properties"]


def _fields(model: str, settings: dict[str, Any]) -> None:
    """Text throughout: the model's config reads it, as it does on the command line."""
    for name, schema in settings.items():
        kinds = schema.get("anyOf", [schema])
        options = [str(one) for kind in kinds for one in kind.get("enum", [])]
        if any(kind.get("type") == "boolean" for kind in kinds):
            options = ["true", "false"]
        default = "automatic" if schema["default"] is None else str(schema["default"]).lower()
        look = {
            "key": f"{model} {name}",
            "placeholder": default,
            "help": schema.get("description"),
            "width": 190,
        }
        if options:
            st.selectbox(name, options, index=None, **look)
        else:
            st.text_input(name, **look)


def _submit(study: Study, model: str, names: list[str]) -> None:
    state, current = st.session_state, view()
    settings = {name: text.strip() for name in names if (text := state[f"{model} {name}"] or "").strip()}
    seeds = state["training_seeds"].replace(",", " ").split() or ["0"]
    name = state["training_name"].strip()
    try:
        if not all(seed.isdecimal() for seed in seeds):
            raise InputError(f"Seeds are whole numbers, such as 0 1 2, not {state['training_seeds']!r}.")
        numbers = list(dict.fromkeys(map(int, seeds)))
        requests = [
            study.trainer.request(model, seed, run_name(name or None, seed, numbers), settings)
            for seed in numbers
        ]
        stored = [study.trainer.check(request) for request in requests]
    except InputError as error:
        current.complaints.append(str(error))
        return
    show = SHOWN_KEYS[requests[0].task][0]
    current.change(**{show: [*current.entries.get(show, []), (stored[0] or requests[0]).name]})
    if new := [request for request, run in zip(requests, stored, strict=True) if not run]:
        start_training(study, new)
    else:
        current.complaints.append(
            "That run is already stored. Change a setting or the seed to train another."
        )


def _show_runs(study: Study) -> None:
    if not (runs := study.stored_runs()):
        return
    section("Runs", f"Of this data and split, in {study.workspace}.")
    rows = [
        [
            Cell(),
            Cell("Task", look="words"),
            Cell("Settings", look="words"),
            *map(Cell, ("Seed", "Epoch kept", "Seconds")),
        ]
    ]
    for run in runs:
        record = run.record
        settings = settings_text(record.settings) or "default"
        rows.append(
            [
                Cell(run.title),
                Cell(run.task, look="words"),
                Cell("your own" if run.is_own else settings, look="words"),
                Cell(str(record.seed)),
                Cell(f"{record.best_epoch} of {len(record.history)}" if record.history else "–"),
                Cell("–" if run.is_own else f"{record.seconds:.1f}"),
            ]
        )
    grid(study.dataset, rows, "runs")
