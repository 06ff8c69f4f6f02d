"""One task on one dataset: its split, its audit and its runs. A run never feeds the other task."""

import hashlib
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import torch

from explorer.data.audit import Verdict
from explorer.data.dataset import Dataset, Modality, Task
from explorer.data.features import Features, FeatureStore
from explorer.data.pair_split import PairSplit
from explorer.data.sparse import Rows
from explorer.data.split import Split
from explorer.data.twins import families
from explorer.data.view import TrainingView
from explorer.errors import InputError
from explorer.evaluation.metrics import mean_metrics
from explorer.evaluation.ranking import top_k
from explorer.evaluation.slices import Slice, cut_slices
from explorer.models import MODELS, model_type
from explorer.models.experiments import Settings
from explorer.progress import Progress
from explorer.training.checkpoints import Checkpoints
from explorer.training.listed_run import ListedRun
from explorer.training.loop import fit
from explorer.training.presets import Presets
from explorer.training.record import PREDICTIONS, Record
from explorer.training.request import Request
from explorer.training.run import KEPT_DEPTH, Illustrate, Run, UnrankedRun
from explorer.training.store import RunStore


class Track[SplitType: (Split, PairSplit), AuditType: Verdict]:
    """The split and the audit are made on first use, so that one task does not wait for the other's."""

    def __init__(
        self,
        task: Task,
        make_split: Callable[[Dataset, str, int], SplitType],
        make_audit: Callable[[Dataset, SplitType], AuditType],
        make_whole: Callable[[Dataset], SplitType],
        *,
        dataset: Dataset,
        features: FeatureStore,
        protocol: str,
        split_seed: int,
        workspace: Path,
        illustrate: Illustrate,
    ) -> None:
        self.task = task
        self.dataset = dataset
        self._make_split: Callable[[], SplitType] = lambda: make_split(dataset, protocol, split_seed)
        self._make_audit: Callable[[], AuditType] = lambda: make_audit(dataset, self.split)
        self._make_whole: Callable[[], SplitType] = lambda: make_whole(dataset)
        self._features = features
        self.split_seed = split_seed
        self.workspace = workspace
        self.illustrate = illustrate
        self._opened: dict[tuple[Path, datetime], Run] = {}
        self.own_models: dict[str, Run] = {}
        """The user's Python objects. Nothing is pickled, so they last as long as the study."""

    @cached_property
    def split(self) -> SplitType:
        return self._make_split()

    @cached_property
    def audit(self) -> AuditType:
        return self._make_audit()

    @cached_property
    def store(self) -> RunStore:
        return RunStore(
            self.workspace / "runs", self.task, self._features.fingerprint, self.split.fingerprint
        )

    @cached_property
    def whole(self) -> SplitType:
        """All the data as a training part, for refits."""
        return self._make_whole()

    @cached_property
    def refit_store(self) -> RunStore:
        """Apart from `store`, so that nothing that ranks runs can come upon a refit."""
        both = hashlib.sha256((self.split.fingerprint + self.whole.fingerprint).encode()).hexdigest()
        return RunStore(self.workspace / "refits", self.task, self._features.fingerprint, both)

    @property
    def protocol(self) -> str:
        """The protocol's label, which says so when a strict split still leaks."""
        return self.audit.label

    @property
    def label(self) -> str:
        return f"{self.dataset.label} · {self.protocol}"

    @property
    def obstacle(self) -> str | None:
        """Why models cannot be trained, or cannot be ranked, if so."""
        return self.split.shortfall or self.audit.unrankable

    def present(self) -> Self:
        """Refuses a task that the data has nothing for."""
        if self.task not in self.dataset.tasks:
            raise InputError(
                f"Recommending needs user-bundle pairs, which {self.dataset.name} does not have."
            )
        return self

    def usable(self) -> Self:
        """Refuses a split that is too small to train on."""
        if self.split.shortfall:
            raise InputError(self.split.shortfall)
        return self

    def chance_warning(self, k: int) -> str | None:
        if (candidates := self.split.train.shape[1]) > 2 * k:
            return None
        return f"With {candidates:,} candidates, chance alone puts many answers in the top {k:,}."

    def runs(self) -> list[Run]:
        """The runs of this data and split: the user's own, then by model, the plainest first."""
        runs: list[Run] = [
            self._open(ListedRun if record.model == PREDICTIONS else Run, folder, record, self.split)
            for folder, record in self.store.records().items()
        ]
        order = list(MODELS)
        return sorted(
            [*self.own_models.values(), *runs],
            key=lambda run: (
                -1 if run.is_own else order.index(run.record.model),
                run.record.settings["name"] if run.is_own else "",
                len(run.record.settings),
                run.record.seed,
                run.title != run.model_type.title,
            ),
        )

    def refits(self) -> list[Run]:
        return [self._open(UnrankedRun, *found, self.whole) for found in self.refit_store.records().items()]

    def _open(self, kind: type[Run], folder: Path, record: Record, split: SplitType) -> Run:
        run = kind(folder, record, self.task, self.dataset, split, self.illustrate)
        return self._opened.setdefault((folder, record.created), run)

    @cached_property
    def slices(self) -> list[Slice]:
        return cut_slices(self.task, self.dataset, self.split)

    @cached_property
    def clusters(self) -> Rows:
        """A label for each test query. Twins share one, since they are not independent trials."""
        owners = self.split.test.owners
        return families(self.dataset)[owners] if self.task == "completion" else owners

    def record(self, **of_the_run: Any) -> Record:
        """A run's record, stamped with this data and split."""
        return Record(
            dataset=self.dataset.label,
            source=str(self.dataset.source),
            protocol=self.protocol,
            split_seed=self.split_seed,
            data_fingerprint=self._features.fingerprint,
            split_fingerprint=self.split.fingerprint,
            created=datetime.now(UTC),
            **of_the_run,
        )

    def presets(self, model: str) -> Presets:
        return Presets(self.workspace / "presets" / self.store.folder.name, model)

    def keep_preset(self, model: str, name: str, settings: Settings) -> str:
        return self.presets(model).add(name, settings, self.used_presets(model))

    def used_presets(self, model: str) -> dict[str, Settings]:
        """What each preset held when the model's stored runs were trained with it."""
        records = (record for record in self.store.records().values() if record.model == model)
        return {one.settings["preset"]: one.preset for one in records if "preset" in one.settings}

    def leaves_a_choice(self, request: Request) -> bool:
        """Whether training would choose among several candidates on validation."""
        return len(model_type(request.model).candidates(request.config, self.split.view)) > 1

    def view(self, features: Mapping[Modality, Features]) -> TrainingView:
        return self.split.view.describing(self.dataset, features)

    def checkpoints(self, store: RunStore, seed: int, device: torch.device) -> Checkpoints:
        return Checkpoints(self.workspace / "checkpoints", store.folder.name, seed, device.type)

    def train(
        self,
        request: Request,
        features: Mapping[Modality, Features],
        device: torch.device,
        progress: Progress,
    ) -> None:
        """Fit, evaluate on the test part, and store."""
        dataset, split, view = self.dataset, self.split, self.view(features)
        started = time.perf_counter()
        kind, checkpoints = model_type(request.model), self.checkpoints(self.store, request.seed, device)
        fitted = fit(
            kind, request.config, view, split.valid, request.seed, device, progress, None, checkpoints
        )
        seconds = time.perf_counter() - started
        lists = top_k(fitted.model, split.test.seeds, KEPT_DEPTH, split.test.owners)
        record = self.record(
            seconds=seconds,
            name=request.name,
            model=request.model,
            seed=request.seed,
            settings=request.settings,
            preset=request.preset,
            config=fitted.model.config.model_dump(),
            facts=fitted.model.facts,
            feature_widths=fitted.model.shape.feature_widths,
            feature_sources={modality: one.source for modality, one in features.items()},
            device=device.type if fitted.history else "cpu",
            best_epoch=fitted.best_epoch,
            history=fitted.history,
            valid=fitted.valid,
            test=mean_metrics(lists.items, split.test.targets),
        )
        self.store.save(record, fitted.model, lists, dataset)
        checkpoints.discard()


AnyTrack = Track[Any, Any]
