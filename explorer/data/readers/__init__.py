"""One reader per layout, chosen by what the folder holds."""

from pathlib import Path

import pyarrow as pa

from explorer.data.dataset import Dataset
from explorer.data.readers.bundlerec import read_bundlerec
from explorer.data.readers.clhe import read_clhe
from explorer.data.readers.crosscbr import read_crosscbr
from explorer.data.readers.native import read_native
from explorer.errors import InputError

# The first telltale file that a folder holds decides its layout.
READERS = {
    "count.json": read_clhe,
    "dataset.toml": read_native,
    "bundles.csv": read_native,
    "*_data_size.txt": read_crosscbr,
    "bundle_item.csv": read_bundlerec,
}


def read_dataset(source: str | Path) -> Dataset:
    """Read a dataset folder, or a `dataset.toml` that describes one."""
    path = Path(source).expanduser().resolve()
    if not path.exists():
        raise InputError(f"{source} does not exist.")
    if path.is_file():
        if path.suffix != ".toml":
            raise InputError(f"{source} is a file. Name the dataset's folder, or its dataset.toml.")
        return read_native(path)
    for telltale, read in READERS.items():
        if any(path.glob(telltale)):
            dataset = read(path)
            pa.default_memory_pool().release_unused()  # it would keep gigabytes after a large file
            return dataset
    raise InputError(
        f"{source} is not a dataset: it has no bundles.csv or dataset.toml (our layout), count.json (CLHE), "
        "<Name>_data_size.txt (CrossCBR) or bundle_item.csv (BundleRec)."
    )
