"""Reading and writing word vectors: word2vec text and binary, GloVe and fastText."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from syntagma.corpus.files import (
    Source,
    check_encoding,
    describe,
    error_at,
    read_lines,
    reading,
    suffix,
    writing,
)
from syntagma.corpus.sentence import normalize
from syntagma.errors import SyntagmaError
from syntagma.vectors.trained import gensim_models

MAX_DIM = 100_000

_Rows = Iterator[tuple[str, NDArray[np.float32]]]
_Wanted = Callable[[int, str], bool]
"""Whether to parse a row, given its index and its word up to the first space."""

_HEADER = re.compile(r"\s*([0-9]{1,12})\s+([0-9]{1,12})\s*")
_STRAY_NUMBER = re.compile(r"\s-?\d\.\d{3,}(e-?\d+)?$")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_LONGEST_WORD = 10_000  # bytes, in a binary file


def read_vectors(
    path: Source,
    keep: Collection[str] | None = None,
    *,
    commonest: int = 0,
    encoding: str = "utf-8",
) -> tuple[list[str], NDArray[np.float32]]:
    """Read the vectors that are needed from a file of any size.

    A ``.bin`` file is binary word2vec or a fastText model, and anything else is text, with or
    without a header. Of a repeated word the first row counts.

    Args:
        path: The file, which may be compressed.
        keep: The words to read, along with their lower-case forms; None reads all. A fastText
            model builds a vector from its spelling for any that it lacks.
        commonest: How many of the first rows to read as well. These files list words by frequency.
        encoding: The encoding of the words.

    Returns:
        The words, in the file's order, and their vectors ``[words, dim]``.
    """
    path = Path(path)
    check_encoding(encoding)
    words = {variant for word in keep or () for variant in (word, word.lower())}
    openings = {_opening(word) for word in words}

    def may_want(index: int, opening: str) -> bool:
        return keep is None or index < commonest or opening in openings

    if suffix(path) == ".bin":
        rows = _read_bin(path, encoding, may_want, words)
    else:
        rows = _read_text(path, encoding, may_want)
    vectors: dict[str, NDArray[np.float32]] = {}
    for index, (word, vector) in enumerate(rows):
        if keep is None or index < commonest or word in words:
            vectors.setdefault(word, vector)
    if not vectors:
        raise SyntagmaError(
            f"{describe(path)} has no vector for any word of the text; "
            "is it a file of word vectors, for this language?"
        )
    return list(vectors), np.stack(list(vectors.values()))


def write_vectors(path: Source, forms: Sequence[str], matrix: NDArray[np.floating]) -> None:
    """Write vectors ``[words, dim]`` atomically in word2vec's format: binary if ``.bin``."""
    path = Path(path)
    binary = suffix(path) == ".bin"
    if binary and (spaced := next((form for form in forms if " " in form), None)):
        raise SyntagmaError(f"a .bin file cannot hold the space in {spaced!r}; write .vec instead")
    numbers = " ".join(["%.9g"] * matrix.shape[1])  # enough digits for any float32
    with writing(path) as stream:
        stream.write(f"{len(forms)} {matrix.shape[1]}\n".encode())
        for form, row in zip(forms, matrix.astype("<f4", copy=False), strict=True):
            values = row.tobytes() if binary else (numbers % tuple(row.tolist())).encode()
            stream.write(b"%s %s\n" % (form.encode(), values))


def _opening(text: str) -> str:
    return text.split(maxsplit=1)[0] if text.strip() else ""


