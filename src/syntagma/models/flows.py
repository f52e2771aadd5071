"""Invertible projections of word vectors, with exact log-determinants.

A flow maps observed vectors to latent ones, the direction that a density needs.
"""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn

from syntagma.models.module import Module


class Flow(Module):
    @abstractmethod
    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """``[types, dim]`` latent vectors, and ``[types]`` log |det| of the map's Jacobian."""

    @abstractmethod
    def inverse(self, latent: Tensor) -> Tensor:
        """``[types, dim]``, the vectors that map to ``latent``."""


class Perceptron(Module):
    """Affine maps with a ReLU between them. Each weight is ``[inputs, outputs]``."""

    def __init__(self, weights: Sequence[Tensor], biases: Sequence[Tensor]) -> None:
        super().__init__()
        self.weights, self.biases = nn.ParameterList(weights), nn.ParameterList(biases)

    @classmethod
    def random(cls, sizes: Sequence[int], generator: torch.Generator, gain: float = 1.0) -> Self:
        """Uniform within 1/√inputs, as in ``nn.Linear``; the last map is scaled by ``gain``."""
        weights, biases = [], []
        for layer, (inputs, outputs) in enumerate(pairwise(sizes), 2):
            bound = (gain if layer == len(sizes) else 1.0) / max(inputs, 1) ** 0.5
            drawn = torch.empty(inputs + 1, outputs).uniform_(-bound, bound, generator=generator)
            weights.append(drawn[1:].clone())
            biases.append(drawn[0].clone())
        return cls(weights, biases)

    def forward(self, inputs: Tensor) -> Tensor:
        """``[rows, inputs] -> [rows, outputs]``."""
        # Indexing a ParameterList costs as much as one of these small products.
        layers: Any = zip(
            self.weights._parameters.values(), self.biases._parameters.values(), strict=True
        )
        for layer, (weight, bias) in enumerate(layers):
            inputs = torch.addmm(bias, inputs.relu_() if layer else inputs, weight)
        return inputs


class AdditiveCoupling(Flow):
    """NICE (Dinh et al. 2014): each layer shifts one half by a function of the other, in turn.

    >>> flow = AdditiveCoupling.random(dim=5, layers=4, generator=torch.Generator())
    >>> vectors = torch.ones(3, 5)
    >>> latent, log_determinant = flow(vectors)
    >>> torch.allclose(flow.inverse(latent), vectors), log_determinant
    (True, tensor([0., 0., 0.]))
    """

    outputs_per_dimension: ClassVar[int] = 1

    def __init__(self, networks: Sequence[Perceptron]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    @classmethod
    def random(
        cls, dim: int, layers: int, generator: torch.Generator, *, identity: bool = False
    ) -> Self:
        """Networks with two hidden layers half as wide as a vector, as in He et al.'s code."""
        halves = dim - dim // 2, dim // 2
        return cls(
            [
                Perceptron.random(
                    [
                        halves[i % 2],
                        halves[0],
                        halves[0],
                        halves[1 - i % 2] * cls.outputs_per_dimension,
                    ],
                    generator,
                    gain=0.0 if identity else 1.0,
                )
                for i in range(layers)
            ]
        )

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        halves, log_determinant = list(vectors.tensor_split(2, 1)), vectors.new_zeros(len(vectors))
        for i, network in enumerate(self.networks):
            shift, log_scale = self._change(network(halves[i % 2]))
            if log_scale is not None:
                halves[1 - i % 2] = halves[1 - i % 2] * log_scale.exp()
                log_determinant = log_determinant + log_scale.sum(1)
            halves[1 - i % 2] = halves[1 - i % 2] + shift
        return torch.cat(halves, 1), log_determinant

    def inverse(self, latent: Tensor) -> Tensor:
        halves = list(latent.tensor_split(2, 1))
        for i, network in reversed(list(enumerate(self.networks))):
            shift, log_scale = self._change(network(halves[i % 2]))
            halves[1 - i % 2] = halves[1 - i % 2] - shift
            if log_scale is not None:
                halves[1 - i % 2] = halves[1 - i % 2] / log_scale.exp()
        return torch.cat(halves, 1)

    def _change(self, outputs: Tensor) -> tuple[Tensor, Tensor | None]:
        return outputs, None


class AffineCoupling(AdditiveCoupling):
    """RealNVP (Dinh et al. 2016): each layer also scales the half that it shifts."""

    outputs_per_dimension = 2

    def _change(self, outputs: Tensor) -> tuple[Tensor, Tensor | None]:
        shift, log_scale = outputs.tensor_split(2, 1)
        # Unbounded scales collapse onto a frequent word, whose vector is a point mass.
        return shift, log_scale.tanh()


class InvertibleLinear(Flow):
    """Multiplication by a ``[dim, dim]`` matrix, as in independent component analysis."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        return vectors @ self.weight, self.weight.slogdet().logabsdet.expand(len(vectors))

    def inverse(self, latent: Tensor) -> Tensor:
        return torch.linalg.solve(self.weight, latent, left=False)


class Composition(Flow):
    """Flows applied one after another; with none, the identity."""

    def __init__(self, flows: Sequence[Flow] = ()) -> None:
        super().__init__()
        self.flows = nn.ModuleList(flows)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        total = vectors.new_zeros(len(vectors))
        for flow in self.flows:
            vectors, log_determinant = flow(vectors)
            total = total + log_determinant
        return vectors, total

    def inverse(self, latent: Tensor) -> Tensor:
        for flow in reversed(self.flows):
            assert isinstance(flow, Flow)
            latent = flow.inverse(latent)
        return latent
