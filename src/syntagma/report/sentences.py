"""The sentences that a page carries: all of them, or an even sample of a large text."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from syntagma.report.analysed import Analysed
from syntagma.report.diagram import DOUBTFUL, MOST_WORDS, stack_arcs
from syntagma.report.text import right_to_left, shown

BUDGET = 5_000_000  # bytes, which hold about 130,000 words of English
_BYTES_A_WORD, _BYTES_A_SENTENCE = 22, 110  # for one analysis, besides the words' own letters


def sentence_data(*analyses: Analysed) -> dict[str, Any]:
    """What ``trees.js`` draws, from one or more analyses of the same text."""
    corpus = analyses[0].corpus
    chosen, room = [], BUDGET
    for number, first, forms in _passages(analyses[0]):
        room -= len(htmlsafe_json_dumps(forms, ensure_ascii=False).encode())
        room -= len(analyses) * (_BYTES_A_WORD * len(forms) + _BYTES_A_SENTENCE)
        if room < 0:
            break
        chosen.append(
            {
                "number": number + 1,
                "first": first,
                "rtl": right_to_left(forms),
                "forms": forms,
                "trees": [_tree(text, number, first) for text in analyses],
            }
        )
    chosen.sort(key=lambda passage: (passage["number"], passage["first"]))
    return {"passages": chosen, "sampled": room < 0, "total": len(corpus), "doubtful": DOUBTFUL}


def _passages(text: Analysed) -> Iterator[tuple[int, int, list[str]]]:
    """Sentences in a fixed shuffled order, a long one in parts: number, first word and forms."""
    corpus = text.corpus
    for number in np.random.default_rng(0).permutation(len(corpus)).tolist():
        words = corpus.words[corpus.offsets[number] : corpus.offsets[number + 1]].tolist()
        for first in range(0, len(words), MOST_WORDS):
            yield number, first, [shown(corpus.forms[x]) for x in words[first : first + MOST_WORDS]]


def _tree(text: Analysed, number: int, first: int) -> dict[str, list[int]]:
    """Columns with an entry a word. A word whose arc is not drawn has level 0."""
    start, end = text.corpus.offsets[number : number + 2].tolist()
    part = slice(start + first, min(start + first + MOST_WORDS, end))
    tree = {"tags": text.tags[part].tolist()}
    for key, column in ("tagSure", text.tag_confidence), ("headSure", text.head_confidence):
        if column is not None:
            tree[key] = [round(100 * value) for value in column[part].tolist()]
    if text.heads is not None:
        tree["heads"], tree["levels"] = [0] * len(tree["tags"]), [0] * len(tree["tags"])
        for head, word, level, _ in stack_arcs(text.heads[start : part.stop].tolist(), None, first):
            tree["heads"][word], tree["levels"][word] = head, level
    return tree
