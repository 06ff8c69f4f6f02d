"""Photos that a dataset names by URL. They are kept in the workspace, under a digest of the URL."""

import hashlib
import ipaddress
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.photos import open_photo
from explorer.errors import InputError
from explorer.places import replacing
from explorer.progress import Progress, no_bar
lazy from explorer.data.downloads.fetching import fetch

AT_ONCE, PHOTO_BYTES = 8, 50_000_000


def photo_urls(dataset: Dataset) -> pd.Series[str]:
    """By item id."""
    images = dataset.items["image"]
    urls = images[images.str.match("(?i)(https?:)?//")].str.replace("^//", "https://", regex=True)
    return urls.str.replace(r"(?is)[\s,;|]+https?://.*", "", regex=True)  # the first of several


def with_downloaded_photos(dataset: Dataset, workspace: Path) -> Dataset:
    if not (kept := {path.name: path for path in workspace.glob("photos/[!.]*")}):
        return dataset
    found = {
        str(item): kept[name] for item, url in photo_urls(dataset).items() if (name := _name(url)) in kept
    }
    return replace(dataset, added_photos=found)


def download_photos(
    dataset: Dataset, workspace: Path, allow_local: bool, progress: Progress
) -> dict[str, str]:
    """Those that are not there yet. Returns the cause for each URL that failed."""

    def failure(url: str) -> str:
        try:
            with replacing(workspace / "photos" / _name(url)) as draft:
                fetch(url, draft, no_bar, None, PHOTO_BYTES, _any if allow_local else _public_only)
                if not open_photo(draft, at_least=16):
                    raise InputError(f"{url} is not a photo that can be opened.")
        except InputError as error:
            return str(error)
        return ""

    missing = [
        url for url in photo_urls(dataset).unique() if not (workspace / "photos" / _name(url)).exists()
    ]
    failures: dict[str, str] = {}
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        with progress("Downloading photos", len(missing)) as bar:
            for url, cause in zip(missing, pool.map(failure, missing), strict=True):
                failures |= {url: cause} if cause else {}
                bar.update()
    finally:
        pool.shutdown(cancel_futures=True)
    return failures


def _name(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()[:32]


def _any(url: str) -> None:
    pass


def _public_only(url: str) -> None:
    """A stranger's dataset should not make this computer call on its own network."""
    try:
        addresses = {place[4][0] for place in socket.getaddrinfo(urlsplit(url).hostname, None)}
    except (OSError, ValueError) as error:
        raise InputError(f"{url} names a host that cannot be found.") from error
    if not all(ipaddress.ip_address(address).is_global for address in addresses):
        raise InputError(f"{url} is on a private network. If it is your own server, add --allow-local.")
