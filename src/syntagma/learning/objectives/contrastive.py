"""Contrastive estimation (Smith and Eisner 2005): a sentence should outweigh its near misses."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import torch
from torch import Tensor

from syntagma.charts import Chart, Layout
from syntagma.learning.objectives.base import Adaptive, Objective
from syntagma.models import Batch, GenerativeModel


@dataclass
class Contrastive(Adaptive):
    """log Z(x) − log Σ Z(x′), over x and the distinct sentences one edit away from it.

    Attributes:
        deletion: An edit may delete a word.
        transposition: An edit may swap two adjacent words.
    """

    deletion: bool = True
    transposition: bool = True
    gives_counts = False

    def given(self, model: GenerativeModel, batch: Batch) -> Objective:
        def objective(chart: Chart, shard: Batch) -> Tensor:
            seen = shard.words if model.emission or shard.tags is None else shard.tags
            key = "neighbours", self.deletion, self.transposition
            neighbours, present = shard.remember(key, lambda: self._neighbours(shard, seen))
            totals = model.chart(neighbours).log_partition()
            table = totals.new_full(present.shape, -inf).masked_scatter(present, totals)
            return table[:, 0] - table.logsumexp(1)

        return objective

    def _neighbours(self, batch: Batch, seen: Tensor) -> tuple[Batch, Tensor]:
        """All of them, each sentence first among its own; and a ``[batch, most]`` mask."""
        symbols, layout = seen.tolist(), batch.layout
        tokens, lengths, sizes = list[int](), list[int](), list[int]()
        for start, length in zip(layout.starts.tolist(), layout.lengths.tolist(), strict=True):
            edits = self._edits(list(range(start, start + length)))
            distinct = {tuple(symbols[token] for token in edit): edit for edit in edits}.values()
            tokens += [token for edit in distinct for token in edit]
            lengths += map(len, distinct)
            sizes.append(len(distinct))
        neighbours = batch.take(seen.new_tensor(tokens), Layout(seen.new_tensor(lengths)))
        return neighbours, layout.count(max(sizes)) < torch.tensor(sizes).to(seen)[:, None]

    def _edits(self, tokens: list[int]) -> Iterator[list[int]]:
        yield tokens
        for i in range(len(tokens)):
            if self.deletion and len(tokens) > 1:
                yield tokens[:i] + tokens[i + 1 :]
            if self.transposition and i:
                yield [*tokens[: i - 1], tokens[i], tokens[i - 1], *tokens[i + 1 :]]
