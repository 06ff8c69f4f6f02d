"""What a stylist would and would not put together."""

from functools import cache

from .catalogue import Item
from .drawing.colours import COLOURS

HOT_WEATHER = {"sandals", "shorts", "sundress", "sun hat"}
COLD_WEATHER = {"puffer jacket", "beanie", "trench coat", "sweater", "boots"}
SPORTY = {"hoodie", "leggings", "backpack", "cap", "puffer jacket", "sneakers"}
DRESSY = {"evening dress", "clutch", "heels", "tie"}


def goes_with(item: Item, outfit: list[Item]) -> bool:
    if item.cut == "tie" and not any(worn.cut == "shirt" for worn in outfit):
        return False
    return not any(_clash(item, worn) for worn in outfit)


@cache
def _clash(first: Item, second: Item) -> bool:
    slots = {first.slot, second.slot}
    categories = {first.kind.category, second.kind.category}
    accents = {COLOURS[first.colour].family, COLOURS[second.colour].family} - {"neutral"}
    return bool(
        len(slots) == 1
        or slots in ({"dress", "top"}, {"dress", "bottom"}, {"dress", "waist"})
        or len(accents) > 1
        or "plain" not in (first.pattern, second.pattern)
        or categories == {"belt", "leggings"}
        or (categories & HOT_WEATHER and categories & COLD_WEATHER)
        or (categories & SPORTY and categories & DRESSY)
    )
