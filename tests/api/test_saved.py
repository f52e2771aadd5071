"""Models saved by earlier releases must open, whole. Never rewrite ``tests/saved``; add to it."""

import inspect
import json
from pathlib import Path

import pytest

import syntagma
import syntagma.recipes.outcome
from syntagma.parts import Part
from syntagma.storage import FORMAT

SAVED = Path(__file__).parent.parent / "saved"
MODELS = sorted(path.parent for path in SAVED.glob("*/*/model.json"))


@pytest.mark.parametrize("folder", MODELS, ids=lambda x: f"{x.parent.name} {x.name}")
def test_a_saved_model_gives_what_it_gave_when_it_was_saved(folder):
    model, then = syntagma.load(folder), json.loads((folder / "expected.json").read_text())
    words = [[list(word[1:5]) for word in parse] for parse in model(then["text"])]
    assert words == then["words"]
    assert model.log_likelihood(then["text"]) == pytest.approx(then["log_likelihood"], rel=1e-4)
    assert model.classes and model.histories


def test_every_part_of_this_format_still_takes_its_arguments():
    for name, arguments in json.loads((SAVED / f"format-{FORMAT}/parts.json").read_text()).items():
        inspect.signature(Part.registry[name]).bind(**dict.fromkeys(arguments))
