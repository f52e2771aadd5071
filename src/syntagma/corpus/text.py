"""Reading plain text: running, or one sentence a line with spaces between its words."""

import io
import sys
from collections.abc import Iterable, Iterator

from syntagma.corpus.boundaries import split_sentences
from syntagma.corpus.sentence import MAX_WORDS, Sentence, normalize
from syntagma.corpus.words import split_words
from syntagma.errors import SyntagmaError

MAX_CHARACTERS = 10 * MAX_WORDS
"""The longest sentence of plain text that is accepted."""


def split_text(text: str, *, tokenized: bool = False) -> Iterator[Sentence]:
    """Cut a text into sentences and words, as if it were the contents of a file.

    >>> [sentence.forms for sentence in split_text("It rains. Doesn't it?")]
    [('It', 'rains', '.'), ("Doesn't", 'it', '?')]

    Args:
        text: Running text.
        tokenized: The text has one sentence a line, and spaces between its words.
    """
    lines = (normalize(line.lstrip("\ufeff")) for line in io.StringIO(text, newline=None))
    return read_text("the text", lines, tokenized=tokenized)


def read_text(source: str, lines: Iterable[str], *, tokenized: bool) -> Iterator[Sentence]:
    """Read sentences from lines in NFC; ``source`` names them in a message."""
    texts = filter(str.strip, lines) if tokenized else split_sentences(lines)
    for number, text in enumerate(texts, 1):
        if len(text) > MAX_CHARACTERS:  # known before any memory goes on its words
            raise _too_long(source, number, f"{MAX_CHARACTERS:,} characters")
        forms = tuple(map(sys.intern, text.split() if tokenized else split_words(text)))
        if len(forms) > MAX_WORDS:
            raise _too_long(source, number, f"{MAX_WORDS:,} words")
        yield Sentence(forms, None if tokenized else text)


def _too_long(source: str, number: int, limit: str) -> SyntagmaError:
    return SyntagmaError(
        f"{source}, sentence {number}: longer than the limit of {limit}; "
        "put each sentence on a line of its own"
    )
