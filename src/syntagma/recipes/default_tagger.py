"""The tagger of the default recipe."""

import numpy as np
import torch
from torch import Tensor

from syntagma.learning import EM, Run
from syntagma.learning.classes.merging import States
from syntagma.learning.starts import moments
from syntagma.models import (
    Batch,
    ChartTagger,
    Gaussian,
    GenerativeModel,
    MarkovChain,
    ReservedGaussian,
    Tagger,
    numbered,
)
from syntagma.models.emissions.gaussian import distinct_vectors
from syntagma.models.rules.tables import tables
from syntagma.parallel.cores import spread
from syntagma.recipes.registry import Amount, Count, Positive, Tags, Whole
from syntagma.recipes.tagging import tagger_recipe

SAMPLE = 300_000  # the most tokens that the tagger learns from
BROAD = 17  # up to about this many classes, the forms of a word belong together
_COMMONEST = 20  # words that each start a state
_SMOOTHING = 0.01  # the count that is added to each transition
_CLASSES_A_MARK, _MOST_MARKS = 7, 8  # beyond the broad classes, so many bring a mark its own


@tagger_recipe
def default_tagger(
    run: Run,
    *,
    tags: Tags = 17,
    restarts: Count = 4,
    epochs: Whole = 15,
    surplus: Whole = 50,
    variance: Positive = 1.0,
    company: Amount = 1.0,
    kinship: Amount = 1.0,
    reserve: bool = True,
    trial: Count = SAMPLE,
) -> Tagger:
    """The default recipe's classes, without its trees.

    Several Gaussian HMMs are trained with more states (surplus) than there are classes. Their
    states are pooled into one HMM, and merged by their vectors, their neighbours (company) and
    their words' stems and rarity (kinship). Punctuation has its own classes unless reserve is off.
    The first HMMs see at most trial words.
    """
    text = run.batch().sample(SAMPLE, run.generator("tagger sample"))
    marks = _own_marks(text, tags) if reserve else None
    reserved = 0 if marks is None else len(marks) + 1
    vectors, rows = (tensor.cpu() for tensor in distinct_vectors(text))
    counts = (rows[~text.punctuation.cpu()] if reserved else rows).bincount()
    free = min(tags + surplus - reserved, int(counts.count_nonzero()))
    states = reserved + free
    centre, spreads = moments(text)

    def hmm(means: Tensor) -> GenerativeModel:
        """Its states for words start at ``[free, dim]`` means."""
        # The whole text's variance is wider than any state's, which leaves context a say.
        shape = torch.cat([centre.expand(reserved, -1), means]), variance * spreads
        emission = Gaussian(*shape) if marks is None else ReservedGaussian(*shape, marks)
        chain = MarkovChain(tables(_SMOOTHING)(states, states), tables(_SMOOTHING)(states))
        return GenerativeModel(chain, emission)

    def seeded(generator: torch.Generator) -> GenerativeModel:
        return hmm((centre + vectors[_seeds(counts, free, generator)]) / 2)

    def states_of(models: list[GenerativeModel], text: Batch) -> States:
        each = torch.arange(states, device=run.device)
        taggings = spread(lambda x: ChartTagger(x, numbered(states), each).tag(text)[0], models)
        return States.of(text, [tags.cpu().numpy() for tags in taggings], states, reserved)

    some = text.sample(trial, run.generator("tagger trial")) if trial < SAMPLE else text
    attempts = run.train_all("states", seeded, some, EM(), epochs=epochs, restarts=restarts)
    means = torch.from_numpy(states_of(attempts, some).pooled_means(free, company))
    model = run.train("tagger", lambda _: hmm(means), text, EM(), epochs=(epochs + 2) // 3)
    kinship *= min(1, BROAD / tags) ** 2
    groups = states_of([model], text).groups(tags - reserved, company, kinship)
    classes = torch.from_numpy(np.r_[:reserved, reserved + groups])
    return ChartTagger(model, numbered(tags), classes).to(run.device)


def _own_marks(text: Batch, tags: int) -> list[str] | None:
    """The marks that get a class each, or None if punctuation cannot be set apart.

    Broad classes need one for all punctuation; the finer they are, the more marks they tell apart.
    """
    if tags < 2 or text.punctuation.all() or not text.punctuation.any():
        return None
    words, counts = text.words[text.punctuation].unique(return_counts=True)
    wanted = min(max(tags - BROAD, 0) // _CLASSES_A_MARK, len(words) - 1, _MOST_MARKS)
    commonest = words[counts.argsort(descending=True, stable=True)[:wanted]]
    return [text.forms[word] for word in commonest.tolist()]


def _seeds(counts: Tensor, number: int, generator: torch.Generator) -> Tensor:
    """``[number]`` distinct words: the commonest, and others drawn by their counts."""
    chances = counts / torch.empty(len(counts)).exponential_(generator=generator)
    commonest = counts.argsort(descending=True, stable=True)[: min(_COMMONEST, number // 3)]
    chances[commonest] = torch.inf
    return chances.argsort(descending=True, stable=True)[:number]
