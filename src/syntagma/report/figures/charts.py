"""Heat maps and curves."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from syntagma.report.colours import FAINT, colour
from syntagma.report.figures.canvas import canvas
from syntagma.report.plots import Curves, Heatmap
from syntagma.report.text import shown

_CELL = 0.2  # inches


def heatmap_figure(charts: Sequence[Heatmap]) -> Figure:
    """Heat maps with the same rows and columns, side by side on one scale."""
    rows, columns = list(map(shown, charts[0].rows)), list(map(shown, charts[0].columns))
    glosses = [textwrap.shorten(gloss, 20, placeholder="") for gloss in charts[0].glosses]
    upright = max(map(len, columns)) > 2
    width = len(charts) * (max(_CELL * len(columns), 3) + 0.8 + 0.07 * max(map(len, rows))) + 0.9
    width += 0.07 * max(map(len, glosses), default=0)
    height = max(_CELL * len(rows), 1.5) + 1 + 0.07 * upright * max(map(len, columns))
    scale = PowerNorm(0.6, 0, max(1, *(100 * chart.shares.max() for chart in charts)))
    with canvas(width, height, rows + columns + glosses) as figure:
        panels = figure.subplots(1, len(charts), squeeze=False)[0]
        for axes, chart in zip(panels, charts, strict=True):
            mesh = axes.pcolormesh(100 * chart.shares, cmap="Blues", norm=scale)
            axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90 * upright, size=8)
            axes.set_yticks(np.arange(len(rows)) + 0.5, rows, size=8)
            axes.set(title=chart.title, ylabel=chart.axes[0], xlabel=chart.axes[1])
            axes.tick_params(length=0)
            axes.invert_yaxis()
        if glosses:
            margin = panels[-1].secondary_yaxis("right")
            margin.set_yticks(np.arange(len(rows)) + 0.5, glosses, size=7.5, color=FAINT)
            margin.tick_params(length=0)
        figure.colorbar(mesh, ax=panels, label="per 100 words of the row")
    return figure


def curves_figure(charts: Sequence[Curves]) -> Figure:
    """A panel for each chart, up to three abreast."""
    columns = min(len(charts), 3)
    rows = -(-len(charts) // columns)
    with canvas(3.8 * columns, 3 * rows) as figure:
        for number, chart in enumerate(charts, 1):
            axes = figure.add_subplot(rows, columns, number)
            for index, (label, points) in enumerate(chart.lines):
                xs, ys = zip(*points, strict=True)
                axes.plot(xs, ys, ".-", color=colour(index), label=label, markevery=[-1])
            axes.set(title=chart.title, xlabel=chart.axes[0], ylabel=chart.axes[1])
            axes.set_xticks(chart.ticks[0])
            axes.legend(fontsize=7)
    return figure
