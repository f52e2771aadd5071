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
RIGHT = (-2.89, -0.55, 0.29, 0.46, 1.35, 2.11), (-2.85, -0.59, 0.16, 0.86, 1.31, 2.29)
# What is said counts for more in a longer text, by these powers of its share of the usual size.
POWERS = 0.37, 0.11
SHORTEST, USUAL, LONGEST = 2000, 10_000, 40_000


class Line(NamedTuple):
    """What knowledge does to the log-odds of being right (Platt 1999)."""

    slope: float = 1.0
    intercept: float = 0.0


# For tags, and then for heads.
PLAIN = Line(), Line()
LISTED = Line(1.51, 0.44), Line(1.08, 0.09)
TAGGED = Line(), Line(1.19, 0.17)
ENCODED = Line(1.66, 0.62), Line(1.15, 0.3)
ANNOTATED = {  # by words
    200: (Line(1.52, -0.1), Line(0.99, -0.24)),
    1000: (Line(1.46, 0.26), Line(1.02, -0.21)),
    3000: (Line(1.64, 0.4), Line(1.07, -0.16)),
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
