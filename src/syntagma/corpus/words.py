"""Cutting a sentence of any script into words, with no knowledge of its language."""

from collections.abc import Iterator

import regex

UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ]&&[\p{L}\p{M}]]"
)
"""The letters of scripts that put no space between words."""

_MARK = r"[\p{M}\p{Cf}]"  # accents, vowel signs, tone marks, and joiners such as the Persian ZWNJ
_LETTER = rf"[[\p{{L}}\p{{N}}{_MARK}]--{UNSPACED}]"
_WORD = rf"""
    [@\#]? {_LETTER}++
    (?: (?: [-‐‑'’‘`´._@&·׳״՚՛՜՞] | (?<=\d) [,:/٫٬] (?=\d) ) {_LETTER}++ )*+
    (?: \. (?= [,;:] | [ ][\w(] ) )?  # a full stop inside a sentence ends an abbreviation
"""
_TOKEN = regex.compile(
    rf"""(?V1x)
    [A-Za-z]++ (?=[ ]|$)  # the commonest case, for speed
    | (?: https?:// | www\. ) [[!-~]--["<>]]* [A-Za-z0-9/=] {_MARK}*+
    | {_WORD}
    | {UNSPACED} [{UNSPACED}{_MARK}]*+
    | (?: [!?]++ | \.++ | -++ | \*++ | =++ | _++ | …++ | —++ | `` | '' ) {_MARK}*+
    | \p{{Regional_Indicator}}{{2}} {_MARK}*+
    | [^ ] (?: \u200d \p{{Extended_Pictographic}} | [{_MARK}\p{{Emoji_Modifier}}] )*+
    """
)
_UNSPACED = regex.compile(UNSPACED, regex.V1)
_APOSTROPHES = ("'", "’")


def split_words(text: str) -> list[str]:
    """Cut one sentence, whose spaces are single and plain, into words. Only spaces are lost.

    >>> split_words("Dr. O'Neil paid $1,200.50 (twice!)")
    ['Dr.', "O'Neil", 'paid', '$', '1,200.50', '(', 'twice', '!', ')']
    """
    words = _TOKEN.findall(text)
    if "'" in words or "’" in words:
        words = _with_apostrophes(text)
    if not text.isascii() and _UNSPACED.search(text):
        words = [part for word in words for part in _by_dictionary(word)]
    return words


def _with_apostrophes(text: str) -> list[str]:
    """Cut into words, giving each an apostrophe at its edge unless that is a quotation mark."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    opened = None
    for start, end in spans:
        if text[start:end] not in (*_APOSTROPHES, "‘"):
            continue
        after_word, before_word = text[start - 1 : start].isalpha(), text[end : end + 1].isalpha()
        if before_word and not after_word:
            opened = start
            if text[start] in _APOSTROPHES and text[end].islower():
                ends.remove(end)  # 'tis, until a closing mark shows that it was a quotation
                starts.remove(end)
        elif opened is not None:
            ends.add(opened + 1)
            starts.add(opened + 1)
            opened = None
        elif after_word and text[start] in _APOSTROPHES:
            ends.remove(start)
            starts.remove(start)
    return [text[start:end] for start, end in zip(sorted(starts), sorted(ends), strict=True)]


def _by_dictionary(word: str) -> Iterator[str]:
    if _UNSPACED.match(word):
        from icu4py.breakers import WordBreaker  # large, and few languages need it

        yield from WordBreaker(word, "und")
    else:
        yield word
