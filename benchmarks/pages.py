"""The dashboard, in headless Chromium on the same cores as its server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from benchmarks.bench import Absent, Bench, report, spread
from benchmarks.commands import ready
from benchmarks.server import CHROMIUM, CHROMIUM_FLAGS, serving

REPAINT = Path(__file__).with_name("repaint.js").read_text(encoding="utf-8")
AT_A_MOMENT = f"""(target, [moment, awaited]) => {{
  const waited = new Promise((go) => setTimeout(go, moment - Date.now()))
  window.timing = waited.then(() => ({REPAINT})(target, awaited))
}}"""
SUGGESTIONS = ".shelves .card"
PAGES = {
    "Influence": ".js-plotly-plot .main-svg",
    "Hyperedges": ".wall .card",
    "Compare": ".grids",
    "Showcase": "[data-testid=stImage] img",
    "Data": ".facts",
    "Complete": SUGGESTIONS,
}
CLIENTS, ROUNDS, LONG_SESSION = 10, 5, 1000
PATIENCE = 600_000


def first_launch(bench: Bench) -> None:
    bench.forget("sample")
    with _browser() as browser, _tab(browser, bench, "sample") as (page, to_photos):
        started = time.perf_counter() - to_photos
        expect(page.get_by_role("button", name="Cancel training")).to_have_count(0, timeout=PATIENCE)
        report(
            "First launch",
            f"{to_photos:.0f} s to the first row, {time.perf_counter() - started:.0f} s to all models",
        )


def mango(bench: Bench) -> None:
    _tour(bench, "mango", "MANGO", 60)


def spotify(bench: Bench) -> None:
    _tour(bench, "spotify", "generated Spotify", 20, with_pages=False)


def growth(bench: Bench) -> None:
    for name in ("shop", "shop-x10"):
        _tour(bench, name, f"generated {name}", 20)


def crowd(bench: Bench) -> None:
    """Each tab steps through bundles of its own, and must show what one tab alone shows for them."""
    ready(bench, "mango")
    with _browser() as browser, _tab(browser, bench, "mango") as (first, _):
        alone, links = [], []
        for _ in range(CLIENTS + ROUNDS):
            _click(_next(first))
            alone.append(_shown(first))
            links.append(first.url)
        tabs = [browser.new_page() for _ in range(CLIENTS)]
        for tab, link in zip(tabs, links, strict=False):
            tab.goto(link)
            tab.locator(SUGGESTIONS).first.wait_for(timeout=PATIENCE)
        times, right = [], 0
        for step in range(1, ROUNDS + 1):
            moment = 1000 * time.time() + 3000
            for tab in tabs:
                _next(tab).evaluate(AT_A_MOMENT, [moment, SUGGESTIONS])
            times += [tab.evaluate("window.timing") for tab in tabs]
            right += sum(_shown(tab) == alone[number + step] for number, tab in enumerate(tabs))
        report(f"{CLIENTS} clients at once, MANGO", f"{right} of {len(times)} pages right; {spread(times)}")


def long_session(bench: Bench) -> None:
    ready(bench, "mango")
    with _browser() as browser, _tab(browser, bench, "mango") as (page, _):
        sizes = []
        for number in range(1, LONG_SESSION + 1):
            _click(_next(page) if number % 4 else page.locator(SUGGESTIONS).first)
            if number in (10, 100, 250, 500, 750, LONG_SESSION):
                sizes.append(f"{_server_megabytes():,.0f} MB after {number:,}")
        report("The server's memory over clicks, MANGO", ", ".join(sizes))


def _tour(bench: Bench, name: str, title: str, clicks: int, with_pages: bool = True) -> None:
    ready(bench, name)
    with _browser() as browser, _tab(browser, bench, name) as (page, to_photos):
        report(f"Server start to first photos, {title}", f"{to_photos:.1f} s")
        report(f"Another bundle, {title}", spread([_click(_next(page)) for _ in range(clicks)]))
        for what, target in (("An edit", SUGGESTIONS), ("An explanation", ".shelves .why")):
            times = []
            for number in range(clicks // 2):
                _click(_next(page))
                times.append(_click(page.locator(target).nth(7 * number % 40)))
            report(f"{what}, {title}", spread(times))
        if with_pages:
            visits = [
                [_click(page.get_by_role("link", name=one), awaited) for one, awaited in PAGES.items()]
                for _ in range(4)
            ]
            figures = [
                f"{one} {median(later):,.0f} ({first:,.0f})"
                for one, first, *later in zip(PAGES, *visits, strict=True)
            ]
            report(f"Page switch in ms (the first visit), {title}", ", ".join(figures))
            _click(page.get_by_role("link", name="Influence"), PAGES["Influence"])
            report(
                f"Another influence graph, {title}",
                spread([_click(_next(page), ".st-key-body") for _ in range(20)]),
            )
        report(f"The server's memory, {title}", f"{_server_megabytes():,.0f} MB")


@contextmanager
def _browser() -> Iterator[Browser]:
    if not CHROMIUM:
        raise Absent("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


@contextmanager
def _tab(browser: Browser, bench: Bench, name: str) -> Iterator[tuple[Page, float]]:
    """On a server that was just started; and the seconds from that start to the first suggestions."""
    page, data = browser.new_page(viewport={"width": 1440, "height": 1000}), bench.data(name)
    started = time.perf_counter()
    with serving(bench.workspace(name), data) as url:
        page.goto(url)
        page.locator(SUGGESTIONS).first.wait_for(timeout=PATIENCE)
        seconds = time.perf_counter() - started
        page.locator("[data-test-script-state=notRunning]").wait_for(timeout=PATIENCE)
        yield page, seconds


def _next(page: Page) -> Locator:
    return page.get_by_role("button", name="Next")


def _click(target: Locator, awaited: str = SUGGESTIONS) -> float:
    return target.evaluate(REPAINT, awaited)


def _shown(page: Page) -> list[str]:
    return page.locator(".card").evaluate_all("cards => cards.map((card) => card.title)")


def _server_megabytes() -> float:
    return sum(one.memory_info().rss for one in psutil.Process().children() if "app" in one.cmdline()) / 1e6


ROWS = [first_launch, mango, spotify, growth, crowd, long_session]
