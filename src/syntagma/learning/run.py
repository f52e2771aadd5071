"""What a recipe works with: the text, seeded randomness, and stages that are never done twice."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch

from syntagma.corpus import Corpus
from syntagma.learning.loop import History, train
from syntagma.learning.updates.base import Learner
from syntagma.models import Batch, GenerativeModel, GivenTags, Pipeline
from syntagma.parallel.cores import offload_long, spread
from syntagma.parts import Part
from syntagma.storage import DESCRIPTION, load_part, save_part
from syntagma.vectors import WordVectors, build_vectors

Saved = TypeVar("Saved", bound=Part)
Begin = Callable[[torch.Generator], GenerativeModel]

MANY_STEPS = 1000  # so many mini-batches take longer than it takes to start another process


class Progress(NamedTuple):
    """One stage has done ``done`` of its ``total`` steps; ``objective`` is per word."""

    stage: str
    done: int
    total: int
    objective: float | None = None


@dataclass
class Fit(Part):
    model: GenerativeModel
    history: History


@dataclass
class Run:
    """One run of a recipe.

    Attributes:
        corpus: The words, and nothing else.
        seed: With a stage's name, it decides all that is random in that stage.
        device: Where to train.
        make_vectors: Makes word vectors, in place of the built-in ones.
        given_tags: The input's tag for each token, only if the user asked for these to be used.
        gold_heads: The input's head for each token, only for a supervised recipe.
        names: Example words for universal tags, if the user gave any.
        checkpoints: A folder in which finished stages are kept and looked for.
        progress: Called as stages advance, possibly from several threads.
        share: Given a key and a way to build some stages, returns them. Runs on one text with one
            seed can thereby tag it only once.
        histories: Filled with each trained stage's history, one for each restart.
    """

    corpus: Corpus
    seed: int = 0
    device: torch.device | str = "cpu"
    make_vectors: Callable[[], WordVectors] | None = None
    given_tags: Sequence[str] | None = None
    gold_heads: Sequence[int] | None = None
    names: Mapping[str, Sequence[str]] | None = None
    checkpoints: Path | None = None
    progress: Callable[[Progress], None] = lambda _: None
    share: Callable[[str, Callable[[], Pipeline]], Pipeline] = lambda _, build: build()
    histories: dict[str, list[History]] = field(default_factory=dict)
    vectors: WordVectors | None = field(default=None, init=False)
    _batch: Batch | None = field(default=None, init=False)

    def batch(self, vectors: bool = True) -> Batch:
        """The whole corpus, with any given tags. The first call to ask for vectors makes them."""
        if vectors and self.vectors is None:
            self.progress(Progress("vectors", 0, 1))
            make = self.make_vectors or (lambda: build_vectors(self.corpus))
            self.vectors = self.stage("vectors", make)
            self.progress(Progress("vectors", 1, 1))
            self._batch = None
        if self._batch is None:
            self._batch = Batch.of(self.corpus, self.vectors, self.device)
            if (given := self.given_tags) is not None:
                self._batch = self._batch.tagged(GivenTags.of(given).encode(given))
        return self._batch

    def generator(self, name: str) -> torch.Generator:
        """Randomness that does not depend on what ran before, so a resumed run draws the same."""
        digest = hashlib.sha256(f"{self.seed} {name}".encode()).digest()
        return torch.Generator().manual_seed(int.from_bytes(digest[:7]))

    def stage(self, name: str, build: Callable[[], Saved]) -> Saved:
        """Build a part, unless an interrupted run left it behind."""
        if self.checkpoints is None:
            return build()
        folder = self.checkpoints / name
        if not (folder / DESCRIPTION).exists():
            save_part(part := build(), folder)
            return part
        return load_part(folder)  # type: ignore[return-value]

    def shared_stages(self, key: str, build: Callable[[], Pipeline]) -> Pipeline:
        """A pipeline to add to, which another run may have built."""
        found = self.share(key, build)
        if found.vectors is not self.vectors:
            self.vectors, self._batch = found.vectors, None
        return Pipeline(found.vectors, found.tagger, namer=found.namer)

    def train(
        self, name: str, start: Begin, data: Batch, learner: Learner, **schedule: Any
    ) -> GenerativeModel:
        """:meth:`train_all`, keeping the model with the best objective."""
        models = self.train_all(name, start, data, learner, **schedule)
        reached = [history.objectives[-1:] for history in self.histories[name]]
        return models[reached.index(max(reached))]

    def train_all(
        self,
        name: str,
        start: Begin,
        data: Batch,
        learner: Learner,
        *,
        epochs: int,
        restarts: int = 1,
        **schedule: Any,
    ) -> list[GenerativeModel]:
        """Train from several starts side by side.

        Args:
            name: The stage's name, which no other stage of the run has.
            start: Makes a model to train, on any device.
            data: The training set.
            learner: Each restart gets its own copy.
            epochs: The most passes over the data.
            restarts: How many starts.
            **schedule: Other arguments of :func:`~syntagma.learning.train`.
        """
        done, size = [0] * restarts, schedule.get("batch_size")
        interpreted = data.tokens.is_cpu and bool(size and epochs * len(data) >= MANY_STEPS * size)

        def report(restart: int, epoch: int, history: History) -> None:
            done[restart] = epoch
            self.progress(Progress(name, sum(done), epochs * restarts, *history.objectives[-1:]))

        def fit(restart: int) -> Fit:
            generator = self.generator(f"{name} {restart}")
            model = start(generator).to(self.device)

            def work(data: Batch, on_epoch: Callable[[History], None]) -> Fit:
                options: Any = {"epochs": epochs, "generator": generator, "on_epoch": on_epoch}
                return Fit(model, train(model, data, deepcopy(learner), **options | schedule))

            return offload_long(
                work, data, lambda x: report(restart, len(x.objectives), x), interpreted
            )

        def resume(restart: int) -> Fit:
            found = self.stage(f"{name} {restart}", lambda: fit(restart))
            report(restart, epochs, found.history)
            return found

        fits = spread(resume, range(restarts))
        self.histories[name] = [found.history for found in fits]
        return [found.model.to(self.device) for found in fits]
