"""Ablations and sensitivity, on the Compare page."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import streamlit as st

from explorer.app.compare_grids import p_text
from explorer.app.controls import choice, toggle
from explorer.app.grids import Cell, Grid, grid
from explorer.app.pinning import figure_button
from explorer.app.text import notice, section
from explorer.evaluation.metrics import Metric
from explorer.figures.curves import sensitivity_figure
from explorer.figures.theme import signed
from explorer.insight.comparison import Comparison
from explorer.insight.variants import Variants, sensitivity_points, star_note, without_experiments
from explorer.training.run import Run
from explorer.training.track import AnyTrack


@lru_cache(maxsize=32)
def kept_comparison(track: AnyTrack, k: int, metric: Metric, *runs: Run) -> Comparison:
    return Comparison(track, k, metric, runs)


def choose_ranked(track: AnyTrack) -> list[Run]:
    runs = track.runs()
    if (fewer := without_experiments(runs)) == runs:
        return runs
    return runs if toggle("Rank variants too", "all_runs", "Ablations by name, and sweeps.") else fewer


def choose_base(found: Sequence[Variants]) -> Variants:
    by_name = {one.base.name: one for one in found}
    titles = {name: one.base.title for name, one in by_name.items()}
    return by_name[choice("Variants of", titles, "varied", what="variants of the run", width=260)]


def choose_setting(of: Variants) -> str:
    return choice("Setting", {name: name for name in of.sweeps}, "setting", width=200)


def show_variants(track: AnyTrack, k: int, metric: Metric, found: Sequence[Variants]) -> None:
    of = choose_base(found) if len(found) > 1 else found[0]
    runs = {run for entry in of.entries for run in entry.runs}
    comparison = kept_comparison(track, k, metric, *(run for run in track.runs() if run in runs))
    with st.container(horizontal=True, gap="medium"):
        if of.named or not of.sweeps:
            with st.container(key="half_ablations"):
                section(
                    f"Ablations of {of.base.title}",
                    f"Each row's {comparison.measure} less that of the run it departs from. Ticked where a "
                    "paired t-test holds at 5% after Holm's correction for these rows."
                    + star_note(one.label for one in of.ablations),
                )
                grid(track.dataset, _ablation_grid(comparison, of), "ablations")
                figure_button("ablation", varied=of.base.name)
        if of.sweeps:
            with st.container(key="half_sweeps"):
                _show_sweep(comparison, of)


def _ablation_grid(comparison: Comparison, of: Variants) -> Grid:
    def level(name: str) -> list[Cell]:
        return [Cell(str(len(comparison.entries[name].runs))), Cell(f"{comparison.estimate(name).mean:.3f}")]

    tests = comparison.paired([(one.entry.name, one.against.name) for one in of.ablations])
    rows = [
        [Cell(), Cell("Seeds"), Cell(comparison.measure), Cell("Change"), Cell("95% interval")],
        [Cell(of.base.title, look="strong"), *level(of.base.name), Cell(), Cell()],
    ]
    for one, test in zip(of.ablations, tests.to_dict("records"), strict=True):
        change = Cell(
            signed(test["difference"], plus=True) + " ✓" * test["significant"],
            shade=0.35 * np.sign(test["difference"]) * test["significant"],
            tip=p_text(test["p_holm"]),
        )
        interval = "none" if np.isnan(test["low"]) else f"{signed(test['low'])} to {signed(test['high'])}"
        label = Cell(one.label, tip=one.entry.runs[0].description)
        rows.append([label, *level(one.entry.name), change, Cell(interval, look="faint")])
    return rows


def _show_sweep(comparison: Comparison, of: Variants) -> None:
    section(
        f"Sensitivity of {of.base.title}",
        "One setting changes, with 95% intervals; the filled dot is the run itself. These are test figures: "
        "choose settings on validation, with bundle-explorer tune.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        setting = choose_setting(of)
        figure_button("sensitivity", varied=of.base.name)
    points = sensitivity_points(comparison, of, setting)
    figure = sensitivity_figure(points, setting, comparison.measure)
    st.plotly_chart(figure, config={"displayModeBar": False}, key="sensitivity")
    if note := star_note(point.label for point in points):
        notice(note, "quiet")
