"""python -m benchmarks [GROUP or GROUP.ROW ...] [--real DIR] [--folder DIR]"""

import platform
from argparse import ArgumentParser
from pathlib import Path

from benchmarks import commands, pages, training
from benchmarks.bench import Absent, Bench, report, timed
from explorer.places import workspace_folder

ROWS = {
    f"{module.__name__.split('.')[1]}.{row.__name__}": row
    for module in (training, commands, pages)
    for row in module.ROWS
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=f"Rows: {', '.join(ROWS)}.")
    parser.add_argument("wanted", nargs="*", metavar="GROUP[.ROW]", help="default: all")
    parser.add_argument("--real", type=Path, metavar="DIR", help="holds the public datasets")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="for generated data and runs, about 10 GB")
    options = parser.parse_args()
    chosen = {one: [name for name in ROWS if one in (name, name.split(".")[0])] for one in options.wanted}
    if unknown := [one for one, names in chosen.items() if not names]:
        parser.error(f"there is no {unknown[0]}. {parser.description}")
    folder = options.folder or workspace_folder(None) / "benchmarks"
    bench = Bench(folder.resolve(), options.real and options.real.resolve())
    print("| What | Measured |\n| --- | --- |")
    report(f"This computer, {platform.machine()}", timed("benchmarks.in_process", "machine").output.strip())
    for name in [name for names in chosen.values() for name in names] or ROWS:
        try:
            ROWS[name](bench)
        except Absent as reason:
            report(name, f"Left out: {reason}")


main()
