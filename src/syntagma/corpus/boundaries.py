"""Where sentences end in running text, and which line breaks are only wrapping."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice, pairwise

import regex
import sentencex

from syntagma.corpus.words import UNSPACED

_STOP = r"[\p{Sentence_Terminal}…។៕།༎]"
_WIDE_STOP = "[。！？｡]"  # needs no space after it
_CLOSER = r"[\p{Pe}\p{Pf}\p{Cf}\"']"
_ENDING = regex.compile(
    rf"""(?V1x)
    (?<!{_STOP}) (?:
        {_WIDE_STOP} [{_STOP}{_CLOSER}]{{0,99}}+ (?!\p{{M}}) [ ]?
        # A closing mark may stand apart, as in French and in tokenised text.
        | {_STOP} [{_STOP}{_CLOSER}\p{{Pi}}]{{0,99}}+  # bounded, to keep failures cheap
          (?: [ ] (?: [\p{{Pe}}”] | '' | [\"'](?=$|[ ][.,]) | »(?!\w) ) )*+ (?: [ ] | $ )
    )"""
)
_LAST_WORD = regex.compile(r"(?r)[\w.]{0,20}")
_UNSPACED = rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]"
# A line break that stands for no space: in an unspaced script, or after a hyphen in a word.
_SEAM = regex.compile(rf"(?V1).{_UNSPACED}\n[{_UNSPACED}“”]|.[“”]\n{_UNSPACED}|\w-\n\w", regex.S)
_FIRST_WORD = regex.compile(rf"(?V1)[^ {UNSPACED}]*")

_WINDOW = 100  # lines that are judged together
_SHORT = 20  # lines in a paragraph that may have been broken by hand
_WIDEST = 200  # characters in a wrapped line
_BUFFER = 100_000  # characters of an endless paragraph that are held at once


def split_sentences(lines: Iterable[str]) -> Iterator[str]:
    """Cut running text into sentences, each with single plain spaces.

    >>> list(split_sentences(["A title", "", "Dr. Who came", "home. He slept."]))
    ['A title', 'Dr. Who came home.', 'He slept.']
    """
    # Khmer and Thai may mark the ends of words with a zero-width space.
    spaced = (" ".join(line.replace("\u200b", " ").split()) for line in lines)
    for filled, paragraph in groupby(spaced, bool):
        if not filled:
            continue
        passage = ""
        for line, continues in _continuations(paragraph):
            if continues and len(passage) > _BUFFER:
                *finished, passage = _cut(passage)
                yield from finished
            if continues and len(passage) <= _BUFFER:
                seamless = _SEAM.match(f"{passage[-2:]:>2}\n{line[0]}")
                passage += line if seamless else f" {line}"
            else:
                yield from _cut(passage)
                passage = line
        yield from _cut(passage)


def _cut(passage: str) -> Iterator[str]:
    start = 0
    for end in _ends(passage):
        yield passage[start:end].rstrip()
        start = end
    if passage:
        yield passage[start:]


def _ends(text: str) -> Iterator[int]:
    """Where each sentence but the first starts.

    Each stop is judged by its neighbours alone, so that time is linear and an unmatched quotation
    mark cannot swallow the sentences after it.
    """
    has_capitals = text != text.lower()
    for ending in _ENDING.finditer(text):
        start, end = ending.span()
        if end == len(text) or text[end] in ".,;:":
            continue
        word, following = _LAST_WORD.match(text, 0, start)[0], text[end]
        full_stop = ending[0] == ". "
        if has_capitals and following.islower() and (not full_stop or 0 < len(word) <= 3):
            continue  # as in '"Go!" he said' and 'т. е.'; after a long word it is careless typing
        if full_stop and word.isdigit() and len(word) == start <= 2:
            continue  # the number of an item in a list
        # Many abbreviations are also plain words, in this language or another: "no", "la", "me".
        plain = word.isalpha() and word.islower() and following.isupper()
        if not (full_stop and word and not plain and _is_abbreviation(word)):
            yield end


@lru_cache(maxsize=1 << 14)
def _is_abbreviation(word: str) -> bool:
    if len(word) == 1 and word.isupper():
        return True
    return len(sentencex.segment("und", f"See {word}. Xavier")) == 1


def _continuations(paragraph: Iterator[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it carries on from the line before."""
    window = [next(paragraph)]
    yield window[0], False
    while more := list(islice(paragraph, _WINDOW)):
        window = window[-_SHORT:] + more
        yield from zip(more, _soft_breaks(window)[-len(more) :], strict=True)


def _soft_breaks(lines: list[str]) -> list[bool]:
    """Whether each break between these lines is only wrapping.

    Wrapping leaves lines that are full and stop in mid-sentence. Where few lines do so, or there
    is no punctuation to tell, every break is the writer's and ends a sentence.
    """
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    punctuated = 20 * sum(bool(_ENDING.search(line)) or line[-1] == ":" for line in lines) >= len(
        lines
    )
    by_hand = len(lines) <= _SHORT and not lines[0][0].islower()
    soft, evidence = [], 0
    for line, following in pairwise(lines):
        reach = len(line) + 1 + _FIRST_WORD.match(following).end()
        full = reach > 0.75 * width and len(line) <= _WIDEST
        lower = following[0].islower()
        tail = line[-80:]
        unfinished = (full or lower) and len(tail) + 1 not in _ends(f"{tail} {following[:80]}")
        soft.append(full or (unfinished and lower))
        evidence += unfinished and ((full and punctuated) or (lower and by_hand))
    wrapped = evidence >= len(soft) / (5 if by_hand else 3)
    return soft if wrapped else [False] * len(soft)
