"""Turning the network's probabilities, which are too sure in a new language, into honest ones.

The numbers are fitted on families left out of the prior. The benchmarks print the correction that
would fit better.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from syntagma.models import Knowledge
from syntagma.models.encoder import Encoder

# The network's log-odds, and how often a tag and a head are then right, as log-odds too.
SAID = -2.0, 0.0, 2.0, 4.0, 6.0, 10.0
RIGHT = (-2.91, -0.69, 0.11, 0.27, 1.12, 1.84), (-2.72, -0.68, 0.0, 0.63, 1.04, 1.93)
# What is said counts for more in a longer text, by these powers of its share of the usual size.
POWERS = 0.37, 0.11
SHORTEST, USUAL, LONGEST = 2000, 10_000, 40_000


class Line(NamedTuple):
    """What knowledge does to the log-odds of being right (Platt 1999)."""

    slope: float = 1.0
    intercept: float = 0.0


# For tags, and then for heads.
PLAIN = Line(), Line()
LISTED = Line(1.48, 0.44), Line(1.11, 0.04)
TAGGED = Line(1.0, 0.0), Line(1.32, 0.36)
ENCODED = Line(1.75, 0.91), Line(1.27, 0.48)
ANNOTATED = {  # by words
    200: (Line(1.6, 0.17), Line(1.1, -0.08)),
    1000: (Line(1.54, 0.52), Line(1.13, -0.05)),
    3000: (Line(1.73, 0.69), Line(1.18, 0.01)),
}
FEW = 20  # so many annotated words change nothing


@dataclass(frozen=True)
class Curve:
    """Straight lines between some points, on the scale of log-odds."""

    said: tuple[float, ...]
    right: tuple[float, ...]

    def __call__(self, chances: Tensor) -> Tensor:
        odds = np.interp(chances.logit(1e-6).numpy(), self.said, self.right)
        return torch.from_numpy(odds).float().sigmoid()


@dataclass(frozen=True)
class Calibration:
    tags: Curve
    heads: Curve

    @classmethod
    def after(cls, words: int, knowledge: Knowledge, encoder: Encoder | None) -> Self:
        """For a network that was adapted to a text of so many words."""
        size = min(max(words, SHORTEST), LONGEST) / USUAL

        def curve(kind: int) -> Curve:
            slope, intercept = _line(kind, knowledge, encoder)
            said = tuple(x / size ** POWERS[kind] for x in SAID)
            return Curve(said, tuple(slope * x + intercept for x in RIGHT[kind]))

        return cls(curve(0), curve(1))


def _line(kind: int, knowledge: Knowledge, encoder: Encoder | None) -> Line:
    """That of the strongest kind of knowledge. Tags and heads count their own annotated words."""
    kinds = (knowledge.given_tags, TAGGED), (encoder, ENCODED), (knowledge.dictionary, LISTED)
    start = next((lines for known, lines in kinds if known), PLAIN)
    columns = ((given.upos, given.heads)[kind] or () for _, given in knowledge.sentences)
    words = sum(value is not None for column in columns for value in column)
    points = zip(*(lines[kind] for lines in (start, *ANNOTATED.values())), strict=True)
    return Line(*(float(np.interp(np.log1p(words), np.log([FEW, *ANNOTATED]), x)) for x in points))
