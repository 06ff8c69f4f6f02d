"""What is timed through Python. Each runs in a process of its own, so that none inherits another's memory."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch
lazy from cornac.models import CrossCBR

from benchmarks.bench import seconds_of
from explorer import Study
from explorer.data.sparse import members
from explorer.evaluation.metrics import evaluate
from explorer.models import configure, model_type
from explorer.models.base import NeuralModel, Shape
from explorer.models.cornac_models import bundle_dataset
from explorer.training.run import Run

QUERIES, CORNAC_EPOCHS = 100, 3


def machine() -> str:
    square = torch.randn(2048, 2048)
    seconds = median(seconds_of(lambda: square @ square) for _ in range(15))
    return f"{os.cpu_count()} cores, {2 * 2048**3 / seconds / 1e9:.0f} GFLOP/s, torch {torch.__version__}"


def cornac(data: str) -> str:
    """With its default settings. A fit of one epoch is taken off, and with it the building of graphs."""
    pairs = bundle_dataset(Study(data).recommendation.split.view)
    _, one, more = (
        seconds_of(partial(CrossCBR(num_epochs=epochs, batch_size=2048, use_gpu=False).fit, pairs))
        for epochs in (1, 1, 1 + CORNAC_EPOCHS)
    )
    return f"{(more - one) / CORNAC_EPOCHS:.3g} s an epoch"


def queries(data: str, workspace: str) -> str:
    """`Run.complete` for test queries. A model that has no stored run is timed with its initial weights."""
    study = Study(data, workspace=workspace)
    test, stored = study.completion.split.test, {run.record.model: run for run in study.stored_runs()}
    asked = [study.dataset.item_ids[members(test.seeds, row)].tolist() for row in range(QUERIES)]
    figures = []
    for name in study.models("completion"):
        run = stored.pop(name, None) or _untrained(study, name)
        seconds = median(seconds_of(partial(run.complete, seeds)) for seeds in asked)
        figures.append(f"`{name}` {1000 * seconds:.1f}")
        del run.model
    return f"median ms: {', '.join(figures)}"


def _untrained(study: Study, name: str) -> Run:
    track, kind = study.completion, model_type(name)
    view = track.view(study.embed(configure(name, {}).encoders()))
    model = kind(kind.candidates(configure(name, {}), view)[0], Shape.of(view))
    model.prepare(view)
    run = Run(None, track.runs()[0].record, track.task, study.dataset, track.split, track.illustrate)
    run.model = model.freeze() if isinstance(model, NeuralModel) else model
    return run


def stages(data: str, workspace: str) -> str:
    opened: list[Study] = []
    steps: dict[str, Callable[[], object]] = {
        "loading": lambda: opened.append(Study(data, workspace=workspace)),
        "split and audit": lambda: opened[0].completion.audit,
        "evaluating `ramen`": lambda: evaluate(
            opened[0].stored_runs()[0].model, opened[0].completion.split.test
        ),
    }
    return ", ".join(f"{name} {seconds_of(step):.2f} s" for name, step in steps.items())


def pdf(data: str, workspace: str) -> str:
    study = Study(data, workspace=workspace)
    with tempfile.TemporaryDirectory() as folder:

        def save(seed: int) -> None:
            study.figure("showcase", rule="random", count=4, seed=seed).save(Path(folder) / f"{seed}.pdf")

        first, *later = (seconds_of(partial(save, seed)) for seed in range(6))
    return f"{median(later):.2f} s; the first, with Matplotlib's import, {first:.2f} s"


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
