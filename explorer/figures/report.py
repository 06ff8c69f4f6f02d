"""The report: one HTML file with no script, which asks for nothing else."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from explorer.data.dataset import Task
from explorer.errors import InputError
from explorer.figures.paper.painting import paint
from explorer.figures.paper.planning import make_figure
from explorer.figures.recipe import Recipe
from explorer.insight.audits import audit_summaries
from explorer.insight.comparison import Comparison, entries_of
from explorer.insight.hyperedges import hyperedge_modalities
from explorer.insight.influence import edge_weights, graph_runs
from explorer.insight.picking import Picking, Rule, first_runs
from explorer.insight.pins import PinBoard
from explorer.insight.variants import variants, without_experiments
from explorer.training.track import AnyTrack

DPI = 220
CASES_PER_FIGURE = 2
RULE_TITLES: dict[Rule, str] = {
    "typical": "Typical cases",
    "wins": "The largest wins",
    "failures": "Failures",
}


@dataclass(frozen=True)
class Exhibit:
    title: str
    caption: str
    """Or, with no image, why there is none."""
    image: str = ""


def report_html(tracks: Mapping[Task, AnyTrack], inspection: dict[str, Any]) -> str:
    def exhibit(title: str, rule: Rule | None = None, **recipe: Any) -> Exhibit:
        try:
            figure = make_figure(tracks, Recipe(**recipe), Picking(rule, seed=int(rule == "failures")))
        except InputError as error:
            return Exhibit(title, f"This figure could not be drawn. {error}")
        image = base64.b64encode(paint(figure.sheet, "jpeg", DPI)).decode()
        return Exhibit(title, figure.caption, f"data:image/jpeg;base64,{image}")

    trained = [track for track in tracks.values() if track.runs()]
    ranked = [track for track in trained if not track.obstacle]
    cases = []
    for track in trained:
        pins = PinBoard(track).read()
        common: dict[str, Any] = {"figure": "showcase", "task": track.task}
        for start in range(0, len(pins), CASES_PER_FIGURE):
            cases.append(
                exhibit(
                    f"Pinned cases in {track.task}", cases=pins[start : start + CASES_PER_FIGURE], **common
                )
            )
        if track in ranked:
            rules = [rule for rule in RULE_TITLES if rule != "wins" or len(first_runs(track.runs())) > 1]
            cases += [exhibit(f"{RULE_TITLES[rule]} in {track.task}", rule, **common) for rule in rules]
    plain = first_runs([run for track in trained for run in track.runs()])
    graphs = [
        exhibit(
            f"{run.title} {edges.name}".strip(), figure="influence", runs=[run.name], graph=edges.name or None
        )
        for run in graph_runs(plain)
        for edges in edge_weights(run)
    ]
    galleries = [
        exhibit(f"{run.title}, by {modality}", figure="hyperedges", runs=[run.name], modality=modality)
        for run in plain
        for modality in hyperedge_modalities(run)
    ]
    ablations = [
        exhibit(one.base.title, figure="ablation", task=track.task, base=name)
        for track in ranked
        for name, one in variants(entries_of(track.runs())).items()
        if one.named
    ]
    template = Path(__file__).with_name("report.html").read_text("utf-8")
    return (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        .from_string(template)
        .render(
            report=inspection,
            audits=audit_summaries(inspection),
            boards=[
                (
                    Comparison(track, runs=without_experiments(track.runs())),
                    exhibit("", figure="leaderboard", task=track.task),
                )
                for track in ranked
            ],
            chapters={"Ablations": ablations, "Cases": cases, "Influence": graphs, "Hyperedges": galleries},
        )
    )
