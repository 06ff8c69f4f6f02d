"""One file over HTTP: whole and checked, or not at all."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urljoin

import requests

from explorer import limits
from explorer.errors import InputError
from explorer.places import replacing
from explorer.progress import Progress

TIMEOUT_SECONDS, TRIES, FIRST_PAUSE_SECONDS = 20.0, 3, 1.0
MOST_REDIRECTS, CHUNK = 8, 1 << 16
PASSING = (408, 429, 500, 502, 503, 504)


class _RefusedError(Exception):
    """With the HTTP status and its reason."""


def fetch(
    url: str,
    path: Path,
    progress: Progress,
    sha256: str | None = None,
    most_bytes: int = limits.ARCHIVE_BYTES,
    check_address: Callable[[str], None] = lambda url: None,
) -> None:
    """`check_address` may refuse the URL, and each that it redirects to."""
    for attempt in range(TRIES):
        time.sleep(FIRST_PAUSE_SECONDS * attempt**2)
        try:
            with _open(url, check_address) as response, replacing(path) as draft:
                found = _save(response, draft, progress, path.name, most_bytes)
                if sha256 not in (None, found):
                    raise InputError(
                        f"{url} is not the file that was expected: its SHA-256 is {found}, not {sha256}."
                    )
            return
        except _RefusedError as refusal:
            status, reason = refusal.args
            cause = f"the server answered {status} {reason}"
            if status not in PASSING:
                break
        except requests.Timeout:
            cause = f"the server was silent for {TIMEOUT_SECONDS:g} s, in each of {TRIES} tries"
        except requests.RequestException as error:
            cause = f"the connection failed {TRIES} times ({type(error).__name__})"
    raise InputError(f"{url} could not be downloaded: {cause}.")


def _open(url: str, check_address: Callable[[str], None]) -> requests.Response:
    for _ in range(MOST_REDIRECTS):
        check_address(url)
        response = requests.get(url, stream=True, timeout=TIMEOUT_SECONDS, allow_redirects=False)
        if response.ok and not response.is_redirect:
            return response
        response.close()
        if not response.ok:
            raise _RefusedError(response.status_code, response.reason)
        url = urljoin(url, response.headers["location"])
    raise InputError(f"{url} redirects without end.")


def _save(response: requests.Response, path: Path, progress: Progress, name: str, most_bytes: int) -> str:
    stated = response.headers.get("content-length", "")
    size, digest = int(stated) if stated.isdecimal() else 0, hashlib.sha256()
    with path.open("wb") as file, progress(f"Downloading {name}, in kB", size >> 10) as bar:
        for chunk in response.iter_content(CHUNK):
            limits.within(
                most_bytes, max(size, file.tell() + len(chunk)), f"At least {{}} bytes are in {name}"
            )
            file.write(chunk)
            digest.update(chunk)
            bar.update(len(chunk) >> 10)
    return digest.hexdigest()
