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
    """Fulfils requests one after another. A run is stored whole or not at all, so a cancel is safe."""

    def __init__(self, study: Study, options: Mapping[str, object], requests: Sequence[Request]) -> None:
        """`options` open the same study in the other process."""
        self.steps = list(map(Step, requests))
        self._cancelled = False
        orders = [
            {
                "model": request.model,
                "seed": request.seed,
                "name": request.given_name,
                "settings": request.settings,
                "store": study.track(request.task).store.folder,
            }
            for request in requests
        ]
        search_path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, json.dumps([options, orders], default=str)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        return any(step.is_open for step in self.steps)

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
        self.wait()

    def wait(self) -> None:
        self._listener.join()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process:
            for line in self._process.stdout:
                with suppress(ValueError):  # a line cut short by a cancel
                    number, news = json.loads(line)
                    vars(self.steps[number]).update(news)
        for step in self.steps:
            if step.is_open and self._cancelled:
                step.state, step.text = "cancelled", ""
            elif step.is_open:
                step.text = (
                    f"The training process ended with status {self._process.returncode}; see the terminal."
                )
                step.state = "failed"
