"""What every objective is, and those that only reweight or restrict a chart."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

import torch
from torch import Tensor

from syntagma.charts import Chart, Structure, Tree
from syntagma.errors import SyntagmaError
from syntagma.models import Batch, Gaussian, GenerativeModel
from syntagma.models.biases.restrictions import Restriction
from syntagma.models.emissions.gaussian import distinct_vectors

Objective = Callable[[Chart, Batch], Tensor]


class Adaptive(ABC):
    """An objective that must look at the model and the whole batch before each step."""

    gives_counts = True

    @abstractmethod
    def given(self, model: GenerativeModel, batch: Batch) -> Objective: ...


def settled(objective: Objective | Adaptive, model: GenerativeModel, batch: Batch) -> Objective:
    return objective.given(model, batch) if isinstance(objective, Adaptive) else objective


def likelihood(chart: Chart, batch: Batch) -> Tensor:
    """log Σ p(words, structure), which gives expected counts."""
    return chart.log_partition()


def viterbi(chart: Chart, batch: Batch) -> Tensor:
    """log max p(words, structure), which counts the best structure (Spitkovsky et al. 2010)."""
    return chart.score(chart.argmax())


def annotated(chart: Chart, batch: Batch) -> Tensor:
    """log p(words, structure) for the tags and heads that the batch holds."""
    return chart.score(Structure(batch.tags, batch.heads))


def tempered(power: float) -> Objective:
    """Counts under the posterior raised to a power.

    Below 1 this is deterministic annealing (Smith and Eisner 2004), and above 1 it is softmax EM,
    which prefers unambiguous grammars (Tu and Honavar 2012).
    """
    if power > 10:  # the counts are those of the best structure by now, and far slower to get
        return viterbi
    return lambda chart, _: (
        chart.rescored([x * power for x in chart.scores]).log_partition() / power
    )


@dataclass
class Skewed(Adaptive):
    """Annealing from the first model's posterior p₀: q ∝ p^power · p₀^(1 − power).

    ``powers`` has one value for each step, and the last serves for any more.
    """

    powers: list[float]
    _first: GenerativeModel | None = field(default=None, init=False)

    def given(self, model: GenerativeModel, batch: Batch) -> Objective:
        first = self._first = self._first or deepcopy(model).requires_grad_(False)
        power = self.powers.pop(0) if len(self.powers) > 1 else self.powers[0]

        def objective(chart: Chart, shard: Batch) -> Tensor:
            pairs = zip(chart.scores, first.chart(shard).scores, strict=True)
            return (
                chart.rescored([power * p + (1 - power) * p0 for p, p0 in pairs]).log_partition()
                / power
            )

        return objective


@dataclass
class Anchored(Adaptive):
    """Likelihood, less a weight times how far the flow moves a mean word (Jin et al. 2019)."""

    weight: float

    def given(self, model: GenerativeModel, batch: Batch) -> Objective:
        if not isinstance(emission := model.emission, Gaussian):
            raise SyntagmaError("only a Gaussian emission has a flow to anchor")

        def objective(chart: Chart, shard: Batch) -> Tensor:
            vectors, index = distinct_vectors(shard)
            moved = (emission.flow(vectors)[0] - vectors).norm(dim=1)[index]
            mean = shard.layout.total(moved) / shard.layout.lengths
            return chart.log_partition() - self.weight * mean

        return objective


def with_arcs(chart: Chart, arcs: Tensor, root: Tensor | float = 0.0) -> Tree:
    """A tree chart with ``[tokens, length]`` added to its arcs, and ``[tokens]`` to its roots."""
    tree = as_tree(chart)
    return tree.rescored(
        [tree.scores[0] + root, tree.scores[1] + arcs[..., None], *tree.scores[2:]]
    )


def as_tree(chart: Chart) -> Tree:
    if not isinstance(chart, Tree):
        raise SyntagmaError("this objective is about arcs, so it needs a tree over observed tags")
    return chart


def stretched(delta: float) -> Objective:
    """Counts with ``delta`` times its length added to each arc (Smith and Eisner 2006)."""
    return lambda chart, x: with_arcs(chart, delta * x.layout.offsets().abs()).log_partition()


def restricted(restriction: Restriction) -> Objective:
    """Counts over the trees that a restriction allows, which leaves decoding free."""
    return lambda chart, batch: restriction.restrict(as_tree(chart), batch).log_partition()


def sampled(seed: int) -> Objective:
    """The counts of one random structure. Each shard has its own stream of random numbers."""

    def objective(chart: Chart, batch: Batch) -> Tensor:
        generator = torch.Generator(batch.tokens.device).manual_seed(seed + int(batch.tokens[0]))
        return chart.score(chart.sample(generator))

    return objective
