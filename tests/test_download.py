"""`download`, against a server of our own on the loopback address."""

import hashlib
import io
import json
import tarfile
import threading
import time
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from PIL import Image
from test_readers import CLHE

from explorer import InputError, Study
from explorer.cli import main
from explorer.data.downloads import fetching, public
from explorer.progress import no_bar

BOOKS = {
    "Youshu_data_size.txt": "1\t1\t2",
    "bundle_item.txt": "0\t0\n0\t1",
    **dict.fromkeys(
        ["user_item.txt", *(f"user_bundle_{part}.txt" for part in ("train", "tune", "test"))], ""
    ),
}


@pytest.fixture
def server(monkeypatch):
    """`answers` has for each path what its requests get in turn: bytes, a status, or the name of a mishap."""
    monkeypatch.setattr(fetching, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answers = served.answers.get(self.path, [404])
            answer = answers[min(served.asked[self.path], len(answers) - 1)]
            served.asked[self.path] += 1
            if answer == "silence":
                return time.sleep(1)
            self.send_response(answer if isinstance(answer, int) else 302 if answer == "moved" else 200)
            self.send_header("Location", "/file")
            self.send_header(
                "Content-Length", 1000 if answer == "cut" else len(answer) if isinstance(answer, bytes) else 0
            )
            self.end_headers()
            return self.wfile.write(answer if isinstance(answer, bytes) else b"")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.answers, served.asked, served.url = {}, Counter(), f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as tar:
        link = tarfile.TarInfo("datasets/Youshu/link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "../../elsewhere"
        tar.addfile(link)
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return [content.getvalue()]


def test_a_passing_fault_is_tried_again_and_a_redirect_is_followed(server, tmp_path):
    server.answers = {"/old": ["moved"], "/file": [503, "cut", b"whole"]}
    fetching.fetch(f"{server.url}/old", tmp_path / "file", no_bar, hashlib.sha256(b"whole").hexdigest())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"whole"]


@pytest.mark.parametrize(
    ("answer", "cause", "tries"),
    [
        (404, "answered 404", 1),
        (503, "answered 503", 3),
        ("cut", "connection failed", 3),
        ("silence", "was silent", 3),
        (b"other", "SHA-256", 1),
        ("moved", "without end", 8),
        (b"x" * 2000, "the limit is 1,500", 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(server, tmp_path, answer, cause, tries):
    server.answers = {"/file": [answer]}
    with pytest.raises(InputError, match=cause):
        fetching.fetch(f"{server.url}/file", tmp_path / "file", no_bar, "0" * 64, most_bytes=1500)
    assert (list(tmp_path.iterdir()), server.asked["/file"]) == ([], tries)


def test_an_archive_gives_the_named_dataset_and_no_link(server, tmp_path):
    files = {
        f"datasets/{name}/{file}": text for name in ("NetEase", "Youshu") for file, text in BOOKS.items()
    }
    server.answers = {urlsplit(public.CROSSCBR).path: tarred(files)}
    command = ["download", "Youshu", "--mirror", server.url, "-o", str(tmp_path / "out" / "books")]
    assert (main(command), main(command)) == (0, 2)
    assert {path.name for path in (tmp_path / "out").rglob("*")} == {"books", *BOOKS}
    assert Study(tmp_path / "out" / "books").dataset.layout == "CrossCBR"


def test_an_archive_that_reaches_outside_is_refused_whole(server, tmp_path, capsys):
    server.answers = {
        urlsplit(public.CROSSCBR).path: tarred({"datasets/Youshu/a.txt": "", "../../../x.txt": ""})
    }
    assert main(["download", "youshu", "--mirror", server.url, "-o", str(tmp_path / "out" / "books")]) == 2
    assert "outside its folder" in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*")] == ["out"]


def test_a_login_page_is_not_kept_as_a_dataset(server, tmp_path):
    home = urlsplit(public.BUNDLEREC).path
    server.answers = {f"{home}/clothing/{name}.csv": [b"<html>"] for name in public.BUNDLEREC_FILES}
    assert main(["download", "clothing", "--mirror", server.url, "-o", str(tmp_path / "out" / "c")]) == 2
    assert len(server.asked) == 5 and not list((tmp_path / "out").iterdir())


def test_the_hubs_listing_names_the_files_and_their_checksums(server, tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in CLHE.items():
            archive.writestr(f"pog/{name}", text)
    oid = hashlib.sha256(content.getvalue()).hexdigest()
    listing = [{"type": "file", "path": name, "lfs": {"oid": oid}} for name in ("pog.zip", "spotify.zip")]
    server.answers = {
        f"/api/{public.CLHE}/tree/main?recursive=true": [json.dumps(listing).encode()],
        f"/{public.CLHE}/resolve/main/pog.zip": [content.getvalue()],
    }
    assert main(["download", "pog", "--mirror", server.url, "-o", str(tmp_path / "pog")]) == 0
    assert len(Study(tmp_path / "pog").dataset.items) == 5


def test_bundlerecs_checksums_are_those_of_its_files(server, real_data, tmp_path):
    home = urlsplit(public.BUNDLEREC).path
    server.answers = {
        f"{home}/{file}": [(real_data / "bundlerec" / file).read_bytes()] for file in public.CHECKSUMS
    }
    for name, bundles in (("electronic", 1750), ("food", 1784)):
        assert main(["download", name, "--mirror", server.url, "-o", str(tmp_path / name)]) == 0
        assert len(Study(tmp_path / name).dataset.bundle_ids) == bundles


def test_photo_urls_are_fetched_only_when_asked_and_only_once(server, write, capsys):
    Image.new("RGB", (8, 8)).save(photo := io.BytesIO(), "PNG")
    server.answers = {"/a": [photo.getvalue()], "/b": [b"<html>"]}
    items = "".join(f"{name},{server.url}/{name}\n" for name in "abc")
    folder = write(bundles="bundle_id,item_id\n1,a\n1,b\n1,c\n", items="item_id,image\n" + items)
    assert Study(folder).inspect()["items_with_photo"] == 0
    assert main(["download", str(folder), "--photos"]) == 2
    assert "private network" in capsys.readouterr().err and not server.asked
    for _ in range(2):
        assert main(["download", str(folder), "--photos", "--allow-local", "--json"]) == 0
        assert len(json.loads(capsys.readouterr().out)["failures"]) == 2
    study = Study(folder)
    assert (study.inspect()["items_with_photo"], server.asked["/a"]) == (1, 1)
    assert len(list(study.workspace.glob("photos/*"))) == 1
