"""The score of every arrow of a graph, without ever holding an [edges, dim] tensor.

Such tensors are costly to allocate at every step. Here they exist a cache-sized block at a time, and are
computed again for the backward pass.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import leaky_relu_

LEAKY_SLOPE = 0.2
CPU_BLOCK, GPU_BLOCK = 4096, 1 << 20


def edge_scores(
    sent: Tensor, received: Tensor, context: Tensor, senders: Tensor, receivers: Tensor
) -> Tensor:
    """context . LeakyReLU(sent[sender] + received[receiver]) for each arrow. -> [edges]"""
    scores: Tensor = _EdgeScores.apply(sent, received, context, senders, receivers)
    return scores


def _blocks(
    sent: Tensor, received: Tensor, senders: Tensor, receivers: Tensor
) -> Iterator[tuple[slice, Tensor]]:
    size = GPU_BLOCK if sent.is_cuda else CPU_BLOCK
    scratch = sent.new_empty(2, min(size, len(senders)), sent.shape[1])
    for start in range(0, len(senders), size):
        block = slice(start, start + size)
        sums, others = scratch[:, : len(senders) - start]
        torch.index_select(sent, 0, senders[block], out=sums)
        yield block, sums.add_(torch.index_select(received, 0, receivers[block], out=others))


class _EdgeScores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        ctx.save_for_backward(*inputs)
        sent, received, context, senders, receivers = inputs
        scores = sent.new_empty(len(senders))
        for block, sums in _blocks(sent, received, senders, receivers):
            torch.mv(leaky_relu_(sums, LEAKY_SLOPE), context, out=scores[block])
        return scores

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None, None]:
        sent, received, context, senders, receivers = ctx.saved_tensors
        by_sender, by_receiver = torch.zeros_like(sent), torch.zeros_like(received)
        for block, sums in _blocks(sent, received, senders, receivers):
            sloped = sums.sign_().clamp_(min=LEAKY_SLOPE).mul_(gradients[0][block, None])
            by_sender.index_add_(0, senders[block], sloped)
            by_receiver.index_add_(0, receivers[block], sloped)
        # LeakyReLU(x) is its slope times x, so the context's gradient follows from the per-item sums.
        by_context = (by_sender * sent + by_receiver * received).sum(0)
        return by_sender * context, by_receiver * context, by_context, None, None
