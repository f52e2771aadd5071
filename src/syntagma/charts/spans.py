"""A chart table in PyTorch, filled one span width at a time."""

import torch
from torch import Tensor


class Spans:
    """One kind of item over all spans so far, arranged so that splitting a span is a slice.

    Once the spans of width ``w`` (end minus start) are added, both views have the shape
    ``[batch, length - w, widths, ...]`` and describe the parts of the span from ``i`` to ``i + w``.

    Attributes:
        prefixes: ``[:, i, u]`` is the ``u``-th narrowest item that starts at ``i``.
        suffixes: ``[:, i, u]`` is the item from ``i + u`` to ``i + w``.
    """

    prefixes: Tensor
    suffixes: Tensor

    def add(self, items: Tensor) -> None:
        """Add ``[batch, starts, ...]``, the items of the next width."""
        items = items.unsqueeze(2)
        if hasattr(self, "prefixes"):
            self.prefixes = torch.cat([self.prefixes[:, :-1], items], 2)
            self.suffixes = torch.cat([items, self.suffixes[:, 1:]], 2)
        else:
            self.prefixes = self.suffixes = items


def side_by_side(left: Spans, right: Spans) -> Tensor:
    """``[batch, starts, cuts, ...]``, each way to cut a span of the next width between words."""
    return left.prefixes[:, :-1] + right.suffixes[:, 1:]
