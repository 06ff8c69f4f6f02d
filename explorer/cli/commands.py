"""What each command does. Each returns its result twice: for --json, and for reading."""

import json
import sys
from argparse import Namespace
from itertools import product
from typing import TypeAlias

import pandas as pd

from explorer.cli.text import inspection_text, table_text, write_csv
from explorer.data.dataset import MODALITIES
from explorer.data.feature_files import write_vectors
from explorer.errors import InputError
from explorer.models import model_type
from explorer.study import Study
from explorer.training.loop import merit
from explorer.training.request import Request
from explorer.training.run import Run

Result: TypeAlias = tuple[object, str]
NO_RUNS = "No runs of this data and split yet. Train some with `bundle-explorer train DATA`."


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
        return [], NO_RUNS
    shown = table.drop(columns=["protocol", "folder"]).assign(
        settings=[
            " ".join(f"{key}={value}" for key, value in one.items()) or "default" for one in table["settings"]
        ]
    )
    return table.to_dict("records"), table_text(shown)


def evaluate(study: Study, options: Namespace) -> Result:
    table = study.leaderboard()
    if table.empty:
        return [], NO_RUNS
    return table.to_dict("records"), _with_caveats(study, table.drop(columns="protocol"))


def complete(study: Study, options: Namespace) -> Result:
    study.dataset.item_rows(options.items)
    run = _chosen_run(study, options)
    table = run.complete(options.items, options.k)
    return table.to_dict("records"), f"Suggested by {run.title}:\n{table_text(table)}"


def predict(study: Study, options: Namespace) -> Result:
    run = _chosen_run(study, options)
    table = run.predict(options.k)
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
            ids = study.dataset.item_ids[features.present.numpy()]
            write_vectors(options.output / f"{modality}.safetensors", ids.tolist(), vectors)
        counts = {"items": len(vectors), "width": vectors.shape[1], "newly_encoded": features.encoded}
        rows.append({"modality": modality, "source": features.source, **counts})
    return rows, table_text(pd.DataFrame(rows))


COMMANDS = {
    command.__name__: command for command in (inspect, train, runs, evaluate, complete, predict, embed)
}


def _with_caveats(study: Study, metrics: pd.DataFrame) -> str:
    leaks = [f"LEAK: {leak.message}" for leak in study.audit.leaks]
    return "\n".join([table_text(metrics), "", f"On {len(study.split.test):,} test bundles.", *leaks])


def _requests(study: Study, options: Namespace) -> list[Request]:
    models = list(dict.fromkeys(options.model or study.models()))
    seeds = list(dict.fromkeys(options.seed or [0]))
    encoders = {key: getattr(options, key) for key in ("image_encoder", "text_encoder")}
    settings = dict(options.set) | {key: name for key, name in encoders.items() if name}
    known = {model: set(model_type(model).config_type.model_fields) for model in models}
    # A setting that no model has goes to all of them, to be refused with the list of those they do have.
    unknown = set(settings).difference(*known.values())
    requests = []
    for model, seed in product(models, seeds):
        suffix = f"-{model}" * (len(models) > 1) + f"-seed{seed}" * (len(seeds) > 1)
        own = {key: value for key, value in settings.items() if key in known[model] | unknown}
        requests.append(Request.of(model, seed, options.name and options.name + suffix, own))
    return requests


def _chosen_run(study: Study, options: Namespace) -> Run:
    if options.run:
        return study.run(options.run)
    if options.model:
        return study.default_run(options.model)
    if not (stored := study.stored_runs()):
        raise InputError(NO_RUNS)
    return max(stored, key=lambda run: merit(run.record.valid))
