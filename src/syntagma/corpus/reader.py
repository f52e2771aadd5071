"""Reading any input: which format a file is in, and which reader takes it."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

from syntagma.corpus.brackets import read_brackets
from syntagma.corpus.columns import read_columns
from syntagma.corpus.files import (
    TREEBANK_SUFFIXES,
    Sources,
    check_encoding,
    describe,
    error_at,
    expand,
    read_lines,
    suffix,
)
from syntagma.corpus.head_rules import HEAD_RULES, HeadRules
from syntagma.corpus.sentence import Annotated, Annotation
from syntagma.corpus.text import read_text
from syntagma.errors import SyntagmaError

FORMATS = ("conllu", "conll", "mrg", "text")

# The first row of a sentence in ten columns, or in four with a tag in capitals.
_FIRST_ROW = re.compile(r"1\t[^\t]+\t(?:(?:[^\t]+\t){4}(?:\d+|_)(?:\t[^\t]+){3}|[A-Z$]+\t\d+)")


def read(
    sources: Sources,
    *,
    format: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    head_rules: HeadRules = "paper",
) -> Iterator[Annotated]:
    """Stream the sentences of some files, each with whatever annotation its file gives it.

    Paths and options are checked at once, and contents as they are reached.

    Args:
        sources: Files, folders or pipes; ``-`` is standard input.
        format: One of ``FORMATS``, to override each file's suffix.
        tokenized: Plain text has one sentence a line, and spaces between its words.
        encoding: The encoding of every file.
        head_rules: How heads are found in bracketed trees.
    """
    if format is not None:
        check_choice("format", format, FORMATS)
    check_choice("head rules", head_rules, HEAD_RULES)
    check_encoding(encoding)
    return chain.from_iterable(
        _read_file(path, format, tokenized, encoding, head_rules) for path in expand(sources)
    )


def format_of(path: Path) -> str:
    """The format that a file's suffix declares."""
    return suffix(path)[1:] if suffix(path) in TREEBANK_SUFFIXES else "text"


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise SyntagmaError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def _read_file(
    path: Path, format: str | None, tokenized: bool, encoding: str, head_rules: HeadRules
) -> Iterator[Annotated]:
    lines = read_lines(path, encoding)
    match format or format_of(path):
        case "conllu" | "conll":
            yield from read_columns(path, lines)
        case "mrg":
            yield from read_brackets(path, lines, head_rules)
        case _:
            nothing = Annotation()
            lines = lines if format else _refusing_columns(path, lines)
            for sentence in read_text(describe(path), lines, tokenized=tokenized):
                yield sentence, nothing


def _refusing_columns(path: Path, lines: Iterable[str]) -> Iterator[str]:
    """A treebank from a pipe has no suffix, and as running text it would quietly give nonsense."""
    for number, line in enumerate(lines, 1):
        if _FIRST_ROW.fullmatch(line):
            problem = "this looks like a treebank; say which with --format conllu or --format text"
            raise error_at(path, number, problem)
        yield line
