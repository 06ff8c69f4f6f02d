"""The errors that users are meant to read."""

from collections.abc import Collection, Iterable
from numbers import Integral

lazy from pydantic import ValidationError


class InputError(ValueError):
    """A file, id or setting that cannot be used. The message names the cause."""


class DivergedError(InputError):
    """A loss or a score is no longer a number."""


def whole_number(name: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) < 2**63:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def some(values: Iterable[object], limit: int = 5) -> str:
    """The first few values, quoted, for a message."""
    quoted = [repr(str(value)) for value in values]
    more = f" and {len(quoted) - limit:,} more" if len(quoted) > limit else ""
    return ", ".join(quoted[:limit]) + more


def tally(ids: Collection[object]) -> str:
    """How many there are, with the first few."""
    return f"{len(ids):,} ({some(ids, 3)})"


def problems(error: ValidationError) -> str:
    """Each rejected field with its reason, on one line."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: "
        + (
            "no such setting"
            if problem["type"] == "extra_forbidden"
            else problem["msg"].lower().removeprefix("value error, ")
        )
        for problem in error.errors()
    )
