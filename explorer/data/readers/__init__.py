"""One reader per layout, chosen by what the folder holds."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from explorer import limits
from explorer.data.dataset import Dataset
from explorer.data.readers.bundlerec import read_bundlerec
from explorer.data.readers.cells import SUFFIXES
from explorer.data.readers.clhe import read_clhe
from explorer.data.readers.crosscbr import read_crosscbr
from explorer.data.readers.native import read_native
from explorer.data.sparse import sizes
from explorer.errors import InputError

# The first telltale file that a folder holds decides its layout.
READERS = {
    "count.json": read_clhe,
    "dataset.toml": read_native,
    **{f"bundles{suffix}": read_native for suffix in SUFFIXES},
    "*_data_size.txt": read_crosscbr,
    "bundle_item.csv": read_bundlerec,
}
DATA_SUFFIXES = (".csv", ".json", ".pt", ".toml", ".txt")


def read_dataset(source: str | Path) -> Dataset:
    """Read a dataset folder, or a `dataset.toml` that describes one."""
    dataset = reader_for(source)(Path(source).expanduser().resolve())
    pa.default_memory_pool().release_unused()  # it would keep gigabytes after a large file
    return checked(dataset)


def checked(dataset: Dataset) -> Dataset:
    size = sizes(dataset.bundle_items)
    largest = f"{{}} items are in bundle {dataset.bundle_ids[int(size.argmax())]!r}"
    limits.within(
        limits.BUNDLE_ITEMS, int(size.max()), largest, "Is the right column taken for the bundle's id?"
    )
    return dataset


def reader_for(source: str | Path) -> Callable[[Path], Dataset]:
    path = Path(source).expanduser().resolve()
    if not path.exists():
        raise InputError(f"{source} does not exist.")
    if path.is_file():
        if path.suffix != ".toml":
            raise InputError(f"{source} is a file. Name the dataset's folder, or its dataset.toml.")
        return read_native
    for telltale, read in READERS.items():
        if any(path.glob(telltale)):
            # Our own layout checks each file that it is about to read.
            for link in [path / "dataset.toml"] if read is read_native else path.iterdir():
                if link.suffix in DATA_SUFFIXES and not link.resolve().is_relative_to(path):
                    raise InputError(f"{link} is a link to a file outside {path}. Put a copy in its place.")
            return read
    raise InputError(
        f"{source} is not a dataset: it has no bundles.csv or dataset.toml (our layout), count.json (CLHE), "
        "<Name>_data_size.txt (CrossCBR) or bundle_item.csv (BundleRec). For files and columns of other "
        "names, run `bundle-explorer init` on it."
    )
