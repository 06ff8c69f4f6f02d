"""The planted pulls: garments that bring particular accessories with them."""

from random import Random

from .catalogue import Item
from .matching import goes_with
from .styles import STYLES

Pulls = dict[Item, list[Item]]

PULL_CHANCE = 0.8
ANCHORS_PER_STYLE = 9
ACCESSORIES_PER_STYLE = 3
ANCHOR_SLOTS = ("top", "dress", "outer")
ACCESSORY_SLOTS = ("bag", "hat", "neck", "ears", "eyes", "waist", "wrist")


def plant_pulls(catalogue: list[Item], random: Random) -> Pulls:
    """Many anchors share few accessories, so an anchor predicts its accessory but not the reverse."""
    pulls: Pulls = {}
    for style in STYLES:
        items = [item for item in catalogue if item.style == style.name]
        # Middling appeal: common enough for the pull to show, too rare to own its accessory.
        garments = sorted(
            (item for item in items if item.slot in ANCHOR_SLOTS), key=lambda item: -item.appeal
        )
        anchors = garments[4 : 4 + ANCHORS_PER_STYLE]
        accessories = _versatile_accessories(items, anchors)
        random.shuffle(anchors)
        for turn, anchor in enumerate(anchors):
            wanted = 2 if turn < len(accessories) else 1
            start = turn % len(accessories)
            pulls[anchor] = []
            for accessory in accessories[start:] + accessories[:start]:
                if len(pulls[anchor]) < wanted and goes_with(accessory, [anchor, *pulls[anchor]]):
                    pulls[anchor].append(accessory)
    return pulls


def _versatile_accessories(items: list[Item], anchors: list[Item]) -> list[Item]:
    """The accessories that suit the most anchors, each from a different slot."""
    ranked = sorted(
        (item for item in items if item.slot in ACCESSORY_SLOTS),
        key=lambda item: (-sum(goes_with(item, [anchor]) for anchor in anchors), -item.appeal),
    )
    best_of_slot: dict[str, Item] = {}
    for item in ranked:
        best_of_slot.setdefault(item.slot, item)
    return list(best_of_slot.values())[:ACCESSORIES_PER_STYLE]
