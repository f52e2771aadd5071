"""Reading a pretrained encoder. A tiny one of random weights stands in for a real one."""

import logging
import os
import shutil
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import toy
import transformers
from recipes.test_real_language import labelled

import syntagma
from syntagma.api.demo import demo_sentences
from syntagma.models import encoder as encoders
from syntagma.models.encoder import Encoder
from syntagma.prior import trust, weights

QUICK = {"tags": 7, "restarts": 1, "settings": {"steps": 4}}
WIDTH = 16


def save_encoder(folder, seed):
    letters = [*string.ascii_lowercase, *(f"##{x}" for x in string.ascii_lowercase), ".", "!"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    transformers.BertTokenizer({x: i for i, x in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": WIDTH}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        config = transformers.BertConfig(vocab_size=len(pieces), hidden_size=WIDTH, **sizes)
        transformers.BertForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"), seed=0)


@pytest.fixture
def with_head(tiny, tmp_path, monkeypatch):
    head = weights.load_prior().networks[0].for_encoder(WIDTH)
    head.read_encoded.weight.data += 0.1
    weights.save_networks({"networks": [head]}, tmp_path / weights.head_file(Encoder.named(tiny)))
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path))
    return tiny


def test_a_word_is_the_mean_of_its_pieces(tiny):
    model = transformers.BertModel.from_pretrained(tiny).eval()
    pieces = transformers.AutoTokenizer.from_pretrained(tiny)("we dined", return_tensors="pt")
    layers = torch.stack(model(**pieces, output_hidden_states=True).hidden_states[:3]).mean(0)[0]
    expected = torch.stack([layers[1:3].mean(0), layers[3:8].mean(0)])
    found = Encoder.named(tiny)([["a", "much", "longer", "one"], ["we", "dined"]])[4:]
    assert torch.allclose(found.float(), expected, atol=0.05)


def test_long_sentences_long_words_and_unknown_scripts_get_vectors(tiny):
    sentence = ["x" * 90, "ᓄᓇ", "\u200d", "[MASK]", *toy.WORDS["NOUN"] * 20]
    vectors = Encoder.named(tiny)([sentence])
    assert vectors.shape == (len(sentence), WIDTH) and vectors.isfinite().all()
    assert not trust.is_familiar(Encoder.named(tiny).familiarity([["ᓄᓇ", "ᐊᒻᒪ"]] * 20))


def test_an_encoder_that_does_not_know_the_language_changes_nothing(with_head, caplog, monkeypatch):
    monkeypatch.setattr(trust, "MOST_LOSS", 1.0)
    text = toy.sentences(60)
    with caplog.at_level(logging.INFO, "syntagma"):
        model = syntagma.induce(text, encoder=with_head, **QUICK)
    assert "is left out" in caplog.text and model(text) == syntagma.induce(text, **QUICK)(text)


def test_a_model_reads_its_encoder_once_and_notices_another(with_head, tmp_path, monkeypatch):
    folder, text, seen = shutil.copytree(with_head, tmp_path / "copy"), toy.sentences(60), []
    inputs = encoders._inputs
    monkeypatch.setattr(
        encoders, "_inputs", lambda x, spans: seen.extend(spans) or inputs(x, spans)
    )
    monkeypatch.setattr(trust, "is_familiar", lambda _: True)
    monkeypatch.setattr(Encoder, "familiarity", lambda *_: encoders.Familiarity(0, 0))
    model = syntagma.induce(
        text, tmp_path / "out", encoder=folder, annotated=toy.treebank(3), **QUICK
    )
    assert len(seen) == len(set(map(tuple, text)))
    assert [x.heads for x in syntagma.load(tmp_path / "out")(text)] == [
        x.heads for x in model(text)
    ]

    save_encoder(folder, seed=1)
    encoders._digest.cache_clear()
    with pytest.raises(syntagma.SyntagmaError, match="has other weights"):
        syntagma.load(tmp_path / "out")(text)
    (folder / "model.safetensors").unlink()
    encoders._digest.cache_clear()
    with pytest.raises(syntagma.SyntagmaError, match="cannot find the encoder"):
        syntagma.load(tmp_path / "out")(text)


def test_an_encoder_with_no_network_says_how_to_fit_one(tiny):
    with pytest.raises(syntagma.SyntagmaError, match=r"python -m syntagma\.fitting"):
        syntagma.induce(toy.sentences(), encoder=tiny)


def test_an_hmm_emits_a_vector_for_each_token(tiny, tmp_path):
    settings, text = {"epochs": 2, "learner": "em"}, [["we", "dined", "we"]]
    model = syntagma.induce(
        toy.sentences(), recipe="gaussian-hmm", tags=5, encoder=tiny, settings=settings
    )
    model.save(tmp_path)
    (vectors,) = syntagma.load(tmp_path).token_vectors(text)
    assert vectors.shape == (3, WIDTH) and abs(vectors[0] - vectors[2]).max() > 0.1
    assert syntagma.load(tmp_path)(text)[0].tags == model(text)[0].tags


@pytest.mark.skipif("SYNTAGMA_TEST_ENCODER" not in os.environ, reason="downloads 1.1 GB")
def test_the_real_encoder_parses_english():
    model, gold = (
        syntagma.induce(demo_sentences(), encoder="FacebookAI/xlm-roberta-base"),
        list(labelled()),
    )
    assert syntagma.evaluate(gold, model.annotate(gold)).as_dict()["directed"] > 88


def test_two_threads_load_an_encoder_once(tiny):
    encoders._load.cache_clear()
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(Encoder.named(tiny), [toy.sentences(5)] * 2)
    assert encoders._load.cache_info().misses == 1 and torch.equal(first, second)
