"""The six planted styles. Every list is comma-separated text, which keeps the table readable."""

from typing import NamedTuple

from .kinds import Material


class Style(NamedTuple):
    name: str
    stock: str  # how many items of each cut; a hundred in all
    patterns: str
    palettes: dict[Material, str]


DENIM = "indigo, mid-blue, light-wash, black, charcoal, grey, cream"

STYLES = (
    Style(
        "office",
        "9 shirt, 6 bow blouse, 4 roll-neck sweater, 8 tailored trousers, 3 wide-leg trousers, "
        "5 pencil skirt, 5 sheath dress, 7 blazer, 2 double-breasted blazer, 4 trench coat, "
        "4 penny loafers, 5 snaffle loafers, 4 block heels, 7 top-handle bag, 3 tote, 7 tie, "
        "4 silk scarf, 5 belt, 5 watch, 3 drop earrings",
        "pinstripe, check, club-stripe, polka-dot",
        {
            "cloth": "white, sky blue, navy, cream, blush, burgundy, grey, forest green",
            "tailoring": "navy, charcoal, grey, camel, black, stone",
            "leather": "black, brown, tan, burgundy, navy, cream, forest green, camel",
            "stone": "pearl, silver, gold, navy",
        },
    ),
    Style(
        "street",
        "8 hoodie, 4 zip hoodie, 7 T-shirt, 3 tank top, 4 wide-leg jeans, 3 slim jeans, 5 cargo trousers, "
        "4 leggings, 4 biker jacket, 4 puffer jacket, 3 denim jacket, 8 high-top sneakers, 6 sneakers, "
        "2 Chelsea boots, 7 backpack, 7 cap, 3 bucket hat, 3 beanie, 4 studded belt, "
        "4 square sunglasses, 4 sports watch, 3 hoop earrings",
        "striped",
        {
            "cloth": "black, white, grey, charcoal, red, cobalt, orange, lilac, lemon",
            "tailoring": "black, charcoal, grey, olive, stone, white",
            "leather": "black, charcoal, white, red, burgundy, cobalt",
            "denim": DENIM,
            "stone": "silver, gold, black, cobalt",
        },
    ),
    Style(
        "evening",
        "9 evening gown, 10 cocktail dress, 7 camisole, 3 bow blouse, 6 pleated skirt, "
        "3 wide-leg trousers, 4 double-breasted blazer, 2 biker jacket, 10 stiletto heels, 5 block heels, "
        "7 envelope clutch, 7 chain clutch, 7 pendant necklace, 4 bead necklace, 6 drop earrings, "
        "4 tassel earrings, 3 silk scarf, 3 watch",
        "polka-dot, floral",
        {
            "cloth": "black, emerald, burgundy, plum, navy, red, blush, teal, cream, lilac",
            "tailoring": "black, white, burgundy, emerald, plum, navy",
            "leather": "black, gold, silver, red, emerald, plum, blush, navy, teal, burgundy, cream",
            "stone": "pearl, emerald, red, plum, silver, black, rose gold, teal, gold",
        },
    ),
    Style(
        "beach",
        "7 tank top, 7 short-sleeve shirt, 3 camisole, 3 V-neck T-shirt, 7 drawstring shorts, "
        "4 turn-up shorts, 5 tiered skirt, 11 sundress, 7 sandals, 7 flip-flops, 5 woven tote, 5 tote, "
        "6 sun hat, 4 bucket hat, 4 cat-eye sunglasses, 4 round sunglasses, 3 aviator sunglasses, "
        "4 bead necklace, 4 tassel earrings",
        "striped, floral, polka-dot, gingham",
        {
            "cloth": "white, coral, turquoise, lemon, sky blue, blush, orange",
            "tailoring": "sand, cream, white, camel, sky blue, blush, lemon",
            "leather": "tan, white, gold, coral, turquoise, brown, lemon, sand",
            "stone": "turquoise, coral, lemon, sky blue, orange",
        },
    ),
    Style(
        "outdoors",
        "7 shirt, 7 sweater, 4 zip hoodie, 3 roll-neck sweater, 6 cargo trousers, 4 leggings, "
        "3 straight jeans, 3 turn-up shorts, 7 puffer jacket, 6 puffer gilet, 9 hiking boots, "
        "3 Chelsea boots, 9 hiking backpack, 7 bobble beanie, 4 beanie, 3 cap, 8 wool scarf, "
        "4 sports watch, 3 aviator sunglasses",
        "check, Fair Isle",
        {
            "cloth": "forest green, olive, rust, mustard, teal, navy, brown, burgundy, stone, cream",
            "tailoring": "olive, brown, sand, camel, forest green, navy, rust, charcoal, stone",
            "leather": "brown, tan, camel, olive, charcoal, sand, rust, forest green, stone, navy",
            "denim": DENIM,
        },
    ),
    Style(
        "weekend",
        "6 pocket T-shirt, 3 V-neck T-shirt, 5 puff-sleeve blouse, 5 cable-knit sweater, 3 sweater, "
        "4 straight jeans, 4 slim jeans, 2 wide-leg jeans, 5 A-line skirt, 7 shirt dress, 7 cardigan, "
        "3 denim jacket, 2 trench coat, 6 sneakers, 3 penny loafers, 3 Chelsea boots, 7 saddle bag, "
        "4 tote, 4 silk scarf, 3 wool scarf, 3 belt, 3 round sunglasses, 3 hoop earrings, "
        "3 pendant necklace, 2 watch",
        "striped, floral, gingham",
        {
            "cloth": "cream, white, sage, blush, navy, mustard, lilac, sky blue, camel",
            "tailoring": "sand, sage, rust, cream, mustard, mid-blue",
            "leather": "tan, camel, brown, cream, sage, blush, mustard, sand, stone, rust",
            "denim": DENIM,
            "stone": "rose gold, sage, lilac, rust, sky blue, gold",
        },
    ),
)
