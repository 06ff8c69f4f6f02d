"""The commands that come before there is a dataset to open: init and download."""

import shlex
import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from explorer.cli.text import Result, paragraph, table_text
from explorer.data.downloads.photo_urls import download_photos, photo_urls
from explorer.data.downloads.public import RAW_EXPORTS, download_dataset
from explorer.data.features import FeatureStore
from explorer.data.found_tables import find_tables
from explorer.data.guessing import guess
from explorer.data.readers import read_dataset
from explorer.data.readers.description import TABLES, Description
from explorer.errors import InputError, some
from explorer.importing import keep_description, remarks, try_out
from explorer.places import workspace_folder
from explorer.progress import terminal_bar

SHOWN_FAILURES = 3


def init(options: Namespace) -> Result:
    folder = Path(options.folder).expanduser().resolve()
    tables, refusals = find_tables(folder, options.encoding)
    given = _corrected(Description(encoding=options.encoding), dict(options.set))
    description = _corrected(guess(folder, tables, given), dict(options.set))
    description.name = options.name or description.name
    if "file" not in description.bundles:
        columns = " ".join(f"{table.title} has {some(table.rows.columns, 12)}." for table in tables)
        raise InputError(
            f"No table in {folder} looks like bundles. {' '.join([columns, *refusals])} Name it with --set "
            "bundles.file=FILE bundles.bundle_id=COLUMN bundles.item_id=COLUMN, or with bundles.items=COLUMN "
            "where a row lists a bundle's items."
        )
    dataset, workspace = try_out(description), workspace_folder(options.workspace)
    notes = refusals + remarks(workspace, description, tables, dataset)
    toml = keep_description(workspace, description)
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    photos = sum(dataset.photo(row) is not None for row in range(len(dataset.items)))
    counts = {
        "items": len(dataset.items),
        "bundles": len(dataset.bundle_ids),
        "users": len(dataset.user_ids),
        "photos": photos,
    }
    where = " ".join(
        [
            shlex.quote(str(toml)),
            *["--workspace", shlex.quote(str(options.workspace))] * bool(options.workspace),
        ]
    )
    is_slow = FeatureStore(dataset, workspace).photos_would_take_long
    steps = [f"download {where} --photos"] * bool(len(photo_urls(dataset)))
    steps.append(f"train {where} --model blend" + " --set use_image=false" * is_slow)
    steps.append(f"complete {where} {shlex.quote(dataset.item_ids[dataset.bundle_items.indices[0]])}")
    text = [
        f"Wrote {toml}:\n\n{description.toml().strip()}",
        "It gives " + ", ".join(f"{count:,} {what}" for what, count in counts.items()) + ".",
        table_text(pd.DataFrame(dataset.items[["title", "category", "image"]][:3].reset_index())),
        paragraph(
            "These columns are guesses. To correct one, run this again with, say, --set items.title=COLUMN."
        ),
        "Next:\n" + "\n".join(f"  bundle-explorer {step}" for step in [*steps, f"app {where}"]),
        "Photos take some minutes per thousand to encode: drop use_image=false when you have the time."
        * is_slow,
    ]
    return {"toml": str(toml), **counts, "notes": notes}, "\n\n".join(filter(None, text))


def _corrected(description: Description, settings: dict[str, str]) -> Description:
    """Another file starts its section afresh, and an empty value takes an entry out."""
    for key, value in sorted(settings.items(), key=lambda one: not one[0].endswith(".file")):
        name, _, entry = key.partition(".")
        if key == "photos":
            description.photos = value or None
        elif name in TABLES and entry:
            section = getattr(description, name)
            if entry == "file" and value != section.get("file"):
                section.clear()
            for gone in {"items": ["item_id"], "item_id": ["items"]}.get(entry, []):
                section.pop(gone, None)
            setattr(description, name, {key: one for key, one in (section | {entry: value}).items() if one})
        else:
            raise InputError(
                f"--set takes photos=FOLDER or TABLE.KEY=VALUE, with a table of {some(TABLES)}; not {key}."
            )
    return description


def download(options: Namespace) -> Result:
    workspace = workspace_folder(options.workspace)
    if options.photos:
        return _photos(options, workspace)
    name = options.what.lower()
    folder = (options.output or workspace / "downloads" / name).expanduser().resolve()
    credit = download_dataset(name, folder, options.mirror, terminal_bar)
    command = "init" if name in RAW_EXPORTS else "inspect"
    text = (
        f"Wrote {folder}.\nCredit: {credit}. It states no licence to pass it on.\n\n"
        f"Next:\n  bundle-explorer {command} {shlex.quote(str(folder))}"
    )
    return {"folder": str(folder), "credit": credit}, text


def _photos(options: Namespace, workspace: Path) -> Result:
    dataset = read_dataset(options.what)
    if not (total := photo_urls(dataset).nunique()):
        raise InputError(f"No item of {dataset.name} has a URL for its image.")
    failures = download_photos(dataset, workspace, options.allow_local, terminal_bar)
    causes = list(failures.values())[:SHOWN_FAILURES]
    if len(failures) == total:
        raise InputError(f"None of the {total:,} photos could be downloaded. {' '.join(causes)}")
    lines = [f"{total - len(failures):,} of {total:,} photos are in {workspace / 'photos'}.", *causes]
    lines += ["--json lists all that failed. The same command tries them again."] * bool(failures)
    return {"photos": total - len(failures), "failures": failures}, "\n".join(lines)


def run_without_data(options: Namespace) -> Result:
    return {"init": init, "download": download}[options.command](options)
