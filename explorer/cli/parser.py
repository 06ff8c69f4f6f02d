"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from explorer.budget import PARTS, SEEDS, TRIALS
from explorer.places import SAMPLE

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
    _add_workspace_option(parser)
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


def _add_workspace_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workspace",
        metavar="DIR",
        help="for runs and caches (default: $EXPLORER_WORKSPACE, else ./workspace)",
    )


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = build_parser()
    options, rest = parser.parse_known_args(argv)
    # argparse does not look for an optional positional argument after an option.
    if options.command == "figure" and not options.kind and rest and rest[0] in FIGURES:
        options.kind = rest.pop(0)
    if options.command == "complete" and not any(one.startswith("-") for one in rest):
        options.items, rest = options.items + rest, []
        if bool(options.items) == bool(options.bundles):
            parser.error("complete takes either ITEM ids or --from FILE.csv")
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    settings = getattr(options, "set", [])
    if clashes := [key for key, value in settings if dict(settings)[key] != value]:
        parser.error(f"--set gives {clashes[0]} more than one value")
    return options


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="bundle-explorer", description="See what bundle models predict, and why.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, description: str, opens_data: bool = True) -> ArgumentParser:
        sub = commands.add_parser(name, help=description, description=description)
        if opens_data:
            add_study_options(sub, SAMPLE if name == "app" else None)
        else:
            _add_workspace_option(sub)
        if name != "app":
            sub.add_argument("--json", action="store_true", help="print JSON alone on stdout")
        return sub

    app = command("app", "open the dashboard")
    app.add_argument("--port", type=_port, help="default: 8501, or the next free one")
    app.add_argument("--host", metavar="ADDRESS", help="to listen on (default: 127.0.0.1). There is no login")
    app.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="with --host: a name that visitors use",
    )
    add_trust_option(app)

    init = command("init", "guess the columns of a shop's own files, and write a dataset.toml", False)
    init.add_argument("folder", metavar="FOLDER", help="holds the tables, and any photos")
    init.add_argument("--name", help="default: the folder's")
    init.add_argument("--encoding", default="utf-8", help="of CSV files, such as cp1252 (default: utf-8)")
    _add_set_option(init, "corrects a guess, such as items.title=Name or photos=pictures")

    download = command("download", "fetch a public dataset, or the photos that a dataset names by URL", False)
    public = "electronic, food, clothing, youshu, netease, ifashion, pog, spotify or mango"
    download.add_argument("what", metavar="NAME|DATA", help=f"{public}; with --photos, a dataset")
    download.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="default: downloads/NAME in the workspace"
    )
    download.add_argument("--mirror", metavar="URL", help="a server that has the files under the same paths")
    download.add_argument("--photos", action="store_true", help="fetch DATA's photo URLs into the workspace")
    download.add_argument("--allow-local", action="store_true", help="also photo URLs on a private network")

    command("inspect", "statistics and the leak audit")

    train = command("train", "train and evaluate models; stored runs are reused")
    train.add_argument(
        "--model",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="default: the main ones that suit the data",
    )
    train.add_argument("--seed", nargs="+", action="extend", type=int, metavar="N", help="default: 0")
    _add_set_option(
        train, "such as epochs=20, preset=tuned or ablation=no-isl; it goes to each model that has it"
    )
    train.add_argument("--name", help="the run's name; several runs get their model and seed appended")
    _add_encoder_options(train)

    tune = command("tune", "search a model's settings on validation data, and keep the best as a preset")
    tune.add_argument("--model", nargs="+", action="extend", required=True, metavar="NAME")
    _add_search_options(tune, "how many in all, with those of earlier calls and other workers")
    tune.add_argument("--seed", type=int, default=0, metavar="N", help="of every trial (default: 0)")
    tune.add_argument("--name", default="tuned", help="the preset's name (default: tuned)")

    reproduce = command("reproduce", "tune and train for the papers' tables, and write them; resumable")
    reproduce.add_argument("--task", choices=["completion", "recommendation"], help="default: both")
    reproduce.add_argument(
        "--model", nargs="+", action="extend", metavar="NAME", help="default: all that suit, but Cornac's"
    )
    reproduce.add_argument("--only", nargs="+", action="extend", choices=PARTS, help="default: all three")
    reproduce.add_argument(
        "--seeds", type=int, default=SEEDS, metavar="N", help=f"how many, from 0 (default: {SEEDS})"
    )
    _add_search_options(reproduce, "for each model; 0 keeps the default settings")
    reproduce.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="default: results in the workspace"
    )

    command("runs", "list stored runs")
    command("evaluate", "the leaderboard of each task, on its test part")

    compare = command("compare", "the leaderboard at any K, with intervals and paired tests")
    _add_task_option(compare)
    compare.add_argument("-k", type=int, default=20, metavar="N", help="the cut-off (default: 20)")
    compare.add_argument(
        "--metric", choices=["recall", "ndcg"], default="recall", help="to rank and test by (default: recall)"
    )
    compare.add_argument("--variants", action="store_true", help="rank ablations by name and sweeps too")
    compare.add_argument("-o", "--output", type=Path, metavar="FILE", help="also write it as .csv or .tex")

    _add_complete_options(command("complete", "suggest items for a partial bundle, or for a file of them"))

    recommend = command("recommend", "suggest bundles for a user")
    recommend.add_argument("user", metavar="USER", help="a user id")
    _add_run_options(recommend, k=10)

    predict = command("predict", "write the top K for every test bundle or test user as CSV")
    _add_run_options(predict, k=20)
    predict.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.csv")

    refit = command("refit", "fit an evaluated run again on all the data, for use; it is never ranked")
    _add_run_choice(refit, "blend")

    export = command("export", "write the split in the CLHE or CrossCBR layout, to train a model elsewhere")
    _add_task_option(export)
    export.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="a new folder")
    export.add_argument("--no-features", action="store_true", help="leave out photo and text features")

    add = command("add", "evaluate and store your own model's predictions, in the format of `predict`")
    add.add_argument("file", type=Path, metavar="FILE.csv")
    _add_task_option(add)
    add.add_argument("--name", help="default: the file's name")
    add.add_argument(
        "--seed", type=int, default=0, metavar="N", help="files of one name are averaged by seed"
    )
    add.add_argument("--numbered", action="store_true", help="the file has the numbers of `export`, not ids")

    _add_figure_options(
        command("figure", "a figure for print, with a recipe that draws the same bytes again")
    )

    report = command("report", "one HTML file with the audit, leaderboard, cases, graphs and hyperedges")
    report.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")

    embed = command("embed", "compute photo and text features")
    _add_encoder_options(embed)
    embed.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="also write them there as ready-made features"
    )
    return parser


