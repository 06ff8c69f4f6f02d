"""From a finished recipe to a figure: gather the data, lay it out and caption it."""

from collections.abc import Callable, Sequence

from explorer.errors import InputError, some
from explorer.figures.paper.charts import curve_sheet, interval_sheet
from explorer.figures.paper.figure import PaperFigure
from explorer.figures.paper.hyperedges import hyperedge_sheet
from explorer.figures.paper.influence import influence_sheet, print_drawing
from explorer.figures.paper.painting import DRAWING
from explorer.figures.paper.sheet import SIZES, Sheet
from explorer.figures.paper.showcase import showcase_sheet
from explorer.figures.recipe import Recipe
from explorer.insight.cases import Case
from explorer.insight.comparison import Comparison
from explorer.insight.hyperedges import hyperedges, memberships
from explorer.insight.influence import Influence, edge_weights
from explorer.insight.influence_graph import Limits, bundle_graph, item_graph
from explorer.insight.showcase import panels, showcase_caption
from explorer.insight.variants import (
    Variants,
    ablation_points,
    leaderboard_points,
    sensitivity_points,
    star_note,
)
from explorer.training.run import Run
from explorer.training.track import AnyTrack

type Made = tuple[Sheet, str]


class Maker:
    """Draws a recipe that has nothing left open."""

    def __init__(self, recipe: Recipe, track: AnyTrack, completion: AnyTrack, runs: Sequence[Run]) -> None:
        self.recipe, self.track, self.runs, self.dataset = recipe, track, runs, track.dataset
        self.size, self.k = SIZES[recipe.size], recipe.k or 0
        self.stamp = f"Data: {track.dataset.label}, {track.protocol} protocol."
        self._completion = completion

    def make(self) -> PaperFigure:
        draw: Callable[[], Made] = getattr(self, self.recipe.figure)
        with DRAWING:
            sheet, caption = draw()
        leaks = [leak.message for leak in self.track.audit.leaks]
        return PaperFigure(self.recipe, sheet, " ".join([caption, self.stamp, *leaks]))

    def showcase(self) -> Made:
        recipe = self.recipe
        shown = panels(self.track, self.runs, recipe.cases, self.k)
        sheet = showcase_sheet(
            self.dataset, self.track.task, shown, self.k, self.size, recipe.titles, self.stamp
        )
        return sheet, showcase_caption(self.track, recipe.cases, shown, self.k)

    def influence(self) -> Made:
        recipe, run, case = self.recipe, self.runs[0], self._case()
        influence, source = self._influence()
        hidden = case.hidden if run.task == "completion" else ()
        centre, *partner = self.dataset.item_rows(filter(None, [recipe.item, recipe.partner])).tolist() or [
            None
        ]
        # A page cannot be hovered over, so the weakest pairs give way until nothing is covered.
        for pairs in range(recipe.pairs, 0, -1):
            limits = Limits(pairs, threshold=recipe.threshold)
            graph = (
                bundle_graph(influence, case.items, limits)
                if centre is None
                else item_graph(influence, centre, limits, *partner)
            )
            if (drawing := print_drawing(graph, hidden, self.size)).is_tidy:
                break
        subject = f"around item {recipe.item}" if recipe.item else f"in {self._case_name()}"
        sentences = [f"Attention weights of {run.title} {subject}, on the graph of {source}."]
        if graph.kind == "outside":
            sentences.append(
                "No two of its items are linked, so each, framed, has its strongest outside neighbours."
            )
        else:
            sentences.append(
                f"Drawn: {len(graph.pairs)} of {graph.all_pairs:,} linked pairs, favouring the strongest "
                f"by {recipe.measure}."
            )
        bare = len(graph.pairs) < graph.all_pairs and any(not degree for _, degree in graph.graph.degree)
        sentences += [
            "An item with no arrow may have links that are not drawn." * (bare and graph.kind == "bundle"),
            f"{len(graph.focus)} of its {len(case.items)} items are shown."
            * (len(graph.focus) < len(case.items)),
            f"The anchor sends the most {recipe.measure} beyond what it receives." * bool(graph.anchor),
            f"Only pairs whose {recipe.measure} reaches {recipe.threshold:g} are drawn."
            * bool(recipe.threshold),
            "Lift is a weight times the receiver's number of neighbours.",
            "These weights are uniform: they show degree, and nothing that was learned."
            * influence.is_uniform,
            f"{run.title} is trained on the items of every bundle, held out or not."
            * (run.task == "recommendation" and case.bundle is not None),
            "Attention is no proof of cause.",
        ]
        sheet = influence_sheet(
            self.dataset, drawing, recipe.measure, self.size, f"Model: {run.title}. {self.stamp}"
        )
        return sheet, " ".join(filter(None, sentences))

    def _influence(self) -> tuple[Influence, str]:
        recipe, run = self.recipe, self.runs[0]
        graphs = {edges.name or None: edges for edges in edge_weights(run)}
        if recipe.graph not in graphs:
            raise InputError(
                f"{run.title} has no sub-view {recipe.graph!r}. It has: "
                f"{some(filter(None, graphs)) or 'none'}."
            )
        edges = graphs[recipe.graph]
        if (recipe.weights or 0) > edges.weights.shape[1]:
            raise InputError(f"{run.title} has no {edges.view_name} {recipe.weights}.")
        which = f" ({edges.view_name} {recipe.weights})" * bool(recipe.weights)
        return Influence(edges, recipe.weights and recipe.weights - 1, recipe.measure), edges.source + which

    def hyperedges(self) -> Made:
        recipe, run, case = self.recipe, self.runs[0], self._case()
        assert recipe.modality
        bundle, bars = None, ""
        if case.seeds:
            bundle = (
                recipe.cases[0].name,
                case.seeds,
                memberships(run, recipe.modality, case.seeds, ()).bundle,
            )
            bars = f" Bars are the memberships of the seeds of {self._case_name()}."
        found = hyperedges(run, self.dataset, recipe.modality)
        return hyperedge_sheet(
            self.dataset, found, bundle, self.k, self.size, recipe.titles, f"Model: {run.title}. {self.stamp}"
        ), (
            f"All {len(found)} {recipe.modality} hyperedges of {run.title}, each with its surest items, "
            "which need not be typical of it. Names were given afterwards, from over-represented categories, "
            f"attributes and title words. Sharpness is the mean membership of a hyperedge's items.{bars}"
        )

    def leaderboard(self) -> Made:
        comparison = self._comparison()
        if not (points := leaderboard_points(comparison)):
            raise InputError(" ".join(comparison.caveats))
        sheet = interval_sheet(
            points, f"Test {comparison.measure}", self.size, f"Lines: 95% intervals. {self.stamp}"
        )
        return sheet, self._chart_caption(comparison, f"{comparison.measure} in bundle {self.track.task}.")

    def ablation(self) -> Made:
        comparison, of = self._variants()
        points, title = ablation_points(comparison, of), of.base.title
        points = points if of.named else sorted(points, key=lambda point: -point.estimate.mean)
        base = comparison.estimate(of.base.name).mean
        note = f"Lines: paired 95% intervals. Filled: holds at 5% after Holm's correction. {self.stamp}"
        note += star_note(point.label for point in points)
        sheet = interval_sheet(
            points, f"Change in {comparison.measure} from {title}, at {base:.3f}", self.size, note, True
        )
        return sheet, self._chart_caption(
            comparison,
            f"{comparison.measure} of each variant of {title}, minus that of the run it departs from.",
        )

    def sensitivity(self) -> Made:
        (comparison, of), setting = self._variants(), self.recipe.setting or ""
        points, title = sensitivity_points(comparison, of, setting), of.base.title
        note = f"Lines: 95% intervals. Filled: {title}. {self.stamp}"
        note += star_note(point.label for point in points)
        lead = (
            f"{comparison.measure} of {title} as {setting} changes. These are test figures: choose "
            "settings on validation."
        )
        return curve_sheet(
            points, setting, f"Test {comparison.measure}", self.size, note
        ), self._chart_caption(comparison, lead)

    def _comparison(self) -> Comparison:
        return Comparison(self.track, self.k, self.recipe.metric, self.runs)

    def _variants(self) -> tuple[Comparison, Variants]:
        comparison = self._comparison()
        return comparison, Variants(
            comparison.entries[self.recipe.base or ""], list(comparison.entries.values())
        )

    def _chart_caption(self, comparison: Comparison, lead: str) -> str:
        counts = sorted({len(entry.runs) for entry in comparison.entries.values()})
        seeds = f"Seeds per run: {counts[0]}" + f" to {counts[-1]}" * (len(counts) > 1) + "."
        return " ".join([lead, comparison.method, seeds, *comparison.caveats])

    def _case(self) -> Case:
        cases = self.recipe.cases
        return cases[0].case(self.dataset, self._completion.split) if cases else Case()

    def _case_name(self) -> str:
        pin = self.recipe.cases[0]
        return f"{pin.name[0].lower()}{pin.name[1:]} ({pin.chosen})"
