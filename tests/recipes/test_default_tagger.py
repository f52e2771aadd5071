import pytest
import torch
import toy
from sklearn.metrics import homogeneity_score, v_measure_score

from syntagma.corpus import Annotation, Corpus, Sentence
from syntagma.learning import Material, Run
from syntagma.models import Batch
from syntagma.recipes.default_tagger import default_tagger

PAIRS = list({tuple(x.forms): (x, gold) for x, gold in toy.treebank(200)}.values())
SENTENCES = [list(sentence.forms) for sentence, _ in PAIRS]
GOLD = [tag for _, annotation in PAIRS for tag in annotation.upos]


def trained(sentences=SENTENCES, seed=0, **settings):
    run = Run(Material([(Sentence(x), Annotation()) for x in sentences]), seed=seed)
    return default_tagger(run, **{"restarts": 2} | settings), run


def tags_of(tagger, run, sentences):
    return tagger.tag(Batch.of(Corpus.from_sentences(sentences), run.vectors))[0].tolist()


@pytest.mark.parametrize("seed", [0, 1])
def test_it_finds_the_classes_of_an_invented_language(seed):
    tagger, run = trained(seed=seed, tags=7)
    assert v_measure_score(GOLD, tagger.tag(run.batch())[0]) > 0.95
    assert homogeneity_score(GOLD, tagger(run.batch(), run.known())["state"].values) > 0.99
    seen, unseen = (
        ["we", verb, "the", noun, "."] for verb, noun in [("baled", "balet"), ("zuped", "zupet")]
    )
    assert tags_of(tagger, run, [unseen]) == tags_of(tagger, run, [seen])


@pytest.mark.parametrize(("tags", "for_marks"), [(2, 1), (17, 1), (45, 2), (100, 2)])
def test_punctuation_has_classes_of_its_own(tags, for_marks):
    tagger, run = trained(tags=tags, epochs=4)
    text = run.batch()
    posteriors = tagger.posteriors(text)
    assert posteriors.shape == (len(GOLD), tags)
    torch.testing.assert_close(posteriors.sum(1), torch.ones(len(GOLD)))
    torch.testing.assert_close(posteriors[:, :for_marks].sum(1), text.punctuation.float())
    assert tags_of(tagger, run, [["¿"]]) == [for_marks - 1]


@pytest.mark.parametrize("text", ["a b c|c b a", ". , !|? .", "a .|a !", "a a a"])
@pytest.mark.parametrize("tags", [1, 2])
def test_a_degenerate_text_gives_a_tagger_that_takes_any_sentence(text, tags):
    tagger, run = trained([sentence.split() for sentence in text.split("|")], tags=tags)
    posteriors = tagger.posteriors(Batch.of(Corpus.from_sentences([["New", ";"]]), run.vectors))
    torch.testing.assert_close(posteriors.sum(1), torch.ones(2))


def test_restarts_on_a_part_of_the_text_find_the_same_classes():
    (part, run), (whole, its_run) = trained(tags=7, trial=600), trained(tags=7)
    assert run.histories["states"] != its_run.histories["states"]
    assert v_measure_score(part.tag(run.batch())[0], whole.tag(its_run.batch())[0]) > 0.95
    assert trained(tags=7, trial=1)[0].posteriors(run.batch()).isfinite().all()
