"""A dataset, its splits and its runs: the one door for the dashboard, the command line and notebooks."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.budget import TRIALS
from explorer.data import export
from explorer.data.audit import Audit, audit_split
from explorer.data.dataset import MODALITIES, TASKS, Modality, Task
from explorer.data.downloads.photo_urls import with_downloaded_photos
from explorer.data.features import Features, FeatureStore
from explorer.data.pair_audit import PairAudit, audit_pairs
from explorer.data.pair_split import PairSplit, all_pairs, split_pairs
from explorer.data.readers import read_dataset
from explorer.data.readers.requests import Table
from explorer.data.split import PROTOCOLS, REFIT, Split, all_bundles, split_bundles
from explorer.errors import InputError, some, whole_number
from explorer.evaluation.inspection import inspect, inspect_pairs
from explorer.evaluation.metrics import METRICS, Metric
from explorer.figures.recipe import Kind, Recipe
from explorer.insight.comparison import Comparison
from explorer.insight.hyperedges import hyperedge_table
from explorer.insight.influence import weight_table
from explorer.insight.picking import Picking, Rule
from explorer.insight.pins import PinBoard
from explorer.insight.variants import without_experiments
from explorer.insight.why import explain
from explorer.known_datasets import remember
from explorer.models import MODELS, model_type
from explorer.models.own import Scorer
from explorer.places import workspace_folder
from explorer.progress import Progress, terminal_bar
from explorer.tables import write_text
from explorer.training import own
from explorer.training.record import summary
from explorer.training.request import Request
from explorer.training.run import Run, UnrankedRun, several
from explorer.training.seeding import choose_device
from explorer.training.track import AnyTrack, Track
from explorer.training.trainer import Trainer
from explorer.training.versions import StaleRun, Versions
lazy from explorer.figures.paper.figure import PaperFigure, answer_picture
lazy from explorer.figures.paper.planning import make_figure
lazy from explorer.figures.report import report_html
lazy from explorer.training.tuning import Tuning

logger = logging.getLogger(__name__)


class Study:
    """Open a dataset folder or dataset.toml. The folder is only read; runs and caches go to the workspace.

    `version` opens the data as it was when some stale runs were trained; `runs()` names theirs.
    """

    def __init__(
        self,
        data: str | Path,
        protocol: str = "strict",
        split_seed: int = 0,
        workspace: str | Path | None = None,
        device: str | None = None,
        version: str | None = None,
    ) -> None:
        if protocol not in PROTOCOLS:
            raise InputError(f"There is no protocol {protocol!r}. Choose from {some(PROTOCOLS)}.")
        self.workspace = workspace_folder(workspace)
        self.device = choose_device(device)
        self._data = Path(data).expanduser().resolve()
        self._versions = Versions(self.workspace, self._data)
        self._reopen = partial(Study, self._data, protocol, split_seed, self.workspace, device)
        self._earlier: dict[str, Study] = {}
        dataset = read_dataset(data)
        dataset = self._versions.open(version, dataset) if version else dataset
        self.dataset = with_downloaded_photos(dataset, self.workspace)
        self.features = FeatureStore(self.dataset, self.workspace)
        common: dict[str, Any] = {
            "dataset": self.dataset,
            "features": self.features,
            "protocol": protocol,
            "split_seed": whole_number("The split seed", split_seed, least=0),
            "workspace": self.workspace,
            "illustrate": self._illustrate,
        }
        self.completion: Track[Split, Audit] = Track(
            "completion", split_bundles, audit_split, all_bundles, **common
        )
        self.recommendation: Track[PairSplit, PairAudit] = Track(
            "recommendation", split_pairs, audit_pairs, all_pairs, **common
        )
        tracks: dict[Task, AnyTrack] = {"completion": self.completion, "recommendation": self.recommendation}
        self.trainer = Trainer(tracks, self.features, self.device, self._remember)

    def __repr__(self) -> str:
        return f"<Study of {self.dataset.label}>"

    def track(self, task: Task) -> AnyTrack:
        if task not in TASKS:
            raise InputError(f"There is no task {task!r}. Choose from {some(TASKS)}.")
        return self.completion if task == "completion" else self.recommendation

    def tracks(self, task: Task | None = None) -> list[AnyTrack]:
        """The one asked for, else those that the data has."""
        return [self.track(one) for one in ([task] if task else self.dataset.tasks)]

    def judged_tracks(self, task: Task | None = None) -> list[AnyTrack]:
        """Those whose split can rank models; if none can, the first. Why another cannot is logged."""
        tracks = self.tracks(task)
        usable = [track for track in tracks if not track.obstacle] or tracks[:1]
        for track in tracks:
            if track not in usable:
                logger.warning("Note: no %s model is trained unless named. %s", track.task, track.obstacle)
        return usable

    def inspect(self, open_photos: bool = True) -> dict[str, Any]:
        """Statistics and the leak audit. Opening every photo finds the broken ones, and takes a while."""
        report = inspect(self.dataset, self.completion.split, self.completion.audit, open_photos)
        if self.dataset.user_bundles.nnz:
            return inspect_pairs(report, self.dataset, self.recommendation.split, self.recommendation.audit)
        return report

    def models(self, task: Task | None = None) -> list[str]:
        """The models that this dataset has the inputs for, and that are installed."""
        return self.trainer.models([track.task for track in self.tracks(task)])

    def embed(
        self, encoders: Mapping[Modality, str | None] | None = None, progress: Progress = terminal_bar
    ) -> dict[Modality, Features]:
        """Features for each modality named, or for all. Only what is not cached is computed."""
        return self.trainer.embed(dict.fromkeys(MODALITIES) if encoders is None else encoders, progress)

    def train(
        self,
        model: str,
        seed: int = 0,
        name: str | None = None,
        progress: Progress = terminal_bar,
        **settings: object,
    ) -> Run:
        """Train, evaluate and store a model. A stored run of the same model, seed and settings is reused."""
        return self.trainer.fulfil(self.trainer.request(model, seed, name, settings), progress)

    def tune(
        self,
        model: str,
        trials: int = TRIALS,
        seed: int = 0,
        name: str = "tuned",
        storage: str | None = None,
        progress: Progress = terminal_bar,
        **fixed: object,
    ) -> Tuning:
        """Search the settings that are not `fixed` on validation, and keep the best as a preset.

        Trials that are in the `storage`, a database URL, count: a second call goes on where the first ended.
        """
        return self.trainer.search(
            self.trainer.request(model, seed, None, fixed), trials, name, storage, progress
        )

    def refit(self, run: Run | str, progress: Progress = terminal_bar) -> Run:
        """Fit an evaluated run again on all the data, for use. It is stored, and never ranked."""
        return self.trainer.refit(self._run(run), progress)

    def with_new_items(self, run: Run | str, items: Table, progress: Progress = terminal_bar) -> Run:
        """A copy of the run, not stored, that also suggests these items and takes them as seeds.

        `items` is a file or table with item_id and any of the catalogue's columns, such as title and image.
        """
        return self.trainer.with_new_items(self._run(run), items, progress)

    def add_model(self, model: Scorer, name: str, task: Task = "completion", seed: int = 0) -> Run:
        """Evaluate an object with a `score` method, and list it with the runs for as long as this study."""
        return self.run(own.add_model(self.track(task).usable(), model, name, seed, self._named_runs()))

    def add_predictions(
        self,
        file: str | Path,
        name: str | None = None,
        task: Task = "completion",
        seed: int = 0,
        numbered: bool = False,
    ) -> Run:
        """Evaluate and store a file in `predict`'s format. If `numbered`, it uses the numbers of `export`."""
        if not isinstance(file, str | Path):
            raise InputError("Name a CSV file of predictions. Save a table with `to_csv(path, index=False)`.")
        track, path = self.track(task).usable(), Path(file).expanduser()
        name = own.add_predictions(
            track, path, path.stem if name is None else name, seed, numbered, self._named_runs()
        )
        self._remember(track)
        return self.run(name)

    def training_data(self, task: Task = "completion") -> dict[str, pd.DataFrame]:
        """All that a model of the task may learn from: `items`, `bundles`, `user_items`, `user_bundles`."""
        return export.training_tables(self.dataset, self.track(task).usable().split)

    def export(self, folder: str | Path, task: Task = "completion", features: bool = True) -> None:
        """Write the task's split to a new folder, in the CLHE or the CrossCBR layout, with its id maps."""
        split = self.track(task).usable().split
        vectors = self.embed if features else dict
        export.write_split(Path(folder).expanduser().resolve(), self.dataset, split, vectors)

    def stored_runs(self, task: Task | None = None) -> list[Run]:
        return [run for track in self.tracks(task) for run in track.runs()]

    def _named_runs(self) -> list[Run]:
        """With the refits, which only a name finds."""
        return self.stored_runs() + [run for track in self.tracks() for run in track.refits()]

    def stale_runs(self, task: Task | None = None) -> list[StaleRun]:
        """Those that were trained before a change to the data, the newest first. No leaderboard has them."""
        tracks = [] if self.dataset.version else self.tracks(task)
        return [run for track in tracks for run in self._versions.stale_runs(track)]

    def earlier(self, wanted: Callable[[StaleRun], bool] = bool) -> Study:
        """The data as it was for the newest stale run that is `wanted`. With no such run, this study."""
        if not (stale := next(filter(wanted, self.stale_runs()), None)):
            return self
        if stale.version not in self._earlier:
            logger.warning(
                "Note: the data has changed, so this uses stale runs (version %s, %s). "
                "Train again to renew them.",
                stale.version,
                stale.record.created.date(),
            )
            self._earlier[stale.version] = self._reopen(stale.version)
        return self._earlier[stale.version]

    def run(self, name: str) -> Run:
        """A stale one, if the data as it is has none of that name."""
        runs = {run.name: run for run in self._named_runs()}
        if name not in runs:
            if (earlier := self.earlier(lambda stale: stale.answers_to(name))) is not self:
                return earlier.run(name)
            raise InputError(
                f"{self.dataset.label} has no run {name!r} under this protocol and split. "
                f"Its runs: {some(runs, 20) or 'none'}."
            )
        return runs[name]

    def default_run(self, model: str) -> Run:
        """The model's run with default settings and the lowest seed."""
        if model not in MODELS and any(run.is_own and run.name == model for run in self.stored_runs()):
            return self.run(model)
        track = self.track(model_type(model).task)
        runs = [run for run in track.runs() if run.model_type is model_type(model)]
        if runs and not runs[0].record.settings:
            return runs[0]
        if not runs:
            self.trainer.check(Request.of(model, 0, None, {}))
        others = f", or choose one of its other runs: {some(run.name for run in runs)}" if runs else ""
        raise InputError(
            f"{track.label} has no {model} run with default settings in {self.workspace}. "
            f"Train it with `bundle-explorer train DATA --model {model}`{others}."
        )

    def runs(self) -> pd.DataFrame:
        """A row for each stored run, with how it was trained. A `stale` one has the `version` of its data."""
        columns = ["run", "model", "task", "seed", "protocol", "settings", "epochs", "best_epoch", "seconds"]
        version = self.dataset.version.name if self.dataset.version else ""
        rows = [
            self.summary(run) | {"version": version, "folder": str(run.folder or "")}
            for run in self._named_runs()
        ]
        rows += [
            summary(run.record, run.task)
            | {"protocol": run.record.protocol, "version": run.version, "folder": str(run.folder)}
            for run in self.stale_runs()
        ]
        table = pd.DataFrame(rows, columns=[*columns, "version", "folder"])
        return table.assign(stale=table["version"] != "")

    def summary(self, run: Run) -> dict[str, Any]:
        is_refit = run.split.protocol == REFIT
        return run.summary() | {"protocol": REFIT if is_refit else self.track(run.task).protocol}

    def leaderboard(self, task: Task | None = None) -> pd.DataFrame:
        """Each run's test metrics, task by task, best Recall@20 first.

        A task whose split cannot rank models is left out, and the reason is logged.
        """
        rows = []
        for track in self.tracks(task):
            runs = track.runs()
            if runs and track.audit.unrankable:
                logger.warning(track.audit.unrankable)
                continue
            runs.sort(key=lambda run: [-run.record.test.get(name, -1) for name in ("recall@20", "ndcg@20")])
            rows += [self.summary(run) | run.record.test for run in runs]
        return pd.DataFrame(rows, columns=["run", "model", "task", "seed", "protocol", *METRICS])

    def compare(
        self, task: Task = "completion", k: int = 20, metric: Metric = "recall", variants: bool = False
    ) -> Comparison:
        """The task's runs at any k: `leaderboard`, `tests`, `slices`, `behaviour`; as CSV or LaTeX.

        Ablations by name and sweeps are ranked only with `variants`.
        """
        track = self.track(task)
        return Comparison(track, k, metric, track.runs() if variants else without_experiments(track.runs()))

    def explain(
        self, run: Run | str, items: Iterable[str], item: str, k: int = 10
    ) -> dict[str, pd.DataFrame]:
        """Why the run scores `item` as it does, given a partial bundle: `parts`, `seeds` and `support`."""
        run = self._run(run)
        dataset, k = run.dataset, whole_number("k", k, least=1)
        seeds, row = dataset.item_rows(several(items)).tolist(), int(dataset.item_rows([item])[0])
        return explain(run, seeds, row, k).tables(dataset)

    def hyperedges(self, run: Run | str) -> pd.DataFrame:
        """A row for each hyperedge: its name, size, sharpness, state and item_ids, the surest first."""
        run = self._run(run)
        return hyperedge_table(run, run.dataset)

    def item_weights(self, run: Run | str) -> pd.DataFrame:
        """Every arrow of the run's item graphs: graph, sender, receiver, weight, lift."""
        run = self._run(run)
        return weight_table(run, run.dataset)

    def figure(
        self,
        figure: Kind,
        runs: Iterable[Run | str] = (),
        bundles: Iterable[str] = (),
        users: Iterable[str] = (),
        rule: Rule | None = None,
        count: int | None = None,
        seed: int = 0,
        **options: Any,
    ) -> PaperFigure:
        """A figure for print. What is not named is chosen; `options` are the other fields of a `Recipe`."""
        runs = list(several(runs))
        for run in runs:
            if isinstance(run, Run) and self._run(run).dataset.version is not self.dataset.version:
                raise InputError(f"{run.name} is stale. Draw it with the data as it was: `study.earlier()`.")
        names = [run.name if isinstance(run, Run) else run for run in runs]
        cases = [
            *options.pop("cases", ()),
            *({"bundle": one} for one in several(bundles)),
            *({"user": one} for one in several(users)),
        ]
        return self._make(
            Recipe.of({"figure": figure, "runs": names, "cases": cases, **options}),
            Picking(rule, count, seed),
        )

    def rebuild(self, recipe: str | Path) -> PaperFigure:
        """The figure that a recipe file describes, also once the data has changed."""
        read = Recipe.read(recipe)
        return self.earlier(lambda stale: stale.folder.parent.name == read.fingerprint)._make(read, Picking())

    def pins(self, task: Task = "completion") -> PinBoard:
        """The cases that are pinned on the Showcase page: `read()`, `add(pins)`, `remove(pin)`."""
        return PinBoard(self.track(task))

    def report(self, path: str | Path) -> None:
        """Write one self-contained HTML file: the audit, leaderboards, cases, graphs and hyperedges."""
        write_text(
            report_html({track.task: track for track in self.tracks()}, self.inspect()),
            Path(path).expanduser(),
        )

    def _remember(self, track: AnyTrack) -> None:
        remember(self.workspace, self._data)
        if not self.dataset.version:
            self._versions.keep(track, self.features.fingerprint)

    def _make(self, recipe: Recipe, picking: Picking) -> PaperFigure:
        return make_figure({track.task: track for track in self.tracks()}, recipe, picking)

    def _illustrate(self, run: Run, given: Sequence[int], ranks: dict[int, int]) -> bytes:
        return answer_picture(run.dataset, run, given, ranks)

    def _run(self, run: Run | str) -> Run:
        """Looked up by name in any case, so that a run of another split is never read with this one's ids."""
        if isinstance(run, Run) and run.dataset.version and not self.dataset.version:
            return run
        found = self.run(run if isinstance(run, str) else run.name)
        if isinstance(run, Run) and run.record != found.record:
            raise InputError(f"{run.name} was replaced, or is a run of other data or another split.")
        return run if isinstance(run, UnrankedRun) else found
