"""Layers over item features and over sets of tokens."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad

from explorer.data.dataset import Modality
from explorer.data.features import Features
from explorer.models.baskets import Baskets

# At unit length, the noise of RaMen's Eq. 10 drowns the hyperedge logits and memberships stay nearly even.
FEATURE_LENGTH = 8
MOST_ATTENTION = 30_000_000


def xavier(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_normal_(torch.empty(shape)))


def mean_of(tensors: Sequence[Tensor]) -> Tensor:
    return tensors[0] if len(tensors) == 1 else reduce(torch.add, tensors) / len(tensors)


def unit_rows(rows: Tensor, onto: Tensor | None = None) -> Tensor:
    """`onto + normalize(rows)`, with one new catalogue-sized tensor each way where autograd makes several."""
    return _UnitRows.apply(rows, onto)


class _UnitRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, onto: Tensor | None) -> Tensor:
        inverse_lengths = torch.linalg.vector_norm(rows, dim=1, keepdim=True).clamp_(min=1e-12).reciprocal_()
        ctx.save_for_backward(rows, inverse_lengths)
        return rows * inverse_lengths if onto is None else onto.addcmul(rows, inverse_lengths)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor | None]:
        (rows, inverse_lengths), gradient = ctx.saved_tensors, gradients[0]
        scratch = gradient * rows
        along = scratch.sum(1, keepdim=True) * inverse_lengths * inverse_lengths
        by_rows = torch.addcmul(gradient, rows, along, value=-1, out=scratch).mul_(inverse_lengths)
        return by_rows, gradient if ctx.needs_input_grad[1] else None


class Projection(nn.Module):
    """RaMen Eq. 1: one modality's features [items, width] -> [items, dim]. Zero where an item has none."""

    inputs: Tensor

    def __init__(self, width: int, dim: int, depth: int) -> None:
        super().__init__()
        layers: list[nn.Module] = [nn.Linear(width, dim, bias=False)]
        for _ in range(depth - 1):
            layers += [nn.ReLU(), nn.Linear(dim, dim, bias=False)]
        self.mlp = nn.Sequential(*layers)
        for weight in self.parameters():
            nn.init.xavier_normal_(weight)

    def prepare(self, features: Features) -> None:
        self.register_buffer("inputs", features.centred, persistent=False)
        self.halved = features.halved

    def forward(self) -> Tensor:
        # In this layout, the gradient's product runs along the rows of the inputs, which is faster.
        first = FEATURE_LENGTH * self.get_parameter("mlp.0.weight").T.contiguous()
        if self.training and first.is_cpu and self.halved is not None:
            return self.mlp[1:]((self.halved @ first.bfloat16()).float())
        return self.mlp[1:](self.inputs @ first)


class Projections(nn.Module):
    """A `Projection` for each modality that the dataset has."""

    def __init__(self, widths: Mapping[Modality, int], dim: int, depth: int) -> None:
        super().__init__()
        self.each = {modality: Projection(width, dim, depth) for modality, width in widths.items()}
        for modality, projection in self.each.items():
            self.add_module(modality, projection)

    def prepare(self, features: Mapping[Modality, Features]) -> None:
        for modality, projection in self.each.items():
            projection.prepare(features[modality])

    def forward(self) -> dict[Modality, Tensor]:
        return {modality: projection() for modality, projection in self.each.items()}

    def content(self) -> Tensor:
        """CLHE's content token: the sum of the L2-normalised projections. [items, dim]"""
        return reduce(torch.add, map(unit_rows, self().values()))


class SelfAttention(nn.Module):
    """RaMen Eq. 3 and 4: layers of softmax(X K (X Q)^T / sqrt(d)) X, with no value transform."""

    def __init__(self, dim: int, layers: int) -> None:
        super().__init__()
        self.key = xavier(dim, dim)
        self.query = xavier(dim, dim)
        self.layers = layers

    def bilinear(self) -> Tensor:
        return self.key @ self.query.T / len(self.key) ** 0.5


class ItemEncoder(SelfAttention):
    """RaMen Eq. 3: attention over an item's L2-normalised tokens, then their mean. -> [items, dim]

    A product of many tiny matrices is slow, so each of the few tokens is a table [items, dim] of its own.
    Weights add up to 1, so only each token's step from the first needs a score.
    """

    def encode(self, tokens: list[Tensor]) -> Tensor:
        tokens, bilinear = list(map(unit_rows, tokens)), self.bilinear()
        for layer in range(1, self.layers + 1):
            first = tokens[0]
            steps = [other - first for other in tokens[1:]]
            keys = [step @ bilinear.T for step in steps]
            scores = torch.stack([torch.stack([(one * key).sum(1) for key in keys]) for one in tokens])
            weights = pad(scores, (0, 0, 1, 0)).softmax(1)[:, 1:, :, None]
            tokens = []
            for mix in weights if layer < self.layers else [weights.mean(0)]:
                token = first
                for weight, step in zip(mix, steps, strict=True):
                    token = token.addcmul(weight, step)
                tokens.append(token)
        return tokens[0]


class BundleEncoder(SelfAttention):
    """RaMen Eq. 4: attention over a bundle's layer-normalised items, then their mean. -> [bundles, dim]"""

    def forward(self, tokens: Tensor, mask: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The new tokens [bundles, longest, dim], and each layer's weights [bundles, longest, longest]."""
        bilinear, weights = self.bilinear(), []
        for _ in range(self.layers):
            scores = (tokens @ bilinear) @ tokens.transpose(1, 2)
            weights.append(scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1))
            tokens = weights[-1] @ tokens
        return tokens, weights

    def encode(self, items: Tensor, bundles: Baskets) -> Tensor:
        if len(bundles.mask) > 1 and bundles.mask.numel() * bundles.mask.shape[1] > MOST_ATTENTION:
            # One long bundle would pad all the others, and attention is quadratic in that length.
            order = bundles.mask.sum(1).argsort(stable=True)
            halves = [self.encode(items, bundles.take(rows)) for rows in order.chunk(2)]
            return torch.cat(halves).index_select(0, order.argsort())
        attended, _ = self(self.tokens(items, bundles), bundles.mask)
        return bundles.mean(attended)

    @staticmethod
    def tokens(items: Tensor, bundles: Baskets) -> Tensor:
        return layer_norm(bundles.gather(items), items.shape[-1:])

    def shares(self, items: Tensor, bundles: Baskets) -> Tensor:
        """[bundles, longest]. With no value transform, the encoding is exactly this mix of the tokens."""
        _, weights = self(self.tokens(items, bundles), bundles.mask)
        return bundles.mean(reduce(torch.matmul, reversed(weights)))

    def parts(self, items: Tensor, bundle: Baskets) -> Tensor:
        """For a single bundle: [its items, dim], which add up to its encoding."""
        return self.shares(items, bundle).T * self.tokens(items, bundle)[0]
