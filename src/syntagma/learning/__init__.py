"""The training loop, and the starts, objectives, updates and schedules that plug into it."""

from syntagma.learning.constraints import FollowsRules, Sparse
from syntagma.learning.contrastive import Contrastive
from syntagma.learning.counting import EM, Gibbs, Stepwise, dirichlet
from syntagma.learning.gradient import LBFGS, AdaGrad, Adam
from syntagma.learning.learners import Learner
from syntagma.learning.logistic_normal import LogisticNormal
from syntagma.learning.loop import History, train
from syntagma.learning.objectives import (
    Skewed,
    annotated,
    likelihood,
    restricted,
    stretched,
    tempered,
    viterbi,
)
from syntagma.learning.run import Progress, Run
from syntagma.learning.schedules import Lateen, Noisy, Phases, Within
from syntagma.learning.transforms import ForkJoin

__all__ = [
    "EM",
    "LBFGS",
    "AdaGrad",
    "Adam",
    "Contrastive",
    "FollowsRules",
    "ForkJoin",
    "Gibbs",
    "History",
    "Lateen",
    "Learner",
    "LogisticNormal",
    "Noisy",
    "Phases",
    "Progress",
    "Run",
    "Skewed",
    "Sparse",
    "Stepwise",
    "Within",
    "annotated",
    "dirichlet",
    "likelihood",
    "restricted",
    "stretched",
    "tempered",
    "train",
    "viterbi",
]
