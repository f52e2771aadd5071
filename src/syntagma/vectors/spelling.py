"""What a word's characters say about it: its shape, its affixes and its stems."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import ceil
from typing import Literal

import numpy as np
import regex
from scipy import sparse

from syntagma.corpus import Corpus, is_punctuation
from syntagma.corpus.characters import SEPARATORS
from syntagma.corpus.corpus import sorting
from syntagma.parts import Part
from syntagma.vectors.algebra import Matrix, indicators, ridge

SHAPES = ("capital", "digit", "hyphen", "symbol", "mark")

_DIGITS = re.compile(r"\d+")
# A digit after a letter is a tone ("ni13"), and a lone one before a letter is a letter ("7ik").
_SPELT_DIGIT = regex.compile(r"[\p{L}\p{M}\p{Co}]\d|^\W*[1-9]['’]?[\p{Latin}\p{Cyrillic}]")
_UNSEEN = regex.compile(rf"[\xad\u0640\u2060\ufeff\p{{Bidi_Control}}]|(?<=\w)[{SEPARATORS}]$")
_LIGATURES = re.compile("[Ĳĳ\ufb00-\ufdef\ufe80-\ufefc]+")  # and Arabic letters' joined shapes
_LONGEST_SUFFIX, _LONGEST_PREFIX = 4, 3

Folding = Literal["numbers", "digits"]
"""Which digits lose their value. Models of format 1 fold all of them, and nothing else."""
_LONGEST_STEMMED = 100  # a word's stems take space quadratic in its length


def fold(form: str, folding: Folding = "numbers") -> str:
    """A word without what makes no other word of it: its typography, and a number's value.

    >>> [fold(form) for form in ("1,250th", "ni13", "7ik", "ﬁsher\\xadmen")]
    ['0,0th', 'ni13', '7ik', 'fishermen']
    """
    if form.isascii() and form.isalpha():  # the usual case, for speed
        return form
    form = untypeset(form) if folding == "numbers" else form
    return fold_digits(form) if _has_number(form, folding) else form


def untypeset(form: str) -> str:
    """A word with its ligatures opened, and with no soft hyphen, direction mark or separator."""
    if form.isascii():
        return form
    form = _UNSEEN.sub("", form) or form
    return _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), form)


def untypeset_corpus(corpus: Corpus) -> Corpus:
    """The same sentences, in which words that differ only in typography are one."""
    plain = Corpus.from_sentences([list(map(untypeset, corpus.forms))])
    return Corpus(plain.forms, plain.words[corpus.words], corpus.offsets)


def fold_digits(form: str) -> str:
    return _DIGITS.sub("0", form)


def _has_number(form: str, folding: Folding) -> bool:
    return bool(_DIGITS.search(form)) and (folding == "digits" or not _SPELT_DIGIT.search(form))


def lower(form: str) -> str:
    return form.replace("İ", "i").lower()  # str.lower would keep the dot as a second character


def shape(form: str, folding: Folding = "numbers") -> list[str]:
    """Those of :data:`SHAPES` that a word has.

    >>> shape("B-52"), shape("?")
    (['capital', 'digit', 'hyphen'], ['symbol', 'mark'])
    """
    symbol = not any(map(str.isalnum, form))
    number = _has_number(form, folding)
    has = form[:1].isupper(), number, "-" in form[1:-1], symbol, is_punctuation(form)
    return [name for name, present in zip(SHAPES, has, strict=True) if present]


def suffixes(form: str, longest: int = _LONGEST_SUFFIX) -> list[str]:
    letters = _letters(form)
    return ["-" + letters[-size:] for size in range(1, min(longest + 1, len(letters)))]


def features(form: str, folding: Folding = "numbers") -> list[str]:
    """
    >>> features("Cats")
    ['capital', '-s', '-ts', '-ats', '^c', '^ca', '^cat']
    """
    form = fold(form, folding)
    letters = _letters(form)
    prefixes = ["^" + letters[:size] for size in range(1, min(_LONGEST_PREFIX + 1, len(letters)))]
    return shape(form, folding) + suffixes(form) + prefixes


def stems(form: str) -> list[str]:
    """The beginnings that hold about two thirds of a word or more; of a very long one, itself.

    >>> stems("Walked")
    ['walk', 'walke', 'walked']
    """
    letters = _letters(form)
    if len(letters) > _LONGEST_STEMMED:
        return [letters]
    return [letters[:cut] for cut in range(max(2, ceil(0.65 * len(letters))), len(letters) + 1)]


def shared(rows: Sequence[Sequence[str]], least: int = 2) -> tuple[list[str], sparse.csr_array]:
    """The names that occur in ``least`` rows or more, and ``[rows, names]`` indicators of them."""
    names = [name for name, count in Counter(chain(*rows)).items() if count >= least]
    return names, indicators(rows, {name: column for column, name in enumerate(names)})


def _letters(form: str) -> str:
    """Decomposing splits a Hangul syllable into letters, and parts a vowel from its accents."""
    return unicodedata.normalize("NFKD", lower(form))


class Speller(Part, id="speller"):
    """Guesses a word's vector as a mean plus a term for each of its :func:`features`.

    Args:
        names: The features.
        effects: ``[features, dim]``.
        mean: ``[dim]``.
        folding: How the words were folded that it learnt from.
    """

    def __init__(
        self, names: list[str], effects: Matrix, mean: Matrix, folding: Folding = "digits"
    ) -> None:
        order = sorting(names)
        self.names, self.effects = [names[row] for row in order], effects[order]
        self.mean, self.folding = mean, folding
        self._columns = {name: column for column, name in enumerate(self.names)}

    def __call__(self, forms: Sequence[str]) -> Matrix:
        """``[forms, dim]``; no row depends on another, even in its last bit."""
        present = indicators((features(form, self.folding) for form in forms), self._columns)
        return self.mean + present @ self.effects


class Spellings:
    """The features of a vocabulary, from which to fit a :class:`Speller` to any vectors of it."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.names, self.present = shared([features(form) for form in forms])

    def fit(self, vectors: Matrix, weights: Matrix, penalty: float = 8.0) -> tuple[Speller, Matrix]:
        """A speller, and its ``[words, dim]`` guesses for the vocabulary."""
        mean = np.average(vectors, axis=0, weights=weights)
        effects = ridge(self.present, vectors - mean, weights, penalty)
        return Speller(self.names, effects, mean, "numbers"), mean + self.present @ effects
