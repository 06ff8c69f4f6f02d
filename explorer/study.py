"""A dataset, its split and its runs: the one door for the dashboard, the command line and notebooks."""

import logging
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.data.audit import Audit, audit_split
from explorer.data.dataset import MODALITIES, Modality
from explorer.data.features import Features, FeatureStore
from explorer.data.readers import read_dataset
from explorer.data.split import split_bundles
from explorer.data.view import TrainingView
from explorer.errors import InputError, some
from explorer.evaluation.inspection import inspect
from explorer.evaluation.metrics import METRICS, evaluate
from explorer.models import MODELS, configure, model_type
from explorer.models.base import Config
from explorer.places import workspace_folder
from explorer.progress import Progress, terminal_bar
from explorer.training.loop import fit
from explorer.training.record import Record
from explorer.training.request import Request
from explorer.training.run import Run
from explorer.training.seeding import choose_device
from explorer.training.store import RunStore

logger = logging.getLogger(__name__)


class Study:
    """Open a dataset folder or dataset.toml. The folder is only read; runs and caches go to the workspace."""

    def __init__(
        self,
        data: str | Path,
        protocol: str = "strict",
        split_seed: int = 0,
        workspace: str | Path | None = None,
        device: str | None = None,
    ) -> None:
        self.workspace = workspace_folder(workspace)
        self.device = choose_device(device)
        self.dataset = read_dataset(data)
        self.split = split_bundles(self.dataset, protocol, split_seed)
        self.split_seed = split_seed
        self.features = FeatureStore(self.dataset, self.workspace)
        self._opened: dict[tuple[Path, datetime], Run] = {}

    def __repr__(self) -> str:
        return f"<Study of {self.label}>"

    @cached_property
    def audit(self) -> Audit:
        return audit_split(self.dataset, self.split)

    @property
    def protocol(self) -> str:
        """The protocol's label, which says so when a strict split still leaks."""
        return self.audit.label

    @property
    def label(self) -> str:
        return f"{self.dataset.label} · {self.protocol}"

    def inspect(self) -> dict[str, Any]:
        """Statistics and the leak audit."""
        return inspect(self.dataset, self.split, self.audit)

    def models(self) -> list[str]:
        """The models that this dataset has the inputs for."""
        return [name for name in MODELS if not self._lacks(name, configure(name, {}))]

    def embed(
        self, encoders: Mapping[Modality, str | None] | None = None, progress: Progress = terminal_bar
    ) -> dict[Modality, Features]:
        """Features for each modality named, or for all. Only what is not cached is computed."""
        wanted = dict.fromkeys(MODALITIES) if encoders is None else encoders
        return {
            modality: self.features.get(modality, encoder, self.device, progress)
            for modality, encoder in wanted.items()
            if encoder or modality in self.features.modalities
        }

    def train(
        self,
        model: str,
        seed: int = 0,
        name: str | None = None,
        progress: Progress = terminal_bar,
        **settings: object,
    ) -> Run:
        """Train, evaluate and store a model. A stored run of the same model, seed and settings is reused."""
        return self.fulfil(Request.of(model, seed, name, settings), progress)

    def fulfil(self, request: Request, progress: Progress = terminal_bar) -> Run:
        if stored := self.check(request):
            return stored
        self._store.folder.mkdir(parents=True, exist_ok=True)  # an unwritable workspace should fail now
        features = self.embed(request.config.encoders(), progress)
        for modality, one in features.items():
            if absent := int((~one.present).sum()):
                logger.warning("%d of %d items have no %s feature.", absent, len(one.vectors), modality)
        view = TrainingView(
            self.split.train, self.split.history, self.dataset.items["title"].tolist(), features
        )
        started = time.perf_counter()
        fitted = fit(
            model_type(request.model),
            request.config,
            view,
            self.split.valid,
            request.seed,
            self.device,
            progress,
        )
        record = Record(
            seconds=time.perf_counter() - started,
            name=request.name,
            model=request.model,
            seed=request.seed,
            settings=request.settings,
            config=fitted.model.config.model_dump(),
            facts=fitted.model.facts,
            feature_widths=fitted.model.shape.feature_widths,
            feature_sources={modality: one.source for modality, one in features.items()},
            dataset=self.dataset.label,
            source=str(self.dataset.source),
            protocol=self.protocol,
            split_seed=self.split_seed,
            data_fingerprint=self.features.fingerprint,
            split_fingerprint=self.split.fingerprint,
            created=datetime.now(UTC),
            device=self.device.type if fitted.history else "cpu",
            best_epoch=fitted.best_epoch,
            history=fitted.history,
            valid=fitted.valid,
            test=evaluate(fitted.model, self.split.test),
        )
        self._store.save(record, fitted.model, self.dataset.item_ids.tolist())
        return self.check(request) or self.run(request.name)

    def check(self, request: Request) -> Run | None:
        """Refuse a request that cannot be trained here. Returns the stored run that meets it, if any."""
        runs = self.stored_runs()
        if stored := next((run for run in runs if request.is_met_by(run.record)), None):
            return stored
        if any(run.name == request.name for run in runs):
            raise InputError(f"A run called {request.name!r} exists, trained otherwise. Choose another name.")
        if lacking := self._lacks(request.model, request.config):
            if request.model in self.models():
                raise InputError(f"{request.model} needs {lacking}, and these settings leave it none.")
            raise InputError(
                f"{request.model} needs {lacking}, and {self.dataset.name} has none. "
                f"Models that work there: {', '.join(self.models())}."
            )
        if self.split.shortfall:
            raise InputError(self.split.shortfall)
        return None

    def stored_runs(self) -> list[Run]:
        """The runs of this data and split, in the order of the models, plain runs first."""
        runs = [
            self._opened.setdefault(
                (folder, record.created), Run(folder, record, self.dataset, self.split.test)
            )
            for folder, record in self._store.records().items()
        ]
        order = list(MODELS)
        return sorted(
            runs,
            key=lambda run: (
                order.index(run.record.model),
                bool(run.record.settings),
                run.record.seed,
                run.title != run.model_type.title,
            ),
        )

    def run(self, name: str) -> Run:
        runs = {run.name: run for run in self.stored_runs()}
        if name not in runs:
            raise InputError(f"{self.label} has no run {name!r}. Its runs: {some(runs, 20) or 'none'}.")
        return runs[name]

    def default_run(self, model: str) -> Run:
        """The model's run with default settings and the lowest seed."""
        runs = [run for run in self.stored_runs() if run.model_type is model_type(model)]
        if runs and not runs[0].record.settings:
            return runs[0]
        self.check(Request.of(model, 0, None, {}))
        others = f", or choose one of its other runs: {some(run.name for run in runs)}" if runs else ""
        raise InputError(
            f"{self.label} has no {model} run with default settings in {self.workspace}. "
            f"Train it with `bundle-explorer train DATA --model {model}`{others}."
        )

    def runs(self) -> pd.DataFrame:
        """A row for each stored run, with how it was trained."""
        columns = [
            "run",
            "model",
            "seed",
            "protocol",
            "settings",
            "epochs",
            "best_epoch",
            "seconds",
            "folder",
        ]
        rows = [
            {**run.summary(), "protocol": self.protocol, "folder": str(run.folder)}
            for run in self.stored_runs()
        ]
        return pd.DataFrame(rows, columns=columns)

    def leaderboard(self) -> pd.DataFrame:
        """Each run's test metrics, best Recall@20 first."""
        rows = [{**run.summary(), "protocol": self.protocol, **run.record.test} for run in self.stored_runs()]
        table = pd.DataFrame(rows, columns=["run", "model", "seed", "protocol", *METRICS])
        return table.sort_values(["recall@20", "ndcg@20"], ascending=False, ignore_index=True)

    @cached_property
    def _store(self) -> RunStore:
        return RunStore(self.workspace, self.features.fingerprint, self.split.fingerprint)

    def _lacks(self, model: str, config: Config) -> str | None:
        return model_type(model).lacks(config, self.features.modalities, self.split.history)
