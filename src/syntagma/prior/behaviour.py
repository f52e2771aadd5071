"""How each token of a whole text behaves. The network reads only averages of these."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from syntagma.learning.biases import cues
from syntagma.learning.biases.usage import Usage
from syntagma.models import Batch, pieces_of
from syntagma.prior.text import Indices, Text
from syntagma.prior.tokens import Features

_OF_TOKENS = (
    *("count", "letters", "rare", "name", "digit", "has suffix", "has prefix", "first", "second"),
    *("next to last", "last", "opens", "closes", "place", "sentence length", "like previous"),
    *("like next", "neighbours alike", "fits previous", "fits next", "fits previous if swapped"),
    *("fits next if swapped", "neighbours fit", "class as next", "class as previous"),
    *("ending as next", "ending as previous"),
)


def behaviour(text: Text, tokens: Features) -> Features:
    """``[tokens]`` values by name, given the text's :func:`token_features`. Rates are boolean."""
    found = {name: tokens[name] for name in _OF_TOKENS}
    found |= {name: found[name] > 0 for name in ("name", "digit", "has suffix", "has prefix")}
    words = text.spelling_codes[0]
    counts, nominal = np.bincount(words)[words], found["name"] | found["digit"]
    for name, side in ("previous", -1), ("next", 1):
        neighbour = text.beside(words, side, -1) + 1
        pairs = _occurrences(neighbour, words)
        chance = counts * np.bincount(neighbour)[neighbour] / len(text)
        found |= {
            f"{name} count": text.beside(tokens["count"], side),
            f"{name} letters": text.beside(tokens["letters"], side),
            f"{name} rare": text.beside(tokens["rare"], side),
            f"{name} name": text.beside(nominal, side),
            f"{name} comma": text.beside(tokens["comma"] > 0, side),
            f"{name} collocation": np.log((pairs - 0.5) / (chance + 0.5)),
            f"{name} predictable": (pairs - 1) / counts,
            f"{name} is predictor": (pairs - 1) / np.bincount(neighbour)[neighbour],
        }
    earlier, later = text.in_sentence(~text.marks)
    size = earlier + later + 1
    for name, groups in ("word", words), ("state", text.states), ("class", text.classes):
        expected = (np.bincount(groups)[groups] - 1) * (size - 1) / len(text)
        repeats = _occurrences(text.sentences, groups) - 1
        found[f"{name} repeats"] = np.log((repeats + 0.5) / (expected + 0.5))
    found["in short sentence"] = size <= np.quantile(size, 0.15)
    return found | _paradigms(text) | _cues(text)


def _occurrences(first: Indices, second: Indices) -> Indices:
    """``[tokens]``, how often each token's pair of numbers occurs."""
    pairs = first * (second.max() + 1) + second
    _, index, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    return counts[index]


def _paradigms(text: Text) -> Features:
    """How many words are made from each, and how many share its stem or all but its beginning."""
    found: Features = {}
    for name, step in ("suffixes", 1), ("prefixes", -1):
        ordered = sorted({key[::step] for key in text.keys})

        def beginning_with(start: str, ordered: list[str] = ordered) -> int:
            return bisect_left(ordered, start + "\U0010ffff") - bisect_left(ordered, start)

        keys = [key[::step] for key in text.keys]
        sizes = [(beginning_with(x), beginning_with(x[: 1 + 2 * len(x) // 3])) for x in keys]
        takes, shares = np.log(sizes)[text.corpus.words].T
        found |= {f"takes {name}": takes, f"relatives by {name}": shares}
    return found


def _cues(text: Text) -> Features:
    """The unsupervised recipe's guesses, and what they are drawn from."""
    pieces = pieces_of(Batch.of(text.corpus))
    kept = pieces.tokens.numpy()
    usage = Usage(pieces, [text.states[kept]])
    verb_final, lean = cues.verb_finality(usage), cues.lean(usage)
    function = cues.function_words(usage, lean, verb_final)
    predicate = cues.predicate_scores(usage, function, verb_final)
    found: dict[str, NDArray] = {
        "lean": lean,
        "function word": function,
        "predicate": predicate,
        "recurs": usage.recurrence(),
        "after function word": usage.before(function),
        "before function word": usage.after(function),
        "after leaning word": usage.before(function * lean),
        "before leaning word": usage.after(function * lean),
        "after predicate": usage.before(predicate),
        "before predicate": usage.after(predicate),
    }
    for name, values in ("names", usage.name), ("function words", function):
        left, right = usage.substitutes(values)
        found |= {f"{name} on its left": left, f"{name} on its right": right}
    spread = {name: np.full(len(text), values.mean()) for name, values in found.items()}
    for name, values in found.items():
        spread[name][kept] = values
    return spread | {"verbs last": np.full(len(text), verb_final)}
