"""What `blend` and `bundle-blend` share: named signals become a shortlist, scores and their parts."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor

from explorer.data.sparse import Matrix
from explorer.data.view import TrainingView
from explorer.models.base import Config, Model, Shape
from explorer.models.experiments import Space, Span
from explorer.models.ranker import Ranker, fit_shortlister
from explorer.models.sparse_products import as_columns
from explorer.progress import Progress

type Named = dict[tuple[str, str], Tensor]
"""Signals by (the part that users read, the detail). Each is, or broadcasts to, [candidates, queries]."""

SCORES_PER_BLOCK = 1_000_000
SHORTLISTER_QUERIES, SAMPLED = 1000, 128
NOT_SHORTLISTED = "Not shortlisted"


class BlendingConfig(Config):
    shortlist: PositiveInt | None = None
    """How many candidates the ranker orders: an eighth of them, from 100 to 400. The others follow."""
    gates: PositiveInt = 48
    queries: PositiveInt = 10_000
    """The most training queries."""
    passes: PositiveInt = 4
    """Of the ranker, over those queries."""
    learning_rate: PositiveFloat = 1e-2
    weight_decay: NonNegativeFloat = 0.3

    space: ClassVar[Space] = {
        "gates": Span(16, 96, 16),
        "passes": Span(2, 12, 2),
        "learning_rate": Span(3e-3, 3e-2),
        "weight_decay": Span(0.01, 3.0),
    }


@dataclass(frozen=True)
class Signals:
    """For a block of queries."""

    held: Tensor
    """[candidates, queries]: 1 for what the query has already."""
    broad: Named
    """For every candidate."""
    close: Callable[[Tensor], Named]
    """Further ones, for a shortlist [places, queries]."""


type Lesson = tuple[Signals, Matrix]
"""Training queries, with their hidden answers [queries, candidates]."""


@dataclass(frozen=True)
class Shortlist:
    first_scores: Tensor
    """[queries, candidates], less that of the best candidate that was left out."""
    rows: Tensor
    """[queries, places]"""
    listed: Tensor
    """False at places that tie with a candidate that was left out, so that no id is favoured."""
    names: list[tuple[str, str]]
    signals: Tensor
    """[queries, places, signals]"""


class Blender[BlendingConfigType: BlendingConfig](Model[BlendingConfigType]):
    """It learns on the CPU, for a fixed number of steps: validation chooses nothing."""

    @abstractmethod
    def lessons(self, view: TrainingView) -> tuple[int, Callable[[], Iterator[Lesson]]]:
        """How many training queries there are, and a way to go through them in blocks."""

    def learn(self, view: TrainingView, progress: Progress) -> None:
        config, (count, lessons) = self.config, self.lessons(view)
        with progress(f"Training {self.title}", count + count // 2) as bar:
            self.catalogue["learned.shortlister"] = _learn_shortlister(lessons())
            kept = []
            for signals, hidden in lessons():
                shortlist, wanted = self._shortlist(signals), as_columns(hidden).T
                answers = (wanted / wanted.sum(1, keepdim=True)).gather(1, shortlist.rows) * shortlist.listed
                found = answers.any(1)
                kept.append((shortlist.signals[found].half(), shortlist.listed[found], answers[found]))
                bar.update(len(found))
            table, listed, answers = map(torch.cat, zip(*kept, strict=True))
            del kept
            ranker = Ranker(table.shape[2], config.gates)
            if len(table):
                ranker.learn(table, listed, answers, config.passes, config.learning_rate, config.weight_decay)
            self.catalogue |= ranker.state_dict(prefix="learned.ranker.")
            bar.update(count // 2)

    def carried_to(self, view: TrainingView) -> Self:
        """The learned weights stay, and every signal is counted again."""
        model = type(self)(self.config, Shape.of(view))
        model.facts = dict(self.facts)
        model.prepare(view)
        model.catalogue |= {name: one for name, one in self.catalogue.items() if name.startswith("learned.")}
        return model

    def blended(self, signals: Signals) -> Tensor:
        """[queries, candidates]. Zero is the score of the shortlist's mean signals."""
        shortlist = self._shortlist(signals)
        standard, base = self._standardised(shortlist)
        return _merged(shortlist, self._ranker(standard) - self._ranker(base))

    def blended_parts(self, signals: Signals) -> dict[str, Tensor]:
        """They add up to `blended`. Off the shortlist, they are the linear stage's."""
        shortlist = self._shortlist(signals)
        shares = self._ranker.shares(*self._standardised(shortlist))
        scores, weights = _merged(shortlist, shares.sum(2)), self.catalogue["learned.shortlister"]
        listed = torch.zeros_like(scores).scatter_add_(1, shortlist.rows, shortlist.listed.float()) > 0
        parts: dict[str, Tensor] = defaultdict(lambda: torch.zeros_like(scores))
        for (part, _), share in zip(shortlist.names, shares.unbind(2), strict=True):
            parts[part].scatter_add_(1, shortlist.rows, share * shortlist.listed)
        for ((part, _), signal), weight in zip(signals.broad.items(), weights, strict=True):
            signal = signal.T.expand_as(scores)
            parts[part] += (
                weight * (signal - signal.gather(1, shortlist.rows).mean(1, keepdim=True)) * ~listed
            )
        return {**parts, NOT_SHORTLISTED: (scores - sum(parts.values())) * ~listed}

    @cached_property
    def _ranker(self) -> Ranker:
        state = _under("learned.ranker.", self.catalogue)
        with torch.device("meta"):  # draws no random weights
            ranker = Ranker(len(state["direct"]), self.config.gates)
        ranker.load_state_dict(state, assign=True)
        return ranker.requires_grad_(False)

    def _shortlist(self, signals: Signals) -> Shortlist:
        scores = _weighted_sum(signals, self.catalogue["learned.shortlister"])
        floor = scores.amin(1, keepdim=True) - 1
        scores = torch.where(signals.held.T > 0, floor, scores)
        places = self.config.shortlist or min(400, max(100, scores.shape[1] // 8))
        best = torch.cat([scores, floor], 1).topk(min(places, scores.shape[1]) + 1)
        cut, listed = best.values[:, -1:], best.values[:, :-1] > best.values[:, -1:]
        # An unlisted place may be the added column. It takes the last candidate's row, and is never read.
        rows = best.indices[:, :-1].clamp(max=scores.shape[1] - 1)
        named = at(rows.T, signals.broad) | signals.close(rows.T)
        return Shortlist(scores - cut, rows, listed, list(named), _stacked(named, rows.T))

    def _standardised(self, shortlist: Shortlist) -> tuple[Tensor, Tensor]:
        standard, listed = self._ranker.standardised(shortlist.signals), shortlist.listed[..., None]
        return standard, (standard * listed).sum(1, keepdim=True) / listed.sum(1, keepdim=True).clamp(min=1)


def at(rows: Tensor, named: Named) -> Named:
    """Signals [candidates, queries or 1] at a shortlist [places, queries]."""
    return {name: one.expand(-1, rows.shape[1]).gather(0, rows) for name, one in named.items()}


def blocks(queries: int, width: int) -> Iterator[slice]:
    """Cuts under which a dense [width, queries] stays small."""
    size = min(256, max(8, SCORES_PER_BLOCK // width))
    return (slice(start, start + size) for start in range(0, queries, size))


def _merged(shortlist: Shortlist, ranked: Tensor) -> Tensor:
    """The ranker's scores on the shortlist, and below them the rest."""
    lowest = ranked.where(shortlist.listed, 0).amin(1, keepdim=True) - 0.01
    change = ranked - lowest - shortlist.first_scores.gather(1, shortlist.rows)
    return (shortlist.first_scores + lowest).scatter_add_(1, shortlist.rows, change * shortlist.listed)


def _learn_shortlister(lessons: Iterator[Lesson]) -> Tensor:
    """On each query's likeliest candidates by even weights, and a random sample that stands for the rest."""
    samples, seen = [], 0
    for signals, hidden in lessons:
        (candidates, queries), wanted = signals.held.shape, as_columns(hidden)
        rough = _weighted_sum(signals, torch.ones(len(signals.broad)))
        likely = rough.topk(min(SAMPLED, candidates)).indices.T
        drawn = torch.randint(candidates, (SAMPLED, queries))
        is_drawable = torch.ones_like(wanted).scatter_(0, likely, 0).gather(0, drawn)
        rows = torch.cat([likely, drawn])
        stands_for = torch.cat([torch.ones_like(likely), is_drawable * candidates / SAMPLED])
        answers = torch.stack([(one * wanted).sum(0) / wanted.sum(0) for one in signals.broad.values()], 1)
        stands_for *= 1 - signals.held.gather(0, rows)
        samples.append((_stacked(at(rows, signals.broad), rows), stands_for.T, answers))
        if (seen := seen + queries) >= SHORTLISTER_QUERIES:
            break
    return fit_shortlister(*map(torch.cat, zip(*samples, strict=True)))


def _weighted_sum(signals: Signals, weights: Tensor) -> Tensor:
    """[queries, candidates]"""
    total = torch.zeros_like(signals.held)
    for signal, weight in zip(signals.broad.values(), weights.tolist(), strict=True):
        total.add_(signal, alpha=weight)
    return total.T.contiguous()


def _stacked(named: Named, rows: Tensor) -> Tensor:
    """[queries, places, signals]"""
    return torch.stack([one.expand_as(rows) for one in named.values()]).permute(2, 1, 0).contiguous()


def _under(prefix: str, catalogue: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): one for name, one in catalogue.items() if name.startswith(prefix)}
