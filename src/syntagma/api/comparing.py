"""Training several recipes with several seeds, and scoring them all on one treebank."""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count, product
from pathlib import Path
from typing import Any

from syntagma.api.analysis import annotations, by_chunk
from syntagma.api.runs import Material
from syntagma.api.sources import Reading, Text, with_files
from syntagma.atomic import replacing
from syntagma.corpus.names import Names
from syntagma.errors import SyntagmaError
from syntagma.evaluation import evaluate
from syntagma.evaluation.comparison import Comparison
from syntagma.learning import Progress
from syntagma.models import Pipeline
from syntagma.parallel.cores import core_seconds, cores, spread
from syntagma.recipes import Recipe, find_recipe


def compare(
    text: Text,
    recipes: Sequence[str],
    *,
    test: Text | None = None,
    seeds: int = 3,
    output: str | os.PathLike[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    vectors: str | os.PathLike[str] | None = None,
    given_tags: bool = False,
    names: Names | str | os.PathLike[str] | None = None,
    format: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    jobs: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Comparison:
    """Train each recipe with each seed, side by side, and score it.

    A run has one core, and its time is that core's, for training and for analysing the test set.
    Runs that need the same tagger share it, and each is charged its full time.

    Args:
        text: What to train on. The arguments not listed here are those of :func:`induce`.
        recipes: Names, each with any settings of its own, as in ``flow-dmv:layers=4:epochs=5``.
        test: A treebank; by default, ``text`` itself.
        seeds: How many, from 0.
        output: A folder in which each finished run leaves its scores, and is not run again.
        settings: Each applies to all the recipes that have it.
    """
    systems = _systems([recipes] if isinstance(recipes, str) else recipes, settings or {})
    if seeds < 1:
        raise SyntagmaError(f"seeds must be at least 1, not {seeds}")
    reading = Reading(format, tokenized, encoding)
    material = Material(with_files(text), reading, [], vectors, given_tags, names, "cpu")
    material.read()
    gold = material.pairs if test is None else list(reading(with_files(test)))
    if not any(annotation.tags or annotation.heads for _, annotation in gold):
        raise SyntagmaError(
            "there are no gold tags or heads to score on; give a treebank as --test"
        )
    truth = [(sentence.forms, x.tags, x.heads, x.brackets) for sentence, x in gold]
    runs = {
        (x, seed): material.run(systems[x][0], seed) for seed, x in product(range(seeds), systems)
    }
    if output is not None:
        Path(output).mkdir(parents=True, exist_ok=True)
    shared, done = _Shared(), count(1)

    def measure(key: tuple[str, int]) -> dict[str, Any]:
        (recipe, values), run = systems[key[0]], runs.pop(key)
        name = f"{recipe.name}-{run.seed}-{material.fingerprint(run, recipe, values, truth)}.json"
        if output is not None and Path(output, name).exists():
            scores = json.loads(Path(output, name).read_bytes())
        else:
            borrowed: list[float] = []
            run.share = lambda stages, build: shared.get((run.seed, stages), build, borrowed)
            with cores(1):
                began = core_seconds()
                pipeline = recipe.build(run, **values)
                chunks = by_chunk(pipeline, gold, pipeline, 1)
                found = [pair for chunk in chunks for pair in annotations(*chunk, pipeline)]
                seconds = core_seconds() - began + sum(borrowed)
            scores = evaluate(gold, found).as_dict() | {"seconds": round(seconds, 2)}
            if given_tags:
                scores = {x: scores[x] for x in scores if x not in _ABOUT_TAGS}
            if output is not None:
                with replacing(Path(output, name)) as file:
                    file.write_text(json.dumps(scores | {"settings": values}))
        if progress:
            progress(Progress("comparing", next(done), seeds * len(systems)))
        return scores

    with cores(jobs):
        results = spread(measure, list(runs))
    return Comparison({name: results[i :: len(systems)] for i, name in enumerate(systems)})


_ABOUT_TAGS = {"many_to_one", "one_to_one", "v_measure", "one_class_baseline", "upos_accuracy"}


class _Shared:
    """Stages that are built once, by whichever run asks first."""

    def __init__(self) -> None:
        self.built: dict[Any, tuple[Pipeline, float]] = {}
        self.locks: dict[Any, threading.Lock] = defaultdict(threading.Lock)

    def get(self, key: Any, build: Callable[[], Pipeline], borrowed: list[float]) -> Pipeline:
        """Adds to ``borrowed`` the seconds that another run spent on the stages."""
        with self.locks[key]:
            if key in self.built:
                borrowed.append(self.built[key][1])
            else:
                began = core_seconds()
                self.built[key] = build(), core_seconds() - began
        return self.built[key][0]


def _systems(
    specifications: Sequence[str], common: Mapping[str, Any]
) -> dict[str, tuple[Recipe, dict[str, Any]]]:
    systems, unused = {}, set(common)
    for specification in specifications:
        name, *entries = specification.split(":")
        if wrong := [entry for entry in entries if "=" not in entry]:
            raise SyntagmaError(f"in {specification}, write KEY=VALUE, not {wrong[0]!r}")
        recipe = find_recipe(name)
        given = {
            x: common[x] for x in common if x.replace("-", "_").split(".")[0] in recipe.settings
        }
        unused -= set(given)
        systems[specification] = (
            recipe,
            recipe.resolve(given | dict(x.split("=", 1) for x in entries)),
        )
    if not systems:
        raise SyntagmaError("there are no recipes to compare")
    if unused:
        raise SyntagmaError(f"none of these recipes has the setting {min(unused)!r}")
    return systems
