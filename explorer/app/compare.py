"""The Compare page: how the runs of one split differ, and how sure that is."""

from functools import lru_cache, partial

import streamlit as st

from explorer.app.browse import start_browsing
from explorer.app.compare_grids import behaviour_grid, leaderboard_grid, slice_grid, tests_grid
from explorer.app.compare_variants import choose_ranked, kept_comparison, show_variants
from explorer.app.controls import number, switch
from explorer.app.grids import grid
from explorer.app.picker import LARGEST_K
from explorer.app.pinning import figure_button
from explorer.app.runs import PAGES, choose_track, require_runs
from explorer.app.session import open_study
from explorer.app.shelves import Click
from explorer.app.text import heading, notice, section
from explorer.app.view import go_to, view
from explorer.evaluation.metrics import METRIC_TITLES
from explorer.figures.curves import curves_figure
from explorer.insight.comparison import Comparison, entries_of
from explorer.insight.variants import variants

CUTOFFS = range(1, 1001)
HOW_TO_READ = (
    "Only the runs of this dataset, protocol and split are ranked together. The Data page switches these."
)


def page() -> None:
    study = open_study()
    top = st.container()
    with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
        track = choose_track(study)
    with top:
        if not require_runs(study, track):
            return
        heading(track, "Compare models", HOW_TO_READ)
    if track.audit.unrankable:
        notice(track.audit.unrankable, "warning")
        return
    with controls:
        metric = switch("Metric", list(METRIC_TITLES), "metric", names=METRIC_TITLES)
        k = number("K", "at", CUTOFFS, 20, width=130, help="Any cut-off up to 1,000.")
        runs = choose_ranked(track)
    with st.spinner("Ranking the test part"):
        comparison = kept_comparison(track, k, metric, *runs)
    with controls:
        for label, text, file in (("CSV", comparison.to_csv, "csv"), ("LaTeX", comparison.to_latex, "tex")):
            name = f"leaderboard.{file}"
            st.download_button(label, text, name, icon=":material/download:", on_click="ignore")
        figure_button("leaderboard")
    _show_leaderboard(comparison)
    if found := list(variants(entries_of(track.runs())).values()):
        show_variants(track, k, metric, found)
    if comparison.ranked:
        with st.container(horizontal=True, gap="medium"):
            for show in (_show_tests, _show_slices, _show_behaviour, _show_curves):
                wide = show in (_show_tests, _show_slices) and not _fits_half(comparison)
                with st.container(key=f"{'whole' if wide else 'half'}{show.__name__}"):
                    show(comparison)


def _fits_half(comparison: Comparison) -> bool:
    """Whether a table with a row and a column for each entry fits in half of a wide page."""
    longest = max(len(entry.title) for entry in comparison.entries.values())
    return 8 * longest + 76 * len(comparison.ranked) <= 640


def _show_leaderboard(comparison: Comparison) -> None:
    dataset = comparison.track.dataset
    spread = " ± is the standard deviation over seeds." * bool(comparison.leaderboard["seeds"].max() > 1)
    section("Leaderboard", f"{comparison.method}{spread}")
    with st.container():
        for caveat in comparison.caveats:
            notice(caveat, "warning")
    grid(dataset, leaderboard_grid(comparison), "leaderboard")


def _show_tests(comparison: Comparison) -> None:
    if len(comparison.ranked) > 1:
        section(
            "Which differences are real?",
            f"The row's {comparison.measure} less the column's. Coloured and ticked where a paired t-test "
            f"holds at 5% after Holm's correction for all {len(comparison.tests)} pairs. Click a cell for "
            "the row's wins.",
        )
        grid(comparison.track.dataset, tests_grid(comparison), "tests", partial(_open_duel, comparison))


def _show_slices(comparison: Comparison) -> None:
    track = comparison.track
    section(
        "Slices",
        f"{comparison.measure} on a slice's answers alone; the best in each row is bold. Small slices are "
        "noisy, and no test is made. Click a cell to step through its cases.",
    )
    kinds = list(dict.fromkeys(part.kind for part in track.slices))
    kind = switch("Slice by", kinds, "slice_by", label_visibility="collapsed")
    grid(track.dataset, slice_grid(comparison, kind), "slices", partial(_open_slice, comparison))


def _show_behaviour(comparison: Comparison) -> None:
    substitutes = (
        " A substitute has the category of one of the seeds; RaMen's paper says that CLHE offers more of "
        "them."
    )
    section(
        "What they suggest",
        f"Shares of all top-{comparison.k} lists, beside the true answers. Coverage is the share of the "
        "catalogue in any list. Popular is the most popular tenth "
        "in training; cold is never seen there." + substitutes * ("substitutes" in comparison.behaviour),
    )
    grid(comparison.track.dataset, behaviour_grid(comparison), "behaviour")


def _show_curves(comparison: Comparison) -> None:
    if not any(entry.runs[0].record.history for entry in comparison.entries.values()):
        return
    section(
        "Learning curves",
        "A line for each seed, with a dot on the epoch that was kept. Each model has its own loss, so "
        "compare the shapes of losses, not their heights.",
    )
    titles = {
        f"{comparison.metric}@20": f"Validation {METRIC_TITLES[comparison.metric]}@20",
        "loss": "Training loss",
    }
    field = switch("Curves of", list(titles), "curves", names=titles, label_visibility="collapsed")
    st.plotly_chart(_curves(comparison, field, titles[field]), config={"displayModeBar": False}, key="curves")


@lru_cache(maxsize=8)
def _curves(comparison: Comparison, field: str, title: str) -> object:
    entries = [one for one in comparison.entries.values() if one.runs[0].record.history]
    return curves_figure([one for one in entries if field in one.runs[0].record.history[0]], field, title)


def _open_duel(comparison: Comparison, click: Click) -> None:
    track = comparison.track
    start_browsing(track, browse="wins", model=click.of, rival=comparison.ranked[click.item], slice=None)
    _open_cases(comparison)


def _open_slice(comparison: Comparison, click: Click) -> None:
    start_browsing(comparison.track, browse=None, slice=comparison.track.slices[click.item].key)
    _open_cases(comparison)


def _open_cases(comparison: Comparison) -> None:
    task = comparison.track.task
    if comparison.k > LARGEST_K:
        view().complaints.append(
            f"A row holds {LARGEST_K} at most, so K is {LARGEST_K} here, not {comparison.k}."
        )
    go_to(PAGES[task], **{"k" if task == "completion" else "users_k": min(comparison.k, LARGEST_K)})
