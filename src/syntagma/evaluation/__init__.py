"""Scoring induced classes and trees against a treebank, beside the trivial baselines."""

from syntagma.evaluation.alignment import Aligned
from syntagma.evaluation.attachment import Accuracy, Attachments
from syntagma.evaluation.scores import Scores, evaluate
from syntagma.evaluation.tagging import Confusion

__all__ = ["Accuracy", "Aligned", "Attachments", "Confusion", "Scores", "evaluate"]
