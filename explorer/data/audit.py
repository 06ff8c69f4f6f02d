"""The leak audit: how much of the test answers can be read off the training data."""

from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Dataset, Task
from explorer.data.histories import HISTORY_LEAK_SHARE, reproduced_share, reproducers
from explorer.data.sparse import column_counts
from explorer.data.split import Split
from explorer.data.twins import twinned

TWIN_LEAK_SHARE = 0.02
TIES = {"items": "by shared items", "group": "by group", "buyer": "by buyer"}


@dataclass(frozen=True)
class Leak:
    name: str
    share: float
    message: str
    task: Task = "completion"


@dataclass(frozen=True)
class Verdict:
    """What an audit concludes, for either task."""

    protocol: str
    leaks: tuple[Leak, ...]

    @property
    def label(self) -> str:
        """The protocol as every metric should carry it."""
        return "strict (leaks found)" if self.leaks and self.protocol == "strict" else self.protocol

    @property
    def unrankable(self) -> str | None:
        """Why test scores cannot rank models on this split, if so."""
        return None


@dataclass(frozen=True)
class Audit(Verdict):
    reproduced_share: float
    """Held-out bundles that lie whole in one history that models can see."""
    twin_share: float
    """Test bundles with a twin in training."""
    unseen_share: float
    """Hidden test items that are in no training bundle."""
    withheld_pairs: int


def audit_split(dataset: Dataset, split: Split) -> Audit:
    held_out = np.concatenate([split.valid.owners, split.test.owners])
    reproduced = reproduced_share(reproducers(dataset, split.history, held_out))
    twins = twinned(dataset, split.test.owners, split.train_rows)
    tests = max(1, len(split.test))
    twin_share = len(np.unique(np.concatenate(list(twins.values())))) / tests
    hidden = split.test.targets.indices

    leaks = []
    if reproduced > HISTORY_LEAK_SHARE:
        message = (
            f"User histories reproduce held-out bundles: {reproduced:.0%} of them lie whole in one user's "
            "history, so a model that reads histories has seen the answers."
        )
        leaks.append(Leak("history", reproduced, message))
    if twin_share > TWIN_LEAK_SHARE:
        kinds = ", ".join(f"{len(rows) / tests:.0%} {TIES[kind]}" for kind, rows in twins.items())
        message = (
            f"Twins cross the split: {twin_share:.0%} of test bundles have a twin in training ({kinds}), "
            "so remembering training bundles is rewarded."
        )
        if split.protocol == "strict":
            reason = "the supplied split is kept" if dataset.supplied_split else "they form too long a chain"
            message += f" They could not be kept apart, because {reason}; expect lower scores on new bundles."
        leaks.append(Leak("twins", twin_share, message))
    return Audit(
        protocol=split.protocol,
        reproduced_share=reproduced,
        twin_share=twin_share,
        unseen_share=int((column_counts(split.train)[hidden] == 0).sum()) / max(1, len(hidden)),
        withheld_pairs=dataset.user_items.nnz - split.history.nnz,
        leaks=tuple(leaks),
    )
