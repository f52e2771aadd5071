"""Where training begins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log
from typing import Literal

import torch
from torch import Tensor

from syntagma.charts import Tree
from syntagma.learning.counting import EM
from syntagma.learning.learners import estimate, expectations
from syntagma.learning.objectives import annotated
from syntagma.models import (
    Batch,
    Categorical,
    Composition,
    Distance,
    Flow,
    Gaussian,
    GenerativeModel,
    Table,
)
from syntagma.models.emissions import MIN_VARIANCE, distinct_vectors

TreeStart = Literal["local", "harmonic", "random"]


def rarest(words: Tensor) -> Tensor:
    """The numbers that occur least often among ``[tokens]``."""
    counts = words.bincount().cpu()
    return (counts == counts[counts > 0].min()).nonzero().squeeze(1)


def random_categorical(tags: int, data: Batch, generator: torch.Generator) -> Categorical:
    """Over the words that occur in the data."""
    words, index = data.words.unique(return_inverse=True)
    rules = Table.random(tags, len(words), generator=generator, smoothing=1e-3)
    return Categorical([data.forms[word] for word in words.tolist()], rules, rarest(index))


@torch.no_grad()
def moments(data: Batch, flow: Flow | None = None) -> tuple[Tensor, Tensor]:
    """The ``[dim]`` mean and variance, on the CPU, of the tokens' projected vectors."""
    vectors, index = (tensor.cpu() for tensor in distinct_vectors(data))
    latent = (flow or Composition())(vectors)[0].double()
    shares = index.bincount().double() / len(index)
    mean = shares @ latent
    return mean.float(), (shares @ (latent - mean).square()).clamp(min=MIN_VARIANCE).float()


def random_gaussian(
    tags: int,
    data: Batch,
    generator: torch.Generator,
    flow: Flow | None = None,
    noise: float = 0.15,
) -> Gaussian:
    """Every mean lies ``noise`` deviations from the data's, and the variance is the data's."""
    mean, variance = moments(data, flow)
    offsets = noise * variance.sqrt() * torch.randn(tags, len(mean), generator=generator)
    return Gaussian(mean + offsets, variance, flow)


def behind_flow(emission: Gaussian, flow: Flow, data: Batch) -> Gaussian:
    """A trained Gaussian, moved to where an untrained flow takes the data."""
    mean, variance = moments(data, flow)
    shift = mean - moments(data)[0]
    return Gaussian(emission.means.detach().cpu() + shift, variance, flow)


@torch.no_grad()
def gaussian_from_tags(tags: int, data: Batch, flow: Flow | None = None) -> Gaussian:
    """Each mean is that of the projected words with its tag, and the variance is the data's."""
    assert data.tags is not None
    mean, variance = moments(data, flow)
    emission = Gaussian(mean.repeat(tags, 1), variance, flow).to(data.tags.device)
    index = emission.index(data)
    counts = (index * tags + data.tags).bincount(minlength=(int(index.max()) + 1) * tags)
    emission.estimate(emission.statistics(counts.view(-1, tags).float(), data))
    return emission


def start_trees(
    model: GenerativeModel, data: Batch, start: TreeStart, generator: torch.Generator
) -> GenerativeModel:
    """Estimate a uniform model over observed tags from a first guess at the trees.

    Args:
        model: It is changed in place, and returned.
        data: Sentences with tags.
        start: ``harmonic`` counts all trees, with arcs weighted by 1/distance and by the model's
            biases. ``local`` counts one tree of short arcs for each sentence, as He et al. (2018)
            do, and ``random`` the best tree under random scores.
        generator: The source of random choices.
    """
    model.to(data.tokens.device)
    if start == "harmonic":
        EM().step(GenerativeModel(model.grammar, biases=[*model.biases, Distance(1.0)]), data)
        return model
    guess = _local if start == "local" else _random
    return from_trees(model, with_trees(model, data, lambda shard: guess(shard, generator)))


def with_trees(model: GenerativeModel, data: Batch, parse: Callable[[Batch], Tensor]) -> Batch:
    """The data with the heads that ``parse`` gives each of a model's shards."""
    shards = model.shards(data)
    with torch.no_grad():
        return replace(data, heads=data.gather(shards, [parse(shard) for shard in shards]))


def from_trees(model: GenerativeModel, data: Batch, steps: int = 1) -> GenerativeModel:
    """Estimate a model from the data's heads. Shared parameters need several M-steps."""
    statistics = expectations(model.to(data.tokens.device), data, annotated)[1]
    for _ in range(steps):
        estimate(model, statistics)
    return model


def projective(heads: Sequence[int], text: Batch, pieces: Batch) -> Tensor:
    """For each of ``pieces``, the projective tree that keeps the most of a treebank's arcs.

    ``heads`` are for the whole ``text``. A word whose head is a mark takes the mark's head.
    """
    given = torch.tensor(heads, device=text.tokens.device)
    parents = torch.where(given > 0, text.tokens - text.layout.positions + given - 1, -1)
    for _ in range(3):  # treebanks have no longer chains of marks
        parents = torch.where((parents >= 0) & text.punctuation[parents], parents[parents], parents)
    wanted = parents[pieces.tokens]
    arcs = pieces.layout.by_head(pieces.tokens) == wanted[:, None]
    return Tree((wanted < 0).float(), arcs.float(), pieces.layout).best_heads()


def _noise(batch: Batch, generator: torch.Generator, *shape: int) -> Tensor:
    drawn = torch.rand(len(batch.tokens), *shape, generator=generator, dtype=torch.float64)
    return drawn.to(batch.tokens.device)


def _random(batch: Batch, generator: torch.Generator) -> Tensor:
    scores = _noise(batch, generator, 1 + batch.layout.longest)
    return Tree.from_heads(scores, batch.layout).best_heads()


def _local(batch: Batch, generator: torch.Generator) -> Tensor:
    layout = batch.layout
    arcs = -(layout.offsets().abs() + 2).double().log()
    by_valence = arcs.new_tensor([[log(0.3), log(0.7)], [log(0.7), log(0.3)]])
    # The best trees are chains that run outwards from the root, and every root ties. Draw one,
    # though not the first or last word of five or more.
    lengths = layout.lengths[layout.sentences]
    at_edge = ((layout.positions == 0) | (layout.positions == lengths - 1)) & (lengths >= 5)
    root = 1e-6 * (_noise(batch, generator) - at_edge.double())
    return Tree(root, arcs, layout, decisions=by_valence.expand(len(root), 2, 2, 2)).best_heads()
