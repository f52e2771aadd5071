"""Learners that follow the gradient of the objective through the chart."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from syntagma.cores import spread
from syntagma.errors import SyntagmaError
from syntagma.learning.learners import Learner
from syntagma.learning.objectives import Adaptive, Objective, likelihood, settled
from syntagma.models import Batch, GenerativeModel


@dataclass(kw_only=True)
class Gradient(Learner):
    """Ascends the mean objective of a batch's sentences, less their share of the penalty.

    While it trains, all parameters are views of one vector: an optimiser's cost lies in the number
    of its tensors, and a flow has dozens of small ones.

    Attributes:
        clip: The greatest norm of a gradient.
        only: The names of the distributions to train; by default, all.
    """

    objective: Objective | Adaptive = likelihood
    clip: float | None = None
    only: Collection[str] | None = None
    _parameters: list[nn.Parameter] = field(init=False, repr=False)
    _vector: Tensor = field(init=False, repr=False)
    _optimiser: torch.optim.Optimizer = field(init=False, repr=False)
    _sentences: int = field(init=False, repr=False)

    @abstractmethod
    def optimiser(self, parameters: list[Tensor]) -> torch.optim.Optimizer: ...

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:
        parts = [x for name, x in model.distributions().items() if name in (self.only or [name])]
        self._parameters = list(nn.ModuleList(parts).parameters())
        if not self._parameters:
            raise SyntagmaError("this model has only counts, so a gradient has nothing to move")
        self._vector = nn.utils.parameters_to_vector(self._parameters).detach()
        self._optimiser, self._sentences = self.optimiser([self._vector]), len(data)

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        if self._parameters[0].data_ptr() != self._vector.data_ptr():  # new, or taken over
            self._vector.copy_(nn.utils.parameters_to_vector(self._parameters).detach())
            nn.utils.vector_to_parameters(self._vector, self._parameters)
        objective = settled(self.objective, model, batch)
        return -float(self._optimiser.step(lambda: self._loss(model, batch, objective))) * len(
            batch
        )

    def end(self, model: GenerativeModel) -> None:
        for parameter in self._parameters:  # as they will be after loading, to the last bit
            parameter.data = parameter.data.clone()

    def _loss(self, model: GenerativeModel, batch: Batch, objective: Objective) -> float:
        """Sets the vector's gradient."""

        def differentiate(values: Tensor, weight: float) -> tuple[float, Tensor]:
            weights = torch.full_like(values, weight)
            found = torch.autograd.grad(values, self._parameters, weights, materialize_grads=True)
            total = values.detach().sum(dtype=torch.float64).item()
            return weight * total, torch.cat([gradient.reshape(-1) for gradient in found])

        @torch.enable_grad()
        def of_shard(shard: Batch) -> tuple[float, Tensor]:
            return differentiate(objective(model.chart(shard), shard), -1 / len(batch))

        terms = spread(of_shard, model.shards(batch))
        if isinstance(penalty := model.penalty(), Tensor) and penalty.requires_grad:
            terms.append(differentiate(penalty, 1 / self._sentences))
        losses, gradients = zip(*terms, strict=True)
        gradient = self._vector.grad = sum(gradients[1:], gradients[0])
        if self.clip is not None:
            gradient *= (self.clip / gradient.norm()).clamp(max=1)
        return sum(losses)


@dataclass
class Adam(Gradient):
    rate: float

    def optimiser(self, parameters: list[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.Adam(parameters, self.rate, fused=True)


@dataclass
class AdaGrad(Gradient):
    rate: float

    def optimiser(self, parameters: list[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.Adagrad(parameters, self.rate)


@dataclass
class LBFGS(Gradient):
    """For whole-corpus batches; a step is ``iterations`` line searches."""

    iterations: int = 5

    def optimiser(self, parameters: list[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.LBFGS(
            parameters,
            max_iter=self.iterations,
            max_eval=3 * self.iterations,
            history_size=10,
            line_search_fn="strong_wolfe",
        )
