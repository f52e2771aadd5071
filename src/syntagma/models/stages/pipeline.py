"""Vectors, then taggers, then parsers, then a vote: what is saved, loaded and applied."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from syntagma.charts import Tree
from syntagma.models.batch import Batch
from syntagma.models.generative import GenerativeModel
from syntagma.models.module import Module
from syntagma.models.pieces import join_pieces, pieces_of
from syntagma.models.stages.bracketer import Bracketer
from syntagma.models.stages.taggers import Tagger
from syntagma.parallel.cores import spread
from syntagma.vectors import WordVectors


class Prediction(NamedTuple):
    """Each field has a row for each token; ``names`` index the labels of the pipeline's namer."""

    tags: Tensor
    tag_confidence: Tensor
    names: Tensor | None = None
    heads: Tensor | None = None
    head_confidence: Tensor | None = None
    brackets: Tensor | None = None

    @classmethod
    def joined(cls, parts: Sequence["Prediction"]) -> "Prediction":
        columns: Any = zip(*parts, strict=True)
        joined: list[Any] = [None if x[0] is None else torch.cat(x) for x in columns]
        return cls(*joined)


class Parser(Module):
    """A tree model, and the tagger whose classes it reads if they are not the pipeline's."""

    def __init__(self, model: GenerativeModel, tagger: Tagger | None = None) -> None:
        super().__init__()
        self.model, self.tagger = model, tagger

    def trees(self, pieces: Batch) -> Tree:
        """The distribution over trees; latent tags are fixed at those of the best analysis."""
        chart: Any = self.model.chart(pieces)
        return chart.given(chart.argmax().tags) if self.model.emission else chart


class Pipeline(Module):
    """The trained stages, from words to tags and trees.

    Args:
        vectors: Word vectors, if any stage uses them.
        tagger: Gives the classes that the user sees.
        parsers: Several parsers vote: the tree with the most expected correct heads wins.
        minimum_risk: Whether a lone parser decodes in that way too, or by its likeliest tree.
        namer: Gives universal tags. If there is one, the parsers read its tags by default.
    """

    def __init__(
        self,
        vectors: WordVectors | None,
        tagger: Tagger,
        parsers: Sequence[Parser] = (),
        minimum_risk: bool = False,
        namer: Tagger | None = None,
    ) -> None:
        super().__init__()
        self.vectors, self.tagger, self.namer = vectors, tagger, namer
        self.parsers: Any = nn.ModuleList(parsers)
        self.minimum_risk = minimum_risk

    @torch.no_grad()
    def forward(self, batch: Batch, trees: bool = True) -> Prediction:
        """Analyse a whole corpus, as :meth:`Batch.of` makes it."""
        tags, tag_confidence = self.tagger.tag(batch)
        names = self.namer.tag(batch)[0] if self.namer else None
        if not (trees and self.parsers):
            bracketer = self.tagger if trees and isinstance(self.tagger, Bracketer) else None
            brackets = bracketer.bracket(batch)[1] if bracketer else None
            return Prediction(tags, tag_confidence, names, brackets=brackets)
        pieces = pieces_of(batch, min(parser.model.grammar.longest for parser in self.parsers))
        taggings = self.taggings(batch, tags if names is None else names)
        shards = self.parsers[0].model.shards(pieces)
        parsed = spread(lambda shard: self._parse(shard, taggings), shards)
        heads, sure = (pieces.gather(shards, column) for column in zip(*parsed, strict=True))
        heads = join_pieces(batch, pieces, heads)
        # A mark's head follows from a fixed rule, and is as sure as the word that it hangs from.
        above = batch.tokens - batch.layout.positions + heads - 1
        confidence = torch.zeros_like(tag_confidence).index_copy(0, pieces.tokens, sure)
        confidence = confidence[above].index_copy(0, pieces.tokens, sure)
        return Prediction(tags, tag_confidence, names, heads, confidence)

    def seen_by(self, parser: Parser, batch: Batch) -> Batch:
        """A corpus as one of the parsers sees it: in tagged pieces."""
        tags = (parser.tagger or self.namer or self.tagger).tag(batch)[0]
        return pieces_of(batch.tagged(tags), parser.model.grammar.longest)

    def renamed(self, namer: Tagger) -> "Pipeline":
        """A pipeline with other universal tags, whose parsers read what they read before."""
        source = self.namer or self.tagger
        parsers = [Parser(parser.model, parser.tagger or source) for parser in self.parsers]
        return Pipeline(self.vectors, self.tagger, parsers, self.minimum_risk, namer)

    def taggings(self, batch: Batch, default: Tensor) -> list[Tensor]:
        """The ``[tokens]`` classes that each parser reads."""
        return [p.tagger.tag(batch)[0] if p.tagger else default for p in self.parsers]

    @torch.no_grad()
    def _parse(self, pieces: Batch, taggings: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        charts = [
            parser.trees(pieces.tagged(tags[pieces.tokens]))
            for parser, tags in zip(self.parsers, taggings, strict=True)
        ]
        votes = torch.stack([chart.marginals() for chart in charts]).mean(0)
        voting = self.minimum_risk or len(charts) > 1
        heads = (Tree.from_heads(votes, pieces.layout) if voting else charts[0]).best_heads()
        return heads, votes.gather(1, heads[:, None]).squeeze(1).float()
