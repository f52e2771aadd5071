"""The stage of a pipeline that gives each word a class."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

import torch
from torch import Tensor, nn

from syntagma.charts import Chart
from syntagma.models.batch import Batch
from syntagma.models.generative import GenerativeModel
from syntagma.models.grammars.base import observed_tags
from syntagma.models.module import Module
from syntagma.parallel.cores import spread


class Tagger(Module):
    """``labels`` names the classes, as they are written in the output."""

    labels: list[str]

    @abstractmethod
    def posteriors(self, batch: Batch) -> Tensor:
        """``[tokens, tags]``."""

    def tag(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """``[tokens]`` classes, and ``[tokens]`` their posteriors."""
        confidence, tags = self.posteriors(batch).max(1)
        return tags, confidence

    def finest(self) -> "Tagger":
        """A tagger that tells apart whatever classes this one merges."""
        return self


class ChartTagger(Tagger):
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
        def sequence(chart: Chart) -> list[Tensor]:
            tags = chart.argmax().tags
            assert tags is not None
            return [tags, chart.marginals().gather(1, tags[:, None]).squeeze(1)]

        def classes_and_states(chart: Chart) -> list[Tensor]:
            states = chart.marginals()
            return [*self._by_class(states).max(1), *states.max(1)]

        if self.classes is None:
            tags, confidence = self._ask(batch, sequence)
        elif self.classes.tolist() == list(range(len(self.classes))):
            confidence, tags = batch.remember(
                self.model, lambda: self._ask(batch, lambda chart: [*chart.marginals().max(1)])
            )
        else:  # the finest tagger is often asked next, and its answer is at hand
            confidence, tags, *finest = self._ask(batch, classes_and_states)
            batch.remember(self.model, lambda: finest)
        return tags, confidence

    def finest(self) -> Tagger:
        if self.classes is None:
            return self
        classes = self.classes.tolist()
        labels = [f"{self.labels[x]}.{classes[:i].count(x)}" for i, x in enumerate(classes)]
        return ChartTagger(self.model, labels, torch.arange(len(labels)).to(self.classes))

    def seen(self, batch: Batch) -> Batch:
        """The sentences as the model scores them."""
        return batch

    def _by_class(self, states: Tensor) -> Tensor:
        if self.classes is None:
            return states
        return states @ nn.functional.one_hot(self.classes, len(self.labels)).to(states.dtype)

    def _ask(self, batch: Batch, query: Callable[[Chart], list[Tensor]]) -> list[Tensor]:
        shards = self.model.shards(batch)
        answers = spread(torch.no_grad()(lambda shard: query(self.model.chart(shard))), shards)
        return [batch.gather(shards, column) for column in zip(*answers, strict=True)]


class GivenTags(Tagger):
    """Passes on the input's own tags. The last label stands for all tags not seen in training."""

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(labels)

    @classmethod
    def of(cls, tags: Sequence[str]) -> Self:
        return cls([*sorted(set(tags)), "_"])

    def encode(self, tags: Sequence[str]) -> Tensor:
        """``[tokens]``, the numbers of some tags."""
        numbers = {label: number for number, label in enumerate(self.labels)}
        return torch.tensor([numbers.get(tag, len(self.labels) - 1) for tag in tags])

    def posteriors(self, batch: Batch) -> Tensor:
        return nn.functional.one_hot(observed_tags(batch), len(self.labels)).float()

    def tag(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return observed_tags(batch), torch.ones_like(batch.tokens, dtype=torch.float32)


def numbered(tags: int) -> list[str]:
    """Labels for classes that have no names."""
    return [str(tag) for tag in range(tags)]
