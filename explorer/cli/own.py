"""`--own FILE.py:NAME`: a user's own model, built from the Python file that they name."""

import runpy
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path

from explorer.errors import InputError
from explorer.study import Study


def add_own_models(study: Study, places: Iterable[str]) -> None:
    """NAME is a class or function that is given the study, or else the object itself."""
    for place in places:
        file, _, name = place.rpartition(":")
        path = Path(file).expanduser().resolve()
        if not path.is_file():
            raise InputError(f"--own needs FILE.py:NAME, and {file or place} is not such a file.")
        sys.path.append(str(path.parent))  # so that it can import its neighbours
        with redirect_stdout(sys.stderr):  # what it prints must not spoil --json
            try:
                found = runpy.run_path(str(path), run_name=path.stem).get(name)
                builds = isinstance(found, type) or (callable(found) and not hasattr(found, "score"))
                model = found(study) if found and builds else found
            except Exception as error:  # the user's code may raise anything
                raise InputError(f"{place} raised {error!r}.") from error
            if model is None:
                raise InputError(f"{file} has no model called {name!r}.")
            study.add_model(model, name, getattr(model, "task", "completion"))
