"""Vectors for word classes, from the text alone and with nothing left to chance.

A word is first described by the words beside it (Schütze 1995), and then, over and over, by the
mean vectors of those words (Lamar et al. 2010). After each round a rare word, of whose contexts
little is known, is drawn towards what its spelling suggests.
"""

from collections.abc import Iterable, Sequence

import numpy as np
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
from syntagma.vectors.neighbours import Neighbours, count_neighbours
from syntagma.vectors.spelling import (
    SHAPES,
    Speller,
    Spellings,
    lower,
    paradigms,
    shape,
    shared,
    suffixes,
)
from syntagma.vectors.word_vectors import WordVectors

_CONTEXTS = 5000
_OFFSETS = {-2: 0.4, -1: 1.0, 1: 1.0, 2: 0.4}  # and the weight of the neighbours at each


def build_vectors(
    corpus: Corpus,
    extra: Iterable[Sequence[str]] = (),
    *,
    dim: int = 40,
    rounds: int = 3,
    shrinkage: float = 6.0,
    paradigm_weight: float = 0.3,
) -> WordVectors:
    """Build vectors in which words of a class lie close together.

    Args:
        corpus: The text that the vectors are for.
        extra: More sentences, which are streamed twice.
        dim: The length of a vector; a very short text gives fewer dimensions.
        rounds: How many times to describe each word by its neighbours' vectors.
        shrinkage: How many occurrences a word's spelling is worth.
        paradigm_weight: The weight of the other endings that a rare word's stem takes.
    """
    neighbours = count_neighbours(corpus, extra, reach=max(_OFFSETS))
    keys, counts = neighbours.keys, neighbours.counts
    spellings = Spellings(keys)
    trust = (counts / (counts + shrinkage))[:, None]
    # Marks are few, frequent and unlike all else, so they would take the leading axes.
    importance = neighbours.own ** np.float32(0.7)
    importance[[is_punctuation(key) for key in keys]] *= 0.01

    def condense(blocks: list[Matrix], whitening: float) -> tuple[Matrix, Speller]:
        vectors = principal_components(np.hstack(blocks), importance, dim, whitening)
        vectors = vectors @ rotation(vectors.shape[1])  # so that no axis is special
        speller, guesses = spellings.fit(vectors, np.sqrt(np.minimum(counts, 3)))
        return unit_rows(trust * vectors + (1 - trust) * guesses), speller

    contexts = _contexts(neighbours)
    shapes = indicators(map(shape, keys), {name: column for column, name in enumerate(SHAPES)})
    stems = truncated_svd(unit_rows(shared(paradigms(keys), 8)[1]), np.ones_like(counts), 16)
    written = [shapes.toarray(), paradigm_weight * stems * (20 / (20 + counts))[:, None]]
    vectors, speller = condense([contexts, *written], 0.5)
    company = [weight * _shares(neighbours.at[offset]) for offset, weight in _OFFSETS.items()]
    for left in reversed(range(rounds)):
        around = np.pad(vectors, (0, 1))
        around[-1, -1] = 1  # the sentence's edge has an axis of its own
        blocks = [0.3 * contexts, *(shares @ around for shares in company), *written]
        vectors, speller = condense(blocks, 0.5 if left else 0.3)
    length = vectors.shape[1] ** 0.5  # which gives each dimension a variance of about one
    return WordVectors(keys, length * vectors, speller, neighbours.usage, length)


def _contexts(neighbours: Neighbours) -> Matrix:
    """``[words, 64]``, from the words and the endings on each side of a word, and its own."""
    keys = neighbours.keys
    words = shared([[lower(key)] for key in keys] + [[""]], least=1)[1]
    endings = shared([suffixes(key, 3) for key in keys] + [[]])[1]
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
    roots = counts.sqrt()
    return sparse.diags_array(1 / np.maximum(roots.sum(axis=1), 1)) @ roots
