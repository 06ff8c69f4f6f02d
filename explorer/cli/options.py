"""Groups of options: those that several commands share, and the long ones."""

from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from pathlib import Path

from explorer.budget import TRIALS

FIGURES = ("showcase", "influence", "hyperedges", "leaderboard", "ablation", "sensitivity")


def add_study_options(parser: ArgumentParser, default_data: Path | None = None) -> None:
    """The options that open a Study; `streamlit run app.py -- ...` takes them too."""
    parser.add_argument(
        "data",
        metavar="DATA",
        nargs="?" if default_data else None,
        default=default_data,
        help="a dataset folder or dataset.toml"
        + (" (default: the synthetic sample)" if default_data else ""),
    )
    parser.add_argument(
        "--protocol",
        choices=["strict", "published"],
        default="strict",
        help="strict (default) closes the leaks; published is the papers' setting",
    )
    parser.add_argument(
        "--split-seed", type=int, default=0, metavar="N", help="seed of the split (default: 0)"
    )
    add_workspace_option(parser)
    parser.add_argument(
        "--version", metavar="NAME", help="the data as it was for stale runs, as `runs` names it"
    )
    parser.add_argument(
        "--device", help="cpu or cuda, for training and encoding (default: cuda if there is one)"
    )
    parser.add_argument(
        "--own",
        action="append",
        default=[],
        metavar="FILE.py:NAME",
        help="run this file, and list NAME(study), an object with a `score` method, among the models",
    )


def add_trust_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-visitors",
        action="store_true",
        help="beyond loopback too, let anyone who opens the page read folders, upload and train",
    )


def add_workspace_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workspace",
        metavar="DIR",
        help="for runs and caches (default: $EXPLORER_WORKSPACE, else ./workspace)",
    )


def add_complete_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    table = partial(add, type=Path, metavar="FILE.csv")
    add("items", nargs="*", metavar="ITEM", help="item ids")
    table("--from", dest="bundles", help="partial bundles, as bundle_id,item_id, in place of ITEM")
    add_run_options(parser, k=10, default="blend, refitted if it has been")
    table("--only", help="suggest only the items in its item_id column, such as those in stock")
    table("--new-items", help="items added since training: item_id, and title, image or other columns")
    add(
        "--category",
        action="append",
        default=[],
        metavar="NAME",
        help="suggest only from it; may be repeated",
    )
    add("--one-per-category", action="store_true", help="the best item of each category")
    add("--step-by-step", action="store_true", help="add each suggestion to the bundle before the next")
    add("-o", "--output", type=Path, metavar="FILE.csv", help="write the suggestions there")


def add_search_options(parser: ArgumentParser, trials: str) -> None:
    parser.add_argument(
        "--trials", type=int, default=TRIALS, metavar="N", help=f"{trials} (default: {TRIALS})"
    )
    parser.add_argument(
        "--storage", metavar="URL", help="a database that workers share (default: tuning.db in the workspace)"
    )
    add_set_option(parser, "a setting that stays fixed; it goes to each model that has it")


def add_set_option(parser: ArgumentParser, help: str) -> None:
    parser.add_argument(
        "--set", nargs="+", action="extend", type=_setting, default=[], metavar="KEY=VALUE", help=help
    )


def add_figure_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    several = partial(add, nargs="+", action="extend")
    add("kind", nargs="?", choices=FIGURES, help="what is not named is chosen for you")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help=".pdf, .svg or .png")
    add(
        "--recipe",
        type=Path,
        metavar="FILE.json",
        help="draw this again, under its own protocol and split seed",
    )
    add("--size", choices=["two-column", "one-column", "slide"], help="default: two-column")
    add("--task", choices=["completion", "recommendation"], help="default: that of the runs or cases")
    several("--model", metavar="NAME", help="their runs with default settings")
    several("--run", metavar="NAME", help="any stored runs")
    several("--bundle", metavar="ID", help="the cases to show")
    several("--user", metavar="ID", help="the cases to show, in recommendation")
    add("--pins", action="store_true", help="show the cases that are pinned in the dashboard")
    add("--rule", choices=["wins", "typical", "random", "failures"], help="pick the cases (default: wins)")
    add("--count", type=int, metavar="N", help="how many the rule picks (default: 2)")
    add("--seed", type=int, metavar="N", help="of the rule's draw (default: 0)")
    add("--item", metavar="ID", help="draw the influence graph around this item")
    add("-k", type=int, metavar="N", help="the length of a row, or a chart's cut-off")
    add("--titles", action="store_true", default=None, help="print titles under photos")
    add_set_option(parser, "another field of the recipe, such as pairs=5")


def add_task_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--task", choices=["completion", "recommendation"], default="completion", help="default: completion"
    )


def add_run_options(parser: ArgumentParser, k: int, default: str = "the best run on validation") -> None:
    add_run_choice(parser, default)
    parser.add_argument("-k", type=int, default=k, metavar="N", help=f"how many (default: {k})")


def add_run_choice(parser: ArgumentParser, default: str) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--model", metavar="NAME", help=f"its run with default settings (default: {default})")
    which.add_argument("--run", metavar="NAME", help="any stored run")


def add_encoder_options(parser: ArgumentParser) -> None:
    for modality in ("image", "text"):
        parser.add_argument(
            f"--{modality}-encoder", metavar="NAME", help="a Hugging Face name or a local folder"
        )


def port_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should look like key=value")
    return key.strip(), value.strip()
