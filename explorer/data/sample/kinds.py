"""The types of item: where each is worn, how it is drawn, and the patterns that suit it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from .drawing import accessories, bags, bottoms, dresses, jewellery, outerwear, shoes, tops
from .drawing.pen import Pen

Material = Literal["cloth", "tailoring", "leather", "denim", "stone"]


class Kind(NamedTuple):
    category: str
    draw: Callable[[Pen, str], None]
    cuts: str  # comma-separated, as they read in a title; `draw` looks for its key words in them
    patterns: str = ""  # comma-separated, besides plain
    material: Material = "cloth"  # decides which palette the colour comes from


SUMMER_PRINTS = "striped, floral, polka-dot, gingham"

# An outfit holds at most one item of a slot.
KINDS_BY_SLOT = {
    "top": (
        Kind("T-shirt", tops.t_shirt, "T-shirt, V-neck T-shirt, pocket T-shirt", "striped"),
        Kind("shirt", tops.shirt, "shirt", "pinstripe, check, gingham"),
        Kind("shirt", tops.shirt, "short-sleeve shirt", "floral, gingham"),
        Kind("blouse", tops.blouse, "bow blouse, puff-sleeve blouse", "polka-dot, floral"),
        Kind("sweater", tops.sweater, "sweater", "striped, Fair Isle"),
        Kind("sweater", tops.sweater, "roll-neck sweater, cable-knit sweater"),
        Kind("hoodie", tops.hoodie, "hoodie, zip hoodie"),
        Kind("tank top", tops.tank_top, "tank top", "striped"),
        Kind("tank top", tops.tank_top, "camisole", "polka-dot, floral"),
    ),
    "bottom": (
        Kind("jeans", bottoms.jeans, "slim jeans, straight jeans, wide-leg jeans", "", "denim"),
        Kind("trousers", bottoms.trousers, "tailored trousers", "pinstripe, check", "tailoring"),
        Kind("trousers", bottoms.trousers, "wide-leg trousers, cargo trousers", "", "tailoring"),
        Kind("shorts", bottoms.shorts, "turn-up shorts", "", "tailoring"),
        Kind("shorts", bottoms.shorts, "drawstring shorts", "striped, floral"),
        Kind("leggings", bottoms.leggings, "leggings"),
        Kind("skirt", bottoms.skirt, "pencil skirt, A-line skirt", "check", "tailoring"),
        Kind("skirt", bottoms.skirt, "pleated skirt", "polka-dot"),
        Kind("skirt", bottoms.skirt, "tiered skirt", SUMMER_PRINTS),
    ),
    "dress": (
        Kind("sundress", dresses.sundress, "sundress", SUMMER_PRINTS),
        Kind("evening dress", dresses.evening_dress, "evening gown"),
        Kind("evening dress", dresses.evening_dress, "cocktail dress", "polka-dot, floral"),
        Kind("day dress", dresses.day_dress, "sheath dress", "check"),
        Kind("day dress", dresses.day_dress, "shirt dress", SUMMER_PRINTS),
    ),
    "outer": (
        Kind("blazer", outerwear.blazer, "blazer", "pinstripe, check", "tailoring"),
        Kind("blazer", outerwear.blazer, "double-breasted blazer", "", "tailoring"),
        Kind("trench coat", outerwear.trench_coat, "trench coat", "check", "tailoring"),
        Kind("puffer jacket", outerwear.puffer, "puffer jacket, puffer gilet"),
        Kind("biker jacket", outerwear.biker_jacket, "biker jacket", "", "leather"),
        Kind("denim jacket", outerwear.denim_jacket, "denim jacket", "", "denim"),
        Kind("cardigan", outerwear.cardigan, "cardigan", "striped"),
    ),
    "shoes": (
        Kind("sneakers", shoes.sneakers, "sneakers, high-top sneakers"),
        Kind("boots", shoes.boots, "Chelsea boots, hiking boots", "", "leather"),
        Kind("heels", shoes.heels, "stiletto heels, block heels", "", "leather"),
        Kind("loafers", shoes.loafers, "penny loafers, snaffle loafers", "", "leather"),
        Kind("sandals", shoes.sandals, "sandals", "", "leather"),
        Kind("sandals", shoes.sandals, "flip-flops", "striped"),
    ),
    "bag": (
        Kind("handbag", bags.handbag, "top-handle bag, saddle bag", "", "leather"),
        Kind("backpack", bags.backpack, "backpack, hiking backpack"),
        Kind("tote", bags.tote, "tote", "striped, floral"),
        Kind("tote", bags.tote, "woven tote", "", "tailoring"),
        Kind("clutch", bags.clutch, "envelope clutch, chain clutch", "", "leather"),
    ),
    "hat": (
        Kind("cap", accessories.cap, "cap"),
        Kind("beanie", accessories.beanie, "beanie, bobble beanie", "striped, Fair Isle"),
        Kind("sun hat", accessories.sun_hat, "sun hat", "", "tailoring"),
        Kind("sun hat", accessories.sun_hat, "bucket hat", "floral"),
    ),
    "neck": (
        Kind("scarf", accessories.scarf, "wool scarf", "check, striped"),
        Kind("scarf", accessories.scarf, "silk scarf", "polka-dot, floral"),
        Kind("tie", accessories.tie, "tie", "club-stripe, polka-dot"),
        Kind("necklace", jewellery.necklace, "pendant necklace, bead necklace", "", "stone"),
    ),
    "ears": (
        Kind("earrings", jewellery.earrings, "drop earrings, hoop earrings, tassel earrings", "", "stone"),
    ),
    "eyes": (
        Kind("sunglasses", accessories.sunglasses, "square sunglasses, round sunglasses", "", "leather"),
        Kind("sunglasses", accessories.sunglasses, "cat-eye sunglasses, aviator sunglasses", "", "leather"),
    ),
    "waist": (Kind("belt", accessories.belt, "belt, studded belt", "", "leather"),),
    "wrist": (
        Kind("watch", jewellery.watch, "watch", "", "leather"),
        Kind("watch", jewellery.watch, "sports watch"),
    ),
}
CUTS = {
    cut: (slot, kind)
    for slot, kinds in KINDS_BY_SLOT.items()
    for kind in kinds
    for cut in kind.cuts.split(", ")
}
