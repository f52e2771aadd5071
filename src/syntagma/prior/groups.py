"""The groups that a token belongs to: its word, classes, affixes and near words."""

import unicodedata
from array import array
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from syntagma.memo import Memo
from syntagma.parts import Part
from syntagma.prior.text import KEYS, Indices, Text
from syntagma.vectors.algebra import Matrix, unit_rows

GROUPINGS = ("word", "state", "ending", "neighbourhood", "class", "short ending", "beginning")
AFFIX_WORDS = 4  # an ending or beginning counts once so many distinct words have it
NEIGHBOURHOODS = 400  # the most; a short text has fewer
_SHARPNESS = 12.0  # a word's weight in a neighbourhood falls by e^this for each unit of cosine
_COMMONEST = 20_000  # vectors that the neighbourhoods' centres are fitted to


@dataclass(eq=False)
class Groups(Part, id="word-groups"):
    """Numbers each group of each of :data:`GROUPINGS`, from 1. Number 0 is for tokens with none.

    Attributes:
        words: The keys that occur more than once, sorted.
        affixes: Endings as ``-s`` and beginnings as ``un-``, sorted.
        centres: ``[neighbourhoods, dim]``.
        states: The number of fine classes.
        classes: The number of broad ones.
    """

    words: list[str]
    affixes: list[str]
    centres: Matrix
    states: int
    classes: int

    def __post_init__(self) -> None:
        self._first_state = 1 + len(self.words) + len(self.affixes)
        self._words = {word: number for number, word in enumerate(self.words, 1)}
        self._affixes = {x: number for number, x in enumerate(self.affixes, 1 + len(self.words))}
        self._spelt = Memo(self._by_spelling)

    @classmethod
    def of(cls, text: Text, counts: Counter[str], states: int, classes: int) -> Self:
        affixes = Counter(x for key in counts for side in _affixes(key) for x in side)
        return cls(
            sorted(key for key, count in counts.items() if count > 1),
            sorted(affix for affix, count in affixes.items() if count >= AFFIX_WORDS),
            _centres(text),
            states,
            classes,
        )

    def __len__(self) -> int:
        return self._first_state + self.states + self.classes + len(self.centres)

    def __call__(self, text: Text) -> Indices:
        """``[tokens, groupings]``."""
        word, ending, short, beginning = text.by_form(self._spelt, np.int64)
        first_class = self._first_state + self.states
        nearest = (text.directions @ self.centres.T).argmax(1)[text.rows]
        state, near = self._first_state + text.states, first_class + self.classes + nearest
        return np.stack(
            [word, state, ending, near, first_class + text.classes, short, beginning], 1
        )

    def means(self, text: Text, values: NDArray, members: Indices) -> Matrix:
        """``[groups, features]``, from ``[tokens, features]`` and the tokens' groups.

        Each is shrunk towards the mean of the text. An affix or a neighbourhood is there to say
        something of rare words, so in those a common word counts for less than its tokens do.
        """
        values = np.c_[values, np.ones(len(text), np.float32)]
        damped = np.bincount(text.rows)[text.rows, None] ** np.array([0, 0, -0.8, 0, 0, -0.8, -0.8])
        damped[:, 5] *= members[:, 5] != members[:, 2]
        sums = _summed(values, members, damped, len(self))
        by_row = _summed(values, text.rows[:, None], damped[:, 2:3] ** 0.6, len(text.vectors))
        nearness = np.exp(_SHARPNESS * (self.centres @ text.directions.T - 1))
        sums[-len(self.centres) :] = nearness @ by_row / (nearness.max(1, keepdims=True) + 1e-9)
        sums[0] = 0
        return (sums[:, :-1] + values[:, :-1].mean(0)) / (sums[:, -1:] + 1)

    def _by_spelling(self, form: str) -> bytes:
        key = KEYS[form]
        ends, starts = ([0, *filter(None, map(self._affixes.get, x))] for x in _affixes(key))
        short = ends[: 2 + (len(ends) > 3)][-1]
        return array("q", [self._words.get(key, 0), ends[-1], short, starts[-1]]).tobytes()


def _affixes(key: str) -> tuple[list[str], list[str]]:
    """From the shortest. Decomposing splits a Hangul syllable, and parts accents from vowels."""
    letters = unicodedata.normalize("NFKD", key)
    sizes = range(1, min(5, len(letters) + 1))
    return ["-" + letters[-x:] for x in sizes], [letters[:x] + "-" for x in sizes[:3]]


def _summed(values: NDArray, groups: Indices, weights: NDArray, size: int) -> Matrix:
    starts = np.arange(0, groups.size + 1, groups.shape[1])
    entries = weights.astype(np.float32).ravel(), groups.ravel(), starts
    return sparse.csr_array(entries, (len(groups), size)).T @ values


def _centres(text: Text) -> Matrix:
    """Spherical k-means over the distinct words, from starts spread over the frequency ranks."""
    counts = np.bincount(text.rows)
    order = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _COMMONEST)]
    points, number = text.directions[order], min(NEIGHBOURHOODS, 1 + len(order) // 6)
    centres = points[np.unique((np.linspace(0, 1, number) ** 2 * (len(points) - 1)).astype(int))]
    for _ in range(3):
        nearest = (points @ centres.T).argmax(1)[:, None]
        centres = unit_rows(
            centres / 10 + _summed(points, nearest, np.ones(len(points)), len(centres))
        )
    return centres
