"""A search of a model's settings on Optuna. It is handed the validation part, and never the test part."""

import json
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import optuna
import pandas as pd
import torch
from optuna.trial import FrozenTrial, Trial, TrialState

from explorer.data.dataset import Modality
from explorer.data.features import Features
from explorer.errors import DivergedError, InputError
from explorer.models import configure, model_type
from explorer.models.experiments import Span
from explorer.progress import Progress
from explorer.training.loop import fit
from explorer.training.referee import merit
from explorer.training.request import Request
from explorer.training.track import AnyTrack
from explorer.training.trial_store import open_search

RANDOM_TRIALS = 5
"""After these, TPE proposes settings like those that did well."""
# Once this many trials are whole, one that trails their median after this many epochs is pruned.
WHOLE_TRIALS, SAFE_EPOCHS = 3, 10
FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)


@dataclass(frozen=True)
class Tuning:
    model: str
    preset: str
    settings: dict[str, Any]
    """The best trial's, with those that were fixed."""
    valid: dict[str, float]
    trials: pd.DataFrame = field(repr=False)
    """A row each: trial, state, epochs, validation recall@20 and ndcg@20, and the settings searched."""


class Search:
    """One model's trials on one split. Workers share them if data, split, seed and fixed settings agree."""

    def __init__(
        self, track: AnyTrack, request: Request, features: Mapping[Modality, Features], device: torch.device
    ) -> None:
        self.model, self._seed = request.model, request.seed
        self.fixed = request.config.model_dump(exclude_unset=True)
        self.space = request.open_space
        identity = json.dumps([request.seed, self.fixed, self.space], default=vars, sort_keys=True)
        self.name = f"{self.model}-{track.store.folder.name}-{sha256(identity.encode()).hexdigest()[:8]}"
        kind, view = model_type(self.model), track.view(features)
        candidates = kind.candidates(request.config, view)
        self._first = [{key: getattr(one, key) for key in self.space} for one in candidates]
        self._fit = partial(fit, kind, view=view, valid=track.split.valid, seed=self._seed, device=device)
        self._worker = uuid.uuid4().hex[:8]
        self._keep = partial(track.keep_preset, self.model)

    def run(self, trials: int, storage: str | Path, preset: str, progress: Progress) -> Tuning:
        """Go on until `trials` have ended, the model's own candidates first, and store the best."""
        pruner = optuna.pruners.MedianPruner(max(WHOLE_TRIALS, len(self._first)), SAFE_EPOCHS)
        title = f"Tuning {self.model}"
        with open_search(storage, self.name, pruner) as study, progress(title, trials) as bar:
            while self._step(study, trials, progress):
                bar.update(len(study.get_trials(False, FINISHED)) - bar.n)
            ended = study.get_trials(False, FINISHED)
        if not (whole := [one for one in ended if one.state == TrialState.COMPLETE]):
            raise InputError(f"No trial of {self.model} kept a finite loss. Fix a lower learning_rate.")
        best = max(whole, key=lambda trial: merit(trial.user_attrs["valid"]))
        settings = dict(sorted((self.fixed | best.user_attrs["settings"]).items()))
        preset = self._keep(preset, settings)
        return Tuning(self.model, preset, settings, best.user_attrs["valid"], _table(ended))

    def _step(self, study: optuna.Study, trials: int, progress: Progress) -> bool:
        """Run a trial, or wait for other workers' trials. False once there is nothing left of either."""
        optuna.storages.fail_stale_trials(study)
        begun = study.get_trials(False, (*FINISHED, TrialState.RUNNING))
        waiting = study.get_trials(False, (TrialState.WAITING,))
        taken = {trial.user_attrs.get("candidate") for trial in begun + waiting}
        untried = [number for number in range(len(self._first)) if number not in taken]
        for number in untried[:1]:
            study.enqueue_trial(self._first[number], {"candidate": number})
        if untried or waiting or len(begun) < trials:
            study.optimize(partial(self._try, progress), n_trials=1)
        elif any(trial.state == TrialState.RUNNING for trial in begun):
            time.sleep(1)
        else:
            return False
        return True

    def _try(self, progress: Progress, trial: Trial) -> float:
        # Seeded by the trial's place, so workers differ and a stopped search goes on as a whole one would.
        lost = sum(one.number < trial.number for one in trial.study.get_trials(False, (TrialState.FAIL,)))
        seed = (self._seed * 100_003 + trial.number - lost) % 2**32
        trial.study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=RANDOM_TRIALS)
        settings = {key: _suggest(trial, key, values) for key, values in self.space.items()}
        trial.set_user_attr("settings", settings)
        trial.set_user_attr("worker", self._worker)

        def watch(epoch: int, best: float) -> None:
            trial.report(best, epoch)
            if trial.should_prune():
                raise optuna.TrialPruned

        try:
            fitted = self._fit(configure(self.model, self.fixed | settings), progress=progress, watch=watch)
        except DivergedError:
            raise optuna.TrialPruned from None
        trial.set_user_attr("valid", fitted.valid)
        return merit(fitted.valid)


def _suggest(trial: Trial, key: str, values: Span | Sequence[bool]) -> object:
    if not isinstance(values, Span):
        return trial.suggest_categorical(key, values)
    if isinstance(values.step, int):
        return trial.suggest_int(key, int(values.low), int(values.high), step=values.step)
    drawn = trial.suggest_float(key, values.low, values.high, step=values.step, log=not values.step)
    return float(f"{drawn:.2g}")  # short enough to copy from a table


def _table(trials: Sequence[FrozenTrial]) -> pd.DataFrame:
    return pd.DataFrame(
        {"trial": trial.number, "state": trial.state.name.lower(), "epochs": trial.last_step or 0}
        | {name: trial.user_attrs.get("valid", {}).get(name) for name in ("recall@20", "ndcg@20")}
        | trial.user_attrs["settings"]
        for trial in trials
    )
