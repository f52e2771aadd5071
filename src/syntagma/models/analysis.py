"""What is known of a text's tokens, as named columns: the one shape that all stages share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, batched, pairwise
from typing import Any, Self

import torch
from torch import Tensor

from syntagma.corpus import Annotated, Annotation, Bracket, Sentence
from syntagma.corpus.notes import with_notes

CLASS = "class"  # the induced class, which is written as XPOS unless there is a column for that
STATE = "state"  # the tagger's own state, where several make up a class
UPOS, XPOS, HEAD, RELATION = FIELDS = "upos", "xpos", "heads", "deprels"  # as in an Annotation
BRACKETS = "brackets"  # [tokens, 3], as CKY has them
TREES = HEAD, RELATION, BRACKETS

NOTHING = -1  # in a column of labels or heads, for a token that has none
_LISTED = 2000  # sentences at a time, since their values take far more room as lists


@dataclass(frozen=True, eq=False)
class Column:
    """One fact about each token.

    Attributes:
        values: ``[tokens, ...]``. Heads count from 1 in each sentence, with 0 for the root.
        labels: What the values stand for, if they are not plain numbers.
        confidence: ``[tokens]``, the probability of each value.
    """

    values: Tensor
    labels: Sequence[str] | None = None
    confidence: Tensor | None = None

    @classmethod
    def of(cls, items: Iterable[str | None], labels: Sequence[str] = ()) -> Self:
        """Number some strings: as in ``labels``, and then as they appear.

        >>> Column.of(["b", None, "a", "b"], ["a"]).values.tolist()
        [1, -1, 0, 1]
        """
        numbers = {label: number for number, label in enumerate(labels)}
        values = [NOTHING if x is None else numbers.setdefault(x, len(numbers)) for x in items]
        return cls(torch.tensor(values, dtype=torch.int64), list(numbers))

    def among(self, labels: Sequence[str], other: int = NOTHING) -> Tensor:
        """``[tokens]`` indices into another list of labels, with ``other`` for those it lacks."""
        numbers = {label: number for number, label in enumerate(labels)}
        table = [numbers.get(label, other) for label in self.labels or ()]
        return self.values.new_tensor([*table, NOTHING])[self.values]

    def items(self) -> list[Any]:
        """Each token's label or number, or None."""
        if self.labels is None:
            return [None if value == NOTHING else value for value in self.values.tolist()]
        return list(map([*self.labels, None].__getitem__, self.values.tolist()))

    def blank(self, tokens: int) -> Column:
        """One of the same kind, with room for so many tokens, and no more than labels need."""
        dtype, sure = torch.int32 if self.labels else None, self.confidence
        values = self.values.new_empty(tokens, *self.values.shape[1:], dtype=dtype)
        return Column(values, self.labels, None if sure is None else sure.new_empty(tokens))

    def __getitem__(self, tokens: slice) -> Column:
        sure = self.confidence
        return Column(self.values[tokens], self.labels, None if sure is None else sure[tokens])

    def take(self, tokens: Tensor) -> Column:
        values, sure = self.values, self.confidence
        rows = tokens.to(values.device)
        taken = None if sure is None else sure[rows].to(tokens.device)
        return Column(values[rows].to(tokens.device), self.labels, taken)


class Analysis(dict[str, Column]):
    """Columns by name. One whose name has a capital first is written to MISC under that name."""

    @classmethod
    def of(cls, pairs: Sequence[Annotated]) -> Self:
        """The tags, heads and relations that some annotations have, with their confidences."""

        def flat(field: str) -> list[Any]:
            return [
                value
                for sentence, found in pairs
                for value in getattr(found, field) or [None] * len(sentence.forms)
            ]

        analysis = cls()
        for name in FIELDS:
            if not any(getattr(found, name) for _, found in pairs):
                continue
            if name == HEAD:
                heads = [NOTHING if head is None else head for head in flat(name)]
                analysis[name] = Column(torch.tensor(heads))
            else:
                analysis[name] = Column.of(flat(name))
        for name, field in (UPOS, "tag"), (XPOS, "tag"), (HEAD, "head"):
            if name in analysis and all(getattr(x, f"{field}_confidence") for _, x in pairs):
                sure = torch.tensor(flat(f"{field}_confidence"), dtype=torch.float64)
                analysis[name] = replace(analysis[name], confidence=sure)
        return analysis

    @classmethod
    def joined(cls, parts: Iterable[Analysis], tokens: int) -> Self:
        """The columns that all of several texts have, end to end; there are so many tokens in all.

        Each part is left with views of those, so that a long text's analysis is held only once.
        """
        whole, end = cls(), 0
        for part in parts:
            known = whole if end else {name: x.blank(tokens) for name, x in part.items()}
            whole = cls({name: column for name, column in known.items() if name in part})
            start, end = end, end + len(next(iter(part.values())).values)
            for name, column in whole.items():
                values, labels = part[name].values, part[name].labels
                if labels != column.labels:
                    labels = list(dict.fromkeys([*(column.labels or ()), *(labels or ())]))
                    values, whole[name] = part[name].among(labels), replace(column, labels=labels)
                view = whole[name][start:end]
                view.values.copy_(values)
                if view.confidence is not None and (sure := part[name].confidence) is not None:
                    view.confidence.copy_(sure)
                part[name] = view
        return whole

    def take(self, tokens: Tensor) -> Analysis:
        """Some rows, on the device of ``tokens``."""
        return Analysis({name: column.take(tokens) for name, column in self.items()})

    @property
    def tag_confidence(self) -> Tensor | None:
        """That of the universal tag if it has one, and otherwise that of the class."""
        found = (self[name].confidence for name in (UPOS, CLASS) if name in self)
        return next((sure for sure in found if sure is not None), None)

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Annotated]:
        """Each of the text's sentences with its share of the columns."""
        end = 0
        for some in batched(sentences, _LISTED, strict=False):
            start, end = end, end + sum(len(sentence.forms) for sentence in some)
            part = Analysis({name: column[start:end] for name, column in self.items()})
            yield from part._annotate(some)

    def _annotate(self, sentences: Sequence[Sentence]) -> Iterator[Annotated]:
        shown = ({XPOS: self[CLASS]} if CLASS in self else {}) | self
        fields = {name: shown[name].items() for name in FIELDS if name in shown}
        sure = self.tag_confidence, self[HEAD].confidence if HEAD in self else None
        for name, values in zip(("tag_confidence", "head_confidence"), sure, strict=True):
            if values is not None:
                fields[name] = values.tolist()
        notes = {name: column.items() for name, column in self.items() if name[0].isupper()}
        nodes = self[BRACKETS].values.tolist() if BRACKETS in self else []
        offsets = accumulate((len(sentence.forms) for sentence in sentences), initial=0)
        for sentence, (start, end) in zip(sentences, pairwise(offsets), strict=True):
            found = {name: values[start:end] for name, values in fields.items()}
            if nodes:
                labels = self[BRACKETS].labels or ()
                found[BRACKETS] = [Bracket(i, j, labels[x]) for i, j, x in nodes[start : end - 1]]
            for key, items in notes.items():
                sentence = with_notes(sentence, key, items[start:end])
            yield sentence, Annotation(**found)
