"""Each task's part of the `inspect` report, in words that the terminal and the Data page share."""

from dataclasses import dataclass
from typing import Any

from explorer.data.dataset import Task

WITHHELD = "User-item pairs withheld because they restate answers"


@dataclass(frozen=True)
class AuditSummary:
    task: Task
    parts: str
    has_tests: bool
    figures: dict[str, str]
    leaks: dict[str, str]
    """A message for each leak that was found, by its name."""
    no_leaderboard: str | None


def audit_summaries(report: dict[str, Any]) -> list[AuditSummary]:
    def summary(task: Task, of: dict[str, Any], unit: str, figures: dict[str, str]) -> AuditSummary:
        split = of["split"]
        parts = "{train:,} training, {valid:,} validation and {test:,} test".format(**split)
        return AuditSummary(
            task,
            f"{parts} {unit}" + ", as supplied" * split["supplied"],
            split["test"] > 0,
            figures,
            {leak["name"]: leak["message"] for leak in report["leaks"] if leak["task"] == task},
            of.get("no_leaderboard"),
        )

    summaries = [summary("completion", report, "bundles", _completion(report["audit"]))]
    if pairs := report["recommendation"]:
        summaries.append(
            summary("recommendation", pairs, "user-bundle pairs", _recommendation(pairs["audit"]))
        )
    return summaries


def _completion(audit: dict[str, Any]) -> dict[str, str]:
    counted = audit["copurchase"]
    return {
        "Held-out bundles that a user's history reproduces": f"{audit['reproduced_share']:.1%}",
        "Test bundles with a twin in training": f"{audit['twin_share']:.1%}",
        "Hidden test items that are in no training bundle": f"{audit['unseen_share']:.1%}",
        WITHHELD: f"{audit['withheld_pairs']:,}",
        "Test Recall@20 of plain co-purchase counting": f"{counted['recall@20']:.3f}" if counted else "n/a",
    }


def _recommendation(audit: dict[str, Any]) -> dict[str, str]:
    return {
        "Users who can be evaluated: they have a test bundle": f"{audit['evaluable_users']:,}",
        "Those of them with no training bundle": f"{audit['cold_users']:,}",
        "Test pairs whose bundle has no training user": f"{audit['cold_share']:.1%}",
        "Held-out pairs that the user's history reproduces": f"{audit['reproduced_share']:.1%}",
        "Test pairs whose user has a twin in training": f"{audit['twin_share']:.1%}",
        WITHHELD: f"{audit['withheld_pairs']:,}",
    }
