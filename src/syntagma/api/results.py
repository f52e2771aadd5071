"""What a model says of a text: a document of parsed sentences of words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from syntagma.corpus import Annotation, Sentence, format_conllu


class Word(NamedTuple):
    """A row of CoNLL-U. ``id`` and ``head`` count from 1, and the root's head is 0."""

    id: int
    form: str
    upos: str | None
    xpos: str | None
    head: int | None
    tag_confidence: float | None
    head_confidence: float | None


@dataclass(frozen=True)
class Parse:
    """An analysed sentence: a sequence of :class:`Word`."""

    sentence: Sentence
    annotation: Annotation

    @property
    def words(self) -> list[Word]:
        found, size = self.annotation, len(self)
        columns = found.upos, found.xpos, found.heads, found.tag_confidence, found.head_confidence
        filled = [column or [None] * size for column in columns]
        return list(map(Word, range(1, size + 1), self.sentence.forms, *filled))

    @property
    def forms(self) -> list[str]:
        return list(self.sentence.forms)

    @property
    def tags(self) -> list[str]:
        """Each word's class."""
        return list(self.annotation.xpos or ())

    @property
    def heads(self) -> list[int] | None:
        """Each word's head, or None from a model that only tags."""
        return None if self.annotation.heads is None else list(self.annotation.heads)

    def __len__(self) -> int:
        return len(self.sentence.forms)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __getitem__(self, index: int) -> Word:
        return self.words[index]

    def __repr__(self) -> str:
        return f"<Parse {' '.join(map('{}/{}'.format, self.forms, self.tags))}>"

    def to_conllu(self) -> str:
        return Document([self]).to_conllu()


class Document(list[Parse]):
    """A list of analysed sentences."""

    @property
    def sentences(self) -> Sequence[Parse]:
        return self

    def to_conllu(self) -> str:
        return "".join(format_conllu((parse.sentence, parse.annotation) for parse in self))
