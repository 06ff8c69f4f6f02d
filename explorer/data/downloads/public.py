"""The public datasets, from where their makers keep them."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from explorer.data.archives import ARCHIVE_SUFFIXES, unpack
from explorer.data.downloads.fetching import fetch
from explorer.data.readers import read_dataset
from explorer.errors import InputError, some
from explorer.progress import Progress

GITHUB, HUB = "https://raw.githubusercontent.com", "https://huggingface.co"
BUNDLEREC = f"{GITHUB}/BundleRec/bundle_recommendation/087da2e2b4d8738ef23f3f6f2005505e8685edde/dataset"
CROSSCBR = f"{GITHUB}/mysbupt/CrossCBR/bbe80dfb1bbe878d72389185edefc655c8b5db45/dataset.tgz"
MANGO = "https://mng-datathon-upc.s3.eu-west-1.amazonaws.com/datathon.zip"
CLHE = "datasets/xhLiu/BundleConstruction"
BUNDLEREC_FILES = ("bundle_item", "item_titles", "item_categories", "user_item", "user_bundle")
CHECKSUMS = {
    "electronic/bundle_item.csv": "86e10270825961063ff1ae4a9557bc8d590f0f79356c77fce26a08dce9d1f824",
    "electronic/item_titles.csv": "8d77a35db7527bd87f0a8fb4630e5412446d15140ad4210b5a28a738dc274ae1",
    "electronic/item_categories.csv": "04a0cdb5b5567b0c0c18e22a29a38f77718ff9770281c3f0672a3c57ddcc4d25",
    "electronic/user_item.csv": "a8778af786d00404e32be48b43ae2cddd7ce60ad898c56f3615042240e278a67",
    "electronic/user_bundle.csv": "adfe1efff2e0e14a2cad85e139e028ed433baeb135f2222af1a212e063b96a05",
    "food/bundle_item.csv": "78bbe8e0ecc323c669460467393e5062c8253e03b0fe485f1cdbf7f1f41b077b",
    "food/item_titles.csv": "04d517844a92d491c2e0528364e66d3d996dd5162089bcf010e1607b76d1f19b",
    "food/item_categories.csv": "bb395a3e0e9a79163322022c7e0132889002baa20258e2cda61dec1fbc0a974c",
    "food/user_item.csv": "edd6f5d34f27e54b79edfb5d6f3b1580a0d79d2b35b781f86b93d011b299580e",
    "food/user_bundle.csv": "eb22b8ee0e52e1d5e989ebbef22a254fc7f6b46f30b3f7d172da492cfdb2a0ec",
}


@dataclass(frozen=True)
class Fetcher:
    """Downloads into a scratch folder, and unpacks archives there."""

    folder: Path
    mirror: str | None
    progress: Progress

    def get(self, url: str, name: str, sha256: str | None = None) -> Path:
        path = (self.folder / name).resolve()
        if not path.is_relative_to(self.folder):
            raise InputError(f"The server lists {name!r}, which would land outside the folder.")
        if self.mirror:
            url = self.mirror.rstrip("/") + urlsplit(url)._replace(scheme="", netloc="").geturl()
        fetch(url, path, self.progress, sha256)
        if name.lower().endswith(ARCHIVE_SUFFIXES):
            unpack(path, path.with_name(path.name.split(".")[0]))
            path.unlink()
        return path

    def folder_with(self, pattern: str, name: str) -> Path:
        """The shallowest that holds such a file, and has the name in its path."""
        found = [
            one.parent
            for one in self.folder.rglob(pattern)
            if name in str(one.relative_to(self.folder)).lower()
        ]
        if not found:
            raise InputError(f"The download has no {pattern} for {name}. Its makers may have moved it.")
        return min(found, key=lambda one: (len(one.parts), len(one.name), one))


def _bundlerec(fetcher: Fetcher, name: str) -> Path:
    for file in (f"{name}/{table}.csv" for table in BUNDLEREC_FILES):
        fetcher.get(f"{BUNDLEREC}/{file}", file, CHECKSUMS.get(file))
    return fetcher.folder / name


def _crosscbr(fetcher: Fetcher, name: str) -> Path:
    fetcher.get(CROSSCBR, "dataset.tgz")
    return fetcher.folder_with("*_data_size.txt", name)


def _mango(fetcher: Fetcher, name: str) -> Path:
    fetcher.get(MANGO, "mango.zip")
    return fetcher.folder / name


def _clhe(fetcher: Fetcher, name: str) -> Path:
    """The hub's own listing gives the file names and checksums."""
    listing = fetcher.get(f"{HUB}/api/{CLHE}/tree/main?recursive=true", ".listing")
    try:
        entries = [one for one in json.loads(listing.read_bytes()) if one["type"] == "file"]
        files = {one["path"]: one.get("lfs", {}).get("oid") for one in entries}
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"The hub's list of the files of {CLHE} cannot be read.") from error
    wanted = [path for path in files if name in path.lower()]
    for path in wanted or [path for path in files if path.endswith(ARCHIVE_SUFFIXES)]:
        fetcher.get(f"{HUB}/{CLHE}/resolve/main/{quote(path)}", path, files[path])
    return fetcher.folder_with("count.json", name)


Source = tuple[Callable[[Fetcher, str], Path], str]
SOURCES: dict[str, Source] = {
    **dict.fromkeys(["electronic", "food", "clothing"], (_bundlerec, "BundleRec: Sun et al., SIGIR 2022")),
    **dict.fromkeys(
        ["youshu", "netease", "ifashion"], (_crosscbr, "As split for CrossCBR: Ma et al., KDD 2022")
    ),
    **dict.fromkeys(["pog", "spotify"], (_clhe, "As prepared for CLHE by Ma et al.")),
    "mango": (_mango, "MANGO, UPC Datathon 2023"),
}
RAW_EXPORTS = ("mango",)


def download_dataset(name: str, folder: Path, mirror: str | None, progress: Progress) -> str:
    """Returns whom to credit. The folder appears once all of it is there."""
    if name not in SOURCES:
        raise InputError(f"There is no public dataset {name!r}. Choose from {some(SOURCES, 20)}.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Name a new one with -o.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    get, credit = SOURCES[name]
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".download-") as scratch:
        fetched = get(Fetcher(Path(scratch).resolve(), mirror, progress), name)
        if name not in RAW_EXPORTS:
            read_dataset(fetched)  # few checksums are known, and a proxy may answer with its login page
        fetched.replace(folder)
    return credit
