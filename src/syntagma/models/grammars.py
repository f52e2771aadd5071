"""Distributions over hidden structure. A grammar turns its rules' scores into a chart."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from syntagma.charts import Chain, Chart, LatentTree, Tree, TreeRules
from syntagma.errors import SyntagmaError
from syntagma.models.batch import Batch
from syntagma.models.biases import Bias, WordScores
from syntagma.models.module import Distribution, Module
from syntagma.models.pieces import LONGEST_PIECE
from syntagma.models.restrictions import Restriction
from syntagma.models.rules import Backoff, MakeRules, Table

Emitted = tuple[Tensor, Tensor]
"""``[types, tags]`` emission scores, and each token's row among them."""


class Grammar(Module):
    """Its child modules are its rule distributions, or other grammars."""

    # A shard of the corpus holds sentences whose lengths, to this power, sum to this limit.
    shard: tuple[int, int] = 2, 2**17
    longest: ClassVar[int] = LONGEST_PIECE  # longer sentences are parsed in pieces

    def distributions(self) -> dict[str, Distribution]:
        found: dict[str, Distribution] = {}
        for name, child in self.named_children():
            if isinstance(child, Grammar):
                found |= {f"{name}.{key}": part for key, part in child.distributions().items()}
            elif isinstance(child, Distribution):
                found[name] = child
        return found

    @abstractmethod
    def chart(
        self,
        rules: Mapping[str, Tensor],
        batch: Batch,
        emitted: Emitted | None,
        biases: Sequence[Bias],
    ) -> Chart:
        """``rules`` holds the scores of each rule distribution, by its attribute's name."""


class MarkovChain(Grammar):
    """Each tag depends on the one before.

    Args:
        transitions: ``[tags, tags]``.
        start: ``[tags]``; without it the first tag is uniform.
    """

    shard = 1, 2**16

    def __init__(self, transitions: Distribution, start: Distribution | None = None) -> None:
        super().__init__()
        self.transitions, self.start = transitions, start
        if transitions.contextual:  # each token has its own table, so fewer fit in a shard
            self.shard = 2, 2**19

    def chart(
        self,
        rules: Mapping[str, Tensor],
        batch: Batch,
        emitted: Emitted | None,
        biases: Sequence[Bias],
    ) -> Chain:
        if emitted is None or biases:
            raise SyntagmaError("a Markov chain needs an emission, and has no arcs to bias")
        transitions = rules["transitions"]
        uniform = transitions.new_zeros(transitions.shape[-1]).log_softmax(0)
        start = rules.get("start", uniform)
        return Chain(emitted[0], transitions, batch.layout, start=start, words=emitted[1])


class DMV(Grammar):
    """The dependency model with valence (Klein and Manning 2004).

    Its tags are the batch's, or latent if the model has an emission. The shapes of the three
    distributions are those of :class:`~syntagma.charts.TreeRules`.
    """

    def __init__(self, root: Distribution, attach: Distribution, decide: Distribution) -> None:
        super().__init__()
        self.root, self.attach, self.decide = root, attach, decide

    @classmethod
    def of(cls, tags: int, rules: MakeRules = Table.uniform) -> Self:
        return cls(rules(tags), rules(2, 1, tags, tags), rules(tags, 2, 2, 2))

    @classmethod
    def extended(cls, tags: int, rules: MakeRules = Table.uniform, weight: float = 1 / 3) -> Self:
        """A child also depends on valence, and backs off from its head (Headden et al. 2009)."""
        attach = Backoff(rules(2, 2, tags, tags), rules(2, 2, 1, tags), weight)
        return cls(rules(tags), attach, rules(tags, 2, 2, 2))

    def chart(
        self,
        rules: Mapping[str, Tensor],
        batch: Batch,
        emitted: Emitted | None,
        biases: Sequence[Bias],
    ) -> Tree | LatentTree:
        tables = TreeRules(**rules)
        for bias in biases:
            tables = bias.on_rules(tables)
        if emitted is None:
            return biased_tree(*tables.for_words(observed_tags(batch), batch.layout), batch, biases)
        if tables.attach.shape[1] > 1:
            raise SyntagmaError("with latent tags, a child cannot depend on its head's valence")
        for bias in biases:
            if type(bias).on_words is not Bias.on_words or isinstance(bias, Restriction):
                raise SyntagmaError(f"the {type(bias).__name__} bias needs observed tags")
        places = _coordinates(batch, biases)
        return LatentTree(emitted[0], tables, batch.layout, words=emitted[1], coordinates=places)


def observed_tags(batch: Batch) -> Tensor:
    if batch.tags is None:
        raise SyntagmaError("a grammar with no emission needs a batch with tags")
    return batch.tags


def biased_tree(
    root: Tensor, arcs: Tensor, decisions: Tensor, batch: Batch, biases: Sequence[Bias]
) -> Tree:
    """A :class:`Tree` of these scores and the biases' scores for words and arcs."""
    scores: list[tuple[Any, Any, Any]] = [(root, arcs, decisions)]
    if biases:
        scores.append(batch.remember(tuple(biases), lambda: _word_scores(batch, biases)))
    root, arcs, decisions = add_scores(scores)
    tree = Tree(root, arcs, batch.layout, decisions=decisions)
    for bias in biases:
        tree = bias.restrict(tree, batch) if isinstance(bias, Restriction) else tree
    return tree


def add_scores(parts: Sequence[tuple[Any, Any, Any]]) -> tuple[Tensor, Tensor, Tensor]:
    """Add several sets of a tree's ``root``, ``arcs`` and ``decisions``, of any valences."""
    root, arcs, decisions = parts[0]
    for more_root, more_arcs, more in parts[1:]:
        if isinstance(more_arcs, Tensor) and more_arcs.ndim == 2:
            more_arcs = more_arcs[..., None]
        if isinstance(more, Tensor) and (reaches := decisions.shape[2]) > more.shape[2]:
            more = more[:, :, torch.arange(reaches).clamp(max=more.shape[2] - 1)]
        root, arcs, decisions = root + more_root, arcs + more_arcs, decisions + more
    return root, arcs, decisions


def _coordinates(batch: Batch, biases: Sequence[Bias]) -> Tensor | None:
    found = [places for bias in biases if (places := bias.coordinates(batch)) is not None]
    return sum(found[1:], found[0]) if found else None


def _word_scores(batch: Batch, biases: Sequence[Bias]) -> WordScores:
    parts = [scores for bias in biases if (scores := bias.on_words(batch)) is not None]
    if (places := _coordinates(batch, biases)) is not None:
        parts.append(WordScores(arcs=-(batch.layout.by_head(places) - places[:, None]).abs()))
    return WordScores(*map(sum, zip(*parts, strict=True)))
