"""Parses, documents and models in a terminal and a notebook."""

import unicodedata
from itertools import combinations
from xml.etree import ElementTree

import toy
from report.hostile import HOSTILE

import syntagma
from syntagma import Document, Parse
from syntagma.corpus import Annotation, Sentence
from syntagma.report.diagram import stack_arcs


def parse_of(words, heads=None, **fields):
    return Parse(Sentence(words), Annotation(xpos=["T"] * len(words), heads=heads, **fields))


def words_in(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return {text.text: float(text.get("x", 0)) for text in texts}


def test_a_parse_prints_as_a_tree():
    words, sure = ["The", "old", "dog", "barks", "."], [0.9, 0.45, 1, 1, 1]
    assert str(parse_of(words, [3, 3, 4, 0, 4], head_confidence=sure)).splitlines() == [
        "1     ╭─ The    T  ← 3    90%",
        "2     ├─ old    T  ← 3    45%",
        "3   ╭─┴─ dog    T  ← 4   100%",
        "4  ─┼─── barks  T  root  100%",
        "5   ╰─── .      T  ← 4   100%",
    ]
    assert str(Document([parse_of(["Hi"]), parse_of(["Bye"])])) == "1  Hi  T\n\n1  Bye  T"


def test_wide_and_combining_characters_line_up():
    def columns(text):
        wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
        return len(text) + wide - sum(unicodedata.category(x) in ("Mn", "Cf") for x in text)

    lines = str(parse_of(["나무가", "x\u0301", "木", "کتاب"], [4, 4, 4, 0])).splitlines()
    assert len({columns(line[: line.index("T")]) for line in lines}) == 1


def test_control_characters_are_spelt_out():
    parse = parse_of(["\x1b[2J", "a\u202eb", "\x00\x9b"], [0, 1, 1])
    for text in str(parse), repr(parse), " ".join(words_in(parse.to_svg())):
        assert text.replace("\n", "").isprintable()
        assert r"\x1b[2J" in text


def test_hostile_words_stay_text(given):
    parse = parse_of(HOSTILE, range(len(HOSTILE)))
    assert set(HOSTILE) <= words_in(parse._repr_svg_()).keys()
    assert set(HOSTILE) <= set(str(parse).split())
    model = syntagma.load(given)
    assert set(HOSTILE) <= set(str(model).split())
    for html in model._repr_html_(), Document([parse])._repr_html_():
        assert set(HOSTILE) <= set(ElementTree.fromstring(f"<div>{html}</div>").itertext())


def test_a_model_shows_each_class_with_its_words(model):
    for line, found in zip(str(model).splitlines()[1:], model.classes, strict=True):
        label, _, first, *_ = line.split()
        assert (label, first, len(line) <= 80) == (found.label, found.words[0], True)


def test_right_to_left_words_are_drawn_from_the_right():
    places = words_in(parse_of(["אני", "קורא", "PDF"], [2, 0, 2]).to_svg())
    assert places["אני"] > places["קורא"] > places["PDF"]


def test_arcs_that_overlap_never_share_a_level():
    for heads in [found.heads for _, found in toy.treebank(30)] + [[3, 4, 0, 3]]:
        arcs = [(*sorted(arc[:2]), arc.level) for arc in stack_arcs(heads)]
        assert len(arcs) == len(heads)
        for (a, b, level), (c, d, other) in combinations(arcs, 2):
            assert level != other or b <= c or d <= a


def test_long_sentences_and_documents_are_cut_short():
    parse = parse_of(["word"] * 5000, [5000] * 4999 + [0])
    assert "4,800 more words" in str(parse)
    assert "4,800 more words" in parse.to_svg()
    html = Document([parse_of(["word"])] * 25)._repr_html_()
    assert (html.count("<svg"), "5 more sentences" in html) == (20, True)
