"""The training loop, and the starts, objectives, updates and schedules that plug into it."""

from syntagma.learning.learners import EM, Adam, Learner
from syntagma.learning.loop import History, train
from syntagma.learning.objectives import annotated, likelihood, viterbi
from syntagma.learning.run import Progress, Run

__all__ = [
    "EM",
    "Adam",
    "History",
    "Learner",
    "Progress",
    "Run",
    "annotated",
    "likelihood",
    "train",
    "viterbi",
]
