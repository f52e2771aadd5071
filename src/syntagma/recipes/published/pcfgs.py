"""Constituency grammars. They see punctuation, and give categories and brackets but no heads."""

from functools import partial
from typing import Annotated, Literal

import msgspec
import torch

from syntagma.learning import EM, LBFGS, Adam, Gibbs, Noisy, Run, Stepwise, viterbi
from syntagma.learning.objectives.base import Anchored
from syntagma.learning.starts import random_categorical, random_gaussian
from syntagma.models import PCFG, Batch, Bracketer, GenerativeModel, Table, numbered
from syntagma.models.pieces import cut_up
from syntagma.recipes.published.hmms import FlowKind, Layers, random_flow
from syntagma.recipes.registry import MAX_CUBED_TAGS, Amount, Count, Level, Positive, Whole
from syntagma.recipes.tagging import tagger_recipe

Categories = Annotated[int, msgspec.Meta(ge=1, le=MAX_CUBED_TAGS)]


def _random_grammar(tags: int, generator: torch.Generator, depth: int | None = None) -> PCFG:
    return PCFG.of(tags, partial(Table.random, generator=generator), depth)


def _training_set(run: Run, max_length: int | None, vectors: bool = False) -> Batch:
    return cut_up(run.batch(vectors), PCFG.longest).up_to(max_length)


@tagger_recipe
def pcfg(
    run: Run,
    *,
    tags: Categories = 30,
    restarts: Count = 1,
    epochs: Whole = 50,
    learner: Literal["em", "viterbi", "online", "adam", "lbfgs"] = "em",
    batch_size: Count = 32,
    max_length: Count | None = 20,
) -> Bracketer:
    """A probabilistic context-free grammar over the words themselves.

    Trained by the inside-outside algorithm. Only online and adam take batches.
    """
    data = _training_set(run, max_length)

    def start(generator: torch.Generator) -> GenerativeModel:
        grammar = _random_grammar(tags, generator)
        return GenerativeModel(grammar, random_categorical(tags, data, generator))

    learners = {"viterbi": EM(viterbi), "online": Stepwise(), "adam": Adam(0.05), "lbfgs": LBFGS()}
    method, size = (
        learners.get(learner, EM()),
        batch_size if learner in ("online", "adam") else None,
    )
    model = run.train(
        "pcfg", start, data, method, epochs=epochs, restarts=restarts, batch_size=size
    )
    return Bracketer(model, numbered(tags))


@tagger_recipe
def flow_pcfg(
    run: Run,
    *,
    tags: Categories = 30,
    restarts: Count = 1,
    epochs: Whole = 15,
    layers: Layers = 4,
    flow: FlowKind = "additive",
    anchor: Amount = 10.0,
    noise: Amount = 0.6,
    rate: Positive = 0.03,
    batch_size: Count = 32,
    max_length: Count | None = 20,
) -> Bracketer:
    """A PCFG that emits word vectors through an invertible network.

    Jin et al. (2019), with a table of rules and one vector for each word. Anchor weighs the mean
    distance that the network moves a vector.
    """
    data = _training_set(run, max_length, vectors=True)

    def start(generator: torch.Generator) -> GenerativeModel:
        emission = random_gaussian(tags, data, generator, random_flow(run, flow, layers, generator))
        return GenerativeModel(_random_grammar(tags, generator), emission)

    learner = Noisy(Adam(rate, clip=5.0, objective=Anchored(anchor)), noise)
    model = run.train(
        "flow-pcfg", start, data, learner, epochs=epochs, restarts=restarts, batch_size=batch_size
    )
    return Bracketer(model, numbered(tags))


@tagger_recipe
def gibbs_pcfg(
    run: Run,
    *,
    tags: Categories = 15,
    restarts: Count = 1,
    epochs: Whole = 200,
    alpha: Positive = 0.2,
    depth: Level | None = 2,
    max_length: Count | None = 20,
) -> Bracketer:
    """A PCFG of bounded centre-embedding, by Gibbs sampling.

    Jin et al. (2018). The grammar is the mean over the last quarter of the sweeps.
    """
    data = _training_set(run, max_length)

    def start(generator: torch.Generator) -> GenerativeModel:
        grammar = _random_grammar(tags, generator, depth)
        return GenerativeModel(grammar, random_categorical(tags, data, generator))

    learner = Gibbs(alpha, burn_in=3 * epochs // 4)
    model = run.train("gibbs-pcfg", start, data, learner, epochs=epochs, restarts=restarts)
    return Bracketer(model, numbered(tags))
