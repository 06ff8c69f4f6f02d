"""The database in which tuning keeps its trials, for any number of workers."""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import optuna
from optuna.exceptions import ExperimentalWarning, StorageInternalError
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from explorer.errors import InputError

# A trial whose worker has been silent for the grace period counts as lost, and another takes its place.
HEARTBEAT_SECONDS, GRACE_SECONDS = 10, 60
ATTEMPTS = 3


@contextmanager
def open_search(place: str | Path, name: str, pruner: optuna.pruners.BasePruner) -> Iterator[optuna.Study]:
    """The Optuna study of that name, at a URL or in an SQLite file. No message shows a password."""
    try:
        address = URL.create("sqlite", database=str(place)) if isinstance(place, Path) else make_url(place)
    except ArgumentError, ValueError:
        raise InputError(
            "The storage must be a database URL, such as sqlite:///tuning.db or postgresql://user@host/db."
        ) from None
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
            storage, study = _load_or_create(address.render_as_string(hide_password=False), name, pruner)
            try:
                yield study
            finally:
                storage.remove_session()
                storage.engine.dispose()
    except (SQLAlchemyError, StorageInternalError, ImportError) as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        advice = " Install that driver with pip." * isinstance(error, ImportError)
        shown = address.set(query={}).render_as_string(hide_password=True)
        raise InputError(f"The storage {shown} cannot be used: {cause}.{advice}") from None
    finally:
        optuna.logging.set_verbosity(verbosity)


def _load_or_create(
    url: str, name: str, pruner: optuna.pruners.BasePruner, attempt: int = 1
) -> tuple[optuna.storages.RDBStorage, optuna.Study]:
    try:
        storage = optuna.storages.RDBStorage(
            url, heartbeat_interval=HEARTBEAT_SECONDS, grace_period=GRACE_SECONDS
        )
        return storage, optuna.create_study(
            storage=storage, study_name=name, direction="maximize", pruner=pruner, load_if_exists=True
        )
    except DBAPIError, StorageInternalError:
        if attempt == ATTEMPTS:
            raise
    time.sleep(1)  # workers that start together race to make the tables
    return _load_or_create(url, name, pruner, attempt + 1)
