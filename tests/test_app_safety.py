"""Importing and stale runs in a real browser; and what the server refuses."""

import http.client
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from browsing import go, select, serving, switch, visiting
from PIL import Image
from playwright.sync_api import expect
from test_importing import LINES, PRODUCTS

from explorer import Study


def test_uploads_are_guessed_previewed_saved_and_trained_on(browser, shop, write, tmp_path):
    folder = write(
        orders=LINES.to_csv(index=False), range=PRODUCTS.assign(Motto="<b>$x$</b>").to_csv(index=False)
    )
    Image.new("RGB", (30, 30), "red").save(folder / "007.png")
    with (
        serving(tmp_path / "workspace", shop) as url,
        visiting(browser, f"{url}/data?section=import") as page,
    ):
        page.locator("input[type=file]").set_input_files(sorted(folder.iterdir()))
        expect(page.get_by_text("60 items, 50 bundles of 3.0 items")).to_be_visible()
        expect(page.locator('.shelves [data-id="007"] img')).to_be_visible()
        select(page, "Title", "motto")
        expect(page.locator(".shelves .words b").first).to_have_text("<b>$x$</b>")
        page.get_by_role("button", name="Save and open").click()
        expect(page.get_by_text("No completion models yet")).to_be_visible()
        for model in ("RaMen", "CLHE", "Blend", "Content", "MPCNet"):  # most would download an encoder
            page.get_by_role("button", name=model, exact=True).click()
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.locator(".shelves section")).to_have_count(2)
    study = Study(tmp_path / "workspace" / "datasets" / "My-shop" / "dataset.toml")
    assert (study.dataset.titles[0], len(study.runs())) == ("<b>$x$</b>", 2)


def test_stale_runs_are_offered_and_marked(browser, shop_copy, tmp_path):
    Study(shop_copy).train("itemknn")
    with (shop_copy / "bundles.csv").open("a") as file:
        file.write("new,i1\nnew,i80\n")
    with serving(tmp_path / "workspace", shop_copy) as url, visiting(browser, url) as page:
        page.get_by_role("button", name="Open the stale runs").click()
        expect(page.locator(".shelves section")).to_have_count(1)
        page.reload()
        expect(page.get_by_text("stale: the data has changed")).to_be_visible()
        go(page, "Data")
        expect(page.get_by_text("150 bundles")).to_be_visible()
        select(page, "Version", "As it is now")
        expect(page.get_by_text("151 bundles")).to_be_visible()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
@pytest.mark.parametrize("trusted", [False, True])
def test_on_another_address_paths_uploads_and_training_are_off_unless_trusted(
    browser, shop, tmp_path, trusted
):
    flags = ["--trust-visitors"] * trusted
    with (
        serving(tmp_path / "workspace", shop, *flags, host="127.0.0.2") as url,
        visiting(browser, url) as page,
    ):
        expect(page.get_by_text("No completion models yet")).to_be_visible()
        expect(page.get_by_text("Training is not offered")).to_have_count(1 - trusted)
        page.goto(f"{url}/data?section=import")
        expect(page.get_by_role("radio", name="Overview")).to_be_visible()
        for control in (page.get_by_role("button", name="Open another"), page.locator("input[type=file]")):
            expect(control).to_have_count(int(trusted))
        switch(page, "Train")
        expect(page.get_by_text("Train a model" if trusted else "Training is not offered")).to_be_visible()


def test_a_link_opens_no_path(browser, sample, shop):
    for query in (f"data={quote(str(shop))}", f"version={quote('../../runs')}"):
        with visiting(browser, f"{sample[0]}/?{query}") as page:
            expect(page.get_by_role("alert")).to_be_visible()
            expect(page.locator(".chip").first).to_have_text("Sample wardrobe")


def handshake(url, host):
    """The status with which our own server answers a page that calls itself `host`."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    headers = {"Host": host, "Origin": f"http://{host}", "Connection": "Upgrade", "Upgrade": "websocket"}
    connection.request(
        "GET",
        "/_stcore/stream",
        headers=headers | {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="},
    )
    return connection.getresponse().status


def test_the_built_wheel_runs_the_sample_with_its_theme_and_refuses_a_foreign_host(
    browser, sample, tmp_path, monkeypatch
):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=Path(__file__).parents[1],
        check=True,
    )
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-index", "--target", tmp_path / "site", *tmp_path.glob("*.whl")],
        check=True,
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    where = subprocess.check_output(
        [sys.executable, "-P", "-c", "import explorer.places as p; print(p.SAMPLE)"], text=True
    )
    assert Path(where.strip()).is_relative_to(tmp_path)
    with serving(sample[1].workspace) as url, visiting(browser, url) as page:
        expect(page.locator(".shelves img")).to_have_count(80)
        expect(page.locator(".stApp")).to_have_css("background-color", "rgb(253, 252, 250)")
        assert (handshake(url, urlsplit(url).netloc), handshake(url, "rebound.example")) == (101, 403)
