"""A table of suggestions that shows itself as photos in a notebook."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from explorer.errors import InputError

MOST_PICTURED = 40


class PicturedTable(pd.DataFrame):
    """A DataFrame in every other way. Any table that is made from it, such as `.head()`, is a plain one."""

    picture: Callable[[], bytes] | None = None

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return pd.DataFrame

    @classmethod
    def of(cls, table: pd.DataFrame, picture: Callable[[], bytes]) -> pd.DataFrame:
        pictured = cls(table)

        def while_unchanged() -> bytes:
            return picture() if 0 < len(table) <= MOST_PICTURED and table.equals(pictured) else b""

        pictured.picture = while_unchanged
        return pictured

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        with suppress(InputError):  # no font for its titles: the table will do
            if self.picture and (jpeg := self.picture()):
                return {"image/jpeg": jpeg}
        return {"text/html": pd.DataFrame(self)._repr_html_()}  # type: ignore[operator]

    def _repr_html_(self) -> None:
        """A notebook would prefer it to the picture."""
