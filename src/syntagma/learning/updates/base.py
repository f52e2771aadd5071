"""What every learner is, and the E-step that those which count have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import partial

import torch
from torch import Tensor

from syntagma.errors import SyntagmaError
from syntagma.learning.objectives.base import Adaptive, Objective, likelihood, settled
from syntagma.models import Batch, GenerativeModel
from syntagma.parallel.cores import offload, spread

Statistics = dict[str, Tensor]


class Learner(ABC):
    """The loop calls :meth:`begin`, then :meth:`step` for each batch, then :meth:`end`.

    Attributes:
        converged: A learner sets this to stop the loop after the current epoch.
    """

    converged = False

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:  # noqa: B027
        """Look at the whole training set."""

    @abstractmethod
    def step(self, model: GenerativeModel, batch: Batch) -> float:
        """Update the model, and return the batch's total objective before the update."""

    def end(self, model: GenerativeModel) -> None:  # noqa: B027
        """Leave the model as it is to be used."""


def expectations(
    model: GenerativeModel,
    batch: Batch,
    objective: Objective | Adaptive = likelihood,
    only: Collection[str] | None = None,
) -> tuple[float, Statistics]:
    """The total objective, and the sufficient statistics of all distributions or ``only`` some."""
    if isinstance(objective, Adaptive) and not objective.gives_counts:
        raise SyntagmaError(f"{type(objective).__name__} gives no counts; it needs a gradient")
    measure = settled(objective, model, batch)
    parts = model.distributions()
    wanted = [name for name in parts if only is None or name in only]
    with torch.no_grad():
        common, shards = model.common(batch), model.shards(batch)

    @torch.no_grad()
    def collect(shard: Batch) -> tuple[float, list[Tensor]]:
        scores = {name: x.detach() for name, x in model.scores(shard, common).items()}
        inputs = [scores[name].requires_grad_() for name in wanted]
        with torch.enable_grad():
            total = measure(model.chart(shard, scores), shard).double().sum()
            counts = torch.autograd.grad(total, inputs, materialize_grads=True)
        pairs = zip(wanted, counts, strict=True)
        return total.item(), [parts[name].statistics(count, shard) for name, count in pairs]

    totals, statistics = zip(*spread(partial(offload, collect), shards), strict=True)
    by_part = zip(wanted, zip(*statistics, strict=True), strict=True)
    return sum(totals), {name: parts[name].total(found, shards) for name, found in by_part}


@torch.no_grad()
def evaluate(model: GenerativeModel, batch: Batch, objective: Objective = likelihood) -> float:
    """A batch's total objective, with no counts and no update."""
    measure = torch.no_grad()(lambda x: objective(model.chart(x), x).double().sum().item())
    return sum(spread(measure, model.shards(batch)))


def estimate(model: GenerativeModel, statistics: Statistics) -> None:
    """The M-step."""
    parts = model.distributions()
    for name, found in statistics.items():
        parts[name].estimate(found)
