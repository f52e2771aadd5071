"""The stages that give each word a class."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import Self

import torch
from torch import Tensor, nn

from syntagma.charts import Chart
from syntagma.corpus import UNIVERSAL_TAGS
from syntagma.models.analysis import CLASS, STATE, UPOS, XPOS, Analysis, Column
from syntagma.models.batch import Batch
from syntagma.models.generative import GenerativeModel
from syntagma.models.grammars.base import observed_tags
from syntagma.models.knowledge import GIVEN_XPOS
from syntagma.models.stages.pipeline import Stage
from syntagma.parallel.cores import spread


class Tagger(Stage):
    """``labels`` names the classes, as they are written in the output."""

    labels: list[str]
    writes: Collection[str] = CLASS, STATE

    @abstractmethod
    def posteriors(self, batch: Batch) -> Tensor:
        """``[tokens, tags]``."""

    def tag(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """``[tokens]`` classes, and ``[tokens]`` their posteriors."""
        confidence, tags = self.posteriors(batch).max(1)
        return tags, confidence

    def forward(self, batch: Batch, analysis: Analysis) -> dict[str, Column]:
        tags, confidence = self.tag(batch)
        return dict.fromkeys((CLASS, STATE), Column(tags, self.labels, confidence))

    def seen(self, batch: Batch, analysis: Analysis) -> Batch:
        """The sentences as the tagger scores them."""
        return batch


class ChartTagger(Tagger, id="chart-tagger"):
    """Reads classes off a model's hidden states.

    Args:
        model: A model with an emission.
        labels: The classes' names.
        classes: ``[states]``, the class of each state, where several states share a class. A word
            then gets its likeliest class; otherwise a sentence gets its likeliest sequence.
    """

    def __init__(
        self, model: GenerativeModel, labels: Sequence[str], classes: Tensor | None = None
    ) -> None:
        super().__init__()
        self.model, self.labels = model, list(labels)
        self.classes = None if classes is None else nn.Buffer(classes)

    def posteriors(self, batch: Batch) -> Tensor:
        return self._ask(batch, lambda chart: [self._by_class(chart.marginals())])[0]

    def tag(self, batch: Batch) -> tuple[Tensor, Tensor]:
        def query(chart: Chart) -> list[Tensor]:
            posteriors = self._by_class(chart.marginals())
            tags = chart.argmax().tags if self.classes is None else posteriors.argmax(1)
            assert tags is not None
            return [tags, posteriors.gather(1, tags[:, None]).squeeze(1)]

        tags, confidence = self._ask(batch, query)
        return tags, confidence

    def forward(self, batch: Batch, analysis: Analysis) -> dict[str, Column]:
        if self.classes is None:
            return super().forward(batch, analysis)

        def query(chart: Chart) -> list[Tensor]:
            states = chart.marginals()
            return [*self._by_class(states).max(1), *states.max(1)]

        sure, tags, sure_of_state, states = self._ask(batch, query)
        numbers = [count() for _ in self.labels]
        finer = [f"{self.labels[x]}.{next(numbers[x])}" for x in self.classes.tolist()]
        return {CLASS: Column(tags, self.labels, sure), STATE: Column(states, finer, sure_of_state)}

    def _by_class(self, states: Tensor) -> Tensor:
        if self.classes is None or self.classes.tolist() == list(range(len(self.labels))):
            return states
        return states @ nn.functional.one_hot(self.classes, len(self.labels)).to(states.dtype)

    def _ask(self, batch: Batch, query: Callable[[Chart], list[Tensor]]) -> list[Tensor]:
        shards = self.model.shards(batch)
        answers = spread(torch.no_grad()(lambda shard: query(self.model.chart(shard))), shards)
        return [batch.gather(shards, column) for column in zip(*answers, strict=True)]


class GivenTags(Tagger, id="given-tags"):
    """Passes on the input's own tags. The last label stands for all tags not seen in training."""

    reads, writes = (GIVEN_XPOS,), (CLASS, STATE, XPOS, UPOS)

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(labels)

    @classmethod
    def of(cls, tags: Sequence[str]) -> Self:
        return cls([*sorted(set(tags)), "_"])

    def seen(self, batch: Batch, analysis: Analysis) -> Batch:
        return batch.tagged(analysis[GIVEN_XPOS].among(self.labels, len(self.labels) - 1))

    def posteriors(self, batch: Batch) -> Tensor:
        return nn.functional.one_hot(observed_tags(batch), len(self.labels)).float()

    def forward(self, batch: Batch, analysis: Analysis) -> dict[str, Column]:
        given = analysis[GIVEN_XPOS]
        classes = Column(observed_tags(self.seen(batch, analysis)), self.labels)
        universal = {UPOS: given} if set(given.labels or ()) <= set(UNIVERSAL_TAGS) else {}
        return {CLASS: classes, STATE: classes, XPOS: given} | universal


class Opinion(Stage, id="opinion"):
    """Another tagger's classes, in a column of their own."""

    def __init__(self, tagger: Tagger, column: str) -> None:
        super().__init__()
        self.tagger, self.column, self.writes = tagger, column, (column,)

    def forward(self, batch: Batch, analysis: Analysis) -> dict[str, Column]:
        return {self.column: self.tagger(batch, analysis)[CLASS]}


def numbered(tags: int) -> list[str]:
    """Labels for classes that have no names."""
    return [str(tag) for tag in range(tags)]
