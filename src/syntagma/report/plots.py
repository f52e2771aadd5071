"""Charts as plain data, which the pages and the figures both draw."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from syntagma.learning import History

MOST_CLASSES = 60  # along one side of a heat map


class Heatmap(NamedTuple):
    """Counts, shaded by their ratio to the number of words in the row.

    Attributes:
        title: What it shows.
        axes: What the rows are, and what the columns are.
        rows: The label of each row.
        columns: The label of each column.
        counts: ``[rows, columns]``.
        totals: ``[rows]``, the words of each row's class or tag.
        glosses: Typical words for each row, if the rows are classes.
    """

    title: str
    axes: tuple[str, str]
    rows: list[str]
    columns: list[str]
    counts: NDArray[np.int64]
    totals: NDArray[np.int64]
    glosses: Sequence[str] = ()

    @property
    def shares(self) -> NDArray[np.float64]:
        return self.counts / self.totals.clip(min=1)[:, None]


class Line(NamedTuple):
    label: str
    points: list[tuple[float, float]]


class Curves(NamedTuple):
    """Lines on shared axes; ``axes`` names the horizontal one, then the vertical."""

    title: str
    axes: tuple[str, str]
    lines: list[Line]

    @property
    def ticks(self) -> tuple[list[float], list[float]]:
        """Round values that span each axis. The horizontal ones are whole numbers."""
        xs, ys = zip(*(point for line in self.lines for point in line.points), strict=True)
        return _ticks(min(xs), max(xs), finest=1), _ticks(min(ys), max(ys), finest=1e-3)


def likelihood_curves(histories: Mapping[str, Sequence[History]]) -> list[Curves]:
    """A chart for each stage that took any step, with a line for each restart."""
    charts = []
    for stage, restarts in histories.items():
        lines = []
        for number, history in enumerate(restarts, 1):
            steps = enumerate(history.objectives, 1)
            if points := [(float(epoch), value) for epoch, value in steps if math.isfinite(value)]:
                ending = ", converged" if history.converged else ""
                lines.append(Line(f"restart {number}: {points[-1][1]:.3f}{ending}", points))
        if lines:
            charts.append(Curves(stage, ("epoch", "objective per word"), lines))
    return charts


def _ticks(low: float, high: float, finest: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten.

    >>> _ticks(3, 47, finest=1)
    [0, 10, 20, 30, 40, 50]
    """
    rough = max((high - low) / 5, finest)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]
