"""Cutting a sentence of any script into words, with no knowledge of its language."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import regex

from syntagma.corpus.characters import APOSTROPHES, HYPHENS, LETTER, MARK, SEPARATORS, UNSPACED
from syntagma.corpus.orthography import Orthography

_BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
_REMEMBERED = 1 << 16  # stretches between spaces whose words are kept
_UNSPACED = regex.compile(UNSPACED, regex.V1)
# A dot inside a sentence ends an abbreviation, except in Armenian, where it is a pause.
_INNER_STOP = re.compile(r"\. (?<![ա-և]..)(?=[\w(])")


class WordCutter(dict[str, Sequence[str]]):
    """Cuts a sentence, whose spaces are single and plain, into words. Only spaces are lost.

    It keeps the words of each stretch between spaces, since most recur.

    >>> from syntagma.corpus.orthography import PLAIN
    >>> WordCutter(PLAIN)("Dr. O'Neil paid $1,200.50 (twice!)")
    ['Dr.', "O'Neil", 'paid', '$', '1,200.50', '(', 'twice', '!', ')']
    """

    def __init__(self, orthography: Orthography) -> None:
        self.orthography = orthography
        self.tokens = regex.compile(_token_pattern(orthography)).findall
        self.pauses = set(".,") - set(orthography.final)

    def __call__(self, text: str) -> list[str]:
        # An abbreviation's dot is marked by a line break, which no sentence holds.
        chunks = (_INNER_STOP.sub(".\n ", text) if ". " in text else text).split(" ")
        words = list(chain.from_iterable(map(self.__getitem__, chunks)))
        if ("'" in text and "'" in words) or ("’" in text and "’" in words):
            return _with_apostrophes(text, words)
        return words

    def __missing__(self, chunk: str) -> Sequence[str]:
        words: Sequence[str]
        if not chunk.isascii() and _UNSPACED.search(chunk):
            parts = chain.from_iterable(map(self._by_dictionary, self.tokens(chunk)))
            words = tuple(map(sys.intern, parts))
        elif chunk.isalpha():  # this case and the next are only for speed
            words = (sys.intern(chunk),)
        elif chunk[-1:] in self.pauses and chunk[:-1].isalpha():
            words = sys.intern(chunk[:-1]), chunk[-1]
        else:
            words = tuple(map(sys.intern, self.tokens(chunk)))
        if len(self) >= _REMEMBERED:
            self.clear()
        if len(chunk) < 40:
            self[chunk] = words
        return words

    def _by_dictionary(self, word: str) -> Iterable[str]:
        if len(word) <= self.orthography.longest_spaced or not _UNSPACED.match(word):
            return (word,)
        from icu4py.breakers import WordBreaker  # large, and few languages need it

        return WordBreaker(word, "und")


word_cutter = lru_cache(maxsize=4)(WordCutter)


def _token_pattern(orthography: Orthography) -> str:
    letters = rf"[{LETTER}\p{{N}}]++"
    initial, final = _any_of(orthography.initial), _any_of(orthography.final)
    inner = _any_of(set(orthography.inner) - set(_BRACKETS) - set(_BRACKETS.values()))
    restored = _any_of(()) + "".join(  # as editors write what a scribe left out: "de[n]", "n(.i)"
        rf"| \{opening} (?: [.⸗=]? {LETTER}++ )++ \{closing}"
        for opening, closing in _BRACKETS.items()
        if opening in orthography.inner
    )
    piece = rf"(?: {letters} | {restored} )++"
    joiner = rf"""
        {inner}++ | [{regex.escape(HYPHENS + APOSTROPHES)}`´_@&·׳״՚՛՜՞]
        | \. (?! [⁰¹²³⁴-⁹]++ (?!{LETTER}) | (?<=\p{{Ll}}{{3}}\.) \d{{1,3}} $ )  # not a footnote
        | (?<=\d) [,:/٫٬] (?=\d)
        | (?<={LETTER}) (?: [=⸗~] (?={LETTER}) | : (?=\p{{Ll}}) )  # clitics, copies, long vowels
        | (?<=\p{{Hebrew}}) ["“”] (?= \p{{Hebrew}} (?!{LETTER}) )  # typed for gershayim
    """
    separator = rf"(?: [{SEPARATORS}] (?![፡፣-፦]) | (?<=\p{{Ethiopic}}) : (?=\p{{Ethiopic}}) )"
    repeated = "|".join(f"[{sign}]++" for sign in "-.*=_…⋯—/|:፡")
    return rf"""(?V1x)
        (?: https?:// | www\. ) [[!-~]--["<>]]* [A-Za-z0-9/=] {MARK}*+
        | ^ (?: {_any_of(orthography.marks)} (?!\w) | [:;] -? (?: [()]++ | [DP] ) $ )
        | (?i: {_any_of(orthography.exceptions)} ) (?! {letters} )
        | (?i: {_any_of(orthography.clitics)} ) (?= {letters} )
        | (?: {initial}{{1,3}}+ (?={LETTER}) | [@\#] | (?:{restored}) (?={LETTER}) )? (?={letters})
          {piece} (?: (?: {joiner} ) {piece} )*+ (?: (?<!\d) {final}{{1,3}}+ {MARK}*+ )?
          (?: {separator} | \. (?=[,;:\n]) )?
        | {UNSPACED} [{UNSPACED}{MARK}]*+
        | (?: [!?]++ | {repeated} | `` | '' | ,, ) {MARK}*+
        | \p{{Regional_Indicator}}{{2}} {MARK}*+
        | [^\n] (?: \u200d \p{{Extended_Pictographic}} | [{MARK}\p{{Emoji_Modifier}}] )*+
    """


def _any_of(options: Iterable[str]) -> str:
    return "(?:{})".format("|".join(map(regex.escape, sorted(options, reverse=True))) or "(?!)")


def _with_apostrophes(text: str, words: Sequence[str]) -> list[str]:
    """Give each word an apostrophe at its edge, unless that is a quotation mark."""
    spans = list(_spans(text, words))
    cuts = {end for _, end in spans}
    opened = None
    for (start, end), word in zip(spans, words, strict=True):
        if word not in APOSTROPHES or len(word) > 1:
            continue
        after_word, before_word = text[start - 1 : start].isalpha(), text[end : end + 1].isalpha()
        if before_word and not after_word:
            opened = start
            if word != "‘" and text[end].islower():
                cuts.remove(end)  # 'tis, until a closing mark shows that it was a quotation
        elif opened is not None:
            cuts.add(opened + 1)
            opened = None
        elif after_word and word != "‘":
            cuts.remove(start)
    return [sys.intern(text[start:end].lstrip(" ")) for start, end in pairwise([0, *sorted(cuts)])]


def _spans(text: str, words: Iterable[str]) -> Iterator[tuple[int, int]]:
    end = 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        yield start, end
