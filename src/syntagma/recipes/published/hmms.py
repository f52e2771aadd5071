"""The taggers of He, Neubig and Berg-Kirkpatrick (2018)."""

from copy import deepcopy
from typing import Annotated, Any, Literal

import msgspec
import torch

from syntagma.learning import (
    EM,
    LBFGS,
    Adam,
    Gibbs,
    Lateen,
    Noisy,
    Run,
    Stepwise,
    dirichlet,
    likelihood,
    viterbi,
)
from syntagma.learning.schedules.phases import annealed, unambiguous
from syntagma.learning.starts import behind_flow, random_categorical, random_chain, random_gaussian
from syntagma.models import (
    AdditiveCoupling,
    AffineCoupling,
    ChartTagger,
    Flow,
    Gaussian,
    GenerativeModel,
    InvertibleLinear,
    MarkovChain,
    Table,
    Variational,
    numbered,
)
from syntagma.recipes.registry import Amount, Count, Positive, Tags, Whole
from syntagma.recipes.tagging import tagger_recipe

ChainLearner = Literal[
    "em",
    "viterbi",
    "online",
    "map",
    "vb",
    "annealed",
    "unambiguous",
    "lateen",
    "gibbs",
    "adam",
    "lbfgs",
]
FlowKind = Literal["additive", "affine", "linear"]
Layers = Annotated[int, msgspec.Meta(ge=0, le=256)]


def random_flow(run: Run, kind: FlowKind, layers: int, generator: torch.Generator) -> Flow:
    vectors = run.batch().vectors
    assert vectors is not None
    if kind == "linear":
        return InvertibleLinear(torch.eye(vectors.shape[1]))
    coupling = AdditiveCoupling if kind == "additive" else AffineCoupling
    return coupling.random(vectors.shape[1], layers, generator)


@tagger_recipe
def hmm(
    run: Run,
    *,
    tags: Tags = 45,
    restarts: Count = 10,
    epochs: Whole = 200,
    learner: ChainLearner = "em",
    batch_size: Count = 32,
    max_length: Count | None = None,
) -> ChartTagger:
    """A hidden Markov model over the words themselves.

    Its learners are those of the DMV recipes. Only online and adam take batches.
    """
    data = run.batch(vectors=False).up_to(max_length)

    def start(generator: torch.Generator) -> GenerativeModel:
        chain = MarkovChain(Table.random(tags, tags, generator=generator), Table.uniform(tags))
        emission = random_categorical(tags, data, generator)
        if learner == "vb":
            for owner, name in (chain, "transitions"), (chain, "start"), (emission, "rules"):
                setattr(owner, name, Variational(getattr(owner, name).logits.detach().exp(), 0.25))
        return GenerativeModel(chain, emission)

    learners = {
        "viterbi": EM(viterbi),
        "online": Stepwise(),
        "map": EM(prior=dirichlet(0.9, 1e-8)),
        "annealed": annealed(0.5, epochs, skewed=False),
        "unambiguous": unambiguous(1.0, 0.0, epochs),
        "lateen": Lateen(likelihood, viterbi),
        "gibbs": Gibbs(0.01, burn_in=epochs // 2),
        "adam": Adam(0.05),
        "lbfgs": LBFGS(),
    }
    size = batch_size if learner in ("online", "adam") else None
    schedule: dict[str, Any] = {"epochs": epochs, "restarts": restarts, "batch_size": size}
    model = run.train("hmm", start, data, learners.get(learner, EM()), **schedule)
    return ChartTagger(model, numbered(tags))


@tagger_recipe
def gaussian_hmm(
    run: Run,
    *,
    tags: Tags = 45,
    restarts: Count = 10,
    epochs: Whole = 50,
    learner: Literal["adam", "em"] = "adam",
    rate: Positive = 0.004,
    batch_size: Count = 32,
    max_length: Count | None = None,
) -> ChartTagger:
    """A hidden Markov model whose classes emit word vectors from Gaussians.

    Lin et al. (2015), as trained by He et al. (2018). EM takes the whole corpus as one batch.
    """
    data = run.batch().up_to(max_length)

    def start(generator: torch.Generator) -> GenerativeModel:
        return GenerativeModel(
            random_chain(tags, generator), random_gaussian(tags, data, generator)
        )

    model = run.train(
        "gaussian-hmm",
        start,
        data,
        Adam(rate) if learner == "adam" else EM(),
        epochs=epochs,
        restarts=restarts,
        batch_size=batch_size if learner == "adam" else None,
    )
    return ChartTagger(model, numbered(tags))


@tagger_recipe
def flow_hmm(
    run: Run,
    *,
    tags: Tags = 45,
    restarts: Count = 10,
    epochs: Whole = 50,
    layers: Layers = 4,
    flow: FlowKind = "additive",
    start: Literal["gaussian", "random"] = "gaussian",
    rate: Positive = 0.01,
    noise: Amount = 0.6,
    batch_size: Count = 32,
    max_length: Count | None = None,
) -> ChartTagger:
    """A Gaussian HMM that emits word vectors through an invertible network.

    He et al. (2018). It starts from the best Gaussian HMM, trained for as many epochs. The paper
    adds no noise to the vectors, without which a flow loses much on the built-in ones. For speed,
    set batch_size=512.
    """
    data = run.batch().up_to(max_length)
    if start == "gaussian":
        plain = gaussian_hmm(
            run,
            tags=tags,
            restarts=restarts,
            epochs=epochs,
            # A Gaussian HMM needs many steps to find its classes; a flow only refines them.
            batch_size=min(batch_size, max(len(data) // 128, 32)),
            max_length=max_length,
        ).model

    def begin(generator: torch.Generator) -> GenerativeModel:
        projection = random_flow(run, flow, layers, generator)
        if start == "random":
            emission = random_gaussian(tags, data, generator, projection)
            return GenerativeModel(random_chain(tags, generator), emission)
        assert isinstance(plain.emission, Gaussian)
        return GenerativeModel(
            deepcopy(plain.grammar), behind_flow(plain.emission, projection, data)
        )

    model = run.train(
        "flow-hmm",
        begin,
        data,
        Noisy(Adam(rate), noise),
        epochs=epochs,
        restarts=restarts,
        batch_size=batch_size,
    )
    return ChartTagger(model, numbered(tags))
