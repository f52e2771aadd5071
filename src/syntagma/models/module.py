"""The PyTorch side of a saveable part."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from torch import Tensor, nn

from syntagma.models.batch import Batch
from syntagma.parts import Part


class Module(Part, nn.Module):
    """A part whose tensors are parameters or buffers."""

    def __init__(self) -> None:
        super().__init__()


class Distribution(Module):
    """A family of learned log-probabilities: a grammar's rules, or an emission.

    Gradient learners need only :meth:`forward`. EM calls :meth:`statistics` on each shard of the
    corpus, adds up the results, and hands them to :meth:`estimate`.
    """

    contextual: ClassVar[bool] = False  # whether forward depends on the batch
    multinomial: ClassVar[bool] = True  # whether the statistics are counts of outcomes

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """The log-probabilities that a batch needs."""

    def common(self, batch: Batch) -> Tensor | None:
        """What :meth:`forward` computes alike for all shards of a batch, if anything."""
        return None if self.contextual else self(batch)

    def for_shard(self, common: Tensor | None, shard: Batch) -> Tensor:
        """:meth:`forward`, given :meth:`common`."""
        return self(shard) if common is None else common

    def statistics(self, counts: Tensor, batch: Batch) -> Tensor:
        """Sufficient statistics in float64, from counts shaped like :meth:`forward`'s result."""
        return counts.double()

    def total(self, statistics: Sequence[Tensor], shards: Sequence[Batch]) -> Tensor:
        """The :meth:`statistics` of several shards, added up in order."""
        return sum(statistics[1:], statistics[0])

    @abstractmethod
    def estimate(self, statistics: Tensor) -> None:
        """Set the parameters to those that make the statistics most likely."""

    def penalty(self) -> Tensor | float:
        """What a prior on the parameters takes off the objective of the whole corpus."""
        return 0.0
