"""Layers over item features and over sets of tokens."""

from collections.abc import Mapping
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, normalize

from explorer.data.dataset import Modality
from explorer.data.features import Features
from explorer.models.baskets import Baskets

# At unit length, the noise of RaMen's Eq. 10 drowns the hyperedge logits and memberships stay nearly even.
FEATURE_LENGTH = 8


def xavier(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_normal_(torch.empty(shape)))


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
        self.register_buffer("inputs", FEATURE_LENGTH * features.centred, persistent=False)

    def forward(self) -> Tensor:
        projected: Tensor = self.mlp(self.inputs)
        return projected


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
        return torch.stack([normalize(one) for one in self().values()]).sum(0)


class SelfAttention(nn.Module):
    """RaMen Eq. 3 and 4: layers of softmax(X K (X Q)^T / sqrt(d)) X, with no value transform.

    Tokens are [sets, tokens, dim]; `mask` [sets, tokens] is false for padding.
    """

    def __init__(self, dim: int, layers: int) -> None:
        super().__init__()
        self.key = xavier(dim, dim)
        self.query = xavier(dim, dim)
        self.layers = layers

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> tuple[Tensor, list[Tensor]]:
        """The new tokens, and each layer's weights [sets, tokens, tokens]."""
        bilinear = self.key @ self.query.T / tokens.shape[-1] ** 0.5
        weights = []
        for _ in range(self.layers):
            scores = (tokens @ bilinear) @ tokens.transpose(1, 2)
            if mask is not None:
                scores = scores.masked_fill(~mask[:, None], -torch.inf)
            weights.append(scores.softmax(-1))
            tokens = weights[-1] @ tokens
        return tokens, weights


class ItemEncoder(SelfAttention):
    """RaMen Eq. 3: attention over an item's L2-normalised tokens, then their mean. -> [items, dim]"""

    def encode(self, tokens: list[Tensor]) -> Tensor:
        attended, _ = self(normalize(torch.stack(tokens, 1), dim=-1))
        return attended.mean(1)


class BundleEncoder(SelfAttention):
    """RaMen Eq. 4: attention over a bundle's layer-normalised items, then their mean. -> [bundles, dim]"""

    def encode(self, items: Tensor, bundles: Baskets) -> Tensor:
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
