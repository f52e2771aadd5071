"""A text as the prior sees it: words, their vectors and their induced classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from syntagma.corpus import Corpus, is_punctuation
from syntagma.memo import Memo
from syntagma.models import Analysis, Batch, Column
from syntagma.models.analysis import CLASS, STATE
from syntagma.vectors.algebra import Matrix, unit_rows
from syntagma.vectors.spelling import fold, lower

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

KEYS = Memo[str, str](lambda form: fold(lower(form)))


@dataclass(frozen=True, eq=False)
class Text:
    """Whole sentences, with their punctuation.

    Attributes:
        corpus: The words.
        vectors: ``[rows, dim]``.
        rows: ``[tokens]``, each token's row of ``vectors``.
        states: ``[tokens]``, fine classes.
        classes: ``[tokens]``, broad ones.
    """

    corpus: Corpus
    vectors: Matrix
    rows: Indices
    states: Indices
    classes: Indices

    @classmethod
    def of(cls, batch: Batch, analysis: Analysis) -> Self:
        assert batch.vectors is not None and batch.rows is not None
        offsets = np.r_[0, batch.layout.lengths.cumsum(0).numpy()]
        corpus = Corpus(list(batch.forms), batch.words.numpy(), offsets)
        columns = batch.vectors, batch.rows, analysis[STATE].values, analysis[CLASS].values
        return cls(corpus, *(column.numpy() for column in columns))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def keys(self) -> list[str]:
        """``[types]``, each form in lower case and folded."""
        return list(map(KEYS.__getitem__, self.corpus.forms))

    @cached_property
    def directions(self) -> Matrix:
        """``[rows, dim]``, the vectors at length one."""
        return unit_rows(self.vectors)

    @cached_property
    def sentences(self) -> Indices:
        return np.repeat(np.arange(len(self.corpus)), self.corpus.lengths)

    @cached_property
    def positions(self) -> Indices:
        return np.arange(len(self)) - self.corpus.offsets[self.sentences]

    @cached_property
    def remaining(self) -> Indices:
        """``[tokens]``, how many tokens follow each in its sentence."""
        return self.corpus.lengths[self.sentences] - 1 - self.positions

    @cached_property
    def marks(self) -> Flags:
        return np.array(list(map(is_punctuation, self.corpus.forms)))[self.corpus.words]

    @cached_property
    def spelling_codes(self) -> Indices:
        """``[3, tokens]``, equal for the same word, the same last two letters, and first two."""
        parts = self.keys, [key[-2:] for key in self.keys], [key[:2] for key in self.keys]
        return np.array([Column.of(part).values.numpy() for part in parts]).take(
            self.corpus.words, 1
        )

    def by_form(self, rows: Mapping[str, bytes], dtype: type) -> NDArray:
        """``[features, tokens]``, from the bytes of each word's row of features."""
        forms = self.corpus.forms
        table: NDArray = np.frombuffer(b"".join(map(rows.__getitem__, forms)), dtype)
        return table.reshape(len(forms), -1).T.take(self.corpus.words, 1)

    def beside(self, values: NDArray, offset: int, edge: float = 0) -> NDArray:
        """``[tokens, ...]``, the value so many tokens on, or ``edge`` beyond the sentence."""
        moved = np.concatenate([values[offset:], values[:offset]])
        moved[(self.positions < -offset) | (self.remaining < offset)] = edge
        return moved

    def in_sentence(self, values: NDArray) -> tuple[NDArray, NDArray]:
        """``[tokens]`` twice: the sums over the earlier and the later tokens of the sentence."""
        sums, offsets = np.r_[0, np.cumsum(values)], self.corpus.offsets
        start, end = sums[offsets[self.sentences]], sums[offsets[self.sentences + 1]]
        return sums[:-1] - start, end - sums[1:]
