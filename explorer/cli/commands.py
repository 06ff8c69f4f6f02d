"""What each command does. Each returns its result twice: for --json, and for reading."""

import sys
from argparse import Namespace
from itertools import product

import pandas as pd

from explorer.cli.comparison import comparison_text
from explorer.cli.experiments import reproduce, tune
from explorer.cli.figures import figure, report
from explorer.cli.inspection import inspection_text
from explorer.cli.outputs import NO_RUNS, records, spare_the_dataset
from explorer.cli.own import add_own_models
from explorer.cli.suggestions import complete, predict, recommend, refit
from explorer.cli.text import Result, paragraph, table_text
from explorer.data.dataset import MODALITIES, QUERIES
from explorer.data.feature_files import write_vectors
from explorer.errors import InputError
from explorer.evaluation.metrics import CUTOFFS, METRICS
from explorer.figures.recipe import Recipe
from explorer.models import first_set
from explorer.study import Study
from explorer.tables import write_text
from explorer.training.record import settings_text
from explorer.training.request import LABELS, Request, run_name
from explorer.training.track import AnyTrack

STALE = (
    "Stale: trained before the data changed. These are on no leaderboard, but still answer. `--version` "
    "opens the data as it was, with its pins."
)


def run_command(options: Namespace) -> Result:
    if getattr(options, "recipe", None) and (recipe := Recipe.read(options.recipe)).protocol:
        options.protocol, options.split_seed = recipe.protocol, recipe.split_seed or 0
    study = Study(
        options.data, options.protocol, options.split_seed, options.workspace, options.device, options.version
    )
    add_own_models(study, options.own)
    return COMMANDS[options.command](study, options)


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
    shown, blocks = table.drop(columns=["folder", "stale"]).assign(settings=settings), [study.dataset.label]
    if not table["stale"].all():
        blocks.append(table_text(shown[~table["stale"]].drop(columns="version")))
    if table["stale"].any():
        blocks += [
            paragraph(STALE),
            table_text(shown[table["stale"]].drop(columns=["epochs", "best_epoch", "seconds"])),
        ]
    return table.to_dict("records"), "\n\n".join(blocks)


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
        refit,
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
