"""From the networks' scores to tags and labelled trees that keep to what the user has given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor

from syntagma.charts import Layout, Tree
from syntagma.corpus.orders import PAIRS
from syntagma.prior import relations as rules
from syntagma.prior.examples import Examples, Window, rows_of
from syntagma.prior.given import Given
from syntagma.prior.network import Network
from syntagma.prior.relations import FORBIDDEN

FLOOR = -25.0  # no log-probability is lower, so a tree with crossing given arcs still has a weight
MARK_WEIGHT = 0.1  # a mark's head counts for so much when the best tree is chosen
ORDER_WEIGHT = 3.0
TURNED = 2 / 3  # a stated side wins by that weight for at least this share of its words
_TESTED = 3000  # tokens
# Example words are few and chosen with care. A headword is often another word's form too.
NAME_WEIGHT, HEADWORD_WEIGHT = 8.0, 1.0
# The pairs whose tags are enough to tell an arc of theirs, before it has a relation; and how far a
# word of any tag counts as their head. An adposition would otherwise escape to a verb.
_TOLD_BY_TAGS = {"adposition": 0.5, "adjective": 0, "determiner": 0, "numeral": 0, "auxiliary": 0}


@dataclass(frozen=True)
class Preferences:
    """What the user has said of the language as a whole, and its weight in nats.

    Attributes:
        order: The side of some of ``corpus.orders.PAIRS``.
        order_weights: For each, what an arc or a relation pays for standing on the other side.
        listed_weight: What a tag gains where the word is listed under it.
    """

    order: Mapping[str, str]
    order_weights: Mapping[str, float]
    listed_weight: float

    @classmethod
    def of(cls, order: Mapping[str, str], dictionary: bool) -> Self:
        return cls(
            order,
            dict.fromkeys(order, ORDER_WEIGHT),
            HEADWORD_WEIGHT if dictionary else NAME_WEIGHT,
        )


class Decoder:
    """Some networks' mean opinion of some sentences, whose tokens are laid end to end.

    Attributes:
        layout: Where the sentences lie.
        tokens: ``[tokens]``, their indices in the text.
        tags: ``[tokens, tags]``, log-probabilities.
        arcs: ``[tokens, 1 + length]``, log-weights of the root and of each head.
    """

    def __init__(
        self, networks: Sequence[Network], window: Window, given: Given, preferences: Preferences
    ) -> None:
        self.networks, self.preferences, self.real = networks, preferences, window.real
        self._kept = self.real.flatten().nonzero().squeeze(1)
        self.layout, self.tokens = Layout(window.lengths), window.tokens.flatten()[self._kept]
        self.given = given = given.take(self.tokens)
        tags, heads, self.hidden = zip(*(network(window) for network in networks), strict=True)
        listed = self._mean(tags).add_(given.listed, alpha=preferences.listed_weight)
        if given.suggested.any():
            listed += given.suggested * torch.where(given.suggested < 1, NAME_WEIGHT, FORBIDDEN)
        self.tags = _fixed(listed, given.tags).log_softmax(1)
        arcs = self._mean(heads)
        for name in filter(_TOLD_BY_TAGS.__contains__, preferences.order):
            child, wrong = self.against(name)
            arcs[:, 1:] -= preferences.order_weights[name] * child[:, None] * wrong
        self.arcs = _fixed(arcs.clamp(min=FLOOR), given.heads).clamp(min=2 * FLOOR)

    def marginals(self) -> Tensor:
        """``[tokens, 1 + length]``, each head's posterior among projective trees."""
        return Tree.from_heads(self.arcs, self.layout).marginals()

    def heads(self, marginals: Tensor) -> Tensor:
        """``[tokens]``, the tree with the most expected correct heads."""
        marks = self.tags[:, self.networks[0].tags.index("PUNCT")].exp()
        weights = (1 - (1 - MARK_WEIGHT) * marks).where(self.given.heads < 0, 10.0)
        return Tree.from_heads(marginals * weights[:, None], self.layout).best_heads()

    def relations(self, tags: Tensor, heads: Tensor) -> Tensor:
        """``[tokens, relations]``, log-probabilities given ``[tokens]`` tags and heads."""
        padded = torch.zeros(self.real.shape, dtype=torch.int64).masked_scatter(self.real, heads)
        pairs = zip(self.networks, self.hidden, strict=True)
        scores = self._mean([network.relation_scores(hidden, padded) for network, hidden in pairs])
        network, layout, order = self.networks[0], self.layout, self.preferences.order
        stated = tuple((x, side, self.preferences.order_weights[x]) for x, side in order.items())
        costs = rules.costs(tuple(network.tags), names := tuple(network.relations), stated)
        places = torch.where(layout.positions + 1 < heads, rules.BEFORE_HEAD, rules.AFTER_HEAD)
        places.masked_fill_(heads == 0, rules.AT_ROOT)
        scores -= rows_of(costs.flatten(0, 1), tags * costs.shape[1] + places)
        scores = _fixed(scores, self.given.relations)
        return rules.settled(scores, layout.parents(heads), names).log_softmax(1)

    def _mean(self, scores: Sequence[Tensor]) -> Tensor:
        first, *others = (rows_of(x.flatten(0, 1), self._kept).log_softmax(1) for x in scores)
        return sum(others, first) / len(scores) if others else first

    def against(self, name: str) -> tuple[Tensor, Tensor]:
        """``[tokens]`` chances of being a pair's dependent; ``[tokens, length]``, a wrong head."""
        labels, chances, pair = self.networks[0].tags, self.tags.exp(), PAIRS[name]
        child, head = (
            chances[:, list(map(labels.index, x))].sum(1) for x in (pair.tags, pair.head_tags)
        )
        wrong = (self.layout.offsets() > 0) == (self.preferences.order[name] == "before")
        return child, self.layout.by_head(head.clamp(min=_TOLD_BY_TAGS[name])) * wrong


@torch.no_grad()
def insisting(
    preferences: Preferences, networks: Sequence[Network], examples: Examples, given: Given
) -> Preferences:
    """The same, with enough weight to turn round a language that the networks have backwards.

    The few words of which they are surest remain exceptions.
    """
    if not (names := [name for name in preferences.order if name in _TOLD_BY_TAGS]):
        return preferences
    free = replace(preferences, order_weights=dict.fromkeys(preferences.order, 0.0))
    step = 1 + len(examples.features) // _TESTED
    window = examples.window(torch.arange(0, len(examples.lengths), step))
    decoder, weights = Decoder(networks, window, given, free), dict(preferences.order_weights)
    for name in names:
        child, wrong = decoder.against(name)
        odds = (decoder.arcs.softmax(1)[:, 1:] * wrong).sum(1)[child > 0.5].logit(1e-6)
        if len(odds):
            weights[name] = max(weights[name], float(odds.quantile(TURNED)) + ORDER_WEIGHT)
    return replace(preferences, order_weights=weights)


def _fixed(scores: Tensor, values: Tensor) -> Tensor:
    """``[tokens, answers]`` scores in which any of the ``[tokens]`` given values is certain."""
    if values.max() < 0:
        return scores
    chosen = values[:, None] == torch.arange(scores.shape[1])
    return scores.where(values[:, None] < 0, -10 * FORBIDDEN * ~chosen)
