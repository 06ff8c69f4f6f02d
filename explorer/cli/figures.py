"""The `figure` and `report` commands."""

from argparse import Namespace
from typing import Any

from explorer.cli.outputs import spare_the_dataset
from explorer.cli.text import Result, paragraph
from explorer.errors import InputError
from explorer.figures.recipe import recipe_path
from explorer.insight.pins import pins_path
from explorer.models import model_type
from explorer.study import Study

CHOICES = ("size", "task", "k", "titles", "item")


def figure(study: Study, options: Namespace) -> Result:
    output = options.output
    if not recipe_path(output).exists():  # with a recipe beside it, it is an earlier figure
        spare_the_dataset(study, output)
    if options.pins and not study.pins(options.task or "completion").read():
        study = study.earlier(lambda stale: pins_path(study.workspace, stale.folder.parent).exists())
    arguments = _arguments(study, options)
    if bool(options.kind) == bool(options.recipe) or (options.recipe and arguments):
        raise InputError("Name a figure, such as showcase, with its options; or else a --recipe, with none.")
    made = study.rebuild(options.recipe) if options.recipe else study.figure(options.kind, **arguments)
    recipe = made.save(output)
    same = made.is_as_recorded(output.suffix.lower()[1:])
    result = {"output": str(output), "recipe": str(recipe), "caption": made.caption, "same_as_recipe": same}
    text = f"Wrote {output} and its recipe, {recipe}." + " It has the same bytes as before." * bool(same)
    return result, f"{text}\n\nSuggested caption:\n{paragraph(made.caption)}"


def _arguments(study: Study, options: Namespace) -> dict[str, Any]:
    """Those of `Study.figure` that were given."""
    given = {name: getattr(options, name) for name in (*CHOICES, "rule", "count", "seed")}
    given |= {"bundles": options.bundle, "users": options.user, "runs": options.run}
    if options.model and options.kind in ("ablation", "sensitivity"):
        given["model"] = model_type(options.model[0]).name
    elif options.model:
        given["runs"] = [*map(study.default_run, options.model), *(options.run or [])]
    if options.pins:
        given["cases"] = study.pins(options.task or "completion").read()
        if not given["cases"]:
            raise InputError("No case of this data and split is pinned. Pin some in the dashboard.")
    if repeated := set(dict(options.set)) & {*given, "figure", "cases"} - {"model"}:
        raise InputError(f"{min(repeated)} has an option of its own; it cannot be given with --set.")
    return {name: value for name, value in given.items() if value is not None} | dict(options.set)


def report(study: Study, options: Namespace) -> Result:
    spare_the_dataset(study, options.output, unless_it_starts="<!doctype html>")
    study.report(options.output)
    return {
        "output": str(options.output)
    }, f"Wrote {options.output}. It opens in any browser, with no network."
