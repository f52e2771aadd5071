"""Training on noisy word vectors."""

from dataclasses import dataclass, field

import torch

from syntagma.learning.updates.base import Learner
from syntagma.models import Batch, GenerativeModel
from syntagma.models.emissions.gaussian import distinct_vectors, with_moved_vectors


@dataclass
class Noisy(Learner):
    """A learner that sees each batch's word vectors with fresh Gaussian noise.

    A word is a point mass, and vectors of one length lie on a surface. Without noise, a flow gains
    more by flattening these than by finding classes.
    """

    learner: Learner
    deviation: float
    _generator: torch.Generator = field(init=False)

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:
        self._generator = generator
        self.learner.begin(model, data, generator)

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        if self.deviation:
            vectors = distinct_vectors(batch)[0]
            noise = vectors.new_empty(vectors.shape, device="cpu")
            noise.normal_(0, self.deviation, generator=self._generator)
            batch = with_moved_vectors(batch, noise.to(vectors.device))
        return self.learner.step(model, batch)

    def end(self, model: GenerativeModel) -> None:
        self.learner.end(model)
