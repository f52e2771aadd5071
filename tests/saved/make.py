"""Add the installed version's models to ``tests/saved``: ``python make.py FOLDER [NAME...]``."""

import json
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import torch

import syntagma
from syntagma.prior import weights
from syntagma.prior.network import Network

NOUNS = [a + b + "et" for a in "bdkm" for b in ("al", "in", "or")]
VERBS = [a + b + "ed" for a in "bdk" for b in ("al", "in")]
NAMES = {"DET": "the a", "ADP": "in of", "AUX": "has", "NOUN": NOUNS[:3], "VERB": VERBS[:2]}
FRAMES = [
    "the N V a N .",
    "we has V the N N in a N .",
    "of the N , P P V .",
    "a N of P V , we V the N !",
    "in N we has V P .",
]
# Muddled sentences leave a model in doubt, so that every weight shows in its confidences.
PROBES = [
    "we has baled the dinet of a zub .",
    "Bal Din the of balet kinet morut , dined has baled in Kor",
    "balet dined , kalet , the minet baled of has we",
]
BRIEF = {"tags": 5, "restarts": 1, "epochs": 2}
TAGGER = {"tagger": "gaussian-hmm", "tagger.learner": "em", "tagger.epochs": 3}
MODELS = {
    "content-heads": {"settings": BRIEF | {"opinions": 1}},
    "function-heads": {"settings": BRIEF | {"opinions": 1}, "heads": "function"},
    "names": {"settings": BRIEF | {"opinions": 0}, "names": NAMES, "heads": "function"},
    "renamed": {"settings": BRIEF | {"opinions": 0}, "names": NAMES},
    "given-tags": {"settings": BRIEF, "given_tags": True},
    "flow": {"recipe": "flow-dmv", "settings": BRIEF | TAGGER | {"layers": 1}},
    "neural": {"recipe": "lexical-dmv", "settings": BRIEF | TAGGER | {"min_count": 5}},
    "pcfg": {"recipe": "pcfg", "settings": BRIEF},
    "network": {"recipe": "default", "tags": 5, "names": NAMES, "order": {"adposition": "before"}},
}


def use_a_tiny_prior(folder):
    """Random weights in place of the shipped ones, which would make a model of megabytes."""
    generator, sizes = torch.Generator(), dict.fromkeys(["width", "memory", "arc", "pieces"], 8)

    def tiny(network):
        shape = replace(network.shape, embedding=2, **sizes)
        summaries = torch.randn(9, shape.summary, generator=generator)
        return Network.random(shape, summaries, torch.arange(8).int(), generator)

    roles = {role: [tiny(x[0])] for role, x in weights.load_prior()._asdict().items()}
    weights.save_networks(roles, Path(folder, weights.PRIOR))
    os.environ[weights.VARIABLE] = folder


def sentences():
    words = {"N": NOUNS, "V": VERBS, "P": [noun[:3].title() for noun in NOUNS]}
    for i in range(60):
        slots = [words.get(slot, [slot]) for slot in FRAMES[i % len(FRAMES)].split()]
        yield [choices[(i * 7 // 5 + j * j) % len(choices)] for j, choices in enumerate(slots)]


def tagged(text):
    tags = {
        word: tag
        for tag, words in NAMES.items()
        if tag not in "NOUN VERB"
        for word in words.split()
    }
    endings = {"ed": "VERB", "we": "PRON", ".": "PUNCT", ",": "PUNCT", "!": "PUNCT"}
    return [[(x, tags.get(x) or endings.get(x[-2:], "NOUN")) for x in words] for words in text]


def said(model, text):
    """All that a model says of a text."""
    parses = model(text)
    return {
        "text": text,
        "words": [[list(word[1:5]) for word in parse] for parse in parses],
        "confidences": [
            x for parse in parses for word in parse for x in word[5:7] if x is not None
        ],
        "brackets": [list(map(list, parse.annotation.brackets or ())) for parse in parses],
        "log_likelihood": model.log_likelihood(text),
    }


if __name__ == "__main__":
    use_a_tiny_prior(tempfile.mkdtemp())
    for name in sys.argv[2:] or MODELS:
        prepare = tagged if "given_tags" in MODELS[name] else list
        model = syntagma.induce(prepare(sentences()), **{"recipe": "unsupervised"} | MODELS[name])
        if name == "renamed":
            model = model.named({"ADJ": NOUNS[:4], "PRON": "we"})
        model.save(folder := Path(sys.argv[1], name))
        expected = said(model, prepare(probe.split() for probe in PROBES))
        (folder / "expected.json").write_text(json.dumps(expected))
