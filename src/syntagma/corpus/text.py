"""Reading plain text: running, or one sentence a line with spaces between its words."""

import io
import sys
from collections.abc import Iterable, Iterator

from syntagma.corpus.boundaries import split_sentences
from syntagma.corpus.sentence import MAX_WORDS, Sentence, normalize
from syntagma.corpus.words import split_words
from syntagma.errors import SyntagmaError


def split_text(text: str, *, tokenized: bool = False) -> Iterator[Sentence]:
    """Cut a text into sentences and words, as if it were the contents of a file.

    >>> [sentence.forms for sentence in split_text("It rains. Doesn't it?")]
    [('It', 'rains', '.'), ("Doesn't", 'it', '?')]

    Args:
        text: Running text.
        tokenized: The text has one sentence a line, and spaces between its words.
    """
    lines = (normalize(line.lstrip("\ufeff")) for line in io.StringIO(text, newline=None))
    for number, sentence in enumerate(read_text(lines, tokenized=tokenized), 1):
        check_length(sentence, "the text", number)
        yield sentence


def read_text(lines: Iterable[str], *, tokenized: bool) -> Iterator[Sentence]:
    if tokenized:
        return (Sentence(tuple(map(sys.intern, words))) for words in map(str.split, lines) if words)
    return (Sentence(split_words(text), text) for text in split_sentences(lines))


def check_length(sentence: Sentence, source: str, number: int) -> None:
    if len(sentence.forms) > MAX_WORDS:
        raise SyntagmaError(
            f"{source}, sentence {number}: {len(sentence.forms):,} words, over the limit of "
            f"{MAX_WORDS:,}; put each sentence on a line of its own"
        )
