"""The items of the wardrobe."""

from collections import Counter
from dataclasses import dataclass, replace
from random import Random

from PIL import Image

from .drawing.colours import COLOURS
from .drawing.pen import Pen
from .kinds import CUTS, Kind
from .styles import STYLES, Style

APPEAL_SPREAD = 0.7  # sigma of the log-normal that skews popularity


@dataclass(frozen=True)
class Item:
    number: int
    cut: str
    colour: str
    pattern: str
    style: str
    appeal: float  # relative chance of being picked

    @property
    def id(self) -> str:
        return f"sku-{self.number}"

    @property
    def slot(self) -> str:
        return CUTS[self.cut][0]

    @property
    def kind(self) -> Kind:
        return CUTS[self.cut][1]

    @property
    def title(self) -> str:
        pattern = "" if self.pattern == "plain" else f"{self.pattern} "
        return f"{self.colour.capitalize()} {pattern}{self.cut}"

    def picture(self) -> Image.Image:
        pen = Pen(COLOURS[self.colour].rgb, self.pattern)
        self.kind.draw(pen, self.cut)
        return pen.picture()


def make_catalogue(random: Random) -> list[Item]:
    """Every style's stock, with no look repeated, numbered in shuffled order."""
    items: list[Item] = []
    for style in STYLES:
        for entry in style.stock.split(", "):
            count, cut = entry.split(" ", 1)
            for _ in range(int(count)):
                colour, pattern = _new_look(cut, style, items, random)
                appeal = random.lognormvariate(0, APPEAL_SPREAD)
                items.append(Item(0, cut, colour, pattern, style.name, appeal))
    random.shuffle(items)
    return [replace(item, number=number) for number, item in enumerate(items, 1)]


def _new_look(cut: str, style: Style, items: list[Item], random: Random) -> tuple[str, str]:
    _, kind = CUTS[cut]
    patterns = ["plain", *(name for name in style.patterns.split(", ") if name in kind.patterns.split(", "))]
    taken = [(item.colour, item.pattern) for item in items if item.cut == cut]
    looks = [
        (colour, pattern)
        for colour in style.palettes[kind.material].split(", ")
        for pattern in patterns
        if (colour, pattern) not in taken
    ]
    # Prefer colours and patterns that this cut does not come in yet.
    uses = Counter(name for look in taken for name in look)
    return random.choices(looks, [0.1 ** uses[colour] * 0.5 ** uses[pattern] for colour, pattern in looks])[0]
