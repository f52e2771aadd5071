"""Trees and classes as a notebook shows them."""

from collections.abc import Sequence

from syntagma.models.stages.lexicon import WordClass
from syntagma.report.colours import INK
from syntagma.report.diagram import Diagram
from syntagma.report.markup import render


def tree_svg(diagram: Diagram) -> str:
    """A whole SVG document, which leaves the shaping of its words to whatever shows it."""
    return render("tree.svg", diagram=diagram, ink=INK)


def trees_html(diagrams: Sequence[Diagram], note: str = "") -> str:
    return render("trees.html", diagrams=diagrams, note=note, ink=INK)


def classes_html(classes: Sequence[WordClass]) -> str:
    return render("model.html", classes=classes)
