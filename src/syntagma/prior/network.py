"""The network: residual BiLSTMs, with outputs for tags, heads and relations.

Heads are scored by a product of two vectors (Dozat and Manning 2017), plus each end's own liking
for the arc's length and for the marks that it crosses.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, linear

from syntagma.corpus import UNIVERSAL_TAGS
from syntagma.corpus.orders import PAIRS
from syntagma.models import Module
from syntagma.prior import kernels
from syntagma.prior.examples import Window, rows_of
from syntagma.prior.relations import RELATIONS

IMPOSSIBLE = -1e4
_DISTANCES = torch.tensor([1, 2, 3, 4, 5, 7, 10, 15, 25])  # the least in each bucket
_SPANS = 2 * len(_DISTANCES) + 1
_MARKS = 4  # an arc crosses none, one, two or more
_SHARED = 5  # the codes after the first, which counts marks
_LIKINGS = _SPANS + 2 * _MARKS
_PIECE_BUCKETS = 4096  # for the glosses and morphemes of the text that is adapted to
_MANY = 200  # tokens, among which groups recur enough to be worth reading once each


@dataclass(frozen=True)
class Shape:
    """The sizes of a network.

    Attributes:
        inputs: Numbers read for each token.
        summary: Numbers read for the whole text.
        width: Of the vector that passes through the layers.
        memory: Of each LSTM.
        layers: How many BiLSTMs.
        pieces: How many pieces of glosses are known from the treebanks.
        encoded: The length of an encoder's vectors, if it reads them.
        groups: How many groups the adapted text has; 0 before that.
        dim: The length of its word vectors.
        arc: Of the vectors that score arcs and relations.
        embedding: Of a group's or a piece's vector, and of the encoded summary.
    """

    inputs: int
    summary: int
    width: int
    memory: int
    layers: int
    pieces: int
    encoded: int = 0
    groups: int = 0
    dim: int = 0
    arc: int = 96
    embedding: int = 48


class Noise(NamedTuple):
    """The shares that training drops: of units, features, groups, summary, glossed sentences."""

    generator: torch.Generator | None = None
    hidden: float = 0.0
    features: float = 0.0
    groups: float = 0.0
    summary: float = 0.0
    glosses: float = 0.0

    def keep(self, share: float, *shape: int) -> Tensor:
        if not (share and self.generator):
            return torch.tensor(True)
        return torch.rand(shape, generator=self.generator, device=self.generator.device) >= share

    def drop(self, values: Tensor, share: float, *shape: int) -> Tensor:
        if not share:
            return values
        return values * (self.keep(share, *shape) / (1 - share)).to(values.dtype)


QUIET = Noise()


class Scores(NamedTuple):
    """``[batch, length, ...]``: for each tag, for the root and each head, and the last layer."""

    tags: Tensor
    heads: Tensor
    hidden: Tensor


class Network(Module, id="prior-network"):
    """Its weights are saved in half precision, and used in single.

    Args:
        shape: Its sizes.
        tags: What it can answer: the universal tags, and then any of the user's own.
        relations: Likewise.
        weights: By name.
    """

    def __init__(
        self, shape: Shape, tags: list[str], relations: list[str], weights: dict[str, Tensor]
    ) -> None:
        super().__init__()
        self.shape, self.tags, self.relations = shape, tags, relations
        width, small = shape.width, shape.embedding
        with torch.random.fork_rng(devices=[]):  # the layers draw weights, which are replaced
            self.summary_scale = nn.Buffer(torch.empty(2, shape.summary))
            self.piece_keys = nn.Buffer(torch.empty(shape.pieces, dtype=torch.int32))
            self.piece_vectors = nn.Parameter(torch.empty(shape.pieces, small))
            self.read_summary = nn.Linear(shape.summary + len(PAIRS), small)
            self.spread_summary = nn.Linear(small, 2 * width)
            self.read = nn.Linear(shape.inputs + small, width)
            self.mix = nn.Linear(width, width)
            self.layers = nn.ModuleList(_Layer(shape) for _ in range(shape.layers))
            self.norm, self.last = nn.LayerNorm(width), nn.Linear(width, width)
            self.to_tags = nn.Linear(width, len(tags))
            self.to_arcs = nn.Linear(width, 2 * (shape.arc + _LIKINGS) + _SHARED + 1)
            self.to_ends = nn.Linear(width, 2 * shape.arc)
            self.span_vectors = nn.Parameter(torch.empty(_SPANS, shape.arc))
            self.to_relations = nn.Linear(shape.arc, len(relations))
            if shape.encoded:
                self.read_encoded = nn.Linear(shape.encoded, 2 * width, bias=False)
            if shape.groups:
                self.own_vectors = nn.Parameter(torch.empty(shape.groups + _PIECE_BUCKETS, small))
                self.own_read = nn.Linear(small + shape.dim, width, bias=False)
        if weights:
            exact = {k: x.float() if x.is_floating_point() else x for k, x in weights.items()}
            self.load_state_dict({k: x.clone() for k, x in exact.items()}, assign=True)

    @property
    def weights(self) -> dict[str, Tensor]:
        return {k: x.half() if x.is_floating_point() else x for k, x in self.state_dict().items()}

    @classmethod
    def random(
        cls, shape: Shape, summaries: Tensor, piece_keys: Tensor, generator: torch.Generator
    ) -> Self:
        """Given ``[texts, features]`` to standardise by, and the sorted ``[pieces]`` to know."""
        labels = list(UNIVERSAL_TAGS), list(RELATIONS)
        weights = {}
        for name, blank in cls(shape, *labels, {}).state_dict().items():
            drawn = 2 * torch.rand(blank.shape, generator=generator) - 1
            weights[name] = drawn * blank.shape[-1] ** -0.5 * (blank.ndim > 1)
            weights[name] += name.endswith("norm.weight")
        scale = torch.stack([summaries.mean(0), summaries.std(0, correction=0) + 0.02])
        return cls(shape, *labels, weights | {"summary_scale": scale, "piece_keys": piece_keys})

    def changed(self, **changes: Any) -> Self:
        """A copy as it would be saved, with some other arguments and ``weights``."""
        changes["weights"] = self.weights | changes.get("weights", {})
        return type(self)(**self.arguments() | changes)

    def for_encoder(self, size: int) -> Self:
        """A copy that can learn to read an encoder's vectors, and as yet answers the same."""
        added = {"read_encoded.weight": torch.zeros(2 * self.shape.width, size)}
        return self.changed(shape=replace(self.shape, encoded=size), weights=added)

    def for_text(self, groups: int, dim: int, generator: torch.Generator) -> Self:
        """A copy that can learn about one text's own words, and as yet answers the same."""
        small, width = self.shape.embedding, self.shape.width
        vectors = 0.25 * torch.randn(groups + _PIECE_BUCKETS, small, generator=generator)
        added = {"own_vectors": vectors, "own_read.weight": torch.zeros(width, small + dim)}
        return self.changed(shape=replace(self.shape, groups=groups, dim=dim), weights=added)

    def forward(self, window: Window, noise: Noise = QUIET) -> Scores:
        hidden = self._read(window, noise)
        for layer in self.layers:
            hidden = layer(hidden, window, noise)
        hidden = self.norm(hidden)
        hidden = hidden + self.last(hidden).relu_()
        return Scores(self.to_tags(hidden).float(), self._heads(hidden, window), hidden.float())

    def relation_scores(self, hidden: Tensor, heads: Tensor) -> Tensor:
        """``[batch, length, relations]``, for the arcs to ``[batch, length]`` heads."""
        places = torch.arange(heads.shape[1], device=heads.device)
        above = torch.where(heads > 0, heads - 1, places)
        ends = zip(self.to_ends.weight.chunk(2), self.to_ends.bias.chunk(2), strict=True)
        as_child, as_head = (linear(hidden, *end) for end in ends)  # apart, so each is contiguous
        joined = rows_of(self.span_vectors, _span(above - places)).add_(as_child)
        joined += rows_of(as_head.flatten(0, 1), _flat(above))
        return self.to_relations(joined.relu_()).float()

    def _read(self, window: Window, noise: Noise) -> Tensor:
        (batch, length), (mean, deviation) = window.tokens.shape, self.summary_scale
        summary = (window.summary - mean) / deviation
        kept = noise.drop(summary, noise.summary, *summary.shape)
        summary = self.read_summary(torch.cat([kept, 2 * window.order], 1)).tanh()
        early, late = self.spread_summary(summary)[:, None].chunk(2, 2)

        encoded, vectors = window.vectors.to(early.dtype).tensor_split([self.shape.encoded], 2)
        if self.shape.encoded:
            encoded = noise.drop(encoded, noise.features, batch, 1, self.shape.encoded)
            more = self.read_encoded(noise.drop(encoded, noise.groups, batch, length, 1) / 2)
            early, late = (x + y for x, y in zip((early, late), more.chunk(2, 2), strict=True))

        # Where the user has given no hints or glosses, their zeros need no multiplying.
        sizes = [window.features.shape[2], window.hints.shape[2]]
        sizes += [self.shape.inputs - sum(sizes), self.shape.embedding]
        of_features, of_hints, of_tables, of_pieces = self.read.weight.split(sizes, 1)
        parts = [(window.features, of_features)]
        if window.hints.any():
            parts.append((3 * window.hints.to(early.dtype), of_hints))
        if noise.generator is None and batch * length > _MANY:
            early = early + _read_once(window.tables, of_tables).to(early.dtype)
        else:
            read = [_read_rows(*table, noise, early.dtype) for table in window.tables]
            parts.append((torch.cat(read, 2), of_tables))
        rows, present = window.groups, window.groups > 0
        if window.pieces.any():
            pieces = window.pieces * noise.keep(noise.glosses, batch, 1, 1)
            keys = torch.searchsorted(self.piece_keys, pieces).clamp(max=self.shape.pieces - 1)
            known = (self.piece_keys[keys] == pieces) & noise.keep(noise.groups, *keys.shape)
            parts.append((_sum_of(self.piece_vectors, keys, known), of_pieces))
            rows = torch.cat([rows, self.shape.groups + pieces % _PIECE_BUCKETS], 2)
            present = torch.cat([present, pieces > 0], 2)
        if self.shape.groups:
            own = _sum_of(self.own_vectors, rows, present & noise.keep(noise.groups, *rows.shape))
            parts.append((torch.cat([own, 3 * vectors], 2), self.own_read.weight))
        first = (early + self.read.bias).expand(-1, length, -1).flatten(0, 1)
        for values, block in parts:
            first = first.addmm(values.flatten(0, 1).to(early.dtype), block.T)
        return self.mix(first.relu_().view(batch, length, -1)).add_(late)

    def _heads(self, hidden: Tensor, window: Window) -> Tensor:
        size, outputs = self.shape.arc, self.to_arcs(hidden)
        as_child, as_head, rest = outputs.tensor_split([size, 2 * size], 2)
        *likings, root = rest.float().split([_LIKINGS, _LIKINGS, _SHARED, 1], 2)
        arcs = (as_child @ as_head.mT).float() * size**-0.5
        arguments = *likings, window.codes, _kinds(arcs.shape[1], arcs.device)
        if kernels.applies(outputs):
            kernels.add_likings(*(x.numpy() for x in (arcs, *arguments)))
        else:
            arcs = arcs + _likings(*arguments)
        arcs.masked_fill_(~window.real[:, None], IMPOSSIBLE).diagonal(0, 1, 2).fill_(IMPOSSIBLE)
        return torch.cat([root, arcs], 2)


