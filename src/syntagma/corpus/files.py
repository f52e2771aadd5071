"""Opening files: folders, compression, standard streams and decoding."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from syntagma.atomic import replacing
from syntagma.corpus.sentence import normalize
from syntagma.errors import SyntagmaError

Source = str | os.PathLike[str]
Sources = Source | Iterable[Source]

STANDARD = Path("-")
"""Standard input, or standard output."""

MAX_LINE = 10_000_000
"""The longest line that is accepted, in characters: several novels."""

TREEBANK_SUFFIXES = (".conllu", ".conll", ".mrg")

_COMPRESSIONS: dict[str, Any] = {
    # With no name and no time in its header, the same content gives the same bytes.
    ".gz": lambda raw, mode: gzip.GzipFile("", mode, compresslevel=6, fileobj=raw, mtime=0),
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
}
_PAPERWORK = {
    "changelog",
    "contributing",
    "copying",
    "eval",
    "licence",
    "license",
    "readme",
    "stats",
}


def suffix(path: Path) -> str:
    """The suffix that tells the format: in lower case, and beneath any compression.

    >>> suffix(Path("TRAIN.CONLLU.GZ"))
    '.conllu'
    """
    return _uncompressed(path).suffix.lower()


def describe(path: Path) -> str:
    """How a message names an input."""
    return "standard input" if path == STANDARD else str(path)


def error_at(path: Path, line: int, problem: str) -> SyntagmaError:
    return SyntagmaError(f"{describe(path)}, line {line}: {problem}")


def expand(sources: Sources) -> list[Path]:
    """List the files that ``sources`` stand for.

    A folder stands for its files, at any depth and in name order. Hidden files are left out, and
    so are a treebank's paperwork (such as its licence) and the plain-text copies beside it.
    """
    paths = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        path = Path(source)
        with _blaming(path):
            if path != STANDARD and (source == "" or not path.exists()):
                raise SyntagmaError(f"cannot read {str(source)!r}: no such file or folder")
            paths += _contents(path) if path != STANDARD and path.is_dir() else [path]
    return paths


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """Open a file's bytes, decompressed according to its suffix."""
    with _blaming(path), ExitStack() as stack:
        stream = sys.stdin.buffer if path == STANDARD else stack.enter_context(path.open("rb"))
        if compression := _COMPRESSIONS.get(path.suffix.lower()):
            stream = stack.enter_context(compression(stream, "rb"))
        yield stream


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Open a file for bytes, compressed according to its suffix, and written atomically."""
    if path == STANDARD:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with replacing(path) as temporary, ExitStack() as stack:
        # The temporary file is empty, and /dev/stdout may be a log that must not be cut short.
        stream = stack.enter_context(temporary.open("ab"))
        if compression := _COMPRESSIONS.get(path.suffix.lower()):
            stream = stack.enter_context(compression(stream, "wb"))
        yield stream


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Read lines in NFC, with no byte-order mark and no trailing space or line end."""
    check_encoding(encoding)
    with reading(path) as stream:
        # Bad bytes pass as surrogates, so that the complaint can name their very line.
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        number = 0
        try:
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 2), ""), 1):
                if len(line) > MAX_LINE + 1:
                    problem = f"longer than the limit of {MAX_LINE:,} characters; add line breaks"
                    raise error_at(path, number, problem)
                try:
                    line = normalize(line.lstrip("\ufeff").rstrip())
                except SyntagmaError:
                    raise _not_text(path, number, encoding) from None
                if "\0" in line:
                    problem = "a NUL byte is not text; remove it or, for UTF-16, use --encoding"
                    raise error_at(path, number, problem)
                yield line
        except UnicodeError:
            raise _not_text(path, number + 1, encoding) from None
        finally:
            if not text.closed:
                text.detach()  # or else it would close standard input


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise SyntagmaError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None


def _not_text(path: Path, line: int, encoding: str) -> SyntagmaError:
    return error_at(
        path, line, f"not {encoding} text; give its encoding with --encoding (cp1252, utf-16, ...)"
    )


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SyntagmaError(f"cannot read {describe(path)}: {reason}") from error


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSIONS else path


def _contents(folder: Path) -> list[Path]:
    paths = list(_walk(folder))
    treebank = {
        _uncompressed(path).with_suffix("") for path in paths if suffix(path) in TREEBANK_SUFFIXES
    }

    def is_paperwork(path: Path) -> bool:
        stem = _uncompressed(path).with_suffix("")
        return stem in treebank or stem.name.lower() in _PAPERWORK

    if not paths:
        raise SyntagmaError(f"cannot read {folder}: the folder holds no files")
    if treebank:
        return [p for p in paths if suffix(p) in TREEBANK_SUFFIXES or not is_paperwork(p)]
    return paths


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link upwards never ends
            yield from _walk(path)
