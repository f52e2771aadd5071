"""Escaping local optima by transforming counts and recombining models (Spitkovsky et al. 2013)."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import torch

from syntagma.charts import Tree
from syntagma.learning.loop import train
from syntagma.learning.objectives.base import annotated, as_tree, likelihood, viterbi
from syntagma.learning.updates.base import Learner, Statistics, estimate, evaluate, expectations
from syntagma.learning.updates.counting import EM
from syntagma.models import Batch, GenerativeModel


def fragments_of(data: Batch) -> Batch:
    """Each stretch between punctuation marks as a sentence; only a whole sentence is complete."""
    layout = data.layout
    parts = data.split_at((layout.positions == 0) | data.pauses.roll(1))
    whole = parts.layout.lengths[parts.layout.sentences] == layout.lengths[layout.sentences]
    return replace(parts, pauses=data.pauses & whole)


def filtered(model: GenerativeModel, data: Batch) -> Statistics:
    """Counts from the best trees of simple, complete sentences only, if there are any."""
    simple = data.pauses[data.layout.ends] & (data.layout.total(data.pauses.long()) == 1)
    chosen = data.select(simple.nonzero().squeeze(1)) if simple.any() else data
    return expectations(model, chosen, viterbi)[1]


@torch.no_grad()
def symmetrised(model: GenerativeModel, data: Batch, generator: torch.Generator) -> Statistics:
    """Counts from reparsing by how often two words were attached, in either direction."""
    shards = model.shards(data)
    pairs, attached = [], []
    for shard in shards:
        above, below = shard.layout.by_head(shard.words), shard.words[:, None]
        pairs.append(above.minimum(below) * len(data.forms) + above.maximum(below))
        heads = as_tree(model.chart(shard)).best_heads()
        attached.append(pairs[-1][heads > 0, heads[heads > 0] - 1])
    seen = torch.cat(attached).sort().values
    reparsed = []
    for shard, keys in zip(shards, pairs, strict=True):
        counts = torch.searchsorted(seen, keys, right=True) - torch.searchsorted(seen, keys)
        scores = (counts + 1.0).log() - 1e-3 * shard.layout.offsets().abs()  # ties go to short arcs
        # Without directions many roots tie, and always taking the first would teach a chain.
        root = 1e-4 * torch.rand(len(scores), generator=generator).to(scores)
        reparsed.append(Tree(root, scores, shard.layout).best_heads())
    return expectations(model, replace(data, heads=data.gather(shards, reparsed)), annotated)[1]


def pooled(first: GenerativeModel, second: GenerativeModel, data: Batch) -> GenerativeModel:
    """A model estimated from the best trees of two."""
    ours, theirs = (expectations(model, data, viterbi)[1] for model in (first, second))
    return _from({name: ours[name] + theirs[name] for name in ours}, first)


@dataclass
class ForkJoin(Learner):
    """Each step sends the model through both transforms, and joins the results with the model.

    Attributes:
        iterations: The most steps of soft EM, and then of hard EM, in one optimisation.
    """

    iterations: int = 5
    _start: GenerativeModel = field(init=False)
    _generator: torch.Generator = field(init=False)

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:
        self._start, self._generator = deepcopy(model), generator

    def step(self, model: GenerativeModel, batch: Batch) -> float:
        before = evaluate(model, batch, viterbi)
        forks = filtered(model, batch), symmetrised(model, batch, self._generator)
        left, right = (_from(statistics, model) for statistics in forks)
        joined = self.combine(left, right, batch)
        for other in model, self._start:
            joined = self.combine(joined, other, batch)
        model.load_state_dict(joined.state_dict())
        return before

    def optimise(self, model: GenerativeModel, data: Batch) -> GenerativeModel:
        model = deepcopy(model)
        for objective in likelihood, viterbi:
            train(model, data, EM(objective), epochs=self.iterations, tolerance=1e-3)
        return model

    def combine(
        self, first: GenerativeModel, second: GenerativeModel, data: Batch
    ) -> GenerativeModel:
        """The best of two optimised models, and of the optimised sum of their counts."""
        models = [self.optimise(model, data) for model in (first, second)]
        models.append(self.optimise(pooled(models[0], models[1], data), data))
        return max(models, key=lambda model: evaluate(model, data, viterbi))


def _from(statistics: Statistics, like: GenerativeModel) -> GenerativeModel:
    estimate(model := deepcopy(like), statistics)
    return model
