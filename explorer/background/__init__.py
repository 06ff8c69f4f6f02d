"""Training in a process of its own, which can be watched and cancelled. `__main__.py` is that process."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch

from explorer.study import Study
from explorer.training.request import Request


@dataclass
class Step:
    request: Request
    state: Literal["waiting", "training", "done", "failed", "cancelled"] = "waiting"
    share: float = 0.0
    text: str = ""
    """How far it is, or why it failed."""

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "training")


class Job:
    """Fulfils requests one after another. A run is stored whole or not at all, so a cancel is safe.

    Each task has a process, and they share out the cores: small models gain little from a second thread.
    """

    def __init__(self, study: Study, options: Mapping[str, object], requests: Sequence[Request]) -> None:
        """`options` open the same study in the other process."""
        self.steps = list(map(Step, requests))
        self._cancelled = False
        self._processes: list[subprocess.Popen[bytes]] = []
        self._listeners: list[threading.Thread] = []
        tasks = dict.fromkeys(request.task for request in requests)
        for task in tasks:
            steps = [step for step in self.steps if step.request.task == task]
            threads = max(1, torch.get_num_threads() // len(tasks))
            self._start(options, steps, study.track(task).store.folder, threads)

    @property
    def running(self) -> bool:
        return any(step.is_open for step in self.steps)

    def cancel(self) -> None:
        self._cancelled = True
        for process in self._processes:
            process.kill()
        self.wait()

    def wait(self) -> None:
        for listener in self._listeners:
            listener.join()

    def _start(self, options: Mapping[str, object], steps: list[Step], store: Path, threads: int) -> None:
        orders = [
            {
                "model": one.model,
                "seed": one.seed,
                "name": one.given_name,
                "settings": one.settings,
                "store": store,
            }
            for one in (step.request for step in steps)
        ]
        search_path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, json.dumps([options, orders], default=str)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "OMP_NUM_THREADS": str(threads)},
        )
        self._processes.append(process)
        self._listeners.append(threading.Thread(target=self._listen, args=(process, steps), daemon=True))
        self._listeners[-1].start()

    def _listen(self, process: subprocess.Popen[bytes], steps: list[Step]) -> None:
        assert process.stdout
        with process:
            for line in process.stdout:
                with suppress(ValueError):  # a line cut short by a cancel
                    number, news = json.loads(line)
                    vars(steps[number]).update(news)
        for step in steps:
            if step.is_open and self._cancelled:
                step.state, step.text = "cancelled", ""
            elif step.is_open:
                step.text = f"The training process ended with status {process.returncode}; see the terminal."
                step.state = "failed"
