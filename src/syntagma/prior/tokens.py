"""What the network reads of one token: its shape, its place, and how it fits its neighbours."""

from array import array
from collections.abc import Mapping
from functools import partial
from math import log

import numpy as np
import regex
from numpy.typing import NDArray

from syntagma.memo import Memo
from syntagma.prior.text import KEYS, Text

# One group for each kind of mark, by its Unicode properties.
_MARK = regex.compile(
    r"([?؟፧？])|(\p{Sentence_Terminal})|([,،、，፣՝])|(\p{Terminal_Punctuation})"
    r"|(\p{Quotation_Mark}|`)|(\p{Ps})|(\p{Pe})|(\p{Pd})"
)
_INNER_SIGN = regex.compile(r"\w[^\w\p{M}]+\w")
_AFFIX = 4  # the most letters in an affix
_STEM = 2  # and the fewest in a stem

Features = dict[str, NDArray]

SHAPES = (
    *("count", "letters", "one letter", "two letters", "capital", "upper", "digit", "number"),
    *("symbol", "inner sign", "has suffix", "has prefix", "base count", "compound"),
    *("question", "stop", "comma", "pause", "quote", "opening", "closing", "dash"),
)


def word_shapes(counts: Mapping[str, int]) -> Memo[str, bytes]:
    """Each word's :data:`SHAPES`, in a text whose keys occur so often."""
    return Memo(partial(_shape, counts))


def token_features(text: Text, shapes: Mapping[str, bytes], association: NDArray) -> Features:
    """``[tokens]`` values of about unit size, by name.

    Args:
        text: Any sentences.
        shapes: From :func:`word_shapes`, for the text that the statistics are of.
        association: ``[2, states + 1, states + 1]``, from :func:`state_association`.
    """
    found = dict(zip(SHAPES, text.by_form(shapes, np.float32), strict=True))
    words = ~text.marks
    earlier, later = text.in_sentence(words)
    found |= {
        "mark": text.marks,
        "rare": found["count"] == 0,
        "first": words & (earlier == 0),
        "second": words & (earlier == 1),
        "next to last": words & (later == 1),
        "last": words & (later == 0),
        "opens": text.beside(text.marks, -1, True),
        "closes": text.beside(text.marks, 1, True),
        "place": (earlier - later) / (earlier + later + 1),
        "sentence length": np.log((earlier + later + 1) / 10),
        "name": found["capital"] * (earlier > 0),
    }
    return found | _fit(text, association)


def state_association(text: Text, states: int) -> NDArray[np.float32]:
    """``[2, states + 1, states + 1]``: the mutual information of states one and two tokens apart.

    The last state is the sentence's edge.
    """
    size, tables = states + 1, []
    padded = np.insert(text.states, text.corpus.offsets, states)
    for gap in 1, 2:
        codes = padded[:-gap] * size + padded[gap:]
        pairs = np.bincount(codes, minlength=size**2).reshape(size, size)
        expected = pairs.sum(1, keepdims=True) * pairs.sum(0) / max(len(codes), 1)
        tables.append(np.log((pairs + 1) / (expected + 1)))
    return np.array(tables, np.float32)


def _shape(counts: Mapping[str, int], form: str) -> bytes:
    size = len(key := KEYS[form])
    cuts = range(1, min(_AFFIX, size - _STEM) + 1)
    base = max([counts.get(key[:-cut], 0) for cut in cuts], default=0)
    prefixed = any(key[cut:] in counts for cut in cuts)
    compound = any(key[cut:] in counts for cut in range(_AFFIX + 1, min(size - 3, 12)))
    symbol, kinds = not any(map(str.isalnum, key)), [0.0] * _MARK.groups
    if symbol and (mark := _MARK.match(key)) and mark.lastindex:
        kinds[mark.lastindex - 1] = 1
    values = [
        *(log(counts.get(key, 1)) / 2, log(size), size == 1, size == 2),
        *(form[0].isupper(), size > 1 and form.isupper(), "0" in key, key[0] == "0", symbol),
        not key.isalpha() and bool(_INNER_SIGN.search(key)),
        *(base > 0, prefixed, log(base + 1) / 2, compound, *kinds),
    ]
    return array("f", values).tobytes()


def _fit(text: Text, association: NDArray) -> Features:
    edge, (adjacent, skipping) = association.shape[1] - 1, association
    state, directions = text.states, text.directions[text.rows]
    before, after = (text.beside(state, side, edge) for side in (-1, 1))
    following = text.beside(directions, 1)
    like_next = np.einsum("ij,ij->i", directions, following)
    found = {
        "like previous": 3 * text.beside(like_next, -1),
        "like next": 3 * like_next,
        "neighbours alike": 3 * np.einsum("ij,ij->i", text.beside(directions, -1), following),
        "fits previous": adjacent[before, state],
        "fits next": adjacent[state, after],
        "fits previous if swapped": adjacent[state, before],
        "fits next if swapped": adjacent[after, state],
        "neighbours fit": adjacent[before, after],
        "neighbours fit apart": skipping[before, after],
    }
    _, ending, beginning = text.spelling_codes
    for name, codes in ("class", text.classes), ("ending", ending), ("beginning", beginning):
        same = (text.beside(codes, 1, -1) == codes) & ~text.marks
        found |= {f"{name} as next": same, f"{name} as previous": text.beside(same, -1)}
    return found
