"""Answers through Python and the command line, and how they grow with the data."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, report, timed

FOUR_MODELS = {
    "mango": ("ramen", "clhe", "blend", "itemknn"),
    "shop": ("ramen", "blend", "itemknn", "content"),
    "shop-x10": ("ramen", "blend", "itemknn", "content"),
    "spotify": ("ramen", "blend", "itemknn", "content"),
}


def ready(bench: Bench, name: str) -> None:
    """Train what is missing of the dataset's four models."""
    for model in FOUR_MODELS[name]:
        if not any(bench.workspace(name).glob(f"runs/*/{model}-*")):
            bench.train(name, model)


def help_text(bench: Bench) -> None:
    report("`--help`", f"{median(timed('explorer', '--help').seconds for _ in range(5)):.2f} s")


def mango(bench: Bench) -> None:
    ready(bench, "mango")
    report("`Run.complete`, MANGO", _in_process(bench, "queries", "mango"))
    report("A four-case PDF, MANGO", _in_process(bench, "pdf", "mango"))
    report("Commands, MANGO", _commands(bench, "mango"))


def spotify(bench: Bench) -> None:
    ready(bench, "spotify")
    report("`Run.complete`, generated Spotify", _in_process(bench, "queries", "spotify"))


def growth(bench: Bench) -> None:
    for name in ("shop", "shop-x10"):
        bench.forget(name)
        ramen, blend = (bench.train(name, model) for model in ("ramen", "blend"))
        ready(bench, name)
        report(
            f"Training, generated {name}",
            f"`ramen` {ramen.run['seconds_per_epoch']:.1f} s an epoch, {ramen.gigabytes:.1f} GB; "
            f"`blend` {blend.run['seconds']:.0f} s, {blend.gigabytes:.1f} GB",
        )
        report(f"Python, generated {name}", _in_process(bench, "stages", name))
        report(f"Commands, generated {name}", _commands(bench, name))


def _in_process(bench: Bench, what: str, name: str) -> str:
    return timed("benchmarks.in_process", what, bench.data(name), bench.workspace(name)).output.strip()


def _commands(bench: Bench, name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        carts = Path(folder) / "carts.csv"
        carts.write_text("bundle_id,item_id\n" + "".join(f"{n // 3},{n}\n" for n in range(3000)))
        commands: dict[str, list[object]] = {
            "complete": ["1", "2"],
            "complete --from": ["--from", carts, "-o", Path(folder) / "suggestions.csv"],
            "inspect": [],
            "compare": [],
            "figure": ["showcase", "-o", Path(folder) / "figure.pdf"],
            "export": ["-o", Path(folder) / "split"],
        }
        done = {title: bench.command(title.split()[0], name, *options) for title, options in commands.items()}
    return ", ".join(f"`{title}` {one.seconds:.1f} s ({one.gigabytes:.1f} GB)" for title, one in done.items())


ROWS = [help_text, mango, spotify, growth]
