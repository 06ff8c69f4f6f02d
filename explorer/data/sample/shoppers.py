"""Shoppers, with the outfits they saved and the items they bought."""

from random import Random
from typing import NamedTuple

from .catalogue import Item
from .outfits import Outfit
from .pulls import PULL_CHANCE, Pulls
from .styles import STYLES

SHOPPERS = 1000
OUTFITS_SAVED = (5, 20)
ITEMS_BOUGHT = (8, 30)
OUTFIT_APPEAL_SPREAD = 1.0
OTHER_STYLE_WEIGHT = 0.03  # with four or five other styles, about a tenth of what a shopper picks


class Shopper(NamedTuple):
    outfit_rows: list[int]
    items: list[Item]


def make_shoppers(
    catalogue: list[Item], outfits: list[Outfit], pulls: Pulls, random: Random
) -> list[Shopper]:
    outfit_appeal = [random.lognormvariate(0, OUTFIT_APPEAL_SPREAD) for _ in outfits]
    # A history never completes an outfit: it would give away the items that a test hides.
    outfits_with: dict[Item, list[set[int]]] = {item: [] for item in catalogue}
    for outfit in outfits:
        for item in outfit.items:
            outfits_with[item].append({other.number for other in outfit.items if other is not item})

    shoppers = []
    for _ in range(SHOPPERS):
        favourites = random.sample(STYLES, random.randint(1, 2))
        taste = {style.name: 1 if style in favourites else OTHER_STYLE_WEIGHT for style in STYLES}
        outfit_weights = [
            appeal * taste[outfit.style] for appeal, outfit in zip(outfit_appeal, outfits, strict=True)
        ]
        saved = _weighted_order(outfit_weights, random)[: random.randint(*OUTFITS_SAVED)]
        item_order = _weighted_order([item.appeal * taste[item.style] for item in catalogue], random)
        bought = _buy([catalogue[row] for row in item_order], pulls, outfits_with, random)
        shoppers.append(Shopper(sorted(saved), bought))
    return shoppers


def _buy(
    wishes: list[Item], pulls: Pulls, outfits_with: dict[Item, list[set[int]]], random: Random
) -> list[Item]:
    budget = random.randint(*ITEMS_BOUGHT)
    bought: dict[int, Item] = {}
    for wish in wishes:
        for item in [wish, *(pulled for pulled in pulls.get(wish, []) if random.random() < PULL_CHANCE)]:
            if len(bought) < budget and not any(rest <= bought.keys() for rest in outfits_with[item]):
                bought[item.number] = item
        if len(bought) == budget:
            break
    return [bought[number] for number in sorted(bought)]


def _weighted_order(weights: list[float], random: Random) -> list[int]:
    """Rows as weighted sampling without replacement would draw them: a race of exponential clocks."""
    arrivals = [random.expovariate(weight) for weight in weights]
    return sorted(range(len(weights)), key=arrivals.__getitem__)
