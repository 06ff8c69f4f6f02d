"""The CrossCBR layout, also BunCa's: Youshu, NetEase and iFashion."""

from pathlib import Path

from explorer.data.dataset import Dataset, PairParts
from explorer.data.readers.assemble import item_table
from explorer.data.readers.files import read_text
from explorer.data.readers.numbered import checked_counts, numbered_ids, read_lists
from explorer.errors import InputError


def read_crosscbr(folder: Path) -> Dataset:
    size_file = min(folder.glob("*_data_size.txt"))
    counts = read_text(size_file).split()
    if len(counts) != 3 or not all(count.isdecimal() for count in counts):
        raise InputError(f"{size_file} should hold three whole numbers: users, bundles and items.")
    users, bundles, items = checked_counts(size_file, list(map(int, counts)))
    bundle_items = read_lists(folder / "bundle_item.txt", (bundles, items), width=2)
    if not bundle_items.nnz:
        raise InputError(f"{folder / 'bundle_item.txt'} is empty.")
    train, tune, test = (
        read_lists(folder / f"user_bundle_{part}.txt", (users, bundles), width=2)
        for part in ("train", "tune", "test")
    )
    return Dataset(
        name=folder.name,
        layout="CrossCBR",
        source=folder,
        items=item_table(numbered_ids(items)),
        bundle_ids=numbered_ids(bundles),
        user_ids=numbered_ids(users),
        bundle_items=bundle_items,
        user_items=read_lists(folder / "user_item.txt", (users, items), width=2),
        user_bundles=(train + tune + test).sign(),
        photo_folder=folder,
        supplied_pairs=PairParts(train, tune, test),
    )
