"""A text with its classes and trees: all that the views of a grammar are drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from syntagma.corpus import Annotated, Corpus, Sentence, is_punctuation
from syntagma.models.analysis import CLASS, HEAD, RELATION, UPOS, XPOS, Analysis, Column
from syntagma.models.stages.lexicon import Lexicon
from syntagma.report.text import shown

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Analysed:
    """A text's words and its analysis, whose columns it also gives as ``[tokens]`` arrays.

    ``sentences``, where they are given, add the spacing, glosses and notes to the words.
    """

    corpus: Corpus
    analysis: Analysis
    sentences: Sequence[Sentence] = ()

    @classmethod
    def of(cls, pairs: Sequence[Annotated], labels: Sequence[str] = ()) -> Self:
        """Gather sentences. Classes are numbered as in ``labels``, then as they appear."""
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in pairs)
        tags = [
            x
            for words, found in pairs
            for x in found.xpos or found.upos or [None] * len(words.forms)
        ]
        classes, analysis = Column.of((tag or "_" for tag in tags), labels), Analysis.of(pairs)
        shown = analysis.get(XPOS) or analysis.get(UPOS) or classes
        analysis[CLASS] = replace(classes, confidence=shown.confidence)
        return cls(corpus, analysis, [sentence for sentence, _ in pairs])

    def annotated(self, numbers: Sequence[int]) -> list[Annotated]:
        """Some of the sentences, with their analyses."""
        corpus = self.corpus
        spans = [np.arange(*corpus.offsets[number : number + 2]) for number in numbers]
        if self.sentences:
            sentences = [self.sentences[number] for number in numbers]
        else:
            sentences = [Sentence([corpus.forms[x] for x in corpus.words[span]]) for span in spans]
        return list(self.analysis.take(torch.from_numpy(np.concatenate(spans))).annotate(sentences))

    @property
    def labels(self) -> list[str]:
        """The names of the classes."""
        return self.lexicon.labels

    @cached_property
    def tags(self) -> Integers:
        """Indices into ``labels``."""
        return self.analysis[CLASS].values.numpy()

    @cached_property
    def heads(self) -> Integers | None:
        """Counted from 1 in each sentence, with 0 for the root."""
        heads = self.analysis.get(HEAD)
        return None if heads is None or heads.values.min() < 0 else heads.values.numpy()

    @cached_property
    def relations(self) -> list[str | None] | None:
        return self.analysis[RELATION].items() if RELATION in self.analysis else None

    @cached_property
    def tag_confidence(self) -> NDArray[np.floating] | None:
        return self._confidence(CLASS)

    @cached_property
    def head_confidence(self) -> NDArray[np.floating] | None:
        return self._confidence(HEAD)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.corpus, self.analysis[CLASS])

    @cached_property
    def universal_tags(self) -> list[list[tuple[str, float]]]:
        """For each class, the universal tags of its words, commonest first, with their shares."""
        return self._shares(UPOS)

    @cached_property
    def written(self) -> list[str]:
        """What each class is mostly written as in XPOS: its label, or a name of the user's."""
        pairs = zip(self.labels, self._shares(XPOS), strict=True)
        return [names[0][0] if names else label for label, names in pairs]

    @cached_property
    def titles(self) -> list[str]:
        """Each class's label with its name, which is the user's or else its commonest tag."""
        titles = []
        for label, own, tags in zip(self.labels, self.written, self.universal_tags, strict=True):
            name = tags[0][0] if tags and own == label else own
            titles.append(label if name == label else f"{label} {name}")
        return titles

    @cached_property
    def glosses(self) -> list[str]:
        """For each class, a few typical words that say what its label cannot."""
        typical = {found.label: found.words for found in self.lexicon.classes(words=3)}
        return [" ".join(map(shown, typical.get(label, ()))) for label in self.labels]

    @cached_property
    def sizes(self) -> Integers:
        """``[tags]``, the number of words in each class."""
        return np.bincount(self.tags, minlength=len(self.labels))

    @cached_property
    def transitions(self) -> Integers:
        """``[tags, tags]``, how often the column's class comes straight after the row's."""
        inside = np.ones(len(self.tags), bool)
        inside[self.corpus.offsets[:-1]] = False
        return self._count_pairs(self.tags[:-1][inside[1:]], self.tags[inside])

    @cached_property
    def arcs(self) -> tuple[Integers, Integers]:
        """``[arcs]`` heads and ``[arcs]`` dependents, as indices of tokens.

        Punctuation is left out, since it is attached by a fixed rule and not by the grammar.
        """
        heads = np.zeros_like(self.tags) if self.heads is None else self.heads
        marks = np.array([is_punctuation(form) for form in self.corpus.forms])
        dependents = np.flatnonzero((heads > 0) & ~marks[self.corpus.words])
        # Layout.parents would take several times the memory, at the peak of a long text's run.
        parents = np.repeat(self.corpus.offsets[:-1] - 1, self.corpus.lengths)
        parents += heads
        return parents[dependents], dependents

    @cached_property
    def attachments(self) -> Integers:
        """``[2, tags, tags]``, by head and dependent: the dependents before, then those after."""
        heads, dependents = self.arcs
        sides = dependents < heads, dependents > heads
        return np.stack(
            [self._count_pairs(self.tags[heads[x]], self.tags[dependents[x]]) for x in sides]
        )

    def _shares(self, name: str) -> list[list[tuple[str, float]]]:
        if name not in self.analysis:
            return [[] for _ in self.labels]
        values, names = self.analysis[name].values.numpy(), self.analysis[name].labels or ()
        counts = np.zeros((len(self.labels), len(names)), np.int64)
        np.add.at(counts, (self.tags[values >= 0], values[values >= 0]), 1)
        return [[(names[i], row[i] / row.sum()) for i in largest(row, len(row))] for row in counts]

    def _confidence(self, name: str) -> NDArray[np.floating] | None:
        sure = self.analysis[name].confidence if name in self.analysis else None
        return None if sure is None else sure.numpy()

    def _count_pairs(self, rows: Integers, columns: Integers) -> Integers:
        size = len(self.labels)
        return np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)


def largest(values: NDArray, count: int) -> list[int]:
    """The indices of the greatest positive values, the greatest first.

    >>> largest(np.array([1, 0, 5]), 3)
    [2, 0]
    """
    return [int(i) for i in np.argsort(-values, kind="stable")[:count] if values[i] > 0]
