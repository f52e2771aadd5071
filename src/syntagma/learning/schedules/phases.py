"""Changing the objective or the data as training goes on."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np
import torch

from syntagma.learning.objectives.base import Objective, Skewed, likelihood, tempered, viterbi
from syntagma.learning.updates.base import Learner, evaluate
from syntagma.learning.updates.counting import EM
from syntagma.models import Batch, GenerativeModel


@dataclass
class Phases(Learner):
    """Several learners in turn, for ``steps`` steps each.

    Attributes:
        cycle: Whether to start over after the last; otherwise it takes all further steps.
    """

    learners: Sequence[Learner]
    steps: int | Sequence[int] = 1
    cycle: bool = False
    _turns: list[Learner] = field(init=False)
    _taken: int = field(default=0, init=False)

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:
        steps = [self.steps] * len(self.learners) if isinstance(self.steps, int) else self.steps
        self._turns = [
            x for x, count in zip(self.learners, steps, strict=True) for _ in range(count)
        ]
        for learner in self.learners:
            learner.begin(model, data, generator)

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        turn = (
            self._taken % len(self._turns) if self.cycle else min(self._taken, len(self._turns) - 1)
        )
        self._taken += 1
        return self._turns[turn].step(model, batch)

    def end(self, model: GenerativeModel) -> None:
        for learner in self.learners:
            learner.end(model)


def annealed(first: float, epochs: int, skewed: bool) -> Learner:
    """EM under a power of the posterior that rises geometrically to 1 (Smith and Eisner 2004)."""
    powers = np.geomspace(first, 1, max(epochs, 2)).tolist()
    return EM(Skewed(powers)) if skewed else Phases([EM(tempered(power)) for power in powers])


def unambiguous(first: float, last: float, epochs: int) -> Learner:
    """EM less σ times the entropy of the posterior (Tu and Honavar 2012), as σ moves."""
    strengths = np.linspace(first, last, max(epochs, 1)).tolist()
    return Phases([EM(tempered(1 / (1 - x)) if x < 1 else viterbi) for x in strengths])


@dataclass
class Within(Learner):
    """A stage of a curriculum: a learner that sees only sentences of up to ``length`` words.

    Its objective is scaled up to the whole batch, so that it stays an objective per word.
    """

    length: int
    learner: Learner

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:
        self.learner.begin(model, data.up_to(self.length), generator)

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        short = batch.remember(("within", self.length), lambda: batch.up_to(self.length))
        return self.learner.step(model, short) * len(batch.tokens) / len(short.tokens)

    def end(self, model: GenerativeModel) -> None:
        self.learner.end(model)


@dataclass
class Lateen(Learner):
    """EM that changes objective whenever it stalls (Spitkovsky et al. 2011).

    It stops once the primary objective stalls no higher than before, and keeps the model that was
    best by it. It reports the primary objective throughout.
    """

    primary: Objective = viterbi
    secondary: Objective = likelihood
    tolerance: float = 1e-4
    _on_primary: bool = field(default=True, init=False)
    _last: float = field(default=-inf, init=False)
    _last_stall: float = field(default=-inf, init=False)
    _best: tuple[float, Any] = field(default=(-inf, None), init=False)

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        primary = evaluate(model, batch, self.primary)
        if primary > self._best[0]:
            self._best = primary, deepcopy(model.state_dict())
        value = EM(self.primary if self._on_primary else self.secondary).step(model, batch)
        margin = self.tolerance * abs(value)
        stalled, self._last = value - self._last <= margin, value
        if stalled:
            if self._on_primary:
                self.converged, self._last_stall = value <= self._last_stall + margin, value
            self._on_primary, self._last = not self._on_primary, -inf
        return primary

    def end(self, model: GenerativeModel) -> None:
        if self._best[1] is not None:
            model.load_state_dict(self._best[1])
