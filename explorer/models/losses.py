"""Losses that several models share."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import softplus

from explorer.models.baskets import Baskets
from explorer.models.layers import unit_rows

CONTRASTED_ITEMS = 2048


class _CrossEntropy(torch.autograd.Function):
    """Makes one [rows, columns] tensor, which then becomes the gradient. Autograd would make four."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
        chances = scores.softmax(1)
        ctx.save_for_backward(chances, targets, shares)
        found = chances.gather(1, targets).clamp_(min=torch.finfo(scores.dtype).tiny)
        return -(found.log_() * shares).sum()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        chances, targets, shares = ctx.saved_tensors
        shares = shares * gradients[0]
        return chances.mul_(shares.sum(1, keepdim=True)).scatter_add_(1, targets, -shares), None, None


def catalogue_likelihood(scores: Tensor, targets: Baskets) -> Tensor:
    """RaMen Eq. 16: negative log-softmax of scores [bundles, items], averaged over each bundle's targets."""
    shares = targets.mask.to(scores.dtype) / (len(scores) * targets.mask.sum(1, keepdim=True).clamp(min=1))
    return _CrossEntropy.apply(scores, targets.items, shares)


def info_nce(first: Tensor, second: Tensor, temperature: float) -> Tensor:
    """RaMen Eq. 13, BunCa Eq. 12: row i of `first` should be nearer to row i of `second` than to others."""
    logits = unit_rows(first) / temperature @ unit_rows(second).T
    own = torch.arange(len(first), device=first.device)[:, None]
    return catalogue_likelihood(logits, Baskets(own, own >= 0))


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
