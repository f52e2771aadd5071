"""One colour for each class, the same in every page and figure."""

import colorsys

INK, FAINT = "#22272e", "#6b7280"

_CHOSEN = (
    *("#2f6fd0", "#e8741a", "#2a9d4b", "#d6303a", "#8b52c9", "#12a5b8", "#d94fa6", "#b39a00"),
    *("#8a5a3c", "#1f3f8f", "#7cb518", "#f28b82", "#0b6e5f", "#8f1d4f", "#6fb1f2", "#f2b134"),
    *("#7a8594", "#c39bea", "#52cfa4", "#5c6b12"),
)
_GOLDEN = 0.381966  # of a turn: each new hue falls in the widest gap that is left


def colour(number: int) -> str:
    """The colour of a class, by its number, as ``#rrggbb``."""
    if number < len(_CHOSEN):
        return _CHOSEN[number]
    channels = colorsys.hls_to_rgb(number * _GOLDEN % 1, (0.36, 0.48, 0.62)[number % 3], 0.6)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
