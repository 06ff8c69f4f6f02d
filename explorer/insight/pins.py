"""Cases in the user's ids, and the list of those that they have pinned."""

import json
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from explorer.data.dataset import Dataset, Task
from explorer.data.split import Split
from explorer.errors import InputError
from explorer.insight.cases import Case, bundle_case
from explorer.tables import write_text
from explorer.training.track import AnyTrack

FORMAT_VERSION = 1
_WRITING = threading.Lock()


class Pin(BaseModel):
    """A user; or a bundle with its edits; or, with neither, a bundle made of the items in `add`."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    user: str | None = None
    bundle: str | None = None
    add: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    chosen: str = "chosen by hand"
    """How it was chosen, for the caption."""

    @property
    def task(self) -> Task:
        return "completion" if self.user is None else "recommendation"

    @property
    def name(self) -> str:
        if self.user is not None:
            return f"User {self.user}"
        if self.bundle is None:
            return "A bundle of one's own"
        return f"Bundle {self.bundle}" + ", edited" * bool(self.add or self.drop)

    @classmethod
    def of(cls, case: Case, dataset: Dataset) -> Pin:
        added, dropped = (tuple(dataset.item_ids[list(rows)]) for rows in (case.added, case.dropped))
        return cls(
            bundle=None if case.bundle is None else dataset.bundle_ids[case.bundle], add=added, drop=dropped
        )

    def case(self, dataset: Dataset, split: Split) -> Case:
        case = Case() if self.bundle is None else bundle_case(dataset, split, dataset.bundle_row(self.bundle))
        for item in dataset.item_rows(self.add).tolist():
            case = case.with_seed(item)
        for item in dataset.item_rows(self.drop).tolist():
            case = case.without_seed(item)
        if not case.seeds:
            raise InputError("A case needs a partial bundle of at least one item.")
        return case

    def is_same_case(self, other: Pin) -> bool:
        return self.model_copy(update={"chosen": other.chosen}) == other


def pins_path(workspace: Path, store: Path) -> Path:
    return workspace / "pins" / f"{store.name}.json"


class PinBoard:
    """The pins of one task, dataset and split. Each change starts from the file, which tabs share."""

    def __init__(self, track: AnyTrack) -> None:
        self.path = pins_path(track.workspace, track.store.folder)

    def read(self) -> list[Pin]:
        if not self.path.exists():
            return []
        try:
            content = json.loads(self.path.read_bytes())
            if content["format_version"] <= FORMAT_VERSION:
                return [Pin.model_validate(pin) for pin in content["pins"]]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"The pins in {self.path} are damaged. Mend the file, or move it away."
            ) from error
        raise InputError(f"The pins in {self.path} need a newer Bundle Explorer.")

    def add(self, new: Iterable[Pin]) -> None:
        def added(pins: list[Pin]) -> list[Pin]:
            for pin in new:
                if not any(map(pin.is_same_case, pins)):
                    pins.append(pin)
            return pins

        self._change(added)

    def remove(self, *gone: Pin) -> None:
        self._change(lambda pins: [pin for pin in pins if not any(map(pin.is_same_case, gone))])

    def move(self, pin: Pin, by: int) -> None:
        def moved(pins: list[Pin]) -> list[Pin]:
            if pin in pins:
                place = pins.index(pin)
                pins.insert(max(0, place + by), pins.pop(place))
            return pins

        self._change(moved)

    def _change(self, change: Callable[[list[Pin]], list[Pin]]) -> None:
        with _WRITING:
            pins = [pin.model_dump(exclude_defaults=True) for pin in change(self.read())]
            write_text(json.dumps({"format_version": FORMAT_VERSION, "pins": pins}, indent=1), self.path)
