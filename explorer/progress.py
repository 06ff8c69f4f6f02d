"""Progress bars. Long jobs take a `Progress`, so that the dashboard can show the same bars."""

import sys
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

type Progress = "Callable[[str, int], tqdm[Any]]"


def terminal_bar(task: str, total: int) -> tqdm[Any]:
    """A bar on stderr, which refreshes seldom when that is a log file."""
    return tqdm(desc=task, total=total, leave=False, mininterval=0.1 if sys.stderr.isatty() else 5)


def no_bar(task: str, total: int) -> tqdm[Any]:
    return tqdm(disable=True)
