"""The commands and their options."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from explorer.budget import PARTS, SEEDS
from explorer.cli.options import (
    FIGURES,
    add_complete_options,
    add_encoder_options,
    add_figure_options,
    add_run_choice,
    add_run_options,
    add_search_options,
    add_set_option,
    add_study_options,
    add_task_option,
    add_trust_option,
    add_workspace_option,
    port_number,
)
from explorer.places import SAMPLE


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
            add_workspace_option(sub)
        if name != "app":
            sub.add_argument("--json", action="store_true", help="print JSON alone on stdout")
        return sub

    app = command("app", "open the dashboard")
    app.add_argument("--port", type=port_number, help="default: 8501, or the next free one")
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
    add_set_option(init, "corrects a guess, such as items.title=Name or photos=pictures")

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
    add_set_option(
        train, "such as epochs=20, preset=tuned or ablation=no-isl; it goes to each model that has it"
    )
    train.add_argument("--name", help="the run's name; several runs get their model and seed appended")
    add_encoder_options(train)

    tune = command("tune", "search a model's settings on validation data, and keep the best as a preset")
    tune.add_argument("--model", nargs="+", action="extend", required=True, metavar="NAME")
    add_search_options(tune, "how many in all, with those of earlier calls and other workers")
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
    add_search_options(reproduce, "for each model; 0 keeps the default settings")
    reproduce.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="default: results in the workspace"
    )

    command("runs", "list stored runs")
    command("evaluate", "the leaderboard of each task, on its test part")

    compare = command("compare", "the leaderboard at any K, with intervals and paired tests")
    add_task_option(compare)
    compare.add_argument("-k", type=int, default=20, metavar="N", help="the cut-off (default: 20)")
    compare.add_argument(
        "--metric", choices=["recall", "ndcg"], default="recall", help="to rank and test by (default: recall)"
    )
    compare.add_argument("--variants", action="store_true", help="rank ablations by name and sweeps too")
    compare.add_argument("-o", "--output", type=Path, metavar="FILE", help="also write it as .csv or .tex")

    add_complete_options(command("complete", "suggest items for a partial bundle, or for a file of them"))

    recommend = command("recommend", "suggest bundles for a user")
    recommend.add_argument("user", metavar="USER", help="a user id")
    add_run_options(recommend, k=10)

    predict = command("predict", "write the top K for every test bundle or test user as CSV")
    add_run_options(predict, k=20)
    predict.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.csv")

    refit = command("refit", "fit an evaluated run again on all the data, for use; it is never ranked")
    add_run_choice(refit, "blend")

    export = command("export", "write the split in the CLHE or CrossCBR layout, to train a model elsewhere")
    add_task_option(export)
    export.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="a new folder")
    export.add_argument("--no-features", action="store_true", help="leave out photo and text features")

    add = command("add", "evaluate and store your own model's predictions, in the format of `predict`")
    add.add_argument("file", type=Path, metavar="FILE.csv")
    add_task_option(add)
    add.add_argument("--name", help="default: the file's name")
    add.add_argument(
        "--seed", type=int, default=0, metavar="N", help="files of one name are averaged by seed"
    )
    add.add_argument("--numbered", action="store_true", help="the file has the numbers of `export`, not ids")

    add_figure_options(command("figure", "a figure for print, with a recipe that draws the same bytes again"))

    report = command("report", "one HTML file with the audit, leaderboard, cases, graphs and hyperedges")
    report.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")

    embed = command("embed", "compute photo and text features")
    add_encoder_options(embed)
    embed.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="also write them there as ready-made features"
    )
    return parser
