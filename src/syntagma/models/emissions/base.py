"""What every emission is. Each distinct word of a batch is scored once."""

from abc import abstractmethod

from torch import Tensor

from syntagma.models.batch import Batch
from syntagma.models.module import Distribution


class Emission(Distribution):
    contextual = True

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """``[types, tags]``, log p(word | tag) for the distinct words of a batch."""

    @abstractmethod
    def index(self, batch: Batch) -> Tensor:
        """``[tokens]``, each token's row of :meth:`forward`."""
