"""A first impression of a whole text, for the main network to read.

Two small networks, the scouts, analyse the text. Their answers are averaged by word, state, ending
and neighbourhood, and over the whole text. So a decision about one word can rest on every
occurrence of it and of its like, and on the order that the language mostly shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from syntagma.corpus import UNIVERSAL_TAGS
from syntagma.parallel.cores import spread
from syntagma.parts import Part
from syntagma.prior.examples import Examples
from syntagma.prior.groups import Groups
from syntagma.prior.network import Network
from syntagma.prior.relations import RELATIONS
from syntagma.prior.text import Text
from syntagma.prior.training import low_precision

WINDOW = 2500  # tokens that go through a network at a time
_BROAD_TAGS = (
    *("NOUN X SYM", "PROPN", "PRON", "VERB", "AUX", "ADJ", "ADV PART INTJ", "ADP", "DET", "NUM"),
    "SCONJ CCONJ",
)
_BROADEN = np.array([[tag in x.split() for x in _BROAD_TAGS] for tag in UNIVERSAL_TAGS], "f4")
_MAIN_RELATIONS = [
    RELATIONS.index(relation)
    for relation in (
        *("nsubj", "obj", "obl", "nmod", "amod", "case", "det", "nummod", "aux", "advmod", "mark"),
        *("conj", "acl", "advcl", "compound", "root"),
    )
]
_VERB = UNIVERSAL_TAGS.index("VERB")
_LONG = 50_000  # tokens
_FEW = 5  # a ratio of counts is smoothed by so many


@dataclass(eq=False)
class Beliefs(Part, id="beliefs"):
    """``table`` is ``[groups, features]``, relative to the whole text; ``summary`` is of that."""

    table: Tensor
    summary: Tensor

    @classmethod
    def of(cls, answers: NDArray, text: Text, examples: Examples, groups: Groups) -> Self:
        """From what :func:`scouting` says of the text."""
        tags, relations, arcs = np.split(
            answers, np.cumsum([len(_BROADEN), len(_MAIN_RELATIONS)]), 1
        )
        broad = tags @ _BROADEN
        before, after = text.beside(broad, -1), text.beside(broad, 1)
        values = np.c_[answers, before, after]
        means = groups.means(text, values, examples.groups.numpy())
        table = 2 * (np.sqrt(means.clip(0)) - np.sqrt(values.mean(0)))
        table[0] = 0

        pairs = broad.T @ after + _FEW
        which_first = np.log(pairs / pairs.T)[np.triu_indices(len(pairs), 1)]
        sides = (2 * arcs[:, 0] - 1) @ relations / (relations.sum(0) + _FEW)
        summary = np.r_[which_first, sides, np.sqrt(broad.mean(0))]
        return cls(torch.from_numpy(table).half(), torch.from_numpy(summary).float())


def scouting(scouts: Sequence[Network], examples: Examples) -> NDArray:
    """``[tokens, features]``, the scouts' mean chances of tags, relations and kinds of arc.

    In a long text they take turns: a group's mean then has enough of both.
    """
    turns = len(scouts) if len(examples.features) > _LONG else 1

    @torch.no_grad()
    def answer(task: tuple[int, Tensor]) -> tuple[Tensor, Tensor]:
        number, sentences = task
        window, found = examples.window(sentences), []
        offsets = window.places - window.places[:, None]
        for scout in scouts[number % turns :: turns]:
            with low_precision():
                tags, heads, hidden = scout(window)
                relations = scout.relation_scores(hidden, heads.argmax(2)).softmax(2)
            tags, arcs = tags.softmax(2), heads.softmax(2)[..., 1:] * window.real[..., None]
            forward = arcs * (offsets > 0)
            kinds = (
                *(forward.sum(2), (arcs * (offsets.abs() == 1)).sum(2)),
                (arcs * tags[:, None, :, _VERB]).sum(2),  # the head is a verb
                *(forward.sum(1), (arcs - forward).sum(1)),  # children on either side
            )
            found.append(
                torch.cat([tags, relations[..., _MAIN_RELATIONS], torch.stack(kinds, 2)], 2)
            )
        return window.tokens[window.real], torch.stack(found).mean(0)[window.real]

    answers = spread(answer, enumerate(examples.by_length(WINDOW)))
    tokens, values = map(torch.cat, zip(*answers, strict=True))
    return values[tokens.argsort()].cpu().numpy()
