"""Updates: how the counts that an objective gives become new parameters."""

from dataclasses import dataclass, field
from typing import Protocol

import torch
from torch import Tensor

from syntagma.cores import spread
from syntagma.learning.objectives import Objective, likelihood
from syntagma.models import Batch, GenerativeModel

Statistics = dict[str, Tensor]


class Learner(Protocol):
    def step(self, model: GenerativeModel, batch: Batch) -> float:
        """Update the model, and return the batch's total objective before the update."""


def expectations(
    model: GenerativeModel, batch: Batch, objective: Objective = likelihood
) -> tuple[float, Statistics]:
    """The E-step: the total objective, and each distribution's sufficient statistics."""
    parts = model.distributions()

    def collect(shard: Batch) -> tuple[float, list[Tensor]]:
        with torch.no_grad():
            scores = {name: x.detach().requires_grad_() for name, x in model.scores(shard).items()}
        with torch.enable_grad():
            total = objective(model.chart(shard, scores), shard).double().sum()
            counts = torch.autograd.grad(total, list(scores.values()), materialize_grads=True)
        with torch.no_grad():
            pairs = zip(parts.values(), counts, strict=True)
            return total.item(), [part.statistics(count, shard) for part, count in pairs]

    totals, statistics = zip(*spread(collect, model.shards(batch)), strict=True)
    summed = [sum(shards[1:], shards[0]) for shards in zip(*statistics, strict=True)]
    return sum(totals), dict(zip(parts, summed, strict=True))


@dataclass
class EM:
    """Count and normalise."""

    objective: Objective = likelihood

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        total, statistics = expectations(model, batch, self.objective)
        for name, part in model.distributions().items():
            part.estimate(statistics[name])
        return total


@dataclass
class Adam:
    """Gradient ascent through the chart, on the mean objective of a batch's sentences.

    Attributes:
        rate: The learning rate.
        clip: The greatest norm of a gradient.
    """

    rate: float
    clip: float | None = None
    objective: Objective = likelihood
    _optimiser: torch.optim.Adam | None = field(default=None, init=False, repr=False)

    @torch.enable_grad()
    def step(self, model: GenerativeModel, batch: Batch) -> float:
        if self._optimiser is None:
            self._optimiser = torch.optim.Adam(model.parameters(), self.rate, fused=True)
        total = 0.0
        for shard in model.shards(batch):
            values = self.objective(model.chart(shard), shard)
            values.backward(torch.full_like(values, -1 / len(batch)))
            total += values.detach().sum(dtype=torch.float64).item()
        if self.clip is not None:
            parameters = self._optimiser.param_groups[0]["params"]
            torch.nn.utils.clip_grad_norm_(parameters, self.clip, foreach=True)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return total
