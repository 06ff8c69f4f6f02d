"""The Showcase page: a figure for print, as it will be downloaded, with its caption and its recipe."""

from base64 import b64encode
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from explorer.app.controls import switch
from explorer.app.runs import require_runs
from explorer.app.session import open_study
from explorer.app.showcase_cases import case_controls
from explorer.app.showcase_controls import chart_controls, hyperedge_controls, influence_controls
from explorer.app.text import heading, notice, section
from explorer.errors import InputError
from explorer.figures.recipe import KINDS, SIZE_NAMES, Kind, Recipe
from explorer.study import Study
from explorer.training.run import Run
lazy from explorer.figures.paper.figure import PaperFigure

CONTROLS: dict[Kind, Callable[[Study], dict[str, Any]]] = {
    "showcase": case_controls,
    "influence": influence_controls,
    "hyperedges": hyperedge_controls,
    "leaderboard": partial(chart_controls, kind="leaderboard"),
    "ablation": partial(chart_controls, kind="ablation"),
    "sensitivity": partial(chart_controls, kind="sensitivity"),
}
PREVIEW_PIXELS = {"two-column": 900, "one-column": 460, "slide": 900}
FORMATS = {"pdf": "PDF", "svg": "SVG", "png": "PNG"}


def page() -> None:
    study = open_study()
    if not study.stored_runs() and not require_runs(study, study.completion):
        return
    heading(
        study.completion,
        "Showcase",
        "Figures for a paper or a slide. The preview is the real figure, and its recipe draws the same "
        "file again.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = switch("Figure", KINDS, "figure", names={"showcase": "Cases"})
        size = switch("Size", SIZE_NAMES, "size")
        format = switch("Format", list(FORMATS), "format", names=FORMATS)
    with st.container(horizontal=True, gap="medium"):
        controls, preview = st.container(key="figure_controls"), st.container(key="figure_preview")
    with preview:
        try:
            with controls:
                recipe = Recipe.of({"figure": kind, "size": size, **CONTROLS[kind](study)})
            with st.spinner("Drawing"):
                figure, picture = _draw(study, recipe.model_dump_json(), *study.stored_runs())
        except InputError as error:
            notice(str(error), "warning")
        else:
            _show(figure, picture, format)


@lru_cache(maxsize=16)
def _draw(study: Study, recipe: str, *runs: Run) -> tuple[PaperFigure, bytes]:
    figure = study.figure(**Recipe.model_validate_json(recipe).model_dump())
    return figure, figure.preview(round(1.5 * PREVIEW_PIXELS[figure.recipe.size]))


def _show(figure: PaperFigure, picture: bytes, format: str) -> None:
    name = f"{figure.recipe.figure}.{format}"
    with st.container(horizontal=True, vertical_alignment="center"):
        download = partial(st.download_button, icon=":material/download:", on_click="ignore")
        download(f"Download {FORMATS[format]}", partial(figure.file, format), name, type="primary")
        rebuild = (
            f"`bundle-explorer figure DATA --recipe {name}.json -o again.{format}` draws the same bytes."
        )
        download("Recipe", partial(figure.recipe_json, format), f"{name}.json", help=rebuild)
    # As a file, it would be scaled down, and be gone if the page is drawn again before it has loaded.
    inline = f"data:image/jpeg;base64,{b64encode(picture).decode()}"
    st.image(
        inline, width=PREVIEW_PIXELS[figure.recipe.size], alt=f"Preview of the {figure.recipe.figure} figure"
    )
    section(
        "Suggested caption", "It says how the cases were chosen, so that they do not pass for the average."
    )
    latex = switch("Caption as", ["text", "LaTeX"], "caption", label_visibility="collapsed") == "LaTeX"
    st.code(figure.latex_caption if latex else figure.caption, language=None, wrap_lines=True)
