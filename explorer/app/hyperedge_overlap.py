"""Image hyperedges against text hyperedges."""

from functools import lru_cache, partial

import numpy as np

from explorer.app.controls import whole_number
from explorer.app.current import on_item
from explorer.app.grids import Cell, grid
from explorer.app.shelves import Card, Click, Shelf, shelves
from explorer.app.text import counted, section
from explorer.app.view import view
from explorer.insight.cases import Case
from explorer.insight.hyperedges import agreement, homes, hyperedges
from explorer.insight.labels import shortened
from explorer.study import Study
from explorer.training.run import Run

SHOWN_ITEMS = 20


def show_overlap(study: Study, run: Run, case: Case) -> None:
    images, texts = hyperedges(run, study.dataset, "image"), hyperedges(run, study.dataset, "text")
    text_homes = homes(run, "text")
    shared = [image.items[text_homes[image.items] == text] for image in images for text in range(len(texts))]
    counts = np.reshape(list(map(len, shared)), (len(images), -1))
    chosen = whole_number("cell", range(counts.size), int(counts.argmax()), "Cell")
    score = _agreement(run)
    section(
        "Image against text",
        "How many items each pair of hyperedges shares; the deeper, the more of its row. Click a cell "
        "for its photos. "
        + (
            "No item has both inputs."
            if score is None
            else f"The two groupings agree by {score:.2f}, where chance is 0 and the same groups are 1 "
            "(adjusted mutual information)."
        ),
    )
    rows = [[Cell(), *(Cell(text.label, shortened(text.name, 44), tip=text.name) for text in texts)]]
    for row, image in enumerate(images):
        cells = [
            Cell(
                f"▸ {count:,}" if at == chosen else f"{count:,}",
                shade=count / max(1, len(image.items)),
                look="strong" if at == chosen else "" if count else "faint",
                click=Click("cell", at),
            )
            for at, count in enumerate(counts[row].tolist(), row * len(texts))
        ]
        rows.append([Cell(image.label, shortened(image.name, 44), tip=image.name), *cells])
    grid(study.dataset, rows, "overlap", lambda click: view().change(cell=click.item))
    row, column = divmod(chosen, len(texts))
    shelf = Shelf(
        f"In both {images[row].label} and {texts[column].label}",
        [Card(item, action="add") for item in shared[chosen][:SHOWN_ITEMS].tolist()],
        counted(len(shared[chosen]), "item"),
        empty="They share no item.",
    )
    shelves(study.dataset, [shelf], "overlap_items", partial(on_item, case), "wall")


@lru_cache(maxsize=16)
def _agreement(run: Run) -> float | None:
    return agreement(homes(run, "image"), homes(run, "text"))
