"""Grammars, rule distributions, emissions, flows and biases, and the pipeline made of them."""

from syntagma.models.autoencoder import ArcFeatures, Autoencoder
from syntagma.models.batch import Batch
from syntagma.models.biases import Bias, Distance, RuleBias, Separation, WordScores
from syntagma.models.emissions import Categorical, Emission, Gaussian, OneClassEach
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
from syntagma.models.parametric import LogLinear, Neural, Parametric
from syntagma.models.pcfg import PCFG, Bracketer
from syntagma.models.pieces import pieces_of
from syntagma.models.pipeline import Parser, Pipeline
from syntagma.models.recurrent import RecurrentTransitions
from syntagma.models.reserved import ReservedGaussian
from syntagma.models.restrictions import DepthBound, Fragments, Restriction
from syntagma.models.roles import RoleBias, Roles, WordOrder
from syntagma.models.rules import Backoff, Table, Variational
from syntagma.models.spelling import Convolution, WordFeatures
from syntagma.models.symbols import Symbols
from syntagma.models.taggers import ChartTagger, GivenTags, Tagger, numbered
from syntagma.models.tree_grammars import (
    Bigrams,
    BoundaryModel,
    GrandparentDMV,
    LexicalDMV,
    SiblingDMV,
    TreeGrammar,
)

__all__ = [
    "DMV",
    "PCFG",
    "AdditiveCoupling",
    "AffineCoupling",
    "ArcFeatures",
    "Autoencoder",
    "Backoff",
    "Batch",
    "Bias",
    "Bigrams",
    "BoundaryModel",
    "Bracketer",
    "Categorical",
    "ChartTagger",
    "Composition",
    "Convolution",
    "DepthBound",
    "Distance",
    "Distribution",
    "Emission",
    "Flow",
    "Fragments",
    "Gaussian",
    "GenerativeModel",
    "GivenTags",
    "Grammar",
    "GrandparentDMV",
    "InvertibleLinear",
    "LexicalDMV",
    "LogLinear",
    "MarkovChain",
    "Module",
    "Namer",
    "Neural",
    "OneClassEach",
    "Parametric",
    "Parser",
    "Pipeline",
    "RecurrentTransitions",
    "ReservedGaussian",
    "Restriction",
    "RoleBias",
    "Roles",
    "RuleBias",
    "Separation",
    "SiblingDMV",
    "Symbols",
    "Table",
    "Tagger",
    "TreeGrammar",
    "Variational",
    "WordFeatures",
    "WordOrder",
    "WordScores",
    "numbered",
    "pieces_of",
]
