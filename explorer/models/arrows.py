"""Scores and sums along a graph's arrows, without ever holding an [arrows, dim] tensor.

Such tensors exist a block at a time, and are computed again for the backward pass. Every sum is an
`embedding_bag` over an order that is worked out once, so no step sorts or scatters.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, leaky_relu_, pad

from explorer.models.sparse_products import SparseRows

LEAKY_SLOPE = 0.2
CPU_BLOCK, GPU_BLOCK = 1 << 15, 1 << 20


class Grouping(NamedTuple):
    """Arrows in the order of one of their ends, and where each node's arrows start."""

    order: Tensor
    offsets: Tensor

    @classmethod
    def by(cls, ends: Tensor, nodes: int) -> Self:
        counts = ends.bincount(minlength=nodes)
        return cls(ends.int().argsort(stable=True), counts.cumsum(0) - counts)

    def sums(self, rows: Tensor, weights: Tensor) -> Tensor:
        """[arrows, dim], [arrows] -> [nodes, dim]"""
        return SparseRows(self.order, self.offsets, weights.index_select(0, self.order)).times(rows)


class Arrows:
    """Sender -> receiver, sorted by receiver. Every node receives."""

    def __init__(self, senders: Tensor, receivers: Tensor, offsets: Tensor) -> None:
        self.senders, self.receivers, self.offsets = senders, receivers, offsets
        # A block's sums are [nodes, dim], which should not outweigh the block.
        size = max(GPU_BLOCK if senders.is_cuda else CPU_BLOCK, len(offsets))
        self._blocks = [slice(start, start + size) for start in range(0, len(senders), size)]
        self._ends = torch.stack([senders, receivers + len(offsets)], 1)

    def scores(self, sent: Tensor, received: Tensor, context: Tensor) -> Tensor:
        """context . LeakyReLU(sent[sender] + received[receiver]) for each arrow. -> [arrows]"""
        return _Scores.apply(torch.cat([sent, received]), context, self)

    def softmax(self, scores: Tensor) -> Tensor:
        """Over the arrows into each node. [arrows] -> [arrows]"""
        return _Softmax.apply(scores, self)

    def gather(self, values: Tensor, weights: Tensor) -> Tensor:
        """Each node's weighted sum of its senders' values. [nodes, dim], [arrows] -> [nodes, dim]"""
        return _Gather.apply(values, weights, self)

    def end_sums(self, table: Tensor) -> Iterator[tuple[slice, Tensor]]:
        """[arrows, dim] a block: a sender's row in the table's first half plus a receiver's in its second."""
        for block in self._blocks:
            yield block, embedding_bag(self._ends[block], table.detach(), mode="sum")

    def among_rivals(self, values: Tensor, reduce: str) -> Tensor:
        """For each arrow, the sum or the max over all arrows into its receiver."""
        if not len(values):
            return values
        reduced = torch.segment_reduce(values, reduce, offsets=self.bounds, unsafe=True)
        return reduced.index_select(0, self.receivers)

    @cached_property
    def bounds(self) -> Tensor:
        return pad(self.offsets, (0, 1), value=len(self.senders))

    @cached_property
    def by_sender(self) -> tuple[Grouping, Tensor]:
        """With the receivers in that order."""
        grouping = Grouping.by(self.senders, len(self.offsets))
        return grouping, self.receivers[grouping.order]

    @cached_property
    def block_groupings(self) -> list[list[Grouping]]:
        """By sender, and by receiver."""
        ends = self.senders, self.receivers
        return [[Grouping.by(one[block], len(self.offsets)) for one in ends] for block in self._blocks]


class _Scores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, context: Tensor, arrows: Arrows) -> Tensor:
        ctx.save_for_backward(table, context)
        ctx.arrows, scores = arrows, table.new_empty(len(arrows.senders))
        for block, sums in arrows.end_sums(table):
            torch.mv(leaky_relu_(sums, LEAKY_SLOPE), context, out=scores[block])
        return scores

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        (table, context), arrows = ctx.saved_tensors, ctx.arrows
        sloped, one = torch.zeros_like(table), table.new_ones(())
        for (block, sums), groupings in zip(arrows.end_sums(table), arrows.block_groupings, strict=True):
            slopes = torch.ops.aten.leaky_relu_backward(one, sums, LEAKY_SLOPE, False, grad_input=sums)
            for half, grouping in zip(sloped.chunk(2), groupings, strict=True):
                half += grouping.sums(slopes, gradients[0][block])
        # LeakyReLU(x) is its slope times x, so the context's gradient follows from the per-node sums.
        return sloped * context, (sloped * table).sum(0), None


class _Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, arrows: Arrows) -> Tensor:
        weights = (scores - arrows.among_rivals(scores, "max")).exp_()
        ctx.save_for_backward(weights.div_(arrows.among_rivals(weights, "sum")))
        ctx.arrows = arrows
        return weights

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        (weights,) = ctx.saved_tensors
        weighted = weights * gradients[0]
        return weighted.addcmul(weights, ctx.arrows.among_rivals(weighted, "sum"), value=-1), None


class _Gather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, weights: Tensor, arrows: Arrows) -> Tensor:
        ctx.save_for_backward(values, weights)
        ctx.arrows = arrows
        return SparseRows(arrows.senders, arrows.offsets, weights.detach()).times(values.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        (values, weights), arrows, gradient = ctx.saved_tensors, ctx.arrows, gradients[0].contiguous()
        (order, offsets), receivers = arrows.by_sender
        by_values = SparseRows(receivers, offsets, weights.detach().index_select(0, order)).times(gradient)
        # The kernel behind embedding_bag's own gradient: gradient[receiver] . values[sender].
        by_weights = torch.ops.aten._embedding_bag_per_sample_weights_backward(
            gradient, values, arrows.senders, arrows.offsets, arrows.receivers, 0
        )
        return by_values, by_weights, None
