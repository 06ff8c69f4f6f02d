"""The commands `tune` and `reproduce`."""

import re
import sys
from argparse import Namespace

import pandas as pd

from explorer.budget import PARTS
from explorer.cli.outputs import records
from explorer.cli.text import Result, paragraph, table_text
from explorer.errors import InputError
from explorer.insight.result_table import ResultTable
from explorer.models import model_type
from explorer.reproduction import Reproduction, usual_models
from explorer.study import Study
from explorer.tables import write_text
from explorer.training.record import settings_text


def tune(study: Study, options: Namespace) -> Result:
    given = study.trainer.share_out(options.model, dict(options.set))
    requests = [study.trainer.request(model, options.seed, None, fixed) for model, fixed in given.items()]
    for request in requests:
        study.trainer.check_search(request, options.trials)
    results, texts = [], []
    for request in requests:
        found = study.trainer.search(request, options.trials, options.name, options.storage)
        results.append(vars(found) | {"trials": records(found.trials)})
        shown = found.trials.assign(**{key: found.trials[key].map(str) for key in request.open_space})
        texts.append(
            f"{study.track(request.task).label} · {found.model} on validation\n\n{table_text(shown, '')}\n\n"
            f"The best trial has validation Recall@20 {found.valid['recall@20']:.4f}. "
            f"On this data and split, train it with\n  --model {found.model} --set preset={found.preset}\n"
            f"Elsewhere, with\n  --model {found.model} --set {settings_text(found.settings)}"
        )
    return results, "\n\n\n".join(texts)


def reproduce(study: Study, options: Namespace) -> Result:
    named = options.model or [
        model for track in study.judged_tracks(options.task) for model in usual_models(study, track.task)
    ]
    given = study.trainer.share_out(named, dict(options.set))
    plans = []
    for task in [options.task] if options.task else dict.fromkeys(model_type(model).task for model in given):
        models = [model for model in given if options.task or model_type(model).task == task]
        settings = {key: value for model in models for key, value in given[model].items()}
        plans.append(
            Reproduction(study, task, models, options.seeds, options.trials, settings, options.storage)
        )
    folder = (options.output or study.workspace / "results").expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    results, texts = [], []
    for table in (table for plan in plans for table in plan.tables(options.only or PARTS)):
        stem = folder / _file_name(table, some_models=bool(options.model))
        for suffix, text in (
            (".md", table.to_markdown()),
            (".csv", table.to_csv()),
            (".tex", table.to_latex()),
        ):
            write_text(text, stem.with_suffix(suffix))
        print(f"Wrote {stem}.md, .csv and .tex.", file=sys.stderr)
        about = {"table": table.name, "task": table.track.task, "protocol": table.track.protocol}
        results.append(about | {"caption": table.caption, "files": str(stem), "rows": records(table.rows)})
        head, *body = table.cells()
        texts.append(f"{table_text(pd.DataFrame(body, columns=head))}\n\n{paragraph(table.caption)}")
    if not results:
        raise InputError(f"There are no {' or '.join(options.only)} for {', '.join(given)}.")
    return results, "\n\n\n".join(texts)


def _file_name(table: ResultTable, some_models: bool) -> str:
    """A table of some models does not replace that of all."""
    track = table.track
    split = f"split{track.split_seed}" * bool(track.split_seed)
    words = " ".join([track.dataset.name, track.split.protocol, split, track.task, table.name])
    if some_models and table.name == "models":
        words += " " + " ".join(table.rows["row"])[:100]
    return "-".join(re.findall(r"\w+", words.lower()))
