"""Bundle Explorer shows what bundle models predict, and why."""

from importlib import import_module
from typing import TYPE_CHECKING

from explorer.errors import InputError

if TYPE_CHECKING:
    from explorer.reproduction import Reproduction
    from explorer.study import Study

__all__ = ["InputError", "Reproduction", "Study"]
# These bring in torch, which `import explorer` and `--help` should not wait for.
_LAZY = {"Reproduction": "explorer.reproduction", "Study": "explorer.study"}


def __getattr__(name: str) -> object:
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'explorer' has no attribute {name!r}")