def _add_complete_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    table = partial(add, type=Path, metavar="FILE.csv")
    add("items", nargs="*", metavar="ITEM", help="item ids")
    table("--from", dest="bundles", help="partial bundles, as bundle_id,item_id, in place of ITEM")
    _add_run_options(parser, k=10, default="blend, refitted if it has been")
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


def _add_search_options(parser: ArgumentParser, trials: str) -> None:
    parser.add_argument(
        "--trials", type=int, default=TRIALS, metavar="N", help=f"{trials} (default: {TRIALS})"
    )
    parser.add_argument(
        "--storage", metavar="URL", help="a database that workers share (default: tuning.db in the workspace)"
    )
    _add_set_option(parser, "a setting that stays fixed; it goes to each model that has it")


def _add_set_option(parser: ArgumentParser, help: str) -> None:
    parser.add_argument(
        "--set", nargs="+", action="extend", type=_setting, default=[], metavar="KEY=VALUE", help=help
    )


def _add_figure_options(parser: ArgumentParser) -> None:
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
    _add_set_option(parser, "another field of the recipe, such as pairs=5")


def _add_task_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--task", choices=["completion", "recommendation"], default="completion", help="default: completion"
    )


def _add_run_options(parser: ArgumentParser, k: int, default: str = "the best run on validation") -> None:
    _add_run_choice(parser, default)
    parser.add_argument("-k", type=int, default=k, metavar="N", help=f"how many (default: {k})")


def _add_run_choice(parser: ArgumentParser, default: str) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--model", metavar="NAME", help=f"its run with default settings (default: {default})")
    which.add_argument("--run", metavar="NAME", help="any stored run")


def _add_encoder_options(parser: ArgumentParser) -> None:
    for modality in ("image", "text"):
        parser.add_argument(
            f"--{modality}-encoder", metavar="NAME", help="a Hugging Face name or a local folder"
        )


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should look like key=value")
    return key.strip(), value.strip()
