"""The report of `inspect`, for reading."""

from typing import Any

from explorer.cli.text import paragraph

LONGEST_BAR = 30


def inspection_text(report: dict[str, Any]) -> str:
    sections = [_statistics(report), _high_influence(report["high_influence_items"]), _completion(report)]
    if report["recommendation"]:
        sections.append(_recommendation(report))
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


def _completion(report: dict[str, Any]) -> list[str]:
    audit = report["audit"]
    counted = audit["copurchase"]
    figures = {
        "Held-out bundles that a user's history reproduces": f"{audit['reproduced_share']:.1%}",
        "Test bundles with a twin in training": f"{audit['twin_share']:.1%}",
        "Hidden test items that are in no training bundle": f"{audit['unseen_share']:.1%}",
        "User-item pairs withheld because they restate answers": f"{audit['withheld_pairs']:,}",
        "Test Recall@20 of plain co-purchase counting": f"{counted['recall@20']:.3f}" if counted else "n/a",
    }
    return _audit(report, "completion", report["split"], "bundles", figures)


def _recommendation(report: dict[str, Any]) -> list[str]:
    task = report["recommendation"]
    audit = task["audit"]
    figures = {
        "Users who can be evaluated: they have a test bundle": f"{audit['evaluable_users']:,}",
        "Those of them with no training bundle": f"{audit['cold_users']:,}",
        "Test pairs whose bundle has no training user": f"{audit['cold_share']:.1%}",
        "Held-out pairs that the user's history reproduces": f"{audit['reproduced_share']:.1%}",
        "Test pairs whose user has a twin in training": f"{audit['twin_share']:.1%}",
        "User-item pairs withheld because they restate answers": f"{audit['withheld_pairs']:,}",
    }
    lines = _audit(report, "recommendation", task["split"], "user-bundle pairs", figures)
    return lines + [paragraph(task["no_leaderboard"] or "")] * bool(task["no_leaderboard"])


def _audit(
    report: dict[str, Any], task: str, split: dict[str, Any], unit: str, figures: dict[str, str]
) -> list[str]:
    leaks = [paragraph(f"LEAK: {leak['message']}") for leak in report["leaks"] if leak["task"] == task]
    parts = "{train:,} training, {valid:,} validation and {test:,} test".format(**split)
    return [
        f"{task.capitalize()}: {parts} {unit}" + ", as supplied" * split["supplied"],
        *(f"  {name:<55}{value:>7}" for name, value in figures.items()),
        *(leaks or ["No leaks found."] * bool(split["test"])),
    ]
