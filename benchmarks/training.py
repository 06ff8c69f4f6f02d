"""Epochs and peak memory, through `bundle-explorer train`."""

from importlib.util import find_spec

from benchmarks.bench import Absent, Bench, Timed, report, timed


def electronic(bench: Bench) -> None:
    bench.forget("electronic")
    _epoch("`ramen`, Electronic", bench.train("electronic", "ramen", "epochs=20", "graph_layers=2"))
    _epoch("`clhe`, Electronic", bench.train("electronic", "clhe", "epochs=20"))


def mango(bench: Bench) -> None:
    bench.forget("mango")
    for model in ("ramen", "clhe"):
        _epoch(f"`{model}`, MANGO", bench.train("mango", model, "epochs=5"))
    _whole("`blend`, MANGO", bench.train("mango", "blend"))


def youshu(bench: Bench) -> None:
    bench.forget("youshu")
    _epoch("`bunca`, Youshu, published graphs", bench.train("youshu", "bunca", "preset=youshu", "epochs=5"))
    _epoch("`crosscbr`, Youshu", bench.train("youshu", "crosscbr", "epochs=10"))
    _whole("`bundle-blend`, Youshu", bench.train("youshu", "bundle-blend"))
    if not find_spec("cornac"):
        raise Absent("Cornac is not installed")
    report(
        "Cornac's CrossCBR, Youshu",
        timed("benchmarks.in_process", "cornac", bench.data("youshu")).output.strip(),
    )


def pog(bench: Bench) -> None:
    bench.forget("pog")
    _epoch("`ramen`, generated POG", bench.train("pog", "ramen"))


def spotify(bench: Bench) -> None:
    bench.forget("spotify")
    _epoch("`ramen`, generated Spotify", bench.train("spotify", "ramen"))
    _whole("`blend`, generated Spotify", bench.train("spotify", "blend"))


def netease(bench: Bench) -> None:
    _bunca(bench, "NetEase", "batch_size=2048", "prospects=2", "gamma=0.6")


def ifashion(bench: Bench) -> None:
    _bunca(bench, "iFashion", "batch_size=12000", "prospects=5", "gamma=0.5")


def _bunca(bench: Bench, title: str, *published: str) -> None:
    """The published thresholds suit the real counts only, so here they are chosen from the data."""
    bench.forget(title.lower())
    _epoch(
        f"`bunca`, generated {title}",
        bench.train(title.lower(), "bunca", "peer_edges=true", "negatives=1", *published),
    )


def _epoch(what: str, done: Timed) -> None:
    run = done.run
    whole = f"; {run['seconds']:.0f} s with graphs and validation, {done.seconds:.0f} s in all" * (
        run["epochs"] == 1
    )
    report(what, f"{run['seconds_per_epoch']:.3g} s an epoch{whole}; {done.gigabytes:.2f} GB")


def _whole(what: str, done: Timed) -> None:
    report(what, f"{done.run['seconds']:.0f} s to fit, {done.seconds:.0f} s in all; {done.gigabytes:.2f} GB")


ROWS = [electronic, mango, youshu, pog, spotify, netease, ifashion]
