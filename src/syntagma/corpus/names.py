"""A names file: example words for universal tags, as in ``NOUN: house water child``."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import regex

from syntagma.corpus.files import error_at, read_lines
from syntagma.corpus.sentence import UNIVERSAL_TAGS, normalize
from syntagma.errors import SyntagmaError

Names = Mapping[str, Iterable[str]]

_LINE = re.compile(r"\s*([A-Za-z]+)(?:\s*[:：]| *[\t,;])(.*)")
# A word with spaces stands in quotes; a comma or semicolon that touches a word only separates.
_WORD = regex.compile(r"""["“](\w[^"“”]*\s[^"“”]*\w)["”]|(\S+?)(?=\s|$|(?<=[,;])["“]\w)""")
_SEPARATOR = regex.compile(r"(?<=[\p{L}\p{M}])[,;，、،]+|[,;，、،]+(?=\p{L})|(?<=\d)[,;]+$")


def read_names(
    source: Names | str | os.PathLike[str], *, encoding: str = "utf-8"
) -> dict[str, list[str]]:
    """The example words of each tag, from a file or a mapping.

    >>> read_names({"noun": "house, water", "ADP": ["in", "of"]})
    {'ADP': ['in', 'of'], 'NOUN': ['house', 'water']}
    """
    found: dict[str, list[str]] = {tag: [] for tag in UNIVERSAL_TAGS}
    if isinstance(source, Mapping):
        for tag, words in source.items():
            if str(tag).upper() not in found:
                raise SyntagmaError(_unknown(tag))
            listed = _split(words, tag.upper()) if isinstance(words, str) else words
            found[tag.upper()] += map(normalize, listed)
    else:
        for number, line in enumerate(read_lines(Path(source), encoding), 1):
            if not line or line.lstrip().startswith("#"):
                continue
            if not (entry := _LINE.fullmatch(line)):
                raise error_at(Path(source), number, "write a tag, a colon and words: NOUN: house")
            if entry[1].upper() not in found:
                raise error_at(Path(source), number, _unknown(entry[1]))
            found[entry[1].upper()] += _split(entry[2], entry[1].upper())
    if not any(found.values()):
        raise SyntagmaError("the names give no example words; write lines such as NOUN: house")
    return {tag: list(dict.fromkeys(words)) for tag, words in found.items() if words}


def _split(text: str, tag: str) -> list[str]:
    words: list[str] = []
    for quoted, plain in _WORD.findall(text):
        words += [quoted] if quoted else _SEPARATOR.split(plain)
    return [word for word in words if word and (tag == "PUNCT" or word.strip(",;"))]


def _unknown(tag: str) -> str:
    return f"{tag!r} is not a universal tag; choose from {' '.join(UNIVERSAL_TAGS)}"