class _Layer(nn.Module):
    """Each direction has its own LSTM, so that padding comes last for both."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm, self.out = nn.LayerNorm(shape.width), nn.Linear(2 * shape.memory, shape.width)
        self.onward = nn.LSTM(shape.width, shape.memory, batch_first=True)
        self.back = nn.LSTM(shape.width, shape.memory, batch_first=True)

    def forward(self, hidden: Tensor, window: Window, noise: Noise) -> Tensor:
        normal = self.norm(hidden)
        if kernels.applies(normal):
            both = kernels.both_ways(self.onward, self.back, normal, window.lengths)
        else:
            places, lengths = window.places, window.lengths[:, None]
            backward = _flat(torch.where(places < lengths, lengths - 1 - places, places))
            back = self.back(rows_of(normal.flatten(0, 1), backward))[0]
            both = torch.cat([self.onward(normal)[0], rows_of(back.flatten(0, 1), backward)], 2)
        return self.out(noise.drop(both, noise.hidden, len(both), 1, both.shape[2])) + hidden


@lru_cache(maxsize=256)
def _kinds(length: int, device: torch.device) -> Tensor:
    """``[length, length, 1 + marks]``, which likings bear on an arc between two places.

    The first is for its span, and each of the others for its side and a number of marks crossed.
    """
    places = torch.arange(length, device=device)
    offsets = (places - places[:, None])[..., None]  # from a word to the other end of its arc
    marks = _SPANS + _MARKS * (offsets > 0) + torch.arange(_MARKS, device=device)
    return torch.cat([_span(offsets), marks], 2).to(torch.uint8)


def _likings(child: Tensor, head: Tensor, shared: Tensor, codes: Tensor, kinds: Tensor) -> Tensor:
    """``[batch, child, head]``: what both ends think of an arc, and of the codes they share."""
    crossed = (codes[:, :, None, 0] - codes[:, None, :, 0]).abs().clamp(max=_MARKS - 1)
    both = kinds[..., 0].long().expand(len(codes), -1, -1), kinds[..., 1].long() + crossed
    total, more = (child.gather(2, kind) + head.gather(2, kind).mT for kind in both)
    for code, liking in zip(codes[..., 1:].unbind(2), shared.unbind(2), strict=True):
        more = more.addcmul((code[:, :, None] == code[:, None]).float(), liking[..., None])
    return total + more


def _read_rows(table: Tensor, groups: Tensor, noise: Noise, dtype: torch.dtype) -> Tensor:
    """``[batch, length, features]``, a table's rows laid side by side."""
    rows = noise.drop(rows_of(table, groups).to(dtype), noise.groups, *groups.shape, 1)
    return noise.drop(rows, noise.features, len(rows), 1, 1, table.shape[1]).flatten(2)


