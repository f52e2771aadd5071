"""What a grammar has learnt: its tag embeddings, and how sure it is of its parses."""

from collections.abc import Sequence
from math import comb, log, log10

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from syntagma.report.colours import FAINT, colour
from syntagma.report.figures.canvas import canvas
from syntagma.report.text import shown


def embedding_figure(vectors: NDArray, labels: Sequence[str]) -> Figure:
    """``[tags, dim]`` vectors on their first two principal components."""
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    points, labels = np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2], list(map(shown, labels))
    with canvas(7, 5.5, labels) as figure:
        axes = figure.add_subplot(title="Tag embeddings", xticks=[], yticks=[])
        axes.scatter(points[:, 0], points[:, 1], s=14, color=colour(0))
        for label, point in zip(labels, points, strict=True):
            axes.annotate(label, point, xytext=(3, 3), textcoords="offset points", size=7.5)
    return figure


def sharpness_figure(lengths: NDArray, log_probs: NDArray) -> Figure:
    """The posterior of each sentence's best parse, beside that of a parse drawn at random."""
    sizes = np.unique(lengths).tolist()
    quartiles = [np.percentile(log_probs[lengths == n], [25, 50, 75]) / log(10) for n in sizes]
    low, middle, high = np.transpose(quartiles)
    with canvas(5, 3.5) as figure:
        axes = figure.add_subplot(title="How sharp the posterior over parses is")
        axes.fill_between(sizes, low, high, color=colour(0), alpha=0.2, linewidth=0)
        axes.plot(sizes, middle, ".-", color=colour(0), label="best parse (median and quartiles)")
        uniform = [-log10(comb(3 * n - 2, n - 1) // n) for n in sizes]
        axes.plot(sizes, uniform, "--", color=FAINT, label="all parses equally likely")
        axes.set(xlabel="words in the sentence", ylabel="log₁₀ of the probability")
        axes.legend()
    return figure
