"""The universal relations, and what Universal Dependencies lets each of them join."""

from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from syntagma.compiling import compiled
from syntagma.corpus import UNIVERSAL_TAGS
from syntagma.corpus.orders import PAIRS

RELATIONS = (
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound"),
    *("conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat"),
    *("goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan"),
    *("parataxis", "punct", "reparandum", "root", "vocative", "xcomp"),
)

FORBIDDEN = 100.0  # what an answer pays, in nats, for breaking a rule
AFTER_HEAD, BEFORE_HEAD, AT_ROOT = range(3)  # where a word stands

RIGHTWARD = ("appos", "conj", "fixed", "flat", "goeswith")  # these follow their heads
CHILDLESS = ("aux", "case", "cc", "cop", "det", "fixed", "goeswith", "mark", "punct")
OF_FUNCTION_WORDS = ("cc", "conj", "fixed", "goeswith", "punct", "reparandum")  # but for these
UNIQUE = (("nsubj", "csubj"), ("obj",))  # a head has at most one of each

_LINKING = "ADP ADV CCONJ PART SCONJ SYM X"
_TAGS = {
    "advmod": "ADJ ADV CCONJ DET PART SYM",
    "aux": "AUX",
    "case": f"{_LINKING} INTJ NOUN VERB",
    "cc": _LINKING,
    "cop": "AUX DET PRON SYM",
    "det": "DET PRON",
    "expl": "DET PART PRON",
    "goeswith": "X",
    "mark": _LINKING,
    "nummod": "NOUN NUM SYM",
    "punct": "PUNCT",
}


def universal(relation: str) -> str:
    """
    >>> universal("nmod:poss")
    'nmod'
    """
    return relation.partition(":")[0]


@lru_cache(maxsize=256)
def among(relations: tuple[str, ...], *kinds: str) -> Tensor:
    """``[relations]``, whether each is one of some universal relations, or a subtype of one."""
    return torch.tensor([universal(relation) in kinds for relation in relations])


def may_join(tags: tuple[str, ...], relations: tuple[str, ...]) -> Tensor:
    """``[tags, relations]``, whether a word with the tag may have the relation.

    Nothing is known of tags and relations that are not universal, so they go with any.

    >>> may_join(("PUNCT", "DET", "mine"), ("punct", "det", "aux")).int().tolist()
    [[1, 0, 0], [0, 1, 0], [1, 1, 1]]
    """

    def allowed(tag: str, relation: str) -> bool:
        if tag == "PUNCT":
            return relation in ("punct", "root")
        return tag not in UNIVERSAL_TAGS or tag in _TAGS.get(relation, tag).split()

    return torch.tensor([[allowed(tag, universal(x)) for x in relations] for tag in tags])


@lru_cache(maxsize=8)
def costs(
    tags: tuple[str, ...], relations: tuple[str, ...], order: tuple[tuple[str, str, float], ...]
) -> Tensor:
    """``[tags, places, relations]``: what a word pays for a relation, by where it stands.

    ``order`` has each stated pair, its side, and what it costs to stand on the other.
    """
    places = torch.arange(AT_ROOT + 1)[:, None]
    before = places == BEFORE_HEAD
    broken = ~may_join(tags, relations)[:, None] | (before & among(relations, *RIGHTWARD))
    total = FORBIDDEN * (broken + 3 * (among(relations, "root") != (places == AT_ROOT)))
    for pair, side, weight in order:
        total += weight * (among(relations, PAIRS[pair].relation) & (before != (side == "before")))
    return total


def settled(scores: Tensor, parents: Tensor, relations: tuple[str, ...]) -> Tensor:
    """``[tokens, relations]`` scores, changed in place by the rules that bind several words.

    A function word heads no phrase, and a head keeps only its surest subject and object.
    """
    unique = np.array([among(relations, *kinds).numpy() for kinds in UNIQUE])
    slight, childless = (among(relations, *x).numpy() for x in (OF_FUNCTION_WORDS, CHILDLESS))
    _settle(scores.numpy(), parents.numpy(), slight, childless, unique)
    return scores


@compiled
def _settle(
    scores: NDArray, parents: NDArray, slight: NDArray, childless: NDArray, unique: NDArray
) -> None:
    best = np.array([row.argmax() for row in scores])
    heads_phrase = np.zeros(len(scores), np.bool_)
    for word, parent in enumerate(parents):
        heads_phrase[parent] |= parent != word and not slight[best[word]]
    for head in np.flatnonzero(heads_phrase):
        best[head] = _forbid(scores[head], childless)
    for turn in range(2 * len(unique)):  # a beaten object may become a second subject
        kind, holders = unique[turn % len(unique)], np.full(len(scores), -1)
        for word, parent in enumerate(parents):
            if not kind[best[word]]:
                continue
            rival, holders[parent] = holders[parent], word
            if rival >= 0:
                if _doubt(scores[rival]) <= _doubt(scores[word]):
                    rival, holders[parent] = word, rival
                best[rival] = _forbid(scores[rival], kind)


@compiled
def _forbid(scores: NDArray, kind: NDArray) -> int:
    """Returns the best relation that is left."""
    for relation in range(len(scores)):
        scores[relation] -= FORBIDDEN * kind[relation]
    return int(scores.argmax())


@compiled
def _doubt(scores: NDArray) -> float:
    """One over the best relation's probability."""
    total, peak = 0.0, scores.max()
    for score in scores:
        total += np.exp(np.float64(score - peak))
    return total
