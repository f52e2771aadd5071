"""Grammars, rule distributions, emissions, flows and biases, and the pipeline made of them."""

from syntagma.models.batch import Batch
from syntagma.models.biases import Bias, Distance, RuleBias, Separation, WordScores
from syntagma.models.emissions import Categorical, Emission, Gaussian
from syntagma.models.flows import (
    AdditiveCoupling,
    AffineCoupling,
    Composition,
    Flow,
    InvertibleLinear,
)
from syntagma.models.generative import GenerativeModel
from syntagma.models.grammars import DMV, Grammar, MarkovChain
from syntagma.models.module import Distribution, Module
from syntagma.models.namer import Namer
from syntagma.models.pieces import pieces_of
from syntagma.models.pipeline import Parser, Pipeline
from syntagma.models.rules import Backoff, Table
from syntagma.models.taggers import ChartTagger, GivenTags, Tagger, numbered

__all__ = [
    "DMV",
    "AdditiveCoupling",
    "AffineCoupling",
    "Backoff",
    "Batch",
    "Bias",
    "Categorical",
    "ChartTagger",
    "Composition",
    "Distance",
    "Distribution",
    "Emission",
    "Flow",
    "Gaussian",
    "GenerativeModel",
    "GivenTags",
    "Grammar",
    "InvertibleLinear",
    "MarkovChain",
    "Module",
    "Namer",
    "Parser",
    "Pipeline",
    "RuleBias",
    "Separation",
    "Table",
    "Tagger",
    "WordScores",
    "numbered",
    "pieces_of",
]
