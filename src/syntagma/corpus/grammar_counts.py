"""Counts of word order and of function words in an analysed text. They hold no sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from syntagma.corpus.function_heads import content_heads, has_function_heads
from syntagma.corpus.orders import PAIRS
from syntagma.corpus.sentence import Annotated, Annotation, labels

FUNCTION_TAGS = "ADP", "AUX", "DET", "PRON", "CCONJ", "SCONJ", "PART"

_NAMES = {pair.relation: name for name, pair in PAIRS.items()}
_MOST_WORDS = 10  # that are kept for each tag


class Instance(NamedTuple):
    """Two words that show an order. All numbers count from 0.

    Attributes:
        name: One of ``PAIRS``.
        sentence: The number of their sentence.
        dependent: The position of the subject, the adposition and so on.
        head: The position of its verb or noun, whichever of the two heads the other in the tree.
        confidence: The model's probability for their arc, or 1 if it has none.
    """

    name: str
    sentence: int
    dependent: int
    head: int
    confidence: float

    @property
    def side(self) -> str:
        return "before" if self.dependent < self.head else "after"


def instances(annotations: Iterable[Annotation]) -> Iterator[Instance]:
    """Every instance of the eight pairs, in trees with content heads or function heads."""
    for number, annotation in enumerate(annotations):
        yield from _instances(number, annotation)


def _instances(number: int, annotation: Annotation) -> list[Instance]:
    if annotation.heads is None or annotation.deprels is None:
        return []
    size = len(annotation.heads)
    heads: Sequence[int | None] = annotation.heads
    relations: Sequence[str | None] = annotation.deprels
    confidence: Sequence[float] = annotation.head_confidence or [1.0] * size
    if has_function_heads(relations):
        tree = labels(annotation.upos, size), [x or 0 for x in heads], labels(relations, size)
        heads, relations, origins = content_heads(*tree)
        confidence = [confidence[word] for word in origins]
    return [
        Instance(name, number, word, head - 1, confidence[word])
        for word, name in enumerate(map(_pair_of, relations))
        if name and (head := heads[word])
    ]


@lru_cache(maxsize=1 << 10)
def _pair_of(relation: str | None) -> str | None:
    return _NAMES.get((relation or "").partition(":")[0])


@dataclass
class Tally:
    """How often a kind of dependent stands on each side, and the sum of those arcs' confidence."""

    before: int = 0
    after: int = 0
    confidence: float = 0.0

    def add(self, instance: Instance) -> None:
        self.before += instance.dependent < instance.head
        self.after += instance.dependent > instance.head
        self.confidence += instance.confidence


@dataclass(frozen=True)
class GrammarCounts:
    """What a sketch of a grammar is drawn from.

    Attributes:
        words: The size of the text.
        orders: A tally for each of ``PAIRS``.
        pronouns: The same, of the dependents that are pronouns.
        clauses: For each order such as ``SOV``, the verbs with a subject and an object in it.
        function_words: For each of ``FUNCTION_TAGS``, its commonest words with their counts.
    """

    words: int
    orders: dict[str, Tally]
    pronouns: dict[str, Tally]
    clauses: dict[str, int]
    function_words: dict[str, dict[str, int]]

    @classmethod
    def of(cls, pairs: Iterable[Annotated]) -> Self:
        orders, pronouns = ({name: Tally() for name in PAIRS} for _ in range(2))
        words, clauses, tagged = 0, Counter[str](), Counter[tuple[str | None, str]]()
        for sentence, annotation in pairs:
            words += len(sentence.forms)
            tags = annotation.upos or [None] * len(sentence.forms)
            tagged.update(zip(tags, sentence.forms, strict=True))
            arguments: dict[int, dict[str, int]] = defaultdict(dict)
            for instance in _instances(0, annotation):
                orders[instance.name].add(instance)
                if tags[instance.dependent] == "PRON":
                    pronouns[instance.name].add(instance)
                if instance.name in ("subject", "object"):
                    arguments[instance.head][instance.name[0].upper()] = instance.dependent
            for verb, places in arguments.items():
                if len(places) == 2:
                    places["V"] = verb
                    clauses["".join(sorted(places, key=places.__getitem__))] += 1

        by_tag = {tag: Counter[str]() for tag in FUNCTION_TAGS}
        for (tag, form), count in tagged.items():
            if tag in by_tag:  # a capital is dropped if the word also occurs without it
                by_tag[tag][form.lower() if (tag, form.lower()) in tagged else form] += count
        commonest = {tag: _ranked(found, _MOST_WORDS) for tag, found in by_tag.items() if found}
        return cls(words, orders, pronouns, _ranked(clauses), commonest)


def _ranked(counts: Counter[str], most: int | None = None) -> dict[str, int]:
    """Ties go by the alphabet, so that nothing shows which came first in the text."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most])
