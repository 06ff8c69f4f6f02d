"""Bundle Explorer shows what bundle models predict, and why."""

from typing import TYPE_CHECKING

from explorer.errors import InputError

if TYPE_CHECKING:
    from explorer.study import Study

__all__ = ["InputError", "Study"]


def __getattr__(name: str) -> object:
    # Study brings in torch, which `import explorer` and `--help` should not wait for.
    if name == "Study":
        from explorer.study import Study

        return Study
    raise AttributeError(f"module 'explorer' has no attribute {name!r}")
