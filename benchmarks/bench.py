"""Where a benchmark finds its data, and how it times a command and reports a figure."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.places import SAMPLE

REAL = {"mango": "mango", "electronic": "fixed/electronic-published", "youshu": "Youshu"}
# The smallest useful runs. Speed does not depend on how well a model is trained.
BRIEF = {
    # Its defaults, spelled out so that there is no second candidate.
    "ramen": [
        *("epochs=1", "graph_layers=1", "gamma=0.8", "separate_graph_ids=true", "attention_dropout=0.3"),
        *("membership_dropout=0.7", "item_contrast=0.1", "learning_rate=0.003", "patience=10"),
    ],
    "clhe": ["epochs=1"],
    "content": ["image_weight=1", "text_weight=1", "tfidf_weight=1"],
    "itemknn": ["seed_damping=0.5", "candidate_damping=0.25"],
    "bunca": ["epochs=1", "peer_edges=false"],
}


class Absent(Exception):
    """What a row needs is not here, so the row is left out."""


@dataclass(frozen=True)
class Timed:
    seconds: float
    gigabytes: float
    """The process's peak."""
    output: str

    @property
    def run(self) -> dict[str, Any]:
        return json.loads(self.output)[0]


@dataclass(frozen=True)
class Bench:
    folder: Path
    real: Path | None

    def data(self, name: str) -> Path:
        if name == "sample":
            return SAMPLE
        if name in REAL:
            if not (self.real and (self.real / REAL[name]).is_dir()):
                raise Absent(f"--real names no folder with {REAL[name]} in it")
            return self.real / REAL[name]
        if not (folder := self.folder / "generated" / name).is_dir():
            timed("benchmarks.generated", name, folder)
        return folder

    def workspace(self, name: str) -> Path:
        return self.folder / "workspaces" / name

    def forget(self, name: str) -> None:
        shutil.rmtree(self.workspace(name), ignore_errors=True)

    def command(self, command: str, name: str, *options: object) -> Timed:
        return timed("explorer", command, self.data(name), *options, "--workspace", self.workspace(name))

    def train(self, name: str, model: str, *settings: str) -> Timed:
        """With `BRIEF` settings, unless these overrule them. A stored run is reused."""
        merged = {one.split("=")[0]: one for one in [*BRIEF.get(model, []), *settings]}
        return self.command(
            "train", name, "--model", model, "--json", *["--set", *merged.values()] * bool(merged)
        )


def timed(module: str, *arguments: object) -> Timed:
    """`python -m MODULE`, in a process of its own."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0), errors.seek(0)
        if status:
            raise RuntimeError(f"{' '.join(command)} failed: {errors.read()[-2000:]}")
        return Timed(
            seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024), output.read()
        )


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def spread(milliseconds: list[float]) -> str:
    median, high = np.percentile(milliseconds, [50, 95])
    return f"median {median:,.0f} ms, 95th percentile {high:,.0f} ms"


def report(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)
