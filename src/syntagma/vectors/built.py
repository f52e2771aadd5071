"""Vectors for word classes, from the text alone and with nothing left to chance.

A word is first described by the words beside it (Schütze 1995), and then, over and over, by the
mean vectors of those words (Lamar et al. 2010). After each round a rare word, of whose contexts
little is known, is drawn towards what its spelling suggests.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from syntagma.corpus import Corpus, is_punctuation
from syntagma.vectors.algebra import (
    Matrix,
    indicators,
    principal_components,
    rotation,
    truncated_svd,
    unit_rows,
)
from syntagma.vectors.keys import firsts
from syntagma.vectors.neighbours import Neighbours, count_neighbours
from syntagma.vectors.spelling import SHAPES, Speller, Spellings, lower, shape, shared, suffixes
from syntagma.vectors.word_vectors import WordVectors

_CONTEXTS = 5000
_OFFSETS = {-2: 0.4, -1: 1.0, 1: 1.0, 2: 0.4}  # and the weight of the neighbours at each
_TRIPLES = 300_000  # the most tokens that are examined for coordination


def build_vectors(
    corpus: Corpus,
    extra: Iterable[Sequence[str]] = (),
    *,
    dim: int = 48,
    rounds: int = 3,
    shrinkage: float = 10.0,
    suffix_weight: float = 0.25,
    coordination_weight: float = 1.0,
) -> WordVectors:
    """Build vectors in which words of a class lie close together.

    Args:
        corpus: The text that the vectors are for.
        extra: More sentences, which are streamed twice.
        dim: The length of a vector; a very short text gives fewer dimensions.
        rounds: How many times to describe each word by its neighbours' vectors.
        shrinkage: How many occurrences a word's spelling is worth.
        suffix_weight: The weight of a common word's own ending.
        coordination_weight: The weight of how alike the two words around a word are.
    """
    neighbours = count_neighbours(corpus, extra, reach=max(_OFFSETS))
    keys, counts = neighbours.keys, neighbours.counts
    spellings = Spellings(keys)
    trust = (counts / (counts + shrinkage))[:, None]
    marks = np.array([is_punctuation(key) for key in keys])
    # Marks are few, frequent and unlike all else, so they would take the leading axes.
    importance = neighbours.own ** np.float32(0.7)
    importance[marks] *= 0.01

    def condense(blocks: list[Matrix], whitening: float) -> tuple[Matrix, Speller]:
        vectors = principal_components(np.hstack(blocks), importance, dim, whitening)
        vectors = vectors @ rotation(vectors.shape[1])  # so that no axis is special
        speller, guesses = spellings.fit(vectors, np.sqrt(np.minimum(counts, 20)))
        return unit_rows(trust * vectors + (1 - trust) * guesses), speller

    endings = shared([suffixes(key, 3) for key in keys] + [[]])[1]
    contexts = _contexts(neighbours, endings)
    shapes = indicators(map(shape, keys), {name: column for column, name in enumerate(SHAPES)})
    ends = truncated_svd(unit_rows(endings[:-1]), np.sqrt(neighbours.own), 24)
    # A rare word's ending reaches it through the guess.
    written = [shapes.toarray(), suffix_weight * ends * trust]
    vectors, speller = condense([contexts, *written], 0.5)
    company = [weight * _shares(neighbours.at[offset]) for offset, weight in _OFFSETS.items()]
    for left in reversed(range(rounds)):
        around = np.pad(vectors, (0, 1))
        around[-1, -1] = 1  # the sentence's edge has an axis of its own
        blocks = [0.3 * contexts, *(shares @ around for shares in company), *written]
        if not left:
            blocks.append(coordination_weight * coordination(neighbours.text, vectors, marks))
        vectors, speller = condense(blocks, 0.5 if left else 0.3)
    length = vectors.shape[1] ** 0.5  # which gives each dimension a variance of about one
    return WordVectors(keys, length * vectors, speller, neighbours.usage, length)


def coordination(text: Corpus, vectors: Matrix, marks: NDArray[np.bool_]) -> Matrix:
    """``[words, 1]``, from 0 to 1: how far a word's right neighbour takes after its left one.

    Each side alone makes "and" look like a preposition. What sets it apart is the covariance of the
    two: it has a noun after a noun, and a verb after a verb.
    """
    words = text.words
    starts = firsts(text)
    middle = 1 + np.flatnonzero(~(starts[1:-1] | starts[2:] | marks[words[:-2]] | marks[words[2:]]))
    middle = middle[:: 1 + len(middle) // _TRIPLES]
    left, right = vectors[words[middle - 1]], vectors[words[middle + 1]]
    places = words[middle], np.arange(len(middle))
    by_word = sparse.csr_array(
        (np.ones(len(middle), np.float32), places), (len(marks), len(middle))
    )
    counts, together = by_word.sum(axis=1), by_word @ (left * right).sum(1)
    apart = (((by_word @ left) * (by_word @ right)).sum(1) - together) / np.maximum(counts - 1, 1)
    covariance = (together - apart) / (counts + 30) * ((counts > 1) & ~marks)
    strongest = max(covariance[np.argsort(-counts, kind="stable")[:30]].max(), 0.08)
    return np.square(np.clip(covariance / strongest, 0, 1))[:, None]


def _contexts(neighbours: Neighbours, endings: sparse.csr_array) -> Matrix:
    """``[words, 64]``, from the words and the endings on each side of a word, and its own."""
    words = shared([[lower(key)] for key in neighbours.keys] + [[""]], least=1)[1]
    blocks = [0.25 * unit_rows(endings[:-1])]
    for side in neighbours.at[-1], neighbours.at[1]:
        blocks += [_profiles(side @ words), 0.6 * _profiles(side @ endings)]
    return truncated_svd(sparse.hstack(blocks, "csr"), np.sqrt(neighbours.counts), 64)


def _profiles(counts: sparse.csr_array) -> sparse.csr_array:
    """Counts of the commonest contexts, with their variance evened out (Stratos et al. 2015)."""
    totals = counts.sum(axis=0)
    kept = np.argsort(-totals, kind="stable")[: min(_CONTEXTS, (totals > 1).sum())]
    return unit_rows(counts[:, kept].sqrt() * totals[kept] ** -0.25)


def _shares(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows that sum to one. The roots keep a fixed phrase from swamping a word's other uses."""
    roots = counts.power(0.3)
    return sparse.diags_array(1 / np.maximum(roots.sum(axis=1), 1)) @ roots
