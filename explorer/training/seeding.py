"""The device, and the same random numbers on it every time."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from explorer.errors import InputError

# torch has one random stream per process. Whoever draws from it holds this, so that threads stay repeatable.
_RANDOM_STREAM = threading.RLock()


def choose_device(name: str | None) -> torch.device:
    """The named device, else CUDA if there is one."""
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    except RuntimeError as error:
        raise InputError(f"There is no device {name!r}. Use cpu or cuda.") from error
    if device.type != "cpu" and not (
        device.type == "cuda" and (device.index or 0) < torch.cuda.device_count()
    ):
        raise InputError(f"The device {name!r} is not available here. Use cpu.")
    return device


@contextmanager
def repeatable(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch, and hand the caller's random state back afterwards."""
    on_cuda = device.type == "cuda"
    with _RANDOM_STREAM, torch.random.fork_rng([device] if on_cuda else []):
        torch.default_generator.manual_seed(seed)
        if not on_cuda:
            yield
            return
        with torch.cuda.device(device):
            torch.cuda.manual_seed(seed)
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        with deterministic():
            yield


@contextmanager
def deterministic() -> Iterator[None]:
    """Add up in a fixed order. Our own layers do on the CPU, but plain indexing on two threads does not."""
    was_deterministic = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was_deterministic)