def _read_text(path: Path, encoding: str, wanted: _Wanted) -> _Rows:
    lines = ((number, line) for number, line in enumerate(read_lines(path, encoding), 1) if line)
    first = list(islice(lines, 20))
    header = _HEADER.fullmatch(first[0][1]) if first else None
    first = first[1:] if header else first
    if not first:
        raise SyntagmaError(f"{describe(path)} is empty; it holds no vectors")
    # A word may hold spaces and end in a number, so no single row settles the dimension.
    widths = Counter(_count_numbers(line) for _, line in first)
    dim = max(widths, key=lambda width: (widths[width], -width))
    if header and int(header[2]) in widths:
        dim = int(header[2])
    elif header and dim:
        raise error_at(path, first[0][0], f"rows have {dim} numbers; the header says {header[2]}")
    if not 0 < dim <= MAX_DIM:
        problem = "expected a word and then its numbers, such as 0.25, with spaces between them"
        raise error_at(path, first[0][0], problem)

    for index, (number, line) in enumerate(chain(first, lines)):
        if not wanted(index, _opening(line)):
            continue
        word, *values = line.rsplit(maxsplit=dim)
        if len(values) == dim - 1 and line[0].isspace():
            continue  # the word is itself a space, such as the no-break space
        try:
            if len(values) != dim or _STRAY_NUMBER.search(word):
                raise ValueError
            with np.errstate(over="ignore"):
                vector = np.array(values, np.float32)
        except ValueError:
            problem = f"expected a word and {dim} numbers, as in the other rows; mend or remove it"
            raise error_at(path, number, problem) from None
        yield word.strip(), _finite(vector, word, f"{describe(path)}, line {number}")


def _count_numbers(line: str) -> int:
    """How many numbers end a line, after at least one other field."""
    count = 0
    for field in reversed(line.rsplit(maxsplit=MAX_DIM + 1)[1:]):
        try:
            float(field)
        except ValueError:
            break
        count += 1
    return count


def _read_bin(path: Path, encoding: str, wanted: _Wanted, words: Collection[str]) -> _Rows:
    with reading(path) as stream:
        header = stream.readline(50)
        if header.startswith(_FASTTEXT_MAGIC):
            rows = _read_fasttext(path, encoding, wanted, words)
        else:
            rows = _read_word2vec(path, stream, header, encoding, wanted)
        for word, vector in rows:
            yield word, _finite(vector, word, str(path))


def _read_word2vec(
    path: Path, stream: BinaryIO, header: bytes, encoding: str, wanted: _Wanted
) -> _Rows:
    damaged = SyntagmaError(
        f"{path} is not a whole file of binary word2vec vectors; if it is text, name it .vec"
    )
    shape = _HEADER.fullmatch(header.decode("latin-1"))
    if not shape or not 0 < int(shape[2]) <= MAX_DIM:
        raise damaged
    size = 4 * int(shape[2])
    buffer, start = b"", 0
    for index in range(int(shape[1])):
        if len(buffer) - start <= _LONGEST_WORD + size:
            buffer, start = buffer[start:] + stream.read(1 << 20), 0
        space = buffer.find(b" ", start, start + _LONGEST_WORD)
        if space < 0 or space + 1 + size > len(buffer):
            raise damaged
        try:
            word = normalize(buffer[start:space].lstrip(b"\n").decode(encoding))
        except UnicodeError:
            raise SyntagmaError(
                f"{path}: word {index + 1} is not {encoding}; give its encoding with --encoding"
            ) from None
        start = space + 1 + size
        if word and wanted(index, _opening(word)):
            yield word, np.frombuffer(buffer[space + 1 : start], "<f4")
    if buffer[start:].strip():
        raise damaged


def _read_fasttext(path: Path, encoding: str, wanted: _Wanted, words: Collection[str]) -> _Rows:
    fasttext = gensim_models("reading a fastText model").fasttext
    try:
        model = fasttext.load_facebook_vectors(str(path.absolute()), encoding)
    except Exception as error:  # gensim has no error of its own for a damaged file
        raise SyntagmaError(
            f"cannot read {path} as a fastText model ({error!r:.80}); try its .vec file"
        ) from error
    for index, word in enumerate(model.index_to_key):
        if wanted(index, _opening(composed := normalize(word))):
            yield composed, model.vectors[index]
    if model.bucket:
        for word in sorted(word for word in words if word not in model.key_to_index):
            yield word, model[word]


def _finite(vector: NDArray[np.float32], word: str, place: str) -> NDArray[np.float32]:
    if not np.isfinite(vector).all():
        raise SyntagmaError(f"{place}: the vector of {word!r:.40} holds NaN or infinity; remove it")
    return vector
