"""How well classes match gold tags, when nothing says which class is which tag."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Confusion:
    """How often each gold tag meets each class. Scores are percentages.

    >>> table = Confusion.count(["N", "N", "V", "V"], ["1", "2", "3", "3"])
    >>> table.many_to_one, table.one_to_one, round(table.v_measure)
    (100.0, 75.0, 80)

    Attributes:
        tags: The gold tags, commonest first.
        classes: The system's classes, commonest first.
        counts: ``[tags, classes]``.
    """

    tags: list[str]
    classes: list[str]
    counts: NDArray[np.int64]

    @classmethod
    def count(cls, gold: Iterable[str], system: Iterable[str]) -> Self:
        """Count from the tag and the class of each word."""
        gold, system = list(gold), list(system)
        rows, columns = (
            {label: i for i, (label, _) in enumerate(Counter(labels).most_common())}
            for labels in (gold, system)
        )
        counts = np.zeros((len(rows), len(columns)), np.int64)
        for (tag, induced), count in Counter(zip(gold, system, strict=True)).items():
            counts[rows[tag], columns[induced]] = count
        return cls(list(rows), list(columns), counts)

    def as_one_class(self) -> Self:
        """The baseline that puts every word in the same class."""
        return type(self)(self.tags, ["0"], self.counts.sum(axis=1, keepdims=True))

    @property
    def many_to_one_mapping(self) -> dict[str, str]:
        """Each class's commonest tag."""
        best = self.counts.argmax(axis=0)
        return {induced: self.tags[row] for induced, row in zip(self.classes, best, strict=True)}

    @property
    def one_to_one_mapping(self) -> dict[str, str]:
        """The best matching of classes to distinct tags. Some classes may be left without one."""
        return {self.classes[c]: self.tags[r] for r, c in zip(*self._matching(), strict=True)}

    @property
    def many_to_one(self) -> float:
        return self._percent(self.counts.max(axis=0).sum())

    @property
    def one_to_one(self) -> float:
        return self._percent(self.counts[self._matching()].sum())

    @property
    def v_measure(self) -> float:
        """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007).

        That is twice the mutual information of tags and classes over the sum of their entropies.
        """
        separate = _entropy(self.counts.sum(axis=1)) + _entropy(self.counts.sum(axis=0))
        information = max(0.0, separate - _entropy(self.counts))
        return 200 * information / separate if separate else 100.0

    def _matching(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        from scipy.optimize import linear_sum_assignment  # slow to import

        return linear_sum_assignment(self.counts, maximize=True)

    def _percent(self, words: np.int64) -> float:
        return 100 * int(words) / int(self.counts.sum())


def _entropy(counts: NDArray[np.int64]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
