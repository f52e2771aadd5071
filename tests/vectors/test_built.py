import random

import numpy as np
import pytest

from syntagma.corpus import Corpus
from syntagma.errors import SyntagmaError
from syntagma.vectors import WordVectors, adopt_vectors, build_vectors, neighbours
from syntagma.vectors.built import coordination


def toy_language(sentences=400, seed=0):
    """Determiner, noun in -um, verb in -et, determiner, noun, full stop."""
    draw = random.Random(seed)
    stems = [a + b + c for a in "bdfgk" for b in "aio" for c in "lmnr"]
    nouns, verbs = [s + "um" for s in stems[::2]], [s + "et" for s in stems[1::2]]
    slots = [["Ta", "Ko"], nouns, verbs, ["ta", "ko"], nouns, ["."]]
    return [[draw.choice(slot) for slot in slots] for _ in range(sentences)], nouns, verbs


SENTENCES, NOUNS, VERBS = toy_language()
CORPUS = Corpus.from_sentences(SENTENCES)


@pytest.fixture(scope="module")
def vectors():
    return build_vectors(CORPUS)


def embedded(vectors, sentences):
    rows, table = vectors.embed(Corpus.from_sentences(sentences))
    return table[rows]


def test_words_of_a_class_lie_together(vectors):
    nouns, verbs = vectors.lookup(NOUNS), vectors.lookup(VERBS)
    assert min((nouns @ nouns.T).min(), (verbs @ verbs.T).min()) > (nouns @ verbs.T).max()


def test_an_unseen_word_joins_the_class_that_it_is_spelt_like(vectors):
    unseen = vectors.lookup(["zuzum", "zuzet"])
    centres = np.stack([vectors.lookup(NOUNS).mean(0), vectors.lookup(VERBS).mean(0)])
    assert (unseen @ centres.T).argmax(1).tolist() == [0, 1]
    np.testing.assert_allclose(np.linalg.norm(unseen, axis=1), vectors.length, rtol=1e-5)


def test_a_first_word_gets_its_usual_case_and_numbers_share_a_vector(vectors):
    table = embedded(vectors, [["Ta", "ta", "TA", "Ta", "12", "1984"]])
    assert (table[0] == table[1]).all() and (table[0] == table[2]).all()
    assert (table[0] != table[3]).any()
    assert (table[4] == table[5]).all()


def test_a_sentence_has_the_same_bits_alone_and_in_company(vectors):
    sentence = ["Zuzum", "ta", "qet", "7", "—", NOUNS[0]]
    among = embedded(vectors, [["other", "Zuzum"], *SENTENCES, sentence])
    assert embedded(vectors, [sentence]).tobytes() == among[-len(sentence) :].tobytes()


def test_building_is_deterministic_and_the_arguments_rebuild_it(vectors):
    again = WordVectors(**build_vectors(CORPUS).arguments())
    assert again.matrix.dtype == again.speller.effects.dtype == np.float32
    text = [*SENTENCES, ["Unseen", "words"]]
    assert embedded(again, text).tobytes() == embedded(vectors, text).tobytes()


def test_neighbours_are_counted_as_a_loop_counts_them(monkeypatch):
    monkeypatch.setattr(neighbours, "_CHUNK", 4)
    own, extra = [["a", "b", "a"], ["b"]], [["b", "c", "a", "c"], ["a", "c"], ["b", "b", "b"]]
    found = neighbours.count_neighbours(Corpus.from_sentences(own), extra, reach=2)
    assert found.keys == ["a", "b", "c"]
    assert (found.own.tolist(), found.counts.tolist()) == ([2, 2, 0], [4, 6, 3])
    for offset in -2, -1, 1, 2:
        expected = np.zeros((3, 4))
        for sentence in own + extra:
            for i, word in enumerate(sentence):
                inside = 0 <= i + offset < len(sentence)
                expected["abc".index(word), "abc".index(sentence[i + offset]) if inside else 3] += 1
        np.testing.assert_array_equal(found.at[offset].toarray(), expected)


def test_extra_text_places_a_word_whose_spelling_misleads():
    extra = [["Ta", "zuzet", verb, "ko", "zuzet", "."] for verb in VERBS * 3]
    vectors = build_vectors(CORPUS, extra)
    word = vectors.lookup(["zuzet"])[0]
    assert (vectors.lookup(NOUNS) @ word).mean() > (vectors.lookup(VERBS) @ word).mean()
    with pytest.raises(SyntagmaError, match="iterator"):
        build_vectors(CORPUS, iter(extra))


def test_a_coordinator_is_told_from_a_word_with_the_same_neighbours():
    joined = [[a, "and", a] for a in "xy"] * 2 + [[a, "of", b] for a in "xy" for b in "xy"]
    text = Corpus.from_sentences(joined * 50)
    vectors = np.eye(len(text.forms), dtype=np.float32)
    scores = coordination(text, vectors, marks=np.zeros(len(vectors), bool))
    assert dict(zip(text.forms, scores[:, 0], strict=True)) == {"and": 1, "of": 0, "x": 0, "y": 0}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text", ["a", "a a a a|a a", "a b c|c b a", ". , !|? .", "one plain sentence is all there is"]
)
def test_a_degenerate_corpus_gives_finite_vectors(text):
    sentences = [sentence.split() for sentence in text.split("|")]
    vectors = build_vectors(Corpus.from_sentences(sentences))
    assert np.isfinite(embedded(vectors, [*sentences, ["Never", "seen"]])).all()


def test_adopted_vectors_are_standardised_over_the_corpus():
    matrix = np.random.default_rng(0).normal(500, 1000, (len(CORPUS.forms), 8))
    matrix[:, 3] = 7
    tokens = embedded(adopt_vectors(CORPUS.forms, matrix, CORPUS), SENTENCES)
    expected = np.delete(matrix, 3, axis=1)[CORPUS.words]
    np.testing.assert_allclose(tokens, (expected - expected.mean(0)) / expected.std(0), atol=1e-5)


def test_adopted_vectors_fall_back_on_lower_case_and_then_on_spelling():
    forms = ["ta", *NOUNS[::2], *VERBS[::2]]
    matrix = np.array([[form.endswith("um"), form.endswith("et")] for form in forms], float)
    vectors = adopt_vectors(forms, matrix, CORPUS)
    assert (vectors.lookup(["Ta"]) == vectors.lookup(["ta"])).all()
    assert (vectors.lookup(NOUNS[1::2]).argmax(1) == 0).all()
    assert (vectors.lookup(VERBS[1::2]).argmax(1) == 1).all()


@pytest.mark.parametrize(
    ("forms", "matrix", "message"),
    [
        (["ta", "ko"], np.ones((2, 3)), "same vector"),
        (["x", "y"], np.eye(2), "no word"),
        (["ta", "ko"], np.array([[np.nan], [1]]), "not finite"),
    ],
)
def test_useless_vectors_are_refused(forms, matrix, message):
    with pytest.raises(SyntagmaError, match=message):
        adopt_vectors(forms, matrix, CORPUS)
