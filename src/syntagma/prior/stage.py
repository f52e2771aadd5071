"""The stage that gives universal tags and labelled trees."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Self

import torch
from torch import Tensor

from syntagma.corpus import Annotated
from syntagma.models import Analysis, Batch, Column, Pipeline, Stage
from syntagma.models.analysis import CLASS, HEAD, RELATION, STATE, UPOS
from syntagma.models.encoder import Encoder, standardising
from syntagma.models.stages.parser import whole_marginals
from syntagma.parallel.cores import spread
from syntagma.prior.adaptation import Plan, Report, adapt
from syntagma.prior.beliefs import WINDOW, Beliefs, scouting
from syntagma.prior.calibration import Calibration
from syntagma.prior.decoding import Decoder, Preferences, insisting
from syntagma.prior.network import Network
from syntagma.prior.reader import Passage, Reader
from syntagma.prior.statistics import Statistics
from syntagma.prior.text import Text
from syntagma.prior.typology import has_postpositions
from syntagma.prior.weights import encoder_head, load_prior

DESCRIBED = 200_000  # the most words that the statistics and the beliefs are drawn from
STUDIED = 30_000  # and that the network is adapted to
RUN = 50  # sentences that are sampled together, since recurrence within a passage is a cue


class NetworkParser(Stage, id="network-parser"):
    """It holds its own copy of the weights, so it does not change when the shipped ones do."""

    reads, writes = (CLASS, STATE), (UPOS, HEAD, RELATION)

    def __init__(
        self,
        reader: Reader,
        network: Network,
        preferences: Preferences,
        calibration: Calibration,
        plan: Plan,
    ) -> None:
        super().__init__()
        self.reader, self.network, self.preferences = reader, network, preferences
        self.calibration, self.plan = calibration, plan

    @classmethod
    def learnt(
        cls,
        before: Pipeline,
        pairs: Sequence[Annotated],
        plan: Plan,
        encoder: Encoder | None = None,
        statistics: Statistics | None = None,
        report: Report = lambda *_: None,
    ) -> Self:
        """Adapt the shipped prior to a text, and to what the user knows.

        Args:
            before: The stages that give the classes, and the knowledge.
            pairs: The text, with what the user gave for it.
            plan: How to adapt.
            encoder: One that knows the language.
            statistics: Those of this text, if they are at hand.
            report: Told how many steps are done, and of how many.
        """
        prior, knowledge, order = load_prior(), before.knowledge, dict(before.knowledge.order)
        batch, analysis = before.read(_sample(pairs, DESCRIBED, plan.seed))
        text = Text.of(batch, analysis)
        sizes = (len(analysis[name].labels or ()) for name in (STATE, CLASS))
        statistics = statistics or Statistics.of(text, *sizes)
        reader = Reader(statistics, order, knowledge.given_tags, plan.function_heads)
        examples = reader(batch, analysis).examples
        answers = scouting(prior.scouts, examples)
        reader.beliefs = Beliefs.of(answers, text, examples, statistics.groups)
        if has_postpositions(text, answers) and not any(x.heads for _, x in knowledge.sentences):
            reader.order.setdefault("adposition", "after")

        studied, theirs = _sample(pairs, STUDIED, plan.seed), list(knowledge.sentences)
        networks = encoder_head(encoder) if encoder else prior.networks
        if encoder:
            vectors = encoder([sentence.forms for sentence, _ in studied], keep=True)
            reader = replace(reader, encoder=encoder, scale=standardising(vectors))
        annotated = reader(*before.read(theirs)) if theirs else None
        own = reader(*before.read(studied))
        preferences = Preferences.of(reader.order, bool(knowledge.dictionary))
        if not annotated:
            preferences = insisting(preferences, networks, own.examples, own.given(networks[0]))
        network = adapt(networks, own, annotated, preferences, plan, report)
        calibration = Calibration.after(len(text), knowledge, encoder)
        return cls(reader, network, preferences, calibration, plan)

    def taught(self, before: Pipeline, text: Sequence[Annotated]) -> NetworkParser:
        return self.learnt(before, text, self.plan, self.reader.encoder, self.reader.statistics)

    def forward(self, batch: Batch, analysis: Analysis) -> dict[str, Column]:
        def decode(decoder: Decoder) -> tuple[Tensor, ...]:
            (sure_of_tag, tags), marginals = decoder.tags.max(1), decoder.marginals()
            heads = decoder.heads(marginals)
            sure_of_head = marginals.gather(1, heads[:, None]).squeeze(1).float()
            plain = (decoder.given.tags >= 0) | (tags == network.tags.index("PUNCT"))
            sure_of_tag = sure_of_tag.exp().where(plain, self.calibration.tags(sure_of_tag.exp()))
            sure_of_head = self.calibration.heads(sure_of_head).where(decoder.given.heads < 0, 1)
            relations = decoder.relations(tags, heads).argmax(1)
            return decoder.tokens, tags, sure_of_tag, heads, sure_of_head, relations

        passage, network = self.reader(batch, analysis), self.network
        tokens, *found = map(torch.cat, zip(*self._by_window(passage, decode), strict=True))
        order = tokens.argsort()
        tags, sure_of_tag, heads, sure_of_head, relations = (column[order] for column in found)

        # The first piece's root is the sentence's, and heads the other pieces.
        layout, skipped = batch.layout, batch.layout.positions - passage.pieces.layout.positions
        later = (heads == 0) & (skipped > 0)
        roots = layout.total(((heads == 0) & ~later) * (layout.positions + 1))
        heads = torch.where(later, roots[layout.sentences], heads + skipped * (heads > 0))
        mark, clause = (network.relations.index(name) for name in ("punct", "parataxis"))
        joins = torch.where(tags == network.tags.index("PUNCT"), mark, clause)

        return {
            UPOS: Column(tags, network.tags, sure_of_tag),
            HEAD: Column(heads, confidence=sure_of_head.where(~later, 0.0)),
            RELATION: Column(relations.where(~later, joins), network.relations),
        }

    def arc_marginals(self, batch: Batch, analysis: Analysis) -> list[Tensor]:
        """For each sentence, ``[words, 1 + words]``: each head's posterior, before calibration."""

        def ask(decoder: Decoder) -> Iterable[tuple[Tensor, Tensor]]:
            sizes = decoder.layout.lengths.tolist()
            return zip(decoder.tokens.split(sizes), decoder.marginals().split(sizes), strict=True)

        pieces = chain(*self._by_window(self.reader(batch, analysis), ask))
        return whole_marginals(batch.layout, torch.zeros_like(batch.tokens), pieces)

    def _by_window[Answer](
        self, passage: Passage, ask: Callable[[Decoder], Answer]
    ) -> list[Answer]:
        examples, given = passage.examples, passage.given(self.network)

        @torch.no_grad()
        def answer(sentences: Tensor) -> Answer:
            return ask(Decoder([self.network], examples.window(sentences), given, self.preferences))

        return spread(answer, examples.by_length(WINDOW))


def _sample(pairs: Sequence[Annotated], words: int, seed: int) -> Sequence[Annotated]:
    """About so many words, in their order."""
    total, starts = sum(len(sentence.forms) for sentence, _ in pairs), range(0, len(pairs), RUN)
    chosen = Random(seed).sample(starts, min(len(starts), 1 + len(starts) * words // total))
    return [pair for start in sorted(chosen) for pair in pairs[start : start + RUN]]
