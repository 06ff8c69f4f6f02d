"""dataset.toml: which of the user's files and columns are which."""

import tomllib
from pathlib import Path

import tomli_w
from pydantic import BaseModel, ConfigDict, ValidationError

from explorer.data.dataset import ITEM_FIELDS, Modality
from explorer.data.readers.files import read_text
from explorer.errors import InputError, problems

# For each table, its id columns and its optional ones.
TABLES = {
    "bundles": (["bundle_id", "item_id"], ["group"]),
    "items": (["item_id"], ITEM_FIELDS),
    "user_items": (["user_id", "item_id"], []),
    "user_bundles": (["user_id", "bundle_id"], []),
}


class Description(BaseModel):
    """A table's section maps `file` and our column names to the user's."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    synthetic: bool = False
    root: str = "."
    photos: str | None = None
    encoding: str = "utf-8"
    skip_blanks: bool = False
    encoders: dict[Modality, str] = {}
    bundles: dict[str, str] = {}
    items: dict[str, str] = {}
    user_items: dict[str, str] = {}
    user_bundles: dict[str, str] = {}

    @classmethod
    def read(cls, path: Path) -> Description:
        try:
            return cls(**tomllib.loads(read_text(path)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from error
        except ValidationError as error:
            raise InputError(f"{path}: {problems(error)}.") from error

    def toml(self) -> str:
        return tomli_w.dumps(self.model_dump(exclude_defaults=True))
