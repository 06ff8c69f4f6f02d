"""The training process of a `Job`. It reports on stdout, a line of JSON at a time."""

import io
import json
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TextIO

from tqdm import tqdm

from explorer.errors import InputError
from explorer.study import Study


class ReportingBar(tqdm):  # type: ignore[type-arg]
    def __init__(self, report: Callable[..., None], task: str, total: int) -> None:
        self._report = report
        super().__init__(
            desc=task, total=total, file=io.StringIO(), disable=False, mininterval=0.2, miniters=1
        )

    def display(self, *_: Any, **__: Any) -> None:
        if self.desc.startswith("Training"):
            parts = [*self.desc.split(", ")[1:], f"epoch {self.n} of at most {self.total}", self.postfix]
        else:
            parts = [self.desc.split(" with ")[0].lower(), f"{self.n:,} of {self.total:,}"]
        self._report(share=self.n / (self.total or 1), text=", ".join(filter(None, parts)))


def main() -> None:
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what libraries print must stay out of the reports
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    options, orders = json.loads(sys.argv[1])
    study = None
    for number, order in enumerate(orders):
        report = partial(_report, channel, number)
        report(state="training", text="starting")
        try:
            study = study or Study(**options)
            store, request = order.pop("store"), study.trainer.request(**order)
            if store != str(study.track(request.task).store.folder):
                raise InputError("The dataset has changed since it was opened. Start the dashboard again.")
            study.trainer.fulfil(request, partial(ReportingBar, report))
            report(state="done", share=1.0, text="")
        except Exception as error:  # one model's failure must reach the page, and not stop the others
            report(state="failed", share=0.0, text=str(error))
            if not isinstance(error, InputError):
                logging.exception("Training %s failed", order["model"])


def _report(channel: TextIO, number: int, **news: object) -> None:
    print(json.dumps([number, news]), file=channel, flush=True)


def _end_with_the_parent() -> None:
    os.read(0, 1)  # the parent writes nothing, so this returns when it is gone
    os._exit(1)


main()
