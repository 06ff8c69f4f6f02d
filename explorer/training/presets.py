"""A model's presets: its own, and those that tuning has stored for one dataset and split."""

import json
import os
import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from explorer.data.readers.files import read_json_object
from explorer.errors import InputError
from explorer.models import configure, model_type
from explorer.models.experiments import Settings
from explorer.tables import write_text

FORMAT_VERSION = 1
NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
LONGEST_NAME = 40


class Presets(Mapping[str, Settings]):
    """A stored preset never changes, since runs are known by its name."""

    def __init__(self, folder: Path, model: str) -> None:
        self._folder, self._model = folder / model, model
        self._own = model_type(model).config_type.presets

    def __iter__(self) -> Iterator[str]:
        stored = sorted(path.stem for path in self._folder.glob("*.json") if NAME.fullmatch(path.stem))
        return iter(dict.fromkeys([*self._own, *stored]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return name in set(self)

    def __getitem__(self, name: str) -> Settings:
        if name in self._own or name not in self:
            return self._own[name]
        path = self._folder / f"{name}.json"
        content = read_json_object(path)
        version, settings = content.get("format_version"), content.get("settings")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(f"The preset in {path} needs a newer Bundle Explorer.")
        if version != FORMAT_VERSION or not isinstance(settings, dict):
            raise InputError(f"The preset in {path} should hold a format_version number and settings.")
        try:
            configure(self._model, settings)
        except InputError as error:
            raise InputError(f"The preset in {path} is damaged. {error}") from error
        return settings

    def add(self, name: str, settings: Settings, used: Mapping[str, Settings]) -> str:
        """Store the settings as `name` or, where that means others, as `name-2` and so on. Returns which."""
        draft = self._folder / f".{uuid.uuid4().hex}.draft"
        write_text(json.dumps({"format_version": FORMAT_VERSION, "settings": settings}, indent=1), draft)
        try:
            names = (name + f"-{number}" * (number > 1) for number in count(1))
            free = (one for one in names if one not in self._own and used.get(one, settings) == settings)
            return next(one for one in free if self._claim(one, draft) == settings)
        finally:
            draft.unlink()

    def _claim(self, name: str, draft: Path) -> Settings:
        with suppress(FileExistsError):  # unlike a rename, a link never replaces another worker's file
            os.link(draft, self._folder / f"{name}.json")
        return self[name]


def preset_name(name: str) -> str:
    if not NAME.fullmatch(name.lower()) or len(name) > LONGEST_NAME:
        raise InputError(
            f"A preset's name has up to {LONGEST_NAME} letters, digits, - and _, unlike {name!r}."
        )
    return name.lower()
