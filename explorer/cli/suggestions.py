"""The commands that put a stored run to use: complete, recommend, predict and refit."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from explorer.cli.outputs import NO_RUNS, spare_the_dataset
from explorer.cli.text import Result, paragraph, table_text
from explorer.data.dataset import QUERIES, Task
from explorer.data.sparse import members, sizes
from explorer.errors import InputError
from explorer.insight.variants import without_experiments
from explorer.models import DEFAULT_COMPLETER
from explorer.study import Study
from explorer.tables import csv_text, write_text
from explorer.training.record import Record
from explorer.training.referee import merit
from explorer.training.run import Run
from explorer.training.serving import stored_refit


def complete(study: Study, options: Namespace) -> Result:
    inputs = [path for path in (options.bundles, options.only, options.new_items) if path]
    if options.output and options.output.resolve() in map(Path.resolve, inputs):
        raise InputError(
            f"{options.output} is read by this command, and is not replaced. Name another place."
        )
    study = _able(study, options, "completion")
    if not options.new_items:
        study.dataset.item_rows(options.items)  # a mistyped id is named even before there is a run
    run = _for_use(study, options, _usual_completer)
    if options.new_items:
        run = study.with_new_items(run, options.new_items)
    wishes = options.category, options.one_per_category, options.step_by_step, options.only
    if options.bundles:
        table, remark = run.complete_many(options.bundles, options.k, *wishes), ""
    else:
        seeds, rules = tuple(run.dataset.item_rows(options.items).tolist()), run.rules(*wishes)
        picks = run.suggest(seeds, options.k, rules)
        table, remark = run.table(picks), ""
        if drawn := [pick.rank for pick in picks if pick.by_lot]:
            remark = f"From rank {drawn[0]} on, {run.title} has no evidence: those items were drawn by lot."
        elif rules.step_by_step and len(picks) < options.k:
            remark = f"{run.title} has no evidence for any further item that may be added."
        elif not picks:
            remark = "No item passes the filters, apart from any that the bundle holds already."
    if options.output:
        _write(study, table, options.output)
        result: object = {"run": run.name, "rows": len(table), "output": str(options.output)}
        text = f"Wrote {len(table):,} suggestions by {run.title} to {options.output}."
    else:
        result, text = table.to_dict("records"), f"Suggested by {run.title}:\n{table_text(table)}"
    return result, "\n\n".join(filter(None, [_label(study, run), text, remark]))


def recommend(study: Study, options: Namespace) -> Result:
    study = _able(study, options, "recommendation")
    dataset, track = study.dataset, study.recommendation.present()
    user = dataset.user_row(options.user)
    run = _for_use(study, options, partial(_best, task="recommendation", user=user))
    table = run.recommend(options.user, options.k)
    names = dataset.items["title"].where(dataset.items["title"] != "", dataset.item_ids.to_series()).array
    held = [names[members(dataset.bundle_items, row)] for row in dataset.bundle_rows(table["bundle_id"])]
    shown = table.assign(size=list(map(len, held)), items=list(map(", ".join, held)))
    text = f"{_label(study, run)}\n\nRecommended by {run.title}:\n{table_text(shown)}"
    if table.empty:
        text = f"{_label(study, run)}\n\nThis user already has every bundle."
    if not sizes(run.split.train)[user]:
        text += "\n\nThis user has no training bundle, so there was little to go on."
    if track.audit.unrankable:
        text += f"\n\n{paragraph(track.audit.unrankable)}"
    return table.to_dict("records"), text


def predict(study: Study, options: Namespace) -> Result:
    trained = (track.task for track in study.tracks() if track.runs())
    run = _named_run(study, options) or _announced(_best(study, next(trained, study.completion.task)))
    track = study.track(run.task)
    _write(study, run.predict(options.k), options.output)
    queries = len(track.split.test)
    result = {"run": run.name, "task": run.task, "protocol": track.protocol, "queries": queries}
    k = min(options.k, run.depth)
    text = f"Wrote {run.title}'s top {k} for {queries:,} {QUERIES[run.task]} to {options.output}."
    if run.task == "recommendation" and (unknown := int((~run.known_users[track.split.test.owners]).sum())):
        result["unknown_users"] = unknown
        text += (
            f"\nIt knows nothing of {unknown:,} of them. Their lists are random, and count in its metrics."
        )
    return result | {"output": str(options.output)}, f"{track.label}\n\n{text}"


def refit(study: Study, options: Namespace) -> Result:
    judged = _named_run(study, options) or _announced(_usual_completer(study))
    run = study.refit(judged)
    command = "complete" if run.task == "completion" else "recommend"
    text = (
        f"Stored {run.name}, which has seen the validation and test parts too. It is on no leaderboard: the "
        f"figures of {judged.name} are the ones to quote. Use it with `{command} --run {run.name}`."
    )
    return study.summary(run), f"{_label(study, run)}\n\n{paragraph(text)}"


def _label(study: Study, run: Run) -> str:
    return f"{study.dataset.label} · {study.summary(run)['protocol']}" + " · stale" * bool(
        study.dataset.version
    )


def _able(study: Study, options: Namespace, task: Task) -> Study:
    """The data as it is if it has the run that is asked for, else as it was when that was trained."""

    def is_wanted(record: Record) -> bool:
        if options.run:
            return options.run in (record.name, f"{record.name}-refit")
        return not options.model or options.model.lower() in (record.model, record.name.lower())

    if any(is_wanted(run.record) for run in study.stored_runs(task)):
        return study
    return study.earlier(lambda stale: stale.task == task and is_wanted(stale.record))


def _write(study: Study, table: pd.DataFrame, output: Path) -> None:
    if output.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError(f"The output is CSV text, so it cannot be called {output.name}. End it in .csv.")
    spare_the_dataset(study, output, unless_it_starts=",".join(table.columns))
    write_text(csv_text(table), output)


def _named_run(study: Study, options: Namespace) -> Run | None:
    if options.run:
        return study.run(options.run)
    return study.default_run(options.model) if options.model else None


def _usual_completer(study: Study) -> tuple[Run, str]:
    runs = [run for run in study.stored_runs("completion") if run.record.model == DEFAULT_COMPLETER]
    if runs and not runs[0].record.settings:
        return runs[0], "the default"
    if runs:
        return max(runs, key=lambda run: merit(run.record.valid)), f"the best {DEFAULT_COMPLETER} run"
    run, reason = _best(study, "completion")
    return run, f"{reason}; the default, {DEFAULT_COMPLETER}, is not trained"


def _best(study: Study, task: Task, user: int | None = None) -> tuple[Run, str]:
    """The task's best run on validation, of those that know the user if any does; and why it was chosen."""
    if not (stored := [run for run in without_experiments(study.stored_runs(task)) if not run.is_own]):
        raise InputError(NO_RUNS.replace("No runs", f"No {task} runs").format(workspace=study.workspace))
    able = [run for run in stored if user is None or run.known_users[user]] or stored
    among = " of those that know this user" * (len(able) < len(stored))
    return max(able, key=lambda run: merit(run.record.valid)), f"the best {task} run on validation{among}"


def _for_use(study: Study, options: Namespace, choose: Callable[[Study], tuple[Run, str]]) -> Run:
    """`--run` is taken at its word. Any other choice gives way to its refit."""
    named = _named_run(study, options)
    run, reason = (named, named.name) if named else choose(study)
    if not options.run and (refitted := stored_refit(study.track(run.task), run)):
        return _announced((refitted, f"the refit of {reason}"))
    return named or _announced((run, reason))


def _announced(chosen: tuple[Run, str]) -> Run:
    print(f"Using {chosen[0].name}, {chosen[1]}.", file=sys.stderr)
    return chosen[0]
