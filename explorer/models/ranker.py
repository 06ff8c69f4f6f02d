"""The two learned stages of a blend: a linear one shortlists, and a gated one orders the shortlist."""

from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor, nn

QUERIES_PER_STEP = 64
LEAST_STEPS = 60
SHORTLIST_PENALTY = 1e-3


def fit_shortlister(candidates: Tensor, stands_for: Tensor, answers: Tensor) -> Tensor:
    """The weights [signals] under which a softmax over all candidates finds the answers likeliest.

    `candidates` [queries, sampled, signals] each stand for that many [queries, sampled]. `answers`
    [queries, signals] is the mean over a query's hidden ones.
    """
    gaps, log_counts = candidates - answers[:, None], stands_for.log()
    # The answers count among the candidates, so that the loss has a floor whatever was sampled.
    log_counts, gaps = nn.functional.pad(log_counts, (1, 0)), nn.functional.pad(gaps, (0, 0, 1, 0))
    weights = torch.zeros(gaps.shape[2], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = (gaps @ weights + log_counts).logsumexp(1).mean() + SHORTLIST_PENALTY * weights.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach()


class Ranker(nn.Module):
    """w . x + u . (A x * sigmoid(G x)): the gates let each signal's weight depend on all the others.

    Signals are [queries, shortlist, signals].
    """

    low: Tensor
    high: Tensor
    centre: Tensor
    scale: Tensor

    def __init__(self, signals: int, gates: int) -> None:
        super().__init__()
        self.direct = nn.Parameter(torch.zeros(signals))
        self.values = nn.Linear(signals, gates)
        self.gates = nn.Linear(signals, gates)
        self.output = nn.Parameter(torch.zeros(gates))
        for name in ("low", "high", "centre", "scale"):
            self.register_buffer(name, torch.zeros(signals))

    def standardised(self, signals: Tensor) -> Tensor:
        """Held to the range that training saw: beyond it, the weights mean nothing."""
        return (signals.clamp(self.low, self.high) - self.centre) * self.scale

    def forward(self, standard: Tensor) -> Tensor:
        return standard @ self.direct + (self.values(standard) * self.gates(standard).sigmoid()) @ self.output

    def shares(self, standard: Tensor, base: Tensor) -> Tensor:
        """Each signal's exact part of `self(standard) - self(base)`, by DeepLIFT's rescale rule."""
        gates, base_gates = self.gates(standard), self.gates(base)
        opened, base_opened = gates.sigmoid(), base_gates.sigmoid()
        step = gates - base_gates
        slopes = torch.where(step.abs() > 1e-4, (opened - base_opened) / step, opened * (1 - opened))
        through_values = (opened + base_opened) / 2 * self.output
        through_gates = (self.values(standard) + self.values(base)) / 2 * slopes * self.output
        weights = self.direct + through_values @ self.values.weight + through_gates @ self.gates.weight
        return weights * (standard - base)

    def learn(
        self, signals: Tensor, listed: Tensor, answers: Tensor, passes: int, rate: float, decay: float
    ) -> None:
        """`answers` [queries, shortlist] is each one's share of its query's recall. Overwrites `signals`."""
        sample = signals[:: 1 + len(signals) // 1000][listed[:: 1 + len(signals) // 1000]].float()
        self.low, self.high = sample.aminmax(dim=0)
        spread, self.centre = torch.std_mean(sample, 0, correction=0)
        self.scale = (self.high > self.low) / (spread + 0.05)
        for block in signals.split(QUERIES_PER_STEP):
            block.copy_(self.standardised(block.float()))
        steps = max(LEAST_STEPS, passes * len(signals) // QUERIES_PER_STEP)
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=decay, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
        for rows in islice(_batches(len(signals)), steps):
            scores = self(signals[rows].float()).masked_fill(~listed[rows], -1e4)
            optimiser.zero_grad()
            (-(scores.log_softmax(1) * answers[rows]).sum(1).mean()).backward()
            optimiser.step()
            schedule.step()


def _batches(count: int) -> Iterator[Tensor]:
    while True:
        yield from torch.randperm(count).tensor_split(-(-count // QUERIES_PER_STEP))
