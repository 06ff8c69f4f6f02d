"""BunCa's Figure 6 for print."""

from collections.abc import Collection
from dataclasses import replace

from explorer.data.dataset import Dataset
from explorer.figures.graph_drawing import Drawing, draw_graph, lift_text, weight_text
from explorer.figures.graph_layout import SCREEN, Canvas
from explorer.figures.paper.fonts import width
from explorer.figures.paper.sheet import BLACK, GREY, SMALL, WHITE, Box, Dash, Shape, Sheet, Size
from explorer.figures.paper.tiles import LINE, Look, item_tile
from explorer.insight.influence import STRONG_WEIGHT
from explorer.insight.influence_graph import InfluenceGraph

# Darker than on screen, so that they stay strong in greyscale.
STYLES: dict[bool, tuple[str, Dash]] = {True: ("#a83a14", "solid"), False: ("#35608f", "dashdot")}
COLUMN = Canvas(width=470, height=760, node=82, label=44 + 20j, bow=15)
SLIDE_LEGEND = 135


def print_drawing(graph: InfluenceGraph, hidden: Collection[int], size: Size) -> Drawing:
    """The screen's layout. One column is too narrow for that, and has a canvas of its own."""
    if size.width > 300:
        return draw_graph(graph, hidden, SCREEN)
    height = min(COLUMN.height, 280 + 60 * len(graph.graph))
    # Only weights are printed there, so the widths must be theirs too.
    return draw_graph(replace(graph, measure="weight"), hidden, replace(COLUMN, height=height))


def influence_sheet(dataset: Dataset, drawing: Drawing, measure: str, size: Size, stamp: str) -> Sheet:
    sheet, canvas, beside = Sheet(size), drawing.canvas, size.zoom > 1
    with_lifts = canvas == SCREEN
    room = sheet.width - SLIDE_LEGEND * beside
    scale = min(room / canvas.width, sheet.room / (drawing.top - drawing.bottom))

    def place(point: complex) -> complex:
        return complex(room / 2 + point.real * scale, (drawing.top - point.imag) * scale)

    for arrow in drawing.arrows:
        colour, dash = STYLES[arrow.strong]
        name = f"arrow-{arrow.sender}-to-{arrow.receiver}"
        sheet.marks.append(Shape(list(map(place, arrow.shaft)), colour, arrow.width * scale, dash, name=name))
        sheet.marks.append(
            Shape(list(map(place, arrow.head)), fill=colour, closed=True, name=f"head-of-{name}")
        )
    for arrow in drawing.arrows:
        text, centre = (
            weight_text(arrow.weight) + f" {lift_text(arrow.lift)}" * with_lifts,
            place(arrow.label),
        )
        sheet.frame(
            Box.around(centre, width(text, SMALL) + 2.5, LINE + 1), STYLES[arrow.strong][0], fill=WHITE
        )
        sheet.write(text, centre.real, centre.imag, room, align="center", middle=True)
    for node in drawing.nodes:
        box = Box.around(place(node.place), canvas.node * scale, canvas.node * scale)
        look: Look = "focus" if node.framed else "hidden" if node.hidden else "plain"
        item_tile(sheet, dataset, node.item, box, look, "Anchor" if node.anchor else "Hidden" * node.hidden)
    height = (drawing.top - drawing.bottom) * scale
    left, y = (room + 10, 10.0) if beside else (0, height + 2)
    for strong, text in (
        (True, f"Weight of {STRONG_WEIGHT} or more"),
        (False, f"Weight below {STRONG_WEIGHT}"),
    ):
        x = left + 115 * (not strong and not beside)
        sheet.line(
            complex(x, y + LINE / 2),
            complex(x + 22, y + LINE / 2),
            colour=STYLES[strong][0],
            width=1.2,
            dash=STYLES[strong][1],
        )
        sheet.write(text, x + 26, y, colour=BLACK)
        y += (LINE + 2) * (beside or not strong)
    notes = [
        "A → B: the share of B's attention that goes to A."
        + " ×: its lift, where ×1 is an even share." * with_lifts
        + f" Width shows {measure if with_lifts else 'weight'}.",
        stamp,
    ]
    for note in notes:
        y = sheet.write(note, left, y, lines=8, colour=GREY) + 1 + 3 * beside
    return sheet.finish(max(height, y), "Choose a wider size.")
