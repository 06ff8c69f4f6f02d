"""What each command does. Each returns its result twice: for --json, and for reading."""

import json
import sys
from argparse import Namespace
from itertools import product

import pandas as pd

from explorer.cli.comparison import comparison_text
from explorer.cli.experiments import reproduce, tune
from explorer.cli.figures import figure, report
from explorer.cli.inspection import inspection_text
from explorer.cli.outputs import Result, records, spare_the_dataset
from explorer.cli.own import add_own_models
from explorer.cli.text import paragraph, table_text
from explorer.data.dataset import MODALITIES, QUERIES, Task
from explorer.data.feature_files import write_vectors
from explorer.data.sparse import members, sizes
from explorer.errors import InputError
from explorer.evaluation.metrics import CUTOFFS, METRICS
from explorer.evaluation.shortlist import Rules
from explorer.figures.recipe import Recipe
from explorer.insight.variants import without_experiments
from explorer.models import first_set
from explorer.study import Study
from explorer.tables import csv_text, write_text
from explorer.training.record import settings_text
from explorer.training.referee import merit
from explorer.training.request import LABELS, Request, run_name
from explorer.training.run import Run
from explorer.training.track import AnyTrack

NO_RUNS = (
    "No runs of this data and split in {workspace}. Train some with `bundle-explorer train DATA`.\n"
    "Runs from before a change to the data, or from another protocol or split seed, are kept but not listed."
)


def run_command(options: Namespace) -> None:
    if getattr(options, "recipe", None) and (recipe := Recipe.read(options.recipe)).protocol:
        options.protocol, options.split_seed = recipe.protocol, recipe.split_seed or 0
    study = Study(options.data, options.protocol, options.split_seed, options.workspace, options.device)
    add_own_models(study, options.own)
    result, text = COMMANDS[options.command](study, options)
    print(json.dumps(result, indent=2) if options.json else text)


def inspect(study: Study, options: Namespace) -> Result:
    found = study.inspect()
    return found, f"{study.dataset.label} · {found['protocol']}\n\n{inspection_text(found)}"


def train(study: Study, options: Namespace) -> Result:
    requests = _requests(study, options)
    for request in requests:
        study.trainer.check(request)
    for note in study.dataset.notes:
        print(f"Note: {note}", file=sys.stderr)
    summaries = [study.summary(study.trainer.fulfil(request)) for request in requests]
    table = pd.DataFrame(
        {key: one[key] for key in ("task", "run", "epochs", "best_epoch", "seconds")} | one["test"]
        for one in summaries
    )
    boards = [_board(track, table) for track in study.tracks() if track.task in set(table["task"])]
    return summaries, "\n\n\n".join(boards)


def runs(study: Study, options: Namespace) -> Result:
    table = study.runs()
    if table.empty:
        return [], NO_RUNS.format(workspace=study.workspace)
    settings = [settings_text(one) or "default" for one in table["settings"]]
    shown = table.drop(columns="folder").assign(settings=settings)
    return table.to_dict("records"), f"{study.dataset.label}\n\n{table_text(shown)}"


def evaluate(study: Study, options: Namespace) -> Result:
    if not (tracks := [track for track in study.tracks() if track.runs()]):
        return [], NO_RUNS.format(workspace=study.workspace)
    if options.json:
        return records(study.leaderboard()), ""
    boards = [
        f"{_header(track)}\n\n{paragraph(track.audit.unrankable)}"
        if track.audit.unrankable
        else _board(track, study.leaderboard(track.task).drop(columns="protocol"))
        for track in tracks
    ]
    return None, "\n\n\n".join(boards)


def compare(study: Study, options: Namespace) -> Result:
    output = options.output
    if output and output.suffix not in (".csv", ".tex"):
        raise InputError(f"{output} should end in .csv or .tex.")
    comparison = study.compare(options.task, options.k, options.metric, options.variants)
    if output:
        text = comparison.to_csv() if output.suffix == ".csv" else comparison.to_latex()
        spare_the_dataset(study, output, unless_it_starts=text[:10])
        write_text(text, output)
    if options.json:
        tables = ("leaderboard", "tests", "slices", "behaviour")
        return {name: records(getattr(comparison, name)) for name in tables}, ""
    return None, f"{_header(comparison.track)}\n\n{comparison_text(comparison)}"


def complete(study: Study, options: Namespace) -> Result:
    seeds = tuple(study.dataset.item_rows(options.items).tolist())
    run = _named_run(study, options) or _best(study, "completion")
    rules = Rules(tuple(options.category), options.one_per_category, options.step_by_step)
    picks = run.suggest(seeds, options.k, rules)
    table = run.table(picks)
    text = f"{study.completion.label}\n\nSuggested by {run.title}:\n{table_text(table)}"
    if drawn := [pick.rank for pick in picks if pick.by_lot]:
        text += f"\n\nFrom rank {drawn[0]} on, {run.title} has no evidence: those items were drawn by lot."
    elif rules.step_by_step and len(picks) < options.k:
        text += f"\n\n{run.title} has no evidence for any further item that may be added."
    return table.to_dict("records"), text


