"""Putting the analyses of a long text's runs together, and taking its sentences out again."""

import torch

from syntagma.corpus import Sentence
from syntagma.models import Analysis, Column, analysis


def test_joined_parts_keep_their_meaning_and_share_its_memory():
    first = Analysis(upos=Column.of(["A", None]), heads=Column(torch.tensor([0, 1])))
    second = Analysis(upos=Column.of(["B", "A", "C"]), Given=Column.of(["UPOS", None, None]))
    whole = Analysis.joined(iter([first, second]), 5)
    assert list(whole) == ["upos"] and whole["upos"].items() == ["A", None, "B", "A", "C"]
    assert (first["upos"].items(), first["heads"].items()) == (["A", None], [0, 1])
    assert (second["upos"].items(), second["Given"].items()[0]) == (["B", "A", "C"], "UPOS")
    assert second["upos"].values.data_ptr() == whole["upos"].values[2:].data_ptr()


def test_sentences_get_their_own_values_across_blocks(monkeypatch):
    monkeypatch.setattr(analysis, "_LISTED", 2)
    text = [list(word) for word in ["a", "rose", "is", "a", "rose"]]
    letters = Column.of(letter for word in text for letter in word)
    found = Analysis(upos=letters).annotate(map(Sentence, text))
    assert [annotation.upos for _, annotation in found] == text
