"""What a parser sees of a sentence, and how its trees become a tree over the whole sentence.

Parsers see no punctuation, and nothing longer than :data:`LONGEST_PIECE` words, which keeps time
and memory linear in the length of a sentence.
"""

import torch
from torch import Tensor

from syntagma.charts import Layout
from syntagma.models.batch import Batch

LONGEST_PIECE = 120


def pieces_of(batch: Batch, longest: int = LONGEST_PIECE) -> Batch:
    """The sentences without their punctuation (unless that is all they have), long ones cut."""
    layout = batch.layout
    sizes = layout.total((~batch.punctuation).long())
    kept = (~batch.punctuation | (sizes == 0)[layout.sentences]).nonzero().squeeze(1)
    return cut_up(batch.take(kept, Layout(sizes.where(sizes > 0, layout.lengths))), longest)


def cut_up(batch: Batch, longest: int) -> Batch:
    """The same tokens, in pieces of at most so many."""
    if (layout := batch.layout).longest <= longest:
        return batch
    begins, pauses = layout.positions == 0, batch.pauses.cumsum(0) - batch.pauses.long()
    for first, size in torch.stack([layout.starts, layout.lengths], 1)[
        layout.lengths > longest
    ].tolist():
        end = first + size
        while end - first > longest:
            # Cut at the last mark within reach or, failing that, as late as possible.
            reach = pauses[first : first + longest + 1]
            first += int((reach == reach[-1]).int().argmax()) or longest
            begins[first] = True
    return batch.split_at(begins)


def join_pieces(batch: Batch, pieces: Batch, heads: Tensor) -> Tensor:
    """``[tokens]`` heads for a whole corpus, from the heads of its pieces.

    The first piece's root is the sentence's root, and heads the other pieces. A mark between
    words attaches to the child of the shortest arc over it; one at an edge, to the root.
    """
    layout, words = batch.layout, pieces.tokens
    sentences = layout.sentences[words]
    above = words[pieces.layout.parents(heads)]
    tops = heads == 0
    roots = layout.ends.scatter_reduce(0, sentences[tops], words[tops], "amin")
    parents = roots[layout.sentences]
    parents[words] = torch.where(tops, parents[words], above)

    is_mark = torch.ones_like(batch.punctuation).index_fill(0, words, False)
    marks = is_mark.nonzero().squeeze(1)
    following = torch.searchsorted(words, marks)
    before, after = words[(following - 1).clamp(min=0)], words[following.clamp(max=len(words) - 1)]
    inner = (before < marks) & (marks < after)
    inner &= layout.sentences[before] == layout.sentences[after]
    marks, before, after = marks[inner], before[inner], after[inner]
    (left, left_arc), (right, right_arc) = (_climb(x, marks, parents) for x in (before, after))
    parents[marks] = torch.where(left_arc < right_arc, left, right)

    return torch.where(parents == batch.tokens, 0, layout.positions[parents] + 1)


def _climb(words: Tensor, marks: Tensor, parents: Tensor) -> tuple[Tensor, Tensor]:
    """Each word's first ancestor whose arc crosses the mark, and the length of that arc."""
    while True:
        above = parents[words]
        crosses = (above < marks) != (words < marks)
        if (crosses | (above == words)).all():
            return words, torch.where(crosses, (above - words).abs(), len(parents))
        words = torch.where(crosses, words, above)
