"""The papers' experiments on one dataset. Stored trials and runs are reused, so it can be resumed."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from explorer.budget import PARTS, SEEDS, TRIALS
from explorer.data.dataset import Task
from explorer.errors import InputError, some, whole_number
from explorer.insight.comparison import Entry
from explorer.insight.result_table import ResultTable
from explorer.insight.variants import Variant, ablation_label
from explorer.models import model_type
from explorer.models.base import EpochConfig
from explorer.models.blending import BlendingConfig
from explorer.models.experiments import Settings
from explorer.progress import Progress, terminal_bar
from explorer.study import Study
from explorer.training.record import settings_text


class Reproduction:
    """Each model that is trained by gradient gets the same number of tuning trials, and then each seed.

    The others have no randomness, and choose among their own few settings on validation.
    """

    def __init__(
        self,
        study: Study,
        task: Task = "completion",
        models: Sequence[str] = (),
        seeds: int = SEEDS,
        trials: int = TRIALS,
        settings: Settings | None = None,
        storage: str | None = None,
        progress: Progress = terminal_bar,
    ) -> None:
        """`settings` go to each model that has them, and are not tuned. Nor is a model that gets a preset."""
        self.track = study.track(task).present()
        if self.track.obstacle:
            raise InputError(self.track.obstacle)
        if "ablation" in (settings or {}):
            raise InputError("Every ablation is run by its name, so none can be set.")
        self._study, self._storage, self._progress = study, storage, progress
        self._seeds = whole_number("The number of seeds", seeds, least=1)
        self._trials = whole_number("The number of trials", trials, least=0)
        self._given = study.trainer.share_out(models or usual_models(study, task), settings or {})
        for model, given in self._given.items():
            if model_type(model).task != task:
                raise InputError(f"{model} is no {task} model.")
            study.trainer.check(study.trainer.request(model, 0, None, given))
        self._budgets: dict[str, int] = {}

    def tables(self, parts: Collection[str] = PARTS) -> Iterator[ResultTable]:
        """Train what each table needs, and yield it."""
        if unknown := set(parts) - set(PARTS):
            raise InputError(f"There is no part {some(unknown)}. Choose from {some(PARTS)}.")
        if "models" in parts:
            yield self._models()
        for model in self._given:
            config = model_type(model).config_type
            if "ablations" in parts and config.ablations:
                yield self._ablations(model)
            if "sweeps" in parts and config.sweeps:
                yield self._sweeps(model)

    def _models(self) -> ResultTable:
        entries = {model_type(model).title: self._entry(model, self._base(model)) for model in self._given}
        title, first = next(iter(entries.items()))
        rows = [Variant(label, entry, first) for label, entry in entries.items()]
        return self._table("models", f"Each model, and its change from {title}.", rows)

    def _ablations(self, model: str) -> ResultTable:
        kind, base = model_type(model), self._settled(model)
        whole = self._entry(model, base)
        rows, notes = [Variant(kind.title, whole, whole)], []
        for name, ablation in kind.config_type.ablations.items():
            is_off = ablation.settings.items() <= whole.runs[0].record.config.items()
            beside = dict(ablation.beside) if is_off else {}
            try:
                self._study.trainer.check(
                    self._study.trainer.request(model, 0, None, base | beside | {"ablation": name})
                )
            except InputError as error:
                notes.append(f"Not run: {ablation.title}. {error}")
                continue
            against = self._entry(model, base | beside)
            if beside:
                rows.append(Variant(ablation_label(kind.title, beside), against, against))
            entry = self._entry(model, base | beside | {"ablation": name})
            rows.append(Variant(ablation_label(ablation.title, beside), entry, against))
        lead = f"Ablations of {kind.title}, with no tuning of their own."
        return self._table(f"{model}-ablations", " ".join([lead, *notes]), rows)

    def _sweeps(self, model: str) -> ResultTable:
        kind, base = model_type(model), self._settled(model)
        whole = self._entry(model, base)
        rows = []
        for setting, values in kind.config_type.sweeps.items():
            own = whole.runs[0].record.config[setting]
            for value in sorted({own, *values}):
                entry = whole if value == own else self._entry(model, base | {setting: value})
                rows.append(Variant(f"{setting}={value:g}", entry, whole))
        lead = f"{kind.title} as one setting changes. These are test figures: choose settings on validation."
        return self._table(f"{model}-sweeps", lead, rows)

    def _base(self, model: str) -> dict[str, Any]:
        """The settings that the model is reported with."""
        given = self._given[model]
        request = self._study.trainer.request(model, 0, None, given)
        if not (self._trials and _is_trained(model) and request.open_space) or "preset" in given:
            return given
        tuning = self._study.tune(
            model, self._trials, storage=self._storage, progress=self._progress, **given
        )
        self._budgets[model] = len(tuning.trials)
        return {"preset": tuning.preset}

    def _settled(self, model: str) -> dict[str, Any]:
        """The same, as settings to which a variant adds its own change and nothing else."""
        base = self._base(model)
        request = self._study.trainer.request(model, 0, None, base)
        if not self.track.leaves_a_choice(request) and base.keys().isdisjoint(request.config.sweeps):
            return base
        chosen = self._study.trainer.fulfil(request, self._progress).record.config
        return {"preset": self.track.keep_preset(model, "settled", chosen)}

    def _entry(self, model: str, settings: Settings) -> Entry:
        seeds = range(self._seeds if _is_trained(model) else 1)
        requests = (self._study.trainer.request(model, seed, None, settings) for seed in seeds)
        return Entry([self._study.trainer.fulfil(request, self._progress) for request in requests])

    def _table(self, name: str, lead: str, rows: Sequence[Variant]) -> ResultTable:
        by_budget: dict[str, list[str]] = {}
        for model in dict.fromkeys(row.entry.model for row in rows):
            trials, given = self._budgets.get(model), settings_text(self._given[model])
            budget = f"Tuning trials on validation: {trials}, for" if trials else "No tuning for"
            budget = "A preset, with no further tuning, for" if "preset" in self._given[model] else budget
            by_budget.setdefault(budget, []).append(model_type(model).title + f" ({given})" * bool(given))
        budgets = [f"{budget} {', '.join(titles)}." for budget, titles in by_budget.items()]
        return ResultTable.of(name, self.track, " ".join([lead, *budgets]), rows)


def usual_models(study: Study, task: Task) -> list[str]:
    return [model for model in study.models(task) if not model_type(model).is_slow]


def _is_trained(model: str) -> bool:
    return issubclass(model_type(model).config_type, EpochConfig | BlendingConfig)
