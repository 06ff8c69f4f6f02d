"""The largest inputs that are taken. Each is well above the papers' datasets; docs/data.md has the table."""

from explorer.errors import InputError

FILE_BYTES = 2_000_000_000
"""Of a table, a list or a JSON file, once unpacked."""
ARCHIVE_BYTES = 50_000_000_000
"""Of a download or an archive, once unpacked."""
ROWS = 20_000_000
"""Items, bundles or users."""
PHOTO_PIXELS = 80_000_000
BUNDLE_ITEMS = 5000
GRAPH_ARROWS = 50_000_000


def within(limit: int, count: int, what: str, advice: str = "") -> None:
    """`what` has a place for the count."""
    if count > limit:
        raise InputError(f"{what.replace('{}', f'{count:,}', 1)}; the limit is {limit:,}. {advice}".strip())
