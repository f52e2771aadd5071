"""Which child of a Penn Treebank constituent is its head, after Collins (1999)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

HeadRules = Literal["paper", "collins"]
HEAD_RULES: tuple[HeadRules, ...] = ("paper", "collins")
"""The rules as in the code of He et al. (2018), and as Collins states them."""

# The labels to look for, best first, and the side from which the children are searched.
_FROM_LEFT = {
    "ADJP": "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "NAC": "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "QP": "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS",
    "S": "TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "SQ S SINV SBARQ FRAG",
    "SINV": "VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "VBZ VBD VBP VB MD VP SQ",
    "VP": "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "CC WRB JJ ADJP",
    "WHNP": "WDT WP WP$ WHADJP WHPP WHNP",
}
_FROM_RIGHT = {
    "ADVP": "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "CC RB IN",
    "FRAG": "",
    "LST": "LS :",
    "NX": "POS NN NNP NNPS NNS NX JJR CD JJ JJS RB QP NP",
    "PP": "IN TO VBG VBN RP FW",
    "PRT": "RP",
    "RRC": "VP NP ADVP ADJP PP",
    "UCP": "",
    "WHADVP": "CC WRB",
    "WHPP": "IN TO FW",
    "X": "",
}
# A noun phrase takes the first child, from the given side, with any label of a set.
_NOUN_PHRASE = (
    ("right", {"NN", "NNP", "NNPS", "NNS", "NX", "POS", "JJR"}),
    ("left", {"NP"}),
    ("right", {"$", "ADJP", "PRN"}),
    ("right", {"CD"}),
    ("right", {"JJ", "JJS", "RB", "QP"}),
)


class Child(NamedTuple):
    """A constituent, as its parent sees it.

    Attributes:
        label: Its category or tag, with no function suffix.
        head: The position of its head word, from 1.
        is_word: Whether it is a tag over one word.
        is_mark: Whether it holds nothing but punctuation.
    """

    label: str
    head: int
    is_word: bool
    is_mark: bool


def head_child(label: str, children: Sequence[Child], rules: HeadRules) -> Child:
    """Choose the head among ``children``.

    Punctuation is set aside first, so the words have the same heads with it and without it.
    """
    children = [child for child in children if not child.is_mark] or children
    labels = [child.label for child in children]
    if label != "NP":
        head = _by_table(label, labels, rules)
    elif children[-1].is_word if rules == "paper" else labels[-1] == "POS":
        head = len(children) - 1
    else:
        head = _of_noun_phrase(labels)
    if head >= 2 and labels[head - 1] == "CC":
        head -= 2  # the first of two conjuncts
    return children[head]


def _by_table(label: str, labels: Sequence[str], rules: HeadRules) -> int:
    order = _order("right" if label in _FROM_RIGHT else "left", len(labels))
    wanted = (_FROM_RIGHT.get(label) or _FROM_LEFT.get(label, "")).split()
    found = (child for candidate in wanted for child in order if labels[child] == candidate)
    return next(found, 0 if wanted and rules == "paper" else order[0])


def _of_noun_phrase(labels: Sequence[str]) -> int:
    found = (
        child
        for side, wanted in _NOUN_PHRASE
        for child in _order(side, len(labels))
        if labels[child] in wanted
    )
    return next(found, len(labels) - 1)


def _order(side: str, children: int) -> range:
    return range(children) if side == "left" else range(children - 1, -1, -1)