def _read_once(tables: Sequence[tuple[Tensor, Tensor]], weight: Tensor) -> Tensor:
    """``[batch, length, width]``, a linear map of the tables' rows laid side by side.

    Each row that occurs is mapped once, and a token's are then added up.
    """
    columns = [(table, rows) for table, groups in tables for rows in groups.unbind(2)]
    blocks = weight.split([table.shape[1] for table, _ in columns], 1)
    mapped, places = list[Tensor](), []
    for (table, rows), block in zip(columns, blocks, strict=True):
        distinct, place = rows.unique(return_inverse=True)
        places.append(place + sum(map(len, mapped)))
        mapped.append(linear(rows_of(table, distinct).float(), block))
    bags = torch.stack(places, 2)
    return embedding_bag(bags.flatten(0, 1), torch.cat(mapped), mode="sum").unflatten(
        0, bags.shape[:2]
    )


def _flat(places: Tensor) -> Tensor:
    """``[batch, length]`` places in their own sentences, as places in the whole window."""
    return places + places.shape[1] * torch.arange(len(places), device=places.device)[:, None]


def _span(offsets: Tensor) -> Tensor:
    buckets = torch.bucketize(offsets.abs(), _DISTANCES.to(offsets.device), right=True)
    return len(_DISTANCES) + offsets.sign() * buckets


def _sum_of(vectors: Tensor, rows: Tensor, wanted: Tensor) -> Tensor:
    """``[batch, length, dim]``, the sums over the wanted of ``[batch, length, some]`` rows."""
    sizes = wanted.sum(2).flatten()
    sums = embedding_bag(rows[wanted].long(), vectors, sizes.cumsum(0) - sizes, mode="sum")
    return sums.view(*rows.shape[:2], -1)
