"""A shop's own files, uploaded or in a folder: the guessed columns, a preview, and a dataset.toml."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import streamlit as st

from explorer.app.session import launch_options
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import counted, notice, section
from explorer.app.view import view
from explorer.data.dataset import Dataset
from explorer.data.downloads.photo_urls import photo_urls
from explorer.data.found_tables import Found, find_tables, table_files
from explorer.data.guessing import guess
from explorer.data.readers.description import TABLES, Description
from explorer.data.sparse import members, sizes
from explorer.errors import InputError
from explorer.importing import keep_description, keep_uploads, remarks, try_out

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Windows, Western",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "utf-16": "Excel's Unicode text",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
TITLES = {
    "bundles": "Bundles",
    "items": "Items",
    "user_items": "Users' items",
    "user_bundles": "Users' bundles",
}
LABELS = {
    "bundle_id": "Bundle id",
    "item_id": "Item id",
    "user_id": "User id",
    "items": "Or a list of items",
    "image": "Photo",
}
SHOWN_BUNDLES, SHOWN_ITEMS = 3, 10


def show_import(then_open: Callable[[Path], None]) -> None:
    section(
        "Import your own data",
        "A table of bundles is enough: CSV, TSV, xlsx or Parquet. Add items and photos if you have them.",
    )
    try:
        folder, encoding = _source()
        if folder:
            _show_found(folder, encoding, then_open)
    except (InputError, OSError) as error:
        notice(str(error), "error")


def _source() -> tuple[Path | None, str]:
    with st.container(horizontal=True, gap="medium"):
        uploads = st.file_uploader(
            "Tables and photos, or a zip of them", accept_multiple_files=True, width=560
        )
        typed = st.text_input("Or a folder on this computer", width=380).strip().strip("\"'")
        encoding = st.selectbox(
            "Text encoding", list(ENCODINGS), format_func=ENCODINGS.__getitem__, width=220
        )
    if typed or not uploads:
        return Path(typed).expanduser().resolve() if typed else None, encoding
    key = tuple(one.file_id for one in uploads)
    if st.session_state.get("uploads", [None])[0] != key:
        files = {one.name: one.getvalue() for one in uploads}
        st.session_state["uploads"] = key, keep_uploads(launch_options().workspace, files)
    return st.session_state["uploads"][1], encoding


def _show_found(folder: Path, encoding: str, then_open: Callable[[Path], None]) -> None:
    stamp = tuple((name, (folder / name).stat().st_mtime_ns) for name in table_files(folder))
    with st.spinner("Reading the files"):
        tables, refusals, guessed = _guess(folder, encoding, stamp)
    for refusal in refusals:
        notice(refusal, "warning")
    section("Columns", "These are guesses. Correct any that the preview shows to be wrong.")
    key = str(hash((folder, encoding, stamp)))
    description = guessed.model_copy(
        update={name: _choose(name, tables, getattr(guessed, name), key) for name in TABLES}
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        is_upload = folder.is_relative_to(launch_options().workspace / "uploads")
        description.name = st.text_input(
            "Name", "My shop" if is_upload else guessed.name or "", key=f"{key} name", width=260
        )
        hint = "Photos are looked for here by their file name, or by the item's id."
        description.photos = (
            st.text_input("Photo folder", guessed.photos or "", key=f"{key} photos", help=hint, width=260)
            or None
        )
        saving = st.container(width="content")
    if not description.bundles.keys() & {"item_id", "items"}:
        notice("Choose the table of bundles, and the column that holds their items.")
        return
    dataset = _tried(description.model_dump_json(), stamp)

    def save() -> None:
        try:
            then_open(keep_description(launch_options().workspace, description))
        except (InputError, OSError) as error:
            view().complaints.append(str(error))

    saving.button("Save and open", type="primary", on_click=save)
    _preview(dataset, remarks(launch_options().workspace, description, tables, dataset))


@lru_cache(maxsize=2)
def _guess(folder: Path, encoding: str, stamp: object) -> tuple[list[Found], list[str], Description]:
    tables, refusals = find_tables(folder, encoding)
    return tables, refusals, guess(folder, tables, Description(encoding=encoding))


@lru_cache(maxsize=2)
def _tried(description: str, stamp: object) -> Dataset:
    return try_out(Description.model_validate_json(description))


def _choose(name: str, tables: list[Found], guessed: dict[str, str], key: str) -> dict[str, str]:
    """One section of the dataset.toml."""
    by_title = {table.title: table for table in tables}
    first = next((at for at, one in enumerate(tables) if one.is_in(guessed)), None)
    with st.container(horizontal=True):
        title = st.selectbox(
            TITLES[name], list(by_title), first, key=f"{key} {name}", placeholder="None", width=240
        )
        if title is None:
            return {}
        table, chosen = by_title[title], {}
        columns = list(table.rows.columns)
        for role in [*TABLES[name][0], *["items"] * (name == "bundles"), *TABLES[name][1]]:
            chosen[role] = st.selectbox(
                LABELS.get(role, role.capitalize()),
                columns,
                columns.index(guessed[role]) if guessed.get(role) in columns else None,
                key=f"{key} {name} {title} {role}",
                placeholder="None",
                width=205,
            )
    return table.place | {role: column for role, column in chosen.items() if column}


def _preview(dataset: Dataset, notes: list[str]) -> None:
    size = sizes(dataset.bundle_items)
    section(
        "Preview",
        f"{counted(len(dataset.items), 'item')}, {counted(len(size), 'bundle')} of {size.mean():.1f} items "
        f"on average, and {counted(len(dataset.user_ids), 'user')}. "
        f"Bundles of one item: {(size == 1).sum():,}.",
    )
    for note in notes:
        notice(note, "warning")
    if len(photo_urls(dataset)):
        notice(
            "The photos are URLs. Once this is saved, bundle-explorer download DATA --photos fetches them."
        )
    rows = [
        Shelf(
            f"Bundle {dataset.bundle_ids[row]}",
            list(map(Card, members(dataset.bundle_items, row)[:SHOWN_ITEMS].tolist())),
            counted(size[row], "item"),
        )
        for row in range(min(SHOWN_BUNDLES, len(size)))
    ]
    shelves(dataset, rows, "preview", lambda click: None)
