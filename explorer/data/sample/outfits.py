"""Outfits, put together one slot at a time."""

from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

from .catalogue import Item
from .kinds import KINDS_BY_SLOT
from .matching import goes_with
from .pulls import ACCESSORY_SLOTS, PULL_CHANCE, Pulls
from .styles import STYLES

OUTFITS = 3000
SIZES = {3: 2, 4: 4, 5: 5, 6: 3}  # items: weight
LARGEST = max(SIZES)
OUTER_CHANCE = 0.5
NOISE_CHANCE = 0.12  # of a pick from another style; pulled items never are, which leaves a tenth overall
LEAST_APPEARANCES = 3
LARGEST_CLUSTER = 12


class Outfit(NamedTuple):
    style: str
    items: list[Item]


class Stylist:
    def __init__(self, catalogue: list[Item], pulls: Pulls, random: Random) -> None:
        self._pulls = pulls
        self._random = random
        self._rails: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in catalogue:
            self._rails[item.style, item.slot].append(item)

    def dress(self, style: str, starting_with: Item | None = None) -> Outfit | None:
        """A whole outfit, or None when the early picks leave nothing to finish it with."""
        items: list[Item] = []
        if starting_with:
            self._wear(starting_with, items)
        dresses, tops = len(self._rails[style, "dress"]), len(self._rails[style, "top"])
        essentials = ["dress"] if self._random.random() < dresses / (dresses + tops) else ["top", "bottom"]
        outer = ["outer"] if self._rails[style, "outer"] and self._random.random() < OUTER_CHANCE else []
        for slot in [*essentials[:1], *outer, *essentials[1:], "shoes"]:
            if all(item.slot != slot for item in items) and not self._add([slot], style, items):
                return None
        size = self._random.choices(list(SIZES), list(SIZES.values()))[0]
        while len(items) < size:
            if not self._add(list(ACCESSORY_SLOTS), style, items):
                return None
        # The rule for ties looks at the whole outfit, which did not exist when the first item went in.
        if len(items) > LARGEST or not goes_with(items[0], items[1:]):
            return None
        return Outfit(style, sorted(items, key=lambda item: list(KINDS_BY_SLOT).index(item.slot)))

    def _add(self, slots: list[str], style: str, items: list[Item]) -> bool:
        if self._random.random() < NOISE_CHANCE:
            style = self._random.choice([other.name for other in STYLES if other.name != style])
        choices = [item for slot in slots for item in self._rails[style, slot] if goes_with(item, items)]
        if choices:
            self._wear(self._random.choices(choices, [item.appeal for item in choices])[0], items)
        return bool(choices)

    def _wear(self, item: Item, items: list[Item]) -> None:
        items.append(item)
        for accessory in self._pulls.get(item, []):
            if self._random.random() < PULL_CHANCE and goes_with(accessory, items):
                items.append(accessory)


class Lookbook:
    """The outfits so far. It turns away repeats, and near-repeats that would chain into a large cluster."""

    def __init__(self) -> None:
        self.outfits: list[Outfit] = []
        self.holding: dict[Item, list[int]] = defaultdict(list)
        self._cluster_of: dict[int, set[int]] = {}

    def offer(self, outfit: Outfit | None) -> None:
        if outfit is None:
            return
        row = len(self.outfits)
        cluster = {row}
        for other, shared in Counter(other for item in outfit.items for other in self.holding[item]).items():
            jaccard = shared / (len(outfit.items) + len(self.outfits[other].items) - shared)
            if jaccard == 1:
                return
            if jaccard >= 0.5:
                cluster |= self._cluster_of[other]
        if len(cluster) <= LARGEST_CLUSTER:
            self.outfits.append(outfit)
            self._cluster_of.update(dict.fromkeys(cluster, cluster))
            for item in outfit.items:
                self.holding[item].append(row)


def make_outfits(catalogue: list[Item], pulls: Pulls, random: Random) -> list[Outfit]:
    stylist, lookbook = Stylist(catalogue, pulls, random), Lookbook()
    for item in catalogue:
        while len(lookbook.holding[item]) < LEAST_APPEARANCES:
            lookbook.offer(stylist.dress(item.style, starting_with=item))
    while len(lookbook.outfits) < OUTFITS:
        lookbook.offer(stylist.dress(STYLES[len(lookbook.outfits) % len(STYLES)].name))
    return random.sample(lookbook.outfits, OUTFITS)
