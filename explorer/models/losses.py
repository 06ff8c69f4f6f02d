"""Losses that several models share."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, softplus

from explorer.models.baskets import Baskets

CONTRASTED_ITEMS = 2048


def catalogue_likelihood(scores: Tensor, targets: Baskets) -> Tensor:
    """RaMen Eq. 16: negative log-softmax of scores [bundles, items], averaged over each bundle's targets."""
    losses = -scores.log_softmax(1).gather(1, targets.items).where(targets.mask, 0)
    return (losses.sum(1) / targets.mask.sum(1).clamp(min=1)).mean()


def info_nce(first: Tensor, second: Tensor, temperature: float) -> Tensor:
    """RaMen Eq. 13, BunCa Eq. 12: row i of `first` should be nearer to row i of `second` than to others."""
    logits = normalize(first) / temperature @ normalize(second).T
    return cross_entropy(logits, torch.arange(len(first), device=first.device))


def even_and_sharp(logits: Tensor) -> Tensor:
    """Minus the mutual information: lowest when each row is sure of a column, and all are equally used."""
    logs = logits.log_softmax(1)
    used = logs.exp().mean(0)
    return (used * (used + 1e-9).log()).sum() - (logs.exp() * logs).sum(1).mean()


def pairwise_ranking(taken: Tensor, passed_over: Tensor) -> Tensor:
    """BPR, BunCa Eq. 18, as a mean: a bundle that was taken should outscore one that was not."""
    return softplus(passed_over - taken).mean()


def contrasted_items(bundles: Baskets) -> Tensor:
    """The batch's distinct items; a sample of them if many, since InfoNCE is quadratic."""
    items = bundles.items[bundles.mask].unique()
    if len(items) <= CONTRASTED_ITEMS:
        return items
    return items[torch.randperm(len(items), device=items.device)[:CONTRASTED_ITEMS]]
