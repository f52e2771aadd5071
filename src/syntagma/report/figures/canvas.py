"""Making and saving a figure, without pyplot and without changing matplotlib's settings."""

import io
import logging
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from syntagma.atomic import replacing
from syntagma.errors import SyntagmaError
from syntagma.report.colours import FAINT, INK

logger = logging.getLogger("syntagma")

_FONT = "DejaVu Sans"  # comes with matplotlib
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # so that $x$ stays a word
    "text.usetex": False,
    "axes.edgecolor": FAINT,
    "axes.formatter.use_mathtext": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
}
# Without dates and random names, the same figure is always the same file.
_METADATA: dict[str, Any] = {".svg": {"Date": None}, ".png": {}, ".pdf": {"CreationDate": None}}
_SAVING: dict[Any, Any] = {"svg.hashsalt": "syntagma"}


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """Notebooks draw a plain figure only once pyplot has been imported."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


@contextmanager
def canvas(width: float, height: float, words: Iterable[str] = ()) -> Iterator[Figure]:
    """A figure of so many inches, to be drawn on inside the block, with fonts for ``words``."""
    with matplotlib.rc_context(_STYLE | {"font.family": _fonts_for(words)}):
        yield _Figure(figsize=(width, height), layout="constrained")


def check_format(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in _METADATA:
        raise SyntagmaError(f"cannot tell the format of {path}; end it in .svg, .png or .pdf")
    return suffix


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure atomically, as SVG, PNG or PDF according to the suffix."""
    suffix = check_format(path)
    dots = min(200, 16_000 / max(figure.get_size_inches()))
    with replacing(path) as file, matplotlib.rc_context(_SAVING), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format=suffix[1:], dpi=dots, metadata=_METADATA[suffix])


def _fonts_for(words: Iterable[str]) -> list[str]:
    """The usual font, then installed ones for the characters that it lacks."""
    missing = {ord(letter) for word in words for letter in word if letter.isprintable()}
    installed = sorted(
        (x for x in font_manager.fontManager.ttflist if (x.style, x.weight) == ("normal", 400)),
        key=lambda font: (font.name != _FONT, "Sans" not in font.name, font.name),
    )
    families = [_FONT]
    for font in installed:
        if not missing:
            break
        if font.name.startswith("Last Resort") or not Path(font.fname).exists():
            continue
        if covered := missing & FT2Font(font.fname).get_charmap().keys():
            families.append(font.name)
            missing -= covered
    if missing:
        letters = "".join(map(chr, sorted(missing)[:10]))
        logger.warning(
            f"No font that matplotlib knows has {letters}; install one, such as Noto, and delete"
            f" the list of fonts in {matplotlib.get_cachedir()}"
        )
    return list(dict.fromkeys(families))
