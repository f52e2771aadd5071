"""Sentences as the browser draws and searches them, in the report and in the editor."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from syntagma.corpus import Annotation, Sentence
from syntagma.corpus.notes import notes_of
from syntagma.report.markup import embedded
from syntagma.report.text import harmless, right_to_left

BUDGET = 5_000_000  # bytes, which hold about 110,000 words of English
_MOST_WORDS = BUDGET // 30  # more could never fit

_FILLERS = None, "root", "punct", "dep"
_COMMENT = re.compile(r"#\s*([^=]+?)\s*=\s*(\S.*)")
_TRANSLATION = re.compile(r"translation|text[_\[](?!orig\b)[a-z]{2,3}(?:[-_]\w+)?\]?")
_NOTES = {
    "speaker_id": "speaker",
    "speaker": "speaker",
    "newdoc id": "source",
    "source": "source",
    "verse": "verse",
    "sound_alignment_begin": "at",
}

Drawn = dict[str, Any]


def drawn(sentence: Sentence, found: Annotation, gold: Annotation | None = None) -> Drawn:
    """A sentence and its analysis as plain data. A key that would hold nothing is left out.

    These have an entry for each word: ``forms``, ``morphemes``, ``glosses``, ``tags``,
    ``classes``, ``heads`` (from 1, with 0 for the root), ``relations``, and ``tagSure`` and
    ``headSure`` in per cent. The rest count words from 0: ``tight`` lists those with no space
    after them, ``contractions`` are ``[first, last, form]``, and ``brackets`` are
    ``[start, end, label]``. ``notes`` are ``[name, text]``.
    """
    data = {
        "id": sentence.id,
        "forms": _shown(sentence.forms),
        "rtl": right_to_left(sentence.forms),
        "tight": list(_tight(sentence)),
        "contractions": [(x.first - 1, x.last - 1, harmless(x.form)) for x in sentence.multiwords],
        "morphemes": _morphemes(sentence),
        "glosses": _shown(notes_of(sentence, "Gloss")),
        "notes": list(_notes(sentence.comments)),
        "tags": _shown(found.upos),
        "classes": found.xpos != found.upos and _shown(found.xpos),
        "tagSure": _percentages(found.tag_confidence),
        "headSure": _percentages(found.head_confidence),
        "gold": gold and _filled({"tags": _shown(gold.tags), **_structure(gold)}),
    }
    return _filled(data | _structure(found))


def worth_drawing(text: Sequence[Annotation]) -> Sequence[Annotation]:
    """A text's annotations, without their relations if those only fill the column."""
    if any(x not in _FILLERS for found in text for x in found.deprels or ()):
        return text
    return [replace(found, deprels=None) for found in text]


def sample(lengths: Sequence[int]) -> list[int]:
    """The numbers of the sentences that a page might carry, in a fixed shuffled order."""
    numbers = np.random.default_rng(0).permutation(len(lengths)).tolist()
    return numbers[: np.cumsum(np.take(lengths, numbers)).searchsorted(_MOST_WORDS) + 1]


def within_budget(sentences: Iterable[tuple[int, Drawn]]) -> list[str]:
    """As many numbered sentences as there is room for, as JSON, in the order of their numbers."""
    chosen, room = {}, BUDGET
    for number, sentence in sentences:
        text = embedded({"id": str(number + 1)} | sentence)
        if (size := len(text.encode())) <= room:
            chosen[number], room = text, room - size
    return [chosen[number] for number in sorted(chosen)]


def _structure(found: Annotation) -> Drawn:
    return {
        "heads": found.heads,
        "relations": _shown(found.deprels),
        "brackets": [(start, end, harmless(label)) for start, end, label in found.brackets or ()],
    }


def _tight(sentence: Sentence) -> Iterator[int]:
    """The text says where the spaces are, if the words spell it. Otherwise MISC does."""
    forms, notes = list(sentence.forms), list(sentence.misc or [""] * len(sentence.forms))
    for token in sentence.multiwords:
        forms[token.first - 1 : token.last] = [""] * (token.last - token.first) + [token.form]
        notes[token.last - 1] = token.misc
    text, end = sentence.text or "", 0
    for word, form in enumerate(forms[:-1]):
        start = text.find(form, end)
        if start >= 0 and not text[end:start].strip():
            end = start + len(form)
            if form and not text[end : end + 1].isspace():
                yield word
        elif "SpaceAfter=No" in notes[word]:
            yield word


def _morphemes(sentence: Sentence) -> Sequence[str | None] | None:
    """Unless they only repeat the words."""
    parts = notes_of(sentence, "MSeg")
    differ = any(x not in (None, form) for x, form in zip(parts, sentence.forms, strict=True))
    return _shown(parts) if differ else None


def _notes(comments: Sequence[str]) -> Iterator[tuple[str, str]]:
    for comment in filter(None, map(_COMMENT.fullmatch, comments)):
        key, text = comment[1], harmless(comment[2])
        name = "translation" if _TRANSLATION.fullmatch(key) else _NOTES.get(key)
        if name == "at" and text.isdecimal() and len(text) < 12:  # milliseconds
            text = "{}:{:02}".format(*divmod(int(text) // 1000, 60))
        if name:
            yield name, text


def _shown(column: Sequence[str | None] | None) -> Sequence[str | None] | None:
    if not (joined := "".join(filter(None, column or ()))):
        return None
    return column if joined.isprintable() else [x and harmless(x) for x in column or ()]


def _percentages(shares: Sequence[float] | None) -> list[int]:
    return [round(100 * share) for share in shares or ()]


def _filled(data: Drawn) -> Drawn:
    return {key: value for key, value in data.items() if value}
