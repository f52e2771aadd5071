"""Biases that are read off the text, by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log
from typing import Literal

from syntagma.models import Batch, Bias, Separation

Heads = Literal["content", "function"]


@dataclass(frozen=True)
class Evidence:
    """What a prior may look at.

    Attributes:
        text: Whole sentences, with their punctuation and their tags.
        labels: The name of each tag.
        heads: Whether content words or function words are to head their phrases.
    """

    text: Batch
    labels: Sequence[str]
    heads: Heads = "content"


PRIORS: dict[str, Callable[[Evidence], Bias]] = {
    "distance": lambda _: Separation(per_word=0.15),
    "punctuation": lambda _: Separation(per_mark=log(5)),
}
