"""One task on one dataset: its split, its audit and its runs. A run never feeds the other task."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from explorer.data.audit import Verdict
from explorer.data.dataset import Dataset, Modality, Task
from explorer.data.features import Features, FeatureStore
from explorer.data.pair_split import PairSplit
from explorer.data.split import Split
from explorer.evaluation.metrics import evaluate
from explorer.models import MODELS, model_type
from explorer.progress import Progress
from explorer.training.loop import fit
from explorer.training.record import Record
from explorer.training.request import Request
from explorer.training.run import Run
from explorer.training.store import RunStore

SplitType = TypeVar("SplitType", Split, PairSplit)
AuditType = TypeVar("AuditType", bound=Verdict)


class Track(Generic[SplitType, AuditType]):
    """The split and the audit are made on first use, so that one task does not wait for the other's."""

    def __init__(
        self,
        task: Task,
        make_split: Callable[[Dataset, str, int], SplitType],
        make_audit: Callable[[Dataset, SplitType], AuditType],
        *,
        dataset: Dataset,
        features: FeatureStore,
        protocol: str,
        split_seed: int,
        workspace: Path,
    ) -> None:
        self.task = task
        self.dataset = dataset
        self._make_split: Callable[[], SplitType] = lambda: make_split(dataset, protocol, split_seed)
        self._make_audit: Callable[[], AuditType] = lambda: make_audit(dataset, self.split)
        self._features = features
        self._split_seed = split_seed
        self._workspace = workspace
        self._opened: dict[tuple[Path, datetime], Run] = {}

    @cached_property
    def split(self) -> SplitType:
        return self._make_split()

    @cached_property
    def audit(self) -> AuditType:
        return self._make_audit()

    @cached_property
    def store(self) -> RunStore:
        return RunStore(self._workspace, self._features.fingerprint, self.split.fingerprint)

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

    def runs(self) -> list[Run]:
        """The stored runs of this data and split, in the order of the models, plain runs first."""
        runs = [
            self._opened.setdefault((folder, record.created), Run(folder, record, self.dataset, self.split))
            for folder, record in self.store.records().items()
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

    def train(
        self,
        request: Request,
        features: Mapping[Modality, Features],
        device: torch.device,
        progress: Progress,
    ) -> None:
        """Fit, evaluate on the test part, and store."""
        dataset, split = self.dataset, self.split
        view = replace(split.view, titles=dataset.items["title"].tolist(), features=features)
        started = time.perf_counter()
        fitted = fit(
            model_type(request.model), request.config, view, split.valid, request.seed, device, progress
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
            dataset=dataset.label,
            source=str(dataset.source),
            protocol=self.protocol,
            split_seed=self._split_seed,
            data_fingerprint=self._features.fingerprint,
            split_fingerprint=split.fingerprint,
            created=datetime.now(UTC),
            device=device.type if fitted.history else "cpu",
            best_epoch=fitted.best_epoch,
            history=fitted.history,
            valid=fitted.valid,
            test=evaluate(fitted.model, split.test),
        )
        self.store.save(record, fitted.model, dataset)


AnyTrack = Track[Any, Any]
