"""What a whole text shows of its words, kept as tables so that it serves for new text too."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from syntagma.parts import Part
from syntagma.prior.behaviour import behaviour
from syntagma.prior.groups import Groups
from syntagma.prior.text import Indices, Text
from syntagma.prior.tokens import state_association, token_features, word_shapes
from syntagma.vectors.algebra import Matrix

LARGE = 100_000  # no text that the network was fitted to has more words


class Description(NamedTuple):
    """The tokens of some sentences.

    Attributes:
        features: ``[tokens, features]``.
        groups: ``[tokens, groupings]``, rows of the tables of statistics.
        codes: ``[tokens, codes]``, numbers whose equality in two tokens bears on an arc.
    """

    features: Matrix
    groups: Indices
    codes: Indices


@dataclass(eq=False)
class Statistics(Part, id="word-statistics"):
    """Each word's behaviour, averaged over each of its groups.

    Attributes:
        words: The text's keys, sorted.
        counts: ``[words]``.
        association: ``[2, states + 1, states + 1]``, how well states go together.
        groups: Finds a token's groups.
        table: ``[groups, features]``, relative to the whole text.
        summary: ``[features]``, of the whole text.
    """

    words: list[str]
    counts: Indices
    association: Matrix
    groups: Groups
    table: NDArray[np.float16]
    summary: Matrix

    def __post_init__(self) -> None:
        self._shapes = word_shapes(dict(zip(self.words, self.counts.tolist(), strict=True)))
        self._log_size = np.float32(np.log(self.counts.sum() / 500) / 2)

    @classmethod
    def of(cls, text: Text, states: int, classes: int) -> Self:
        """For a text whose tagger has so many fine states and broad classes."""
        counts: Counter[str] = Counter()
        for key, count in zip(text.keys, text.corpus.counts.tolist(), strict=True):
            counts[key] += count
        counts = +counts
        association = state_association(text, states)
        groups = Groups.of(text, counts, states, classes)
        found = behaviour(text, token_features(text, shapes := word_shapes(counts), association))
        values = np.array(list(found.values()), np.float32).T
        rates = np.array([x.dtype == bool for x in found.values()])
        words = values[~text.marks] if not text.marks.all() else values
        mean, deviation = words.mean(0), words.std(0)
        means = groups.means(text, values, groups(text))
        # That a word never ends a sentence says more than its small distance from the mean does.
        floor = 0.05 * mean[rates] + 1e-3
        table = 1.5 * (means - mean) / (deviation + 0.02)
        table[:, rates] = np.log((means[:, rates] + floor) / (mean[rates] + floor))
        table[0] = 0
        sizes = np.log([min(len(text), LARGE) / 10_000, len(counts) / len(text) ** 0.8])
        summary = np.r_[np.where(rates, np.sqrt(np.abs(mean)), mean), sizes].astype(np.float32)
        ordered = sorted(counts)
        tally = np.array([counts[key] for key in ordered])
        made = cls(ordered, tally, association, groups, table.clip(-6, 6).astype("f2"), summary)
        made._shapes = shapes  # which has met the text's words already
        return made

    def describe(self, text: Text) -> Description:
        """Any sentences. What is said of one does not depend on the others."""
        found = token_features(text, self._shapes, self.association)
        found["share"] = found["count"] - self._log_size
        earlier_marks = text.in_sentence(text.marks)[0]
        codes = [earlier_marks, text.states, text.classes, *text.spelling_codes]
        features = np.array(list(found.values()), np.float32).T
        return Description(features, self.groups(text), np.stack(codes, 1))
