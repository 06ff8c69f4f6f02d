"""From a request to a stored run or preset: what the data can train, and what it has trained already."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from explorer.data.dataset import Dataset, Modality, Task
from explorer.data.features import Features, FeatureStore
from explorer.data.readers.requests import Table, with_new_items
from explorer.errors import InputError, whole_number
from explorer.models import MODELS, configure, model_type
from explorer.models.base import Config, Model
from explorer.models.experiments import Settings
from explorer.progress import Progress, terminal_bar
from explorer.training.presets import preset_name
from explorer.training.request import LABELS, Request
from explorer.training.run import Run, UnrankedRun
from explorer.training.serving import extended, refit_name, require_new_items, store_refit, stored_refit
from explorer.training.track import AnyTrack
lazy from explorer.training.tuning import Search, Tuning

logger = logging.getLogger(__name__)


class Trainer:
    def __init__(
        self,
        tracks: Mapping[Task, AnyTrack],
        features: FeatureStore,
        device: torch.device,
        before_storing: Callable[[AnyTrack], None],
    ) -> None:
        self._tracks, self._features, self._device = tracks, features, device
        self._dataset = tracks["completion"].dataset
        self._before_storing = before_storing

    def models(self, tasks: Collection[Task]) -> list[str]:
        if self._dataset.version:
            return []
        installed = (name for name, kind in MODELS.items() if kind.task in tasks and not kind.missing_extra())
        return [name for name in installed if not self._lacks(name, configure(name, {}))]

    def embed(self, encoders: Mapping[Modality, str | None], progress: Progress) -> dict[Modality, Features]:
        self._require_current()
        return {
            modality: self._features.get(modality, encoder, self._device, progress)
            for modality, encoder in encoders.items()
            if encoder or modality in self._features.modalities
        }

    def request(self, model: str, seed: int, name: str | None, settings: Settings) -> Request:
        """The settings checked and named. They may name a preset that was tuned on this data and split."""
        kind = model_type(model)
        return Request.of(model, seed, name, settings, self._tracks[kind.task].presets(kind.name))

    def labels(self, model: str) -> dict[str, Collection[str]]:
        """The names that the model's `preset` and `ablation` may take here."""
        kind = model_type(model)
        return {"preset": self._tracks[kind.task].presets(kind.name), "ablation": kind.config_type.ablations}

    def share_out(self, models: Iterable[str], settings: Settings) -> dict[str, dict[str, Any]]:
        """Each model's share of the settings: those that it has, and a preset or ablation of that name.

        One that none has goes to all, to be refused with the list of those that they do have.
        """

        def has(kind: type[Model[Any]], key: str, value: object) -> bool:
            labels = self.labels(kind.name)
            return (
                str(value).lower() in labels[key] if key in labels else key in kind.config_type.model_fields
            )

        kinds = list(map(model_type, models))
        takers = {one[0]: [kind for kind in kinds if has(kind, *one)] or kinds for one in settings.items()}
        return {
            kind.name: {key: one for key, one in settings.items() if kind in takers[key]} for kind in kinds
        }

    def fulfil(self, request: Request, progress: Progress = terminal_bar) -> Run:
        if stored := self.check(request):
            return stored
        track, whole = self._tracks[request.task], self._whole(request)
        if whole and track.leaves_a_choice(whole):
            request = request.ablating(self.fulfil(whole, progress).record)
        track.train(request, self._inputs(request, progress), self._device, progress)
        return self.check(request) or next(run for run in track.runs() if run.name == request.name)

    def _whole(self, request: Request) -> Request | None:
        """What an ablation is taken from."""
        settings = dict(request.settings)
        return (
            self.request(request.model, request.seed, None, settings)
            if settings.pop("ablation", None)
            else None
        )

    def refit(self, run: Run, progress: Progress) -> Run:
        track = self._tracks[run.task]
        if run.is_own or isinstance(run, UnrankedRun):
            raise InputError(
                f"{run.name} cannot be refitted. Choose a run that was trained and evaluated here."
            )
        if run.dataset.version:
            raise InputError(f"{run.name} is stale. Train it on the data as it is now, and refit that run.")
        if stored := stored_refit(track, run):
            return stored
        if taken := next((one for one in self._stored() if one.name == refit_name(run)), None):
            raise InputError(
                f"A run called {taken.name!r} exists, trained otherwise. Delete {taken.folder} first."
            )
        store_refit(track, run, self.embed(run.model.config.encoders(), progress), self._device, progress)
        return self.refit(run, progress)

    def with_new_items(self, run: Run, items: Table, progress: Progress) -> Run:
        require_new_items(run)
        dataset, encoders = with_new_items(run.dataset, items), run.model.config.encoders()

        def encode(few: Dataset, modality: Modality) -> Tensor | None:
            store = FeatureStore(replace(few, ready_features={}), self._tracks[run.task].workspace)
            if modality not in store.modalities:
                return None
            return store.get(modality, encoders[modality], self._device, progress).vectors

        return extended(run, dataset, self.embed(encoders, progress), encode)

    def search(
        self, request: Request, trials: int, name: str, storage: str | None, progress: Progress = terminal_bar
    ) -> Tuning:
        self.check_search(request, trials)
        name = preset_name(name)
        track = self._tracks[request.task]
        search = Search(track, request, self._inputs(request, progress), self._device)
        return search.run(trials, storage or track.workspace / "tuning.db", name, progress)

    def check_search(self, request: Request, trials: int) -> None:
        whole_number("The number of trials", trials, least=1)
        if labels := set(LABELS) & set(request.settings):
            raise InputError(
                f"Tuning starts from no {min(labels)}. Name the settings that should stay fixed."
            )
        if not request.open_space:
            raise InputError(
                f"{request.model} has no settings{' left' * bool(request.config.space)} to tune."
            )
        self._check_inputs(request)

    def _inputs(self, request: Request, progress: Progress) -> dict[Modality, Features]:
        # An unwritable workspace should fail now.
        self._tracks[request.task].store.folder.mkdir(parents=True, exist_ok=True)
        self._before_storing(self._tracks[request.task])
        features = self.embed(request.config.encoders(), progress)
        for modality, one in features.items():
            if absent := int((~one.present).sum()):
                logger.warning("%d of %d items have no %s feature.", absent, len(one.vectors), modality)
        return features

    def check(self, request: Request) -> Run | None:
        """Refuse a request that cannot be trained here. Returns the stored run that meets it, if any."""
        track = self._tracks[request.task]
        preset = request.settings.get("preset")
        if preset and track.used_presets(request.model).get(preset, request.preset) != request.preset:
            raise InputError(
                f"{request.model}'s preset {preset!r} has changed since runs were trained with it. "
                "Restore its file, or give the file a new name."
            )
        if stored := next((run for run in track.runs() if request.is_met_by(run.record)), None):
            return stored
        if any(run.name == request.name for run in self._stored()):
            raise InputError(f"A run called {request.name!r} exists, trained otherwise. Choose another name.")
        self._check_inputs(request)
        return None

    def _require_current(self) -> None:
        if self._dataset.version:
            raise InputError(
                f"Version {self._dataset.version.name} of {self._dataset.name} is stale: its runs answer, "
                "but nothing is trained or encoded on it. Train on the data as it is now."
            )

    def _check_inputs(self, request: Request) -> None:
        self._require_current()
        if extra := model_type(request.model).missing_extra():
            raise InputError(f"{request.model} needs an extra: pip install 'bundle-explorer[{extra}]'.")
        if absent := request.ablated_modalities - set(self._features.modalities):
            raise InputError(f"{self._dataset.name} has no {min(absent)} features to take away.")
        if request.task in self._dataset.tasks:
            self._tracks[request.task].usable()
        if lacking := self._lacks(request.model, request.config):
            if request.model in self.models(self._dataset.tasks):
                raise InputError(f"With these settings, {request.model} lacks {lacking}.")
            raise InputError(
                f"{request.model} needs {lacking}, which {self._dataset.name} does not have. "
                f"Models that work there: {', '.join(self.models(self._dataset.tasks))}."
            )

    def _lacks(self, model: str, config: Config) -> str | None:
        kind = model_type(model)
        return kind.lacks(config, self._features.modalities, self._tracks[kind.task].split.view)

    def _stored(self) -> list[Run]:
        return [
            run
            for task in self._dataset.tasks
            for run in self._tracks[task].runs() + self._tracks[task].refits()
        ]
