"""Training the network: on treebanks, on the user's sentences, or on its own answers."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from syntagma.learning.updates.gradient import Moments
from syntagma.parallel.cores import spread, stop_if_cancelled
from syntagma.parallel.libraries import has_bfloat16
from syntagma.prior.examples import Examples, Targets, rows_of
from syntagma.prior.network import Network, Noise

GRADIENT_LIMIT = 2.0
MEMORY = 0.98  # of Adam's mean squares
OWN_RATE = 5.0  # weights for the text's own words start from nothing, and learn so much faster


class Lesson(NamedTuple):
    """Some sentences of like length, and the weight of each of their answers."""

    examples: Examples
    targets: Targets
    sentences: Tensor
    weight: float


class Trainer:
    """Takes steps of AdamW. The lessons of a step run side by side, and add up in their order.

    Args:
        network: It is changed in place.
        noise: What to drop. Each lesson draws from its own generator, seeded from this one's.
        decay: The weight decay.
    """

    def __init__(self, network: Network, noise: Noise, decay: float = 0.0) -> None:
        self.network, self.noise, self.decay = network, noise, decay
        self.weights = dict(network.named_parameters())
        self.shared, self.own = (
            Moments([x for name, x in self.weights.items() if name.startswith("own") == own])
            for own in (False, True)
        )

    def step(self, lessons: Sequence[Lesson], rate: float) -> float:
        """Returns the loss."""
        stop_if_cancelled()
        seeds = torch.randint(2**62, [len(lessons)], generator=self.noise.generator).tolist()
        losses, gradients = zip(
            *spread(self._gradient, zip(lessons, seeds, strict=True)), strict=True
        )
        for weight, first, *others in zip(self.weights.values(), *gradients, strict=True):
            weight.grad = sum(others, first).contiguous()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), GRADIENT_LIMIT, foreach=True)
        self.shared.step(rate, MEMORY, self.decay)
        self.own.step(OWN_RATE * rate, MEMORY, self.decay)
        return sum(losses)

    def _gradient(self, task: tuple[Lesson, int]) -> tuple[float, Sequence[Tensor]]:
        lesson, seed = task
        generator = torch.Generator(lesson.sentences.device).manual_seed(seed)
        noise = self.noise._replace(generator=generator)
        with torch.enable_grad(), low_precision():
            total = loss(self.network, lesson, noise)
        weights = list(self.weights.values())
        return total.item(), torch.autograd.grad(total, weights, materialize_grads=True)


def loss(network: Network, lesson: Lesson, noise: Noise) -> Tensor:
    """Minus the log-likelihood of the answers that there are.

    Each word chooses its head on its own (Zhang, Cheng and Lapata 2017). So arcs may cross, and a
    missing answer is summed out by leaving out its term.
    """
    window = lesson.examples.window(lesson.sentences)
    values, weights = (rows_of(column, window.tokens) for column in lesson.targets)
    values, weights = values.long(), weights.float() * window.real[..., None, None]
    tags, heads, hidden = network(window, noise)
    relations = network.relation_scores(hidden, values[:, :, 1, 0])
    found = [
        scores.log_softmax(2).gather(2, right)
        for scores, right in zip((tags, heads, relations), values.unbind(2), strict=True)
    ]
    return -lesson.weight * (torch.stack(found, 2) * weights).sum()


def rate_at(progress: float, warm: float, cool: float) -> float:
    """The share of the full rate, which rises for the first ``warm`` and falls for ``cool``."""
    return min(progress / warm + 0.02, 1, (1 - progress) / cool + 0.03)


def low_precision() -> torch.autocast:
    """Products in bfloat16, on a processor that has instructions for them."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
