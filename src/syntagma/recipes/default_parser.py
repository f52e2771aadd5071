"""The default recipe."""

from functools import partial

import torch

from syntagma.learning import EM, Run
from syntagma.learning.priors import PRIORS, Heads
from syntagma.learning.starts import start_trees
from syntagma.models import DMV, GenerativeModel, Parser, Pipeline, Table, pieces_of
from syntagma.recipes.kinds import evidence_for, tagging
from syntagma.recipes.registry import Count, Tags, Whole, register, settings_of


def default(
    run: Run, *, tags: Tags = 17, heads: Heads = "content", restarts: Count = 2, epochs: Whole = 20
) -> Pipeline:
    """Classes and trees for any language, from the text alone."""
    stages = tagging(run, "default-tagger", tags=tags, restarts=restarts)
    evidence = evidence_for(run, stages, heads)
    data = pieces_of(evidence.text).up_to(25)

    def start(generator: torch.Generator) -> GenerativeModel:
        grammar = DMV.of(len(evidence.labels), partial(Table.uniform, smoothing=0.1))
        model = GenerativeModel(grammar, biases=[prior(evidence) for prior in PRIORS.values()])
        return start_trees(model, data, "harmonic", generator)

    parser = Parser(run.train("parser", start, data, EM(), epochs=epochs))
    return Pipeline(run.vectors, stages.tagger, [parser], minimum_risk=True, namer=stages.namer)


register(default, default, settings_of(default), trees=True)
