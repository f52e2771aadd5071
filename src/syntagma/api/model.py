"""A trained model, as its users see it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from syntagma.api.queries import Arrays, Queries, Which
from syntagma.api.results import Document, Parse
from syntagma.api.teaching import (
    Annotations,
    Dictionaries,
    Teaching,
    given_pair,
    summary,
    warn_if_unused,
    with_text,
)
from syntagma.corpus import Annotated, Corpus, check_output, write
from syntagma.corpus.names import Names, read_names
from syntagma.corpus.options import check_choice
from syntagma.corpus.orders import Order
from syntagma.corpus.sources import Reading, Text, files_of, no_words, with_files
from syntagma.corpus.writer import output_format_of
from syntagma.errors import SyntagmaError
from syntagma.learning import History, teaching
from syntagma.learning.choosing import worth
from syntagma.learning.outcome import Outcome
from syntagma.models import Analysis
from syntagma.models.analysis import HEAD
from syntagma.models.stages.lexicon import WordClass
from syntagma.models.stages.pipeline import Pipeline
from syntagma.models.streaming import analyses, annotations
from syntagma.own_files import MODEL
from syntagma.parallel.cluster import connected
from syntagma.parallel.cores import Remote, cores
from syntagma.prior.stage import NetworkParser  # noqa: F401  (registers its parts for loading)
from syntagma.report.notebook import classes_html
from syntagma.report.sketch import Sketch
from syntagma.report.spreadsheet import write_lexicon
from syntagma.report.terminal import classes_text
from syntagma.storage import DESCRIPTION, holds_part, load_part, save_part
from syntagma.vectors.files import write_vectors

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Model:
    """Tags and parses text. Made by :func:`induce` or :func:`load`; threads may share one.

    Its methods take a string of text, a ``Path``, or an iterable of these or of lists of words.
    A model trained on given tags needs tagged input: a treebank, or lists of ``(word, tag)``.
    """

    def __init__(self, outcome: Outcome, jobs: int | None = None) -> None:
        self.outcome, self.jobs = outcome, jobs

    @property
    def pipeline(self) -> Pipeline:
        return self.outcome.pipeline

    @property
    def labels(self) -> list[str]:
        """The names of the classes, in the order of :meth:`posteriors`."""
        return self.outcome.lexicon.labels

    @property
    def needs_tags(self) -> bool:
        """Whether it parses from the input's own tags."""
        return self.pipeline.knowledge.given_tags

    @property
    def parses(self) -> bool:
        """Whether it finds dependency trees."""
        return HEAD in self.pipeline.writes

    @property
    def classes(self) -> list[WordClass]:
        """Each class's size and typical words, in the training text."""
        return self.outcome.lexicon.classes()

    @property
    def histories(self) -> dict[str, list[History]]:
        """For each stage of training, the objective of each restart by epoch."""
        return self.outcome.histories

    def describe(self) -> Sketch:
        """The word orders and the main function words that it found in its training text."""
        if self.outcome.grammar is None:
            raise SyntagmaError(
                "this model finds no relations such as subject and object, so it has no grammar "
                "to describe; run induce again with the default recipe"
            )
        return Sketch(self.outcome.grammar)

    def __repr__(self) -> str:
        gives = "classes and trees" if self.parses else "classes"
        return f"<syntagma.Model {self.outcome.recipe}: {len(self.classes)} {gives}>"

    def __str__(self) -> str:
        return classes_text(self.classes)

    def _repr_html_(self) -> str:
        return classes_html(self.classes)

    def read(self, text: Text, **reading: Any) -> Iterator[Annotated]:
        """Stream a text's sentences unanalysed, split as the model's own corpus was."""
        reading.setdefault("orthography", self.outcome.orthography)
        return Reading(**reading)(text)

    def __call__(self, text: Text, *, trees: bool = True, **reading: Any) -> Document:
        """Analyse a text. It is read as for :func:`induce`: ``tokenized``, ``lines`` and so on."""
        return Document(self.stream(text, trees=trees, **reading))

    def stream(self, text: Text, *, trees: bool = True, **reading: Any) -> Iterator[Parse]:
        """Analyse a text of any size lazily, in constant memory."""
        pairs = self.annotate(self.read(text, **reading), trees)
        return (Parse(*pair) for pair in pairs)

    def apply(
        self,
        files: Text,
        output: str | Path,
        *,
        trees: bool = True,
        cluster: str | None = None,
        force: bool = False,
        **reading: Any,
    ) -> int:
        """Analyse files into one file, and return the number of sentences.

        The file is CoNLL-U unless its name ends in ``.mrg`` for a PCFG's brackets, ``.csv``,
        ``.tsv`` or ``.xlsx`` for a row a word, ``.eaf`` for a copy of an ELAN input with new tiers.
        One that exists is replaced only with ``force``.

        ``cluster`` is as for :func:`induce`, and so are the options of reading.
        """
        items = with_files(files)
        check_output(output, files_of(items), force=force)
        with connected(cluster) as remote:
            text = self.pipeline.knowledge.admit(self.read(items, **reading))
            pairs = annotations(analyses(self.pipeline, text, self.jobs, remote, trees, ahead=True))
            format = output_format_of(Path(output), None)
            format = "conllu" if format in ("conll", "text") else format  # which hold too little
            return write(pairs, output, format=format, inputs=files_of(items))

    def annotate(
        self, pairs: Iterable[Annotated], trees: bool = True, remote: Remote | None = None
    ) -> Iterator[Annotated]:
        """Replace each sentence's annotation with the model's."""
        text = self.pipeline.knowledge.admit(pairs)
        return annotations(analyses(self.pipeline, text, self.jobs, remote, trees))

    def posteriors(self, text: Text, *, stage: Which = "tagger", **reading: Any) -> Arrays:
        """For each sentence, ``[words, classes]``: the probability of each word's class.

        A ``parser`` whose tags are latent sums over its trees, and gives a mark a row of zeros.
        """
        return self._queries(text, reading).posteriors(stage)

    def arc_marginals(self, text: Text, **reading: Any) -> Arrays:
        """For each sentence, ``[words, 1 + words]``: the probability of each word's head.

        Column 0 is the root. Latent tags are fixed at those of the best analysis.
        """
        return self._queries(text, reading).arc_marginals()

    def token_vectors(self, text: Text, **reading: Any) -> Arrays:
        """For each sentence, ``[words, dim]``: each token's latent vector."""
        return self._queries(text, reading).token_vectors()

    def log_likelihood(
        self,
        text: Text,
        *,
        stage: Which | None = None,
        **reading: Any,
    ) -> list[float]:
        """Each sentence's log-probability (a log-density, where a model emits vectors).

        Args:
            text: The sentences.
            reading: As for calling the model.
            stage: Which model to ask; by default the tagger, unless tags were given. A parser
                scores what it sees: no punctuation, and only the tags unless they are latent.
                Its biases are left out, since they are not probabilities. Of several parsers,
                the first answers.
        """
        return self._queries(text, reading).log_likelihood(stage)

    def vectors(self, words: Sequence[str], *, latent: bool = True) -> NDArray[np.float32]:
        """``[words, dim]``: vectors after the model's flow, if ``latent`` and it has one."""
        with cores(self.jobs):
            return self.outcome.vectors(list(words), latent)

    def neighbors(
        self, word: str, count: int = 10, *, latent: bool = True
    ) -> list[tuple[str, float]]:
        """The training text's words that are nearest to a word, with their cosines."""
        (sentence, _), *_ = Reading()([[word]])
        forms = [form for form in self.outcome.lexicon.forms if form != sentence.forms[0]]
        matrix = self.vectors([*forms, *sentence.forms], latent=latent)
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-12)
        cosines = matrix[:-1] @ matrix[-1]
        return [(forms[i], float(cosines[i])) for i in (-cosines).argsort(kind="stable")[:count]]

    def named(self, names: Names | str | os.PathLike[str], *, encoding: str = "utf-8") -> Model:
        """A model that tags by other example words. Its grammar is not trained again."""
        with cores(self.jobs):
            pipeline = teaching.named(self.outcome, read_names(names, encoding=encoding))
        return Model(replace(self.outcome, pipeline=pipeline, universal=None), self.jobs)

    def learn(
        self,
        text: Text,
        *,
        annotated: Annotations = (),
        dictionary: Dictionaries = (),
        names: Names | str | os.PathLike[str] | None = None,
        order: Order | None = None,
        **reading: Any,
    ) -> Model:
        """A model that has learnt anew from what you know, with the same vectors and classes.

        The arguments are those of :func:`induce`. A model keeps no sentences, so ``annotated`` is
        all the annotation that there is. A dictionary, names or an order that is left out stays.
        """
        knowledge = Teaching(annotated, dictionary, names, order).read(self.pipeline.knowledge)
        items = with_files(text)
        if not (pairs := list(knowledge.admit(self.read(items, **reading)))):
            raise no_words(items)
        knowledge = with_text(knowledge, pairs)
        warn_if_unused(self.pipeline, knowledge, self.outcome.recipe)
        with cores(self.jobs):
            pipeline = teaching.taught(self.pipeline, knowledge, pairs)
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in pairs)
        parts = (found for _, found in analyses(pipeline, pairs, self.jobs, ahead=True))
        analysis = Analysis.joined(parts, len(corpus.words))
        options = self.outcome.options | summary(knowledge)
        outcome = replace(self.outcome, pipeline=pipeline, options=options)
        return Model(outcome.counted(corpus, analysis), self.jobs)

    def complete(self, pairs: Iterable[Annotated]) -> list[Annotated]:
        """Analyse sentences around their annotations, every value of which is kept."""
        given = (given_pair(pair, number) for number, pair in enumerate(pairs, 1))
        text = self.pipeline.knowledge.admit(given, keep=True)
        return list(annotations(analyses(self.pipeline, text, self.jobs)))

    def worth_annotating(self, pairs: Iterable[Annotated | Parse]) -> list[float]:
        """For analysed sentences, from 0 to 1: the higher, the sooner one should be corrected."""
        return worth([(x.sentence, x.annotation) if isinstance(x, Parse) else x for x in pairs])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model into a folder that is new, empty or an earlier saved model."""
        folder = Path(path)
        if folder.exists() and not holds_part(folder) and not _is_empty(folder):
            raise SyntagmaError(f"{folder} is not a saved model; choose a new or empty folder")
        save_part(self.outcome, folder)

    def plot(self, name: str, text: Text | None = None) -> Figure:
        """Draw a figure with matplotlib.

        Args:
            name: ``tree`` (of the text's first sentence), ``transitions`` or ``attachments``
                (counted over the text), ``confusion`` (against a treebank), ``map`` (coloured by
                class, or by a treebank's tags) ``curves``, ``embeddings`` (a neural grammar's
                tags) or ``sharpness`` (of the posterior over the text's parses).
            text: The text or treebank that the figure is drawn from.
        """
        from syntagma.report.figures.catalogue import FIGURES, FROM_TREEBANK

        check_choice("figure", name, FIGURES)
        pairs = None
        if text is not None:
            pairs = self.read(with_files(text) if name in FROM_TREEBANK else text)
        return FIGURES[name](self.outcome, pairs, self.jobs)

    def export(
        self,
        name: str,
        path: str | os.PathLike[str],
        text: Text | None = None,
        *,
        force: bool = False,
    ) -> None:
        """Write a file, in the format that its suffix names.

        Args:
            name: ``lexicon``, for a spreadsheet; ``vectors``, the latent ones, in word2vec's
                format; or a figure of :meth:`plot`.
            path: A ``.csv`` or ``.tsv`` lexicon; ``.bin`` vectors, or else text; or an ``.svg``,
                ``.png`` or ``.pdf`` figure.
            text: As for :meth:`plot`.
            force: Replace the file if it exists.
        """
        items = text if isinstance(text, list | tuple) else [text]
        check_output(path, files_of(items), force=force)
        lexicon = self.outcome.lexicon
        if name == "lexicon":
            write_lexicon(lexicon, self.outcome.universal, Path(path))
        elif name == "vectors":
            forms = [lexicon.forms[word] for word in (-lexicon.frequencies).argsort(kind="stable")]
            write_vectors(Path(path), forms, self.vectors(forms))
        else:
            from syntagma.report.figures.canvas import check_format, save
            from syntagma.report.figures.catalogue import FIGURES

            check_choice("export", name, ["lexicon", "vectors", *FIGURES])
            check_format(path)
            save(self.plot(name, text), path)

    def _queries(self, text: Text, reading: dict[str, Any]) -> Queries:
        return Queries(self.outcome, self.read(text, **reading), self.jobs)


def load(path: str | os.PathLike[str], *, jobs: int | None = None) -> Model:
    """Open a saved model, or the folder that :func:`induce` wrote. No code in it is run."""
    folder = model_folder(path)
    outcome = load_part(folder)
    if not isinstance(outcome, Outcome):
        raise SyntagmaError(f"{folder} holds only one stage of a model")
    return Model(outcome, jobs)


def model_folder(path: str | os.PathLike[str]) -> Path:
    """The folder with a model's own files: ``path``, or the one in it that ``induce`` wrote."""
    folder = Path(path)
    nested = not (folder / DESCRIPTION).exists() and (folder / MODEL).is_dir()
    return folder / MODEL if nested else folder


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())
