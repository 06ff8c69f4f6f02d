"""Fixtures and steps for the dashboard's tests: a real browser, and a real server on the loopback address."""

import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import CHROMIUM, CHROMIUM_FLAGS, serving
from explorer import Study
from explorer.places import SAMPLE

# An exception that the next click clears must fail a test too.
WATCH_FOR_EXCEPTIONS = """new MutationObserver(() => {
  for (const shown of document.querySelectorAll("[data-testid=stException]")) fault(shown.textContent)
}).observe(document, { childList: true, subtree: true })"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


def is_error(message):
    """Opened at /page, Streamlit first looks for its server under /page/_stcore, and logs two 404s."""
    return message.type == "error" and not re.search(
        r"/[a-z]+/_stcore/(health|host-config)$", message.location["url"]
    )


@contextmanager
def visiting(browser, url):
    """A fresh tab, which must end with no error and must have asked no other host for anything."""
    page = browser.new_page(
        viewport={"width": 1440, "height": 1000}, permissions=["clipboard-read", "clipboard-write"]
    )
    faults, server = [], urljoin(url, "/")
    page.expose_function("fault", faults.append)
    page.add_init_script(WATCH_FOR_EXCEPTIONS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: is_error(message) and faults.append(message.text))
    page.on(
        "request",
        lambda request: request.url.startswith((server, "data:", "blob:")) or faults.append(request.url),
    )
    page.goto(url)
    yield page
    assert faults == []
    page.close()


@pytest.fixture(scope="session")
def sample(browser, tmp_path_factory):
    """The sample's server, after the first launch has trained its models unasked."""
    workspace = tmp_path_factory.mktemp("launch")
    with serving(workspace) as url:
        with visiting(browser, url) as page:
            expect(page.get_by_text("Training the models")).to_be_visible()
            expect(page.locator(".shelves section")).to_have_count(8, timeout=300_000)
            expect(page.get_by_role("button", name="Cancel training")).to_have_count(0, timeout=300_000)
        yield url, Study(SAMPLE, workspace=workspace)


def shown_ids(locator):
    return locator.locator(".card:not(.explanation *)").evaluate_all(
        "cards => cards.map(card => card.dataset.id)"
    )


def go(page, name):
    page.get_by_role("link", name=name).click()


def choose(page, label, value):
    page.get_by_label(label, exact=True).fill(value)
    page.get_by_label(label, exact=True).press("Enter")


def select(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def switch(page, option):
    page.get_by_role("radio", name=option, exact=True).click()


def row_of(page, title):
    return page.locator(".shelves section").filter(has=page.get_by_role("heading", name=title, exact=True))


def numbers(locator):
    return [
        float(text.split()[0].replace("\N{MINUS SIGN}", "-").replace(",", ""))
        for text in locator.all_inner_texts()
    ]


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_text()
