"""Bi-LSTM (Han et al. 2017): a bundle read as a sequence of its items' projected features."""

from typing import ClassVar

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from explorer.models.base import Shape
from explorer.models.baskets import Baskets
from explorer.models.experiments import Space, Span
from explorer.models.layers import BundleEncoder
from explorer.models.set_encoders import SetEncoder, SetEncoderConfig


class BiLSTMConfig(SetEncoderConfig):
    layers: PositiveInt = 2

    space: ClassVar[Space] = {**SetEncoderConfig.space, "projection_layers": Span(1, 3, 1)}


class BiLSTM(SetEncoder[BiLSTMConfig]):
    """Items are read in catalogue order, so the order in which seeds are given does not matter."""

    name = "bilstm"
    title = "Bi-LSTM"
    summary = "Reads the seeds' content as a sequence, both ways"
    config_type = BiLSTMConfig

    def __init__(self, config: BiLSTMConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.lstm = nn.LSTM(config.dim, config.dim, config.layers, bidirectional=True)
        self.head = nn.Linear(2 * config.dim, config.dim)

    def encode_bundles(self, items: Tensor, bundles: Baskets) -> Tensor:
        tokens, lengths = BundleEncoder.tokens(items, bundles), bundles.mask.sum(1).cpu()
        _, (last, _) = self.lstm(
            pack_padded_sequence(tokens, lengths, batch_first=True, enforce_sorted=False)
        )
        return self.head(torch.cat([last[-2], last[-1]], 1))  # the top layer's end in each direction
