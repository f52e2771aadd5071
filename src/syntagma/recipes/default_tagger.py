"""The tagger of the default recipe."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from syntagma.cores import spread
from syntagma.learning import EM, Run
from syntagma.learning.merging import States
from syntagma.learning.starts import moments
from syntagma.models import (
    Batch,
    ChartTagger,
    Gaussian,
    GenerativeModel,
    MarkovChain,
    ReservedGaussian,
    Table,
    Tagger,
    numbered,
)
from syntagma.models.emissions import distinct_vectors
from syntagma.recipes.kinds import tagger_recipe
from syntagma.recipes.registry import Amount, Count, Positive, Tags, Whole

SAMPLE = 300_000  # the most tokens that the tagger learns from
BROAD = 17  # up to about this many classes, the forms of a word belong together
_COMMONEST = 20  # words that each start a state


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
) -> Tagger:
    """The default recipe's classes, without its trees.

    Several Gaussian HMMs are trained with more states (surplus) than there are classes. Their
    states are pooled into one HMM, and merged by their vectors, their neighbours (company) and
    their words' stems and rarity (kinship). Punctuation has its own classes unless reserve is off.
    """
    text = run.batch().sample(SAMPLE, run.generator("tagger sample"))
    marks = _own_marks(text, tags) if reserve else None
    reserved = 0 if marks is None else len(marks) + 1
    vectors, rows = (tensor.cpu() for tensor in distinct_vectors(text))
    counts = (rows[~text.punctuation.cpu()] if reserved else rows).bincount()
    free = min(tags + surplus - reserved, int(counts.count_nonzero()))
    states = reserved + free
    centre, spreads = moments(text)

    def fit(name: str, means: Tensor, epochs: int) -> tuple[GenerativeModel, NDArray]:
        """An HMM whose states for words start at ``[free, dim]`` means, and its tagging."""
        # The whole text's variance is wider than any state's, which leaves context a say.
        shape = torch.cat([centre.expand(reserved, -1), means]), variance * spreads
        emission = Gaussian(*shape) if marks is None else ReservedGaussian(*shape, marks)
        chain = MarkovChain(*(Table.uniform(*[states] * axes, smoothing=0.01) for axes in (2, 1)))
        model = run.train(
            name, lambda _: GenerativeModel(chain, emission), text, EM(), epochs=epochs
        )
        tagger = ChartTagger(model, numbered(states), torch.arange(states, device=run.device))
        return model, tagger.tag(text)[0].cpu().numpy()

    def attempt(name: str) -> NDArray:
        seeds = vectors[_seeds(counts, free, run.generator(name))]
        return fit(name, (centre + seeds) / 2, epochs)[1]

    names = [f"states {restart}" for restart in range(restarts)]
    run.histories |= {name: [] for name in names}  # in this order, whichever finishes first
    taggings = spread(attempt, names)
    means = States.of(text, taggings, states, reserved).pooled_means(free, company)
    model, tagging = fit("tagger", torch.from_numpy(means), (epochs + 2) // 3)
    kinship *= min(1, BROAD / tags) ** 2
    groups = States.of(text, [tagging], states, reserved).groups(tags - reserved, company, kinship)
    classes = torch.from_numpy(np.r_[:reserved, reserved + groups])
    return ChartTagger(model, numbered(tags), classes).to(run.device)


def _own_marks(text: Batch, tags: int) -> list[str] | None:
    """The marks that get a class each, or None if punctuation cannot be set apart.

    Broad classes need one for all punctuation; the finer they are, the more marks they tell apart.
    """
    if tags < 2 or text.punctuation.all() or not text.punctuation.any():
        return None
    words, counts = text.words[text.punctuation].unique(return_counts=True)
    wanted = min(max(tags - BROAD, 0) // 7, len(words) - 1, 8)
    commonest = words[counts.argsort(descending=True, stable=True)[:wanted]]
    return [text.forms[word] for word in commonest.tolist()]


def _seeds(counts: Tensor, number: int, generator: torch.Generator) -> Tensor:
    """``[number]`` distinct words: the commonest, and others drawn by their counts."""
    chances = counts / torch.empty(len(counts)).exponential_(generator=generator)
    commonest = counts.argsort(descending=True, stable=True)[: min(_COMMONEST, number // 3)]
    chances[commonest] = torch.inf
    return chances.argsort(descending=True, stable=True)[:number]
