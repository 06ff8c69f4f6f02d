"""Bundle Explorer shows what bundle models predict, and why."""

from explorer.errors import InputError

# These bring in torch, which `import explorer` and `--help` should not wait for.
lazy from explorer.reproduction import Reproduction
lazy from explorer.study import Study

__all__ = ["InputError", "Reproduction", "Study"]
