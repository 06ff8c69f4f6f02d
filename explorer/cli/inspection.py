"""The report of `inspect`, for reading."""

from typing import Any

from explorer.cli.text import paragraph
from explorer.insight.audits import AuditSummary, audit_summaries

LONGEST_BAR = 30


def inspection_text(report: dict[str, Any]) -> str:
    sections = [_statistics(report), _high_influence(report["high_influence_items"])]
    sections += map(_audit, audit_summaries(report))
    sections.append([paragraph(f"Note: {note}") for note in report["notes"]])
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _statistics(report: dict[str, Any]) -> list[str]:
    features = [
        f"{modality} for {one['items']:,} items ({one['width']} wide)"
        for modality, one in report["ready_made_features"].items()
    ]
    statistics = {
        "Layout": report["layout"],
        "Items": "{items:,}: {items_with_photo:,} with a photo, {items_with_text:,} with text, "
        "{items_in_no_bundle:,} in no bundle".format(**report),
        "Bundles": "{bundles:,}: {mean_bundle_size:.1f} items on average, {largest_bundle:,} at most, "
        "{one_item_bundles:,} with one item".format(**report),
        "Users": "{users:,}: {user_item_pairs:,} user-item and "
        "{user_bundle_pairs:,} user-bundle pairs".format(**report),
        "Features": "ready-made " + ", ".join(features) if features else "none ready-made",
    }
    return [f"{name:<10}{value}" for name, value in statistics.items()]


def _high_influence(items: dict[str, Any]) -> list[str]:
    most = max(items["bundles"].values())
    return [
        f"High-influence items per bundle: {items['mean']:.1f} on average",
        f"These are more popular than the mean of their bundle, by their number of {items['popularity']}.",
        *(
            f"  {name:>5}  {count:>9,} bundles  {'#' * round(LONGEST_BAR * count / most)}".rstrip()
            for name, count in items["bundles"].items()
        ),
    ]


def _audit(audit: AuditSummary) -> list[str]:
    leaks = [paragraph(f"LEAK: {message}") for message in audit.leaks.values()]
    return [
        f"{audit.task.capitalize()}: {audit.parts}",
        *(f"  {name:<55}{value:>7}" for name, value in audit.figures.items()),
        *(leaks or ["No leaks found."] * audit.has_tests),
        *map(paragraph, filter(None, [audit.no_leaderboard])),
    ]
