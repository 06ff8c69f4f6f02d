"""Memory that one training step frees is kept for the next."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# glibc's names and, below, the values at which it settles by itself.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_MMAP_MAX = -1, -3, -4
KEEPING = {M_MMAP_MAX: 0, M_TRIM_THRESHOLD: -1}
USUAL = {M_MMAP_MAX: 65_536, M_MMAP_THRESHOLD: 32 << 20, M_TRIM_THRESHOLD: 64 << 20}
SECONDS_BETWEEN_TRIMS = 12


@contextmanager
def reusing_memory() -> Iterator[None]:
    """glibc hands each large tensor back to the system, which must then clear it again page by page."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    for setting in KEEPING.items():
        libc.mallopt(*setting)
    finished = threading.Event()

    def trim() -> None:  # kept for long, the heap fills with gaps that fit nothing
        while not finished.wait(SECONDS_BETWEEN_TRIMS):
            libc.malloc_trim(0)

    threading.Thread(target=trim, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        for setting in USUAL.items():
            libc.mallopt(*setting)
        libc.malloc_trim(0)
