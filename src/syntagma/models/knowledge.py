"""What the user knows of a language: the only way in for supervision."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, starmap
from typing import Any

import torch

from syntagma.corpus import UNIVERSAL_TAGS, Annotated, Annotation, Corpus, Sentence, whole
from syntagma.corpus.marks import is_checked, unmarked, with_checked
from syntagma.corpus.notes import has_notes, notes_of
from syntagma.corpus.tag_table import known_tags, tags_for
from syntagma.errors import SyntagmaError
from syntagma.memo import Memo
from syntagma.models.analysis import Analysis, Column
from syntagma.models.entries import Entries
from syntagma.parts import Part

# The columns that an analysis starts with. Each is there only if some token has a value.
GIVEN_UPOS, GIVEN_XPOS, GIVEN_HEAD = "given upos", "given xpos", "given heads"
GIVEN_RELATION = "given deprels"
GLOSS, MORPHEMES = "gloss", "morphemes"
# These three are [tokens, labels], true for each tag of the token's entry, or all false.
LISTED = "listed"  # the word itself is an example or a headword
STEMMED = "stemmed"  # it has a headword's stem; the confidence is how well the two agree
SUGGESTED = "suggested"  # by an ambiguous part of speech, or by a gloss such as PREP
GLOSS_TRUST = 0.3

_BLANK = Annotation()


@dataclass(frozen=True, eq=False)
class Knowledge(Part, id="knowledge"):
    """All of it but ``sentences`` is saved with a model, and so bears on new text too.

    Attributes:
        sentences: Annotated sentences, in the text or not, with nothing but the user's own values:
            any tag, head or relation may be None. Tags and relations may be of any scheme.
        names: Example words for each tag, which is universal or the user's own.
        dictionary: The tags that each headword may have. A headword also stands for its forms.
        order: For some of ``corpus.orders.PAIRS``, whether the dependent stands ``before`` or
            ``after`` its head.
        given_tags: Whether any text's own tags are handed over, to be parsed from.
        tag_table: Changes to the table by which a glossed text's parts of speech are read.
    """

    sentences: Sequence[Annotated] = ()
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    dictionary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    order: Mapping[str, str] = field(default_factory=dict)
    given_tags: bool = False
    tag_table: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def arguments(self) -> dict[str, Any]:
        return {name: x for name, x in super().arguments().items() if name != "sentences"}

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.names, self.dictionary)

    def _tags_for(self, raw: str) -> list[str]:
        return tags_for(raw, self.tag_table)

    @cached_property
    def _meanings(self) -> Memo[str, list[str]]:
        return Memo(self._tags_for)

    def admit(self, pairs: Iterable[Annotated], keep: bool = False) -> Iterator[Annotated]:
        """Sentences with what the user gave for them, in place of whatever they were read with.

        That is the annotation of the same sentence among ``sentences`` or, with ``keep``, the one
        that it comes with. The parts of speech of a glossed text fill the gaps.
        """
        twins = defaultdict(list)
        for pair in self.sentences:
            twins["".join(pair[0].forms)].append(pair)
        for number, (sentence, own) in enumerate(pairs, 1):
            sentence, given, checked = unmarked(sentence), own, is_checked(sentence)
            if not keep:
                same = twins.get("".join(sentence.forms), ()) if twins else ()
                sentence, given, checked = _as_annotated(sentence, same, str(number))
            # What the model fills in must not pass for checked the next time.
            checked = checked and all(map(whole, (given.upos, given.heads, given.deprels)))
            if self.given_tags:
                given = replace(given, xpos=_all_tags(sentence, own, number))
            yield with_checked(sentence, checked), self._with_tier(sentence, given)

    def about(self, pairs: Sequence[Annotated], corpus: Corpus) -> Analysis:
        """The columns that an analysis starts with, for sentences that :meth:`admit` gave."""
        known = Analysis({f"given {name}": column for name, column in Analysis.of(pairs).items()})
        for name, key in (GLOSS, "Gloss"), (MORPHEMES, "MSeg"):
            if any(has_notes(sentence, key) for sentence, _ in pairs):
                known[name] = Column.of(x for sentence, _ in pairs for x in notes_of(sentence, key))
        words = torch.from_numpy(corpus.words)
        if self.names or self.dictionary:
            known[LISTED] = self.entries.listed(corpus.forms).take(words)
        if self.dictionary:
            parts = known.get(MORPHEMES) or Column(torch.full_like(words, -1), [])
            distinct, index = torch.stack([words, parts.values], 1).unique(
                dim=0, return_inverse=True
            )
            morphemes = [*(parts.labels or ()), ""]
            spelt = [(corpus.forms[word], morphemes[part]) for word, part in distinct.tolist()]
            known[STEMMED] = self.entries.stemmed(spelt).take(index)
        if GLOSS in known or any(has_notes(sentence, "Pos") for sentence, _ in pairs):
            known[SUGGESTED] = self._suggested(pairs)
        return known

    def _suggested(self, pairs: Sequence[Annotated]) -> Column:
        def suggestion(raw: str | None, gloss: str | None) -> tuple[list[bool], float]:
            category = gloss and len(gloss) > 2 and gloss.isalpha() and gloss.isupper() and gloss
            tags = known_tags(raw or category or "", self.tag_table) or ()
            return [tag in tags for tag in UNIVERSAL_TAGS], 1.0 if raw else GLOSS_TRUST

        distinct: dict[tuple[str | None, str | None], int] = {}
        notes = (zip(notes_of(x, "Pos"), notes_of(x, "Gloss"), strict=True) for x, _ in pairs)
        index = torch.tensor([distinct.setdefault(x, len(distinct)) for x in chain(*notes)])
        flags, trust = map(torch.tensor, zip(*starmap(suggestion, distinct), strict=True))
        return Column(flags, UNIVERSAL_TAGS, trust).take(index)

    def _with_tier(self, sentence: Sentence, given: Annotation) -> Annotation:
        """A part of speech that stands for several universal tags gives none."""
        if not has_notes(sentence, "Pos"):
            return given
        blank = [None] * len(sentence.forms)
        upos, xpos = list(given.upos or blank), list(given.xpos or blank)
        for word, raw in enumerate(notes_of(sentence, "Pos")):
            if raw and len(tags := self._meanings[raw]) == 1:
                column = upos if tags[0] in UNIVERSAL_TAGS else xpos
                column[word] = column[word] or tags[0]
        return replace(given, upos=upos if any(upos) else None, xpos=xpos if any(xpos) else None)


def _as_annotated(
    sentence: Sentence, twins: Sequence[Annotated], number: str
) -> tuple[Sentence, Annotation, bool]:
    """A sentence, its annotation and whether that is checked, from some with the same letters.

    The last one with its id counts, or else the last. One of the same text brings its own words.
    """
    same = [
        (twin, given)
        for twin, given in reversed(twins)
        if tuple(twin.forms) == tuple(sentence.forms) or (twin.text and twin.text == sentence.text)
    ]
    if not same:
        return sentence, _BLANK, False
    twin, given = next((x for x in same if x[0].id == (sentence.id or number)), same[0])
    if tuple(twin.forms) != tuple(sentence.forms):
        sentence = replace(twin, id=sentence.id, comments=sentence.comments)
    lemmas, misc = twin.lemmas or sentence.lemmas, sentence.misc or twin.misc
    return replace(sentence, lemmas=lemmas, misc=misc), given, is_checked(twin)


def _all_tags(sentence: Sentence, annotation: Annotation, number: int) -> Sequence[str]:
    if not (tags := whole(annotation.tags)):
        raise SyntagmaError(
            f"--given-tags needs a tag for every word, and sentence {number}"
            f" ({' '.join(sentence.forms)[:40]!r}) lacks some"
        )
    return tags
