"""What each command does. Each returns its result twice: for --json, and for reading."""

import json
import sys
from argparse import Namespace
from itertools import product
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from explorer.cli.text import inspection_text, table_text, write_csv
from explorer.data.dataset import MODALITIES
from explorer.data.feature_files import write_vectors
from explorer.errors import InputError
from explorer.insight.cases import Case, complete_case
from explorer.models import model_type
from explorer.study import Study
from explorer.training.loop import merit
from explorer.training.request import Request
from explorer.training.run import Run

Result: TypeAlias = tuple[object, str]
NO_RUNS = (
    "No runs of this data and split in {workspace}. Train some with `bundle-explorer train DATA`.\n"
    "Runs from before a change to the data, or from another protocol or split seed, are kept but not listed."
)


def run_command(options: Namespace) -> None:
    study = Study(options.data, options.protocol, options.split_seed, options.workspace, options.device)
    result, text = COMMANDS[options.command](study, options)
    print(json.dumps(result, indent=2) if options.json else f"{study.label}\n\n{text}")


def inspect(study: Study, options: Namespace) -> Result:
    report = study.inspect()
    return report, inspection_text(report)


def train(study: Study, options: Namespace) -> Result:
    requests = _requests(study, options)
    for request in requests:
        study.check(request)
    for note in study.dataset.notes:
        print(f"Note: {note}", file=sys.stderr)
    summaries = [{**study.fulfil(request).summary(), "protocol": study.protocol} for request in requests]
    rows = [
        {key: one[key] for key in ("run", "epochs", "best_epoch", "seconds")} | one["test"]
        for one in summaries
    ]
    return summaries, _with_caveats(study, pd.DataFrame(rows))


def runs(study: Study, options: Namespace) -> Result:
    table = study.runs()
    if table.empty:
        return [], NO_RUNS.format(workspace=study.workspace)
    shown = table.drop(columns=["protocol", "folder"]).assign(
        settings=[
            " ".join(f"{key}={value}" for key, value in one.items()) or "default" for one in table["settings"]
        ]
    )
    return table.to_dict("records"), table_text(shown)


def evaluate(study: Study, options: Namespace) -> Result:
    table = study.leaderboard()
    if table.empty:
        return [], NO_RUNS.format(workspace=study.workspace)
    return table.to_dict("records"), _with_caveats(study, table.drop(columns="protocol"))


def complete(study: Study, options: Namespace) -> Result:
    case = Case(tuple(study.dataset.item_rows(options.items).tolist()))
    run = _chosen_run(study, options)
    table = run.complete(options.items, options.k)
    text = f"Suggested by {run.title}:\n{table_text(table)}"
    backed = sum(not one.by_lot for one in complete_case(run, case, options.k).suggestions)
    if backed < len(table):
        text += f"\n\nFrom rank {backed + 1} on, {run.title} has no evidence: those items were drawn by lot."
    return table.to_dict("records"), text


def predict(study: Study, options: Namespace) -> Result:
    run = _chosen_run(study, options)
    table = run.predict(options.k)
    _spare_the_dataset(study, options.output, unless_it_starts=",".join(table.columns))
    write_csv(table, options.output)
    queries = len(study.split.test)
    result = {"run": run.name, "protocol": study.protocol, "queries": queries, "output": str(options.output)}
    return result, f"Wrote {run.title}'s top {options.k} for {queries:,} test bundles to {options.output}."


def embed(study: Study, options: Namespace) -> Result:
    found = study.embed({modality: getattr(options, f"{modality}_encoder") for modality in MODALITIES})
    if not found:
        raise InputError(f"{study.dataset.name} has no photos and no text to encode.")
    rows = []
    for modality, features in found.items():
        vectors = features.vectors[features.present]
        if options.output:
            _spare_the_dataset(study, options.output / f"{modality}.safetensors")
            ids = study.dataset.item_ids[features.present.numpy()]
            write_vectors(options.output / f"{modality}.safetensors", ids.tolist(), vectors)
        counts = {"items": len(vectors), "width": vectors.shape[1], "newly_encoded": features.encoded}
        rows.append({"modality": modality, "source": features.source, **counts})
    return rows, table_text(pd.DataFrame(rows))


COMMANDS = {
    command.__name__: command for command in (inspect, train, runs, evaluate, complete, predict, embed)
}


def _spare_the_dataset(study: Study, output: Path, unless_it_starts: str = "") -> None:
    """An output may replace an earlier output, but no file of the dataset."""
    if output.is_file() and output.resolve().is_relative_to(study.dataset.source):
        with output.open("rb") as file:
            if not (unless_it_starts and file.readline().startswith(unless_it_starts.encode())):
                raise InputError(f"{output} belongs to the dataset, and is not replaced. Name another place.")


def _with_caveats(study: Study, metrics: pd.DataFrame) -> str:
    leaks = [f"LEAK: {leak.message}" for leak in study.audit.leaks]
    return "\n".join([table_text(metrics), "", f"On {len(study.split.test):,} test bundles.", *leaks])


def _requests(study: Study, options: Namespace) -> list[Request]:
    models = list(dict.fromkeys(model_type(name).name for name in options.model or study.models()))
    seeds = list(dict.fromkeys(options.seed or [0]))
    encoders = {key: getattr(options, key) for key in ("image_encoder", "text_encoder")}
    settings = dict(options.set) | {key: name for key, name in encoders.items() if name}
    known = {model: set(model_type(model).config_type.model_fields) for model in models}
    # A setting that no model has goes to all of them, to be refused with the list of those they do have.
    unknown = set(settings).difference(*known.values())
    requests = []
    for model, seed in product(models, seeds):
        suffix = f"-{model}" * (len(models) > 1) + f"-seed{seed}" * (len(seeds) > 1 and seed != 0)
        own = {key: value for key, value in settings.items() if key in known[model] | unknown}
        requests.append(Request.of(model, seed, options.name and options.name + suffix, own))
    return requests


def _chosen_run(study: Study, options: Namespace) -> Run:
    if options.run:
        return study.run(options.run)
    if options.model:
        return study.default_run(options.model)
    if not (stored := study.stored_runs()):
        raise InputError(NO_RUNS.format(workspace=study.workspace))
    return max(stored, key=lambda run: merit(run.record.valid))
