"""How many words have the right head."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from syntagma.corpus.trees import heads_among
from syntagma.evaluation.alignment import Aligned


class Accuracy(NamedTuple):
    """Percentages of the ``words`` scored, or 0 if there are none."""

    directed: float
    undirected: float
    words: int


@dataclass(frozen=True, eq=False)
class Attachments:
    """The scored words, laid end to end. Every attribute is ``[words]``.

    Positions and heads count from 1 among the scored words of a sentence, and the root is 0.

    Attributes:
        position: The word's place in its sentence.
        length: The number of scored words in its sentence.
        gold: Its gold head.
        system: Its predicted head.
        tag: Its gold tag, or ``_``.
    """

    position: NDArray[np.int64]
    length: NDArray[np.int64]
    gold: NDArray[np.int64]
    system: NDArray[np.int64]
    tag: NDArray[np.object_]

    @classmethod
    def collect(cls, pairs: Iterable[Aligned], *, with_punctuation: bool) -> Self:
        """Gather the words of sentences that have both trees.

        Without punctuation, a word under a mark takes the mark's nearest remaining ancestor, and a
        sentence left with one word is skipped, since no parser can get it wrong.
        """
        position: list[int] = []
        length: list[int] = []
        gold: list[int] = []
        system: list[int] = []
        tag: list[str] = []
        for pair in pairs:
            kept = pair.scored_positions(with_punctuation)
            if pair.gold.heads is None or pair.system.heads is None:
                continue
            if len(kept) > 1 or with_punctuation:
                tags = pair.gold.tags
                position += range(1, len(kept) + 1)
                length += [len(kept)] * len(kept)
                gold += heads_among(pair.gold.heads, kept)
                system += heads_among(pair.system.heads, kept)
                tag += ["_" if tags is None else tags[i] for i in kept]
        numbers = np.array([position, length, gold, system], np.int64)
        return cls(numbers[0], numbers[1], numbers[2], numbers[3], np.array(tag, object))

    @property
    def directed(self) -> NDArray[np.bool_]:
        """``[words]``, whether each word has its gold head."""
        return self.system == self.gold

    @property
    def undirected(self) -> NDArray[np.bool_]:
        """``[words]``, whether each word's predicted head is its gold head or a gold dependent."""
        own = np.arange(len(self.position))
        head = np.where(self.system > 0, own - self.position + self.system, own)
        return self.directed | (self.gold[head] == self.position)

    def baseline(self, step: int) -> Self:
        """The same words, each headed by the one before (``step`` -1) or the one after (+1)."""
        return replace(self, system=(self.position + step) % (self.length + 1))

    def beside_baselines(self) -> dict[str, Self]:
        return {"system": self, "previous word": self.baseline(-1), "next word": self.baseline(1)}

    def accuracy(self, max_length: int | None = None) -> Accuracy:
        """Score the sentences of up to ``max_length`` words, or all."""
        chosen = self.length <= (np.inf if max_length is None else max_length)
        words = int(chosen.sum())
        directed, undirected = (
            100 * int(hits[chosen].sum()) / max(words, 1)
            for hits in (self.directed, self.undirected)
        )
        return Accuracy(directed, undirected, words)
