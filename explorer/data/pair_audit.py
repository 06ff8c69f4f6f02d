"""The audit of the recommendation split: its leaks, and whether it can judge a model at all."""

from dataclasses import dataclass

import numpy as np

from explorer.data.audit import TWIN_LEAK_SHARE, Leak, Verdict
from explorer.data.dataset import Dataset
from explorer.data.histories import HISTORY_LEAK_SHARE, restated_share
from explorer.data.pair_split import PairSplit
from explorer.data.sparse import column_counts, entries, holds, sizes
from explorer.data.twins import pair_families

MOSTLY = 0.5


@dataclass(frozen=True)
class PairAudit(Verdict):
    evaluable_users: int
    """Users with a test bundle."""
    cold_users: int
    """Those of them who have no training bundle."""
    cold_share: float
    """Test pairs whose bundle has no training user."""
    reproduced_share: float
    """Held-out pairs whose bundle lies whole in that user's history."""
    twin_share: float
    """Test pairs whose user has that bundle, or a twin of it, in training."""
    withheld_pairs: int

    @property
    def unrankable(self) -> str | None:
        if self.cold_share <= MOSTLY:
            return None
        return (
            f"There is no leaderboard for recommendation: in {self.cold_share:.0%} of test pairs the bundle "
            "has no training user, as when every bundle is one shopper's own basket. Most of these models "
            "learn a bundle only from the users who took it, so test scores would not compare them fairly. "
            f"{self.evaluable_users:,} users have a test bundle, and {self.cold_users:,} of them no "
            "training bundle."
        )


def audit_pairs(dataset: Dataset, split: PairSplit) -> PairAudit:
    train, _, test = split.parts
    tests = max(1, test.nnz)
    reproduced = restated_share(split.bundle_items, split.history, split.train, split.parts.held_out)
    family = pair_families(dataset.user_bundles, dataset.bundle_items, dataset.group_bundles)
    in_train, in_test = (holds(part, *entries(dataset.user_bundles)) for part in (train, test))
    twin_share = int(np.isin(family[in_test], family[in_train]).sum()) / tests

    leaks = []
    if reproduced > HISTORY_LEAK_SHARE:
        message = (
            f"Item histories restate held-out choices: for {reproduced:.0%} of held-out pairs, the bundle "
            "lies whole in that user's history and not in their training bundles, so a model that reads "
            "histories has seen the answers."
        )
        leaks.append(Leak("history", reproduced, message, "recommendation"))
    if twin_share > TWIN_LEAK_SHARE:
        message = (
            f"Twins cross the split: for {twin_share:.0%} of test pairs, the user has that bundle or a twin "
            "of it in training, so offering more of the same is rewarded."
        )
        if split.protocol == "strict":
            message += " They could not be kept apart, because the supplied split is kept."
        leaks.append(Leak("twins", twin_share, message, "recommendation"))
    return PairAudit(
        protocol=split.protocol,
        leaks=tuple(leaks),
        evaluable_users=len(split.test),
        cold_users=int((sizes(split.test.seeds) == 0).sum()),
        cold_share=int((column_counts(train)[test.indices] == 0).sum()) / tests,
        reproduced_share=reproduced,
        twin_share=twin_share,
        withheld_pairs=dataset.user_items.nnz - split.history.nnz,
    )