def recommend(study: Study, options: Namespace) -> Result:
    dataset, track = study.dataset, study.recommendation
    if not dataset.user_bundles.nnz:
        raise InputError(f"Recommending needs user-bundle pairs, which {dataset.name} does not have.")
    user = dataset.user_row(options.user)
    run = _named_run(study, options) or _best(study, "recommendation", user)
    table = run.recommend(options.user, options.k)
    names = dataset.items["title"].where(dataset.items["title"] != "", dataset.item_ids.to_series()).array
    held = [names[members(dataset.bundle_items, row)] for row in dataset.bundle_rows(table["bundle_id"])]
    shown = table.assign(size=list(map(len, held)), items=list(map(", ".join, held)))
    text = f"{track.label}\n\nRecommended by {run.title}:\n{table_text(shown)}"
    if table.empty:
        text = f"{track.label}\n\nThis user already has every bundle."
    if not sizes(track.split.train)[user]:
        text += "\n\nThis user has no training bundle, so there was little to go on."
    if track.audit.unrankable:
        text += f"\n\n{paragraph(track.audit.unrankable)}"
    return table.to_dict("records"), text


def predict(study: Study, options: Namespace) -> Result:
    trained = (track.task for track in study.tracks() if track.runs())
    run = _named_run(study, options) or _best(study, next(trained, study.completion.task))
    track = study.track(run.task)
    table = run.predict(options.k)
    spare_the_dataset(study, options.output, unless_it_starts=",".join(table.columns))
    write_text(csv_text(table), options.output)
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


def export(study: Study, options: Namespace) -> Result:
    study.export(options.output, options.task, not options.no_features)
    track, layout = study.track(options.task), "CLHE" if options.task == "completion" else "CrossCBR"
    result = {"output": str(options.output), "task": track.task, "protocol": track.protocol, "layout": layout}
    text = (
        f"Wrote the split to {options.output} in the {layout} layout. Its *_ids.csv files map its numbers to "
        "your ids. Bring predictions back with `bundle-explorer add DATA FILE.csv --numbered`, under the "
        "same task, protocol and split seed."
    )
    return result, f"{_header(track)}\n\n{paragraph(text)}"


def add(study: Study, options: Namespace) -> Result:
    run = study.add_predictions(options.file, options.name, options.task, options.seed, options.numbered)
    row = {"task": run.task, "run": run.name, "k": run.depth} | dict.fromkeys(METRICS) | run.record.test
    return study.summary(run), _board(study.track(run.task), pd.DataFrame([row]))


def embed(study: Study, options: Namespace) -> Result:
    found = study.embed({modality: getattr(options, f"{modality}_encoder") for modality in MODALITIES})
    if not found:
        raise InputError(f"{study.dataset.name} has no photos and no text to encode.")
    rows = []
    for modality, features in found.items():
        vectors = features.vectors[features.present]
        if options.output:
            spare_the_dataset(study, options.output / f"{modality}.safetensors")
            ids = study.dataset.item_ids[features.present.numpy()]
            write_vectors(options.output / f"{modality}.safetensors", ids.tolist(), vectors)
        counts = {"items": len(vectors), "width": vectors.shape[1], "newly_encoded": features.encoded}
        rows.append({"modality": modality, "source": features.source, **counts})
    return rows, f"{study.dataset.label}\n\n{table_text(pd.DataFrame(rows))}"


COMMANDS = {
    command.__name__: command
    for command in (
        inspect,
        train,
        tune,
        reproduce,
        runs,
        evaluate,
        compare,
        complete,
        recommend,
        predict,
        export,
        add,
        embed,
        figure,
        report,
    )
}


def _header(track: AnyTrack) -> str:
    return f"{track.label} · {track.task}"


def _board(track: AnyTrack, table: pd.DataFrame) -> str:
    """The task's rows of a table of metrics, with what a reader must know of them."""
    rows = table[table["task"] == track.task].drop(columns="task")
    caveats = [f"{QUERIES[track.task].capitalize()}: {len(track.split.test):,}."]
    caveats += filter(None, [track.chance_warning(max(CUTOFFS))])
    if track.audit.unrankable:
        rows, caveats = rows.drop(columns=METRICS), [track.audit.unrankable]
    caveats += [f"LEAK: {leak.message}" for leak in track.audit.leaks]
    return "\n".join([_header(track), "", table_text(rows), "", *map(paragraph, caveats)])


def _requests(study: Study, options: Namespace) -> list[Request]:
    models = options.model or [
        model for track in study.judged_tracks() for model in first_set(study.models(track.task))
    ]
    seeds = list(dict.fromkeys(options.seed or [0]))
    encoders = {key: getattr(options, key) for key in ("image_encoder", "text_encoder")}
    given = study.trainer.share_out(
        models, dict(options.set) | {key: name for key, name in encoders.items() if name}
    )
    for label in set(LABELS) & set(dict(options.set)):
        if without := [model for model, settings in given.items() if label not in settings]:
            print(
                f"Note: trained without that {label}, which they lack: {', '.join(without)}.", file=sys.stderr
            )
    requests = []
    for model, seed in product(given, seeds):
        name = options.name and options.name + f"-{model}" * (len(given) > 1)
        requests.append(study.trainer.request(model, seed, run_name(name, seed, seeds), given[model]))
    return requests


def _named_run(study: Study, options: Namespace) -> Run | None:
    if options.run:
        return study.run(options.run)
    return study.default_run(options.model) if options.model else None


def _best(study: Study, task: Task, user: int | None = None) -> Run:
    """The task's best run on validation, of those that know the user if any does."""
    if not (stored := [run for run in without_experiments(study.stored_runs(task)) if not run.is_own]):
        raise InputError(NO_RUNS.replace("No runs", f"No {task} runs").format(workspace=study.workspace))
    able = [run for run in stored if user is None or run.known_users[user]] or stored
    best = max(able, key=lambda run: merit(run.record.valid))
    among = " of those that know this user" * (len(able) < len(stored))
    print(f"Using {best.name}, the best {task} run on validation{among}.", file=sys.stderr)
    return best
