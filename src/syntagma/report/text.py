"""Words of any script, or of any ill will, made fit to be shown."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

import regex
from wcwidth import wcswidth

LONGEST_WORD = 40

# Controls, line breaks, changes of direction that outlast the word, and what XML forbids.
# The joiners are left alone: Persian and the Indic scripts are spelt with them.
_HARMFUL = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def harmless(text: str) -> str:
    r"""Spell out the characters that would act on a display instead of appearing in it.

    >>> print(harmless("\x1b[2Jred"))
    \x1b[2Jred
    """
    return text if text.isprintable() else _HARMFUL.sub(lambda x: ascii(x[0])[1:-1], text)


def shown(word: str) -> str:
    """A word that is harmless, and short enough for a drawing."""
    return harmless(word if len(word) <= LONGEST_WORD else word[: LONGEST_WORD - 1] + "…")


def width(text: str) -> int:
    """The columns that harmless text fills in a terminal.

    >>> width("tree"), width("나무")
    (4, 4)
    """
    return max(wcswidth(text), 0)


def right_to_left(words: Iterable[str]) -> bool:
    """Whether more of the letters are written from the right than from the left."""
    text = "".join(words)
    if text.isascii():
        return False
    kinds = Counter(map(unicodedata.bidirectional, text))
    return kinds["R"] + kinds["AL"] > kinds["L"]
