"""Writes the wardrobe as a dataset folder."""

import csv
from collections.abc import Iterable
from pathlib import Path
from random import Random

from .catalogue import Item, make_catalogue
from .outfits import make_outfits
from .pulls import plant_pulls
from .shoppers import make_shoppers

WEBP_QUALITY = 90

README = """\
# Sample wardrobe

This dataset is synthetic. Seeded code drew its 600 items and made up its 3,000 outfits and 1,000 shoppers,
so a score on it shows whether a model finds what was planted, and says nothing about real shops.

These commands regenerate it. `features/` holds `google/siglip-base-patch16-224` of each picture and
`sentence-transformers/all-MiniLM-L6-v2` of each title and category, so that training needs no download.

```sh
python -m explorer.data.sample sample_data
rm -r sample_data/features
bundle-explorer embed sample_data -o sample_data/features
```

## What is planted

- **Styles.** Office, street, evening, beach, outdoors and weekend each have their own types and palettes. The
  `style` column of `items.csv` holds the truth; titles leave it out.
- **Pulls.** An anchor garment brings one or two particular accessories into most of its outfits. Several
  anchors share each accessory, so the accessory says much less about the anchor. `planted_pulls.csv` holds
  the truth.
- **Matching.** An outfit has shoes, a dress or a top and a bottom, and never two items of one slot. It has at
  most one patterned item, and at most one family of colours beside the neutrals.
- **Popularity.** The appeal of items and of outfits is log-normal. Every item is in at least three outfits.
- **Noise.** About a tenth of the items in an outfit or a history come from another style.
- **Shoppers.** Each favours one or two styles and follows the pulls. No history in `user_items.csv` holds a
  whole outfit.
"""


def write_sample(folder: Path, seed: int = 0) -> None:
    """Write the sample dataset into `folder`. The same seed gives the same files."""
    catalogue = write_tables(folder, seed)
    (folder / "images").mkdir(exist_ok=True)
    for item in catalogue:
        item.picture().save(folder / _image_path(item), quality=WEBP_QUALITY, method=6)


def write_tables(folder: Path, seed: int = 0) -> list[Item]:
    """Write everything but the pictures, and return the items."""
    random = Random(seed)
    catalogue = make_catalogue(random)
    pulls = plant_pulls(catalogue, random)
    outfits = make_outfits(catalogue, pulls, random)
    shoppers = make_shoppers(catalogue, outfits, pulls, random)

    folder.mkdir(parents=True, exist_ok=True)
    _write_csv(
        folder / "items.csv",
        ("item_id", "title", "category", "image", "colour", "pattern", "style"),
        (
            (
                item.id,
                item.title,
                item.kind.category,
                _image_path(item),
                item.colour,
                item.pattern,
                item.style,
            )
            for item in catalogue
        ),
    )
    _write_csv(
        folder / "bundles.csv",
        ("bundle_id", "item_id"),
        ((f"outfit-{row + 1}", item.id) for row, outfit in enumerate(outfits) for item in outfit.items),
    )
    users = {f"user-{number}": shopper for number, shopper in enumerate(shoppers, 1)}
    _write_csv(
        folder / "user_items.csv",
        ("user_id", "item_id"),
        ((user, item.id) for user, shopper in users.items() for item in shopper.items),
    )
    _write_csv(
        folder / "user_bundles.csv",
        ("user_id", "bundle_id"),
        ((user, f"outfit-{row + 1}") for user, shopper in users.items() for row in shopper.outfit_rows),
    )
    _write_csv(
        folder / "planted_pulls.csv",
        ("anchor_id", "accessory_id"),
        ((anchor.id, accessory.id) for anchor in catalogue for accessory in pulls.get(anchor, [])),
    )
    _write_text(folder / "dataset.toml", 'name = "Sample wardrobe"\nsynthetic = true\n')
    _write_text(folder / "README.md", README)
    return catalogue


def _image_path(item: Item) -> str:
    return f"images/{item.id}.webp"


def _write_csv(file: Path, header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows([header, *rows])


def _write_text(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", newline="\n")
