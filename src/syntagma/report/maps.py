"""The map of words, before and after a model's projection."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from syntagma.corpus import is_punctuation
from syntagma.learning.outcome import Outcome
from syntagma.models.stages.lexicon import Lexicon
from syntagma.parallel.cores import spread
from syntagma.report.text import shown
from syntagma.report.tsne import tsne
from syntagma.vectors import WordVectors
from syntagma.vectors.algebra import unit_rows

_NEIGHBOURS = 8
_FEWEST, _MOST = 5, 3000  # words on a map
_OTHERS = 30_000


class Space(NamedTuple):
    """The words in one space of vectors.

    Attributes:
        title: Which space it is.
        places: ``[words, 2]``, between 0 and 1.
        neighbours: ``[words, count]``, the nearest words by cosine in the space itself.
        hosts: ``[others]``, for each word that is not drawn, the nearest that is.
    """

    title: str
    places: NDArray[np.float64]
    neighbours: NDArray[np.int64]
    hosts: NDArray[np.int64]


class WordMap(NamedTuple):
    """Words, commonest first, each with its count and the number of its commonest tag.

    ``others`` are words that are not drawn, but can be looked for.
    """

    forms: list[str]
    counts: list[int]
    tags: list[int]
    labels: list[str]
    spaces: list[Space]
    others: list[str]


def word_map(outcome: Outcome, lexicon: Lexicon) -> WordMap | None:
    """Map a lexicon's commonest words, unless there are no vectors or too few words."""
    if outcome.pipeline.vectors is None:
        return None
    # The cost grows with the square of the words on the map, and so keeps in step with the text.
    size = min(max(5 * math.isqrt(lexicon.counts.sum()), 200), _MOST)
    words = list(islice(_distinct_words(lexicon, outcome.pipeline.vectors), size))
    if len(words) < _FEWEST:
        return None
    forms = [lexicon.forms[word] for word in words]
    rest = np.argsort(-lexicon.frequencies, kind="stable")
    others = [lexicon.forms[word] for word in rest[~np.isin(rest, words)][:_OTHERS]]
    before, after = (outcome.vectors(forms + others, latent) for latent in (False, True))
    matrices = {"Before the projection": before, "After the projection": after}
    if np.array_equal(before, after):
        matrices = {"Word vectors": before}
    commonest = np.zeros(len(lexicon.forms), np.int64)
    rising = lexicon.counts.argsort(kind="stable")  # the last assignment to a word stands
    commonest[lexicon.words[rising]] = lexicon.tags[rising]
    return WordMap(
        list(map(shown, forms)),
        lexicon.frequencies[words].tolist(),
        commonest[words].tolist(),
        lexicon.labels,
        spread(lambda item: _space(*item, len(forms)), matrices.items()),
        list(map(shown, others)),
    )


def _distinct_words(lexicon: Lexicon, vectors: WordVectors) -> Iterator[int]:
    """Commonest first, less punctuation and spellings that share an earlier word's vector.

    "The" is left out where "the" is commoner: its vector is that of a capital inside a sentence,
    which is seldom what it stood for. A rare "paris" does not displace "Paris".
    """
    seen, earlier = set(), set()
    for word in np.argsort(-lexicon.frequencies, kind="stable").tolist():
        form = lexicon.forms[word]
        earlier.add(form)
        if is_punctuation(form) or (form.istitle() and form.lower() in earlier):
            continue
        if (key := vectors.key(form)) not in seen:
            seen.add(key)
            yield word


def _space(title: str, matrix: NDArray[np.float32], drawn: int) -> Space:
    directions, others = np.split(unit_rows(matrix).astype(np.float32), [drawn])
    blocks = np.array_split(others, len(others) // 2000 + 1)
    hosts = np.concatenate([(block @ directions.T).argmax(axis=1) for block in blocks])
    distances = -directions @ directions.T
    np.fill_diagonal(distances, np.inf)
    count = min(_NEIGHBOURS, drawn - 1)
    neighbours = distances.argpartition(range(count), axis=1)[:, :count].copy()
    places = tsne(directions).astype(np.float64)
    places -= places.min(axis=0)
    return Space(title, places / places.max(axis=0).clip(min=1e-12), neighbours, hosts)
