"""From a text to a trained model and its files."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import torch

from syntagma import __version__
from syntagma.api import workspace
from syntagma.api.analysis import annotations, by_chunk
from syntagma.api.embedding import vectors_for
from syntagma.api.model import Model
from syntagma.api.sources import Reading, Rereadable, Text, files_of, tags_of, with_files
from syntagma.cores import cores
from syntagma.corpus import UNIVERSAL_TAGS, Annotated, Corpus, expand, write
from syntagma.corpus.names import Names, read_names
from syntagma.errors import SyntagmaError
from syntagma.learning import Progress, Run
from syntagma.models import GivenTags
from syntagma.models.pipeline import Pipeline, Prediction
from syntagma.recipes import Recipe, find_recipe
from syntagma.recipes.outcome import Outcome
from syntagma.report.analysed import Analysed
from syntagma.report.pages import run_page
from syntagma.storage import save_part

logger = logging.getLogger("syntagma")

ENOUGH_WORDS = 100_000  # a smaller corpus is topped up with extra text, to train the grammar on


def induce(
    text: Text,
    output: str | os.PathLike[str] | None = None,
    *,
    recipe: str = "default",
    tags: int | None = None,
    heads: Literal["content", "function"] | None = None,
    restarts: int | None = None,
    settings: Mapping[str, Any] | None = None,
    extra_text: Text = (),
    vectors: str | os.PathLike[str] | None = None,
    given_tags: bool = False,
    names: Names | str | os.PathLike[str] | None = None,
    seed: int = 0,
    format: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    device: str = "cpu",
    jobs: int | None = None,
    force: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Model:
    """Learn word classes, and trees if the recipe parses, from unannotated text.

    Args:
        text: A file or folder, a list of them, or sentences: strings, or lists of words.
        output: A folder for the analysed corpus, the model and the report. An interrupted run
            resumes from it.
        recipe: The method; ``syntagma recipes`` lists them.
        tags: The number of classes.
        heads: Whether content words or function words head their phrases.
        restarts: How many starts to train from; the likeliest result is kept.
        settings: Any other settings of the recipe.
        extra_text: More text to learn from, which is not analysed.
        vectors: A file of word vectors, in place of those built from the text.
        given_tags: Parse from the input's own tags.
        names: Example words for universal tags, as a file or a mapping from tag to words.
        seed: The same seed gives the same result, for any number of jobs.
        format: The format of the input files, where their suffix does not say it.
        tokenized: Plain text has one sentence a line, and spaces between its words.
        encoding: The encoding of every file that is read.
        device: ``cpu``, or a PyTorch device such as ``cuda``.
        jobs: How many cores to use; by default, all.
        force: Replace an earlier result in ``output``.
        progress: Called as each stage advances, possibly from several threads.
    """
    method = find_recipe(recipe)
    options = {"tags": tags, "heads": heads, "restarts": restarts}
    values = method.resolve(
        {k: v for k, v in options.items() if v is not None} | dict(settings or {})
    )
    _check_device(device)
    items, extra_items = with_files(text), with_files(extra_text)
    vector_file = None if vectors is None else Path(vectors)
    large_files = files_of(extra_items) + (expand(vector_file) if vector_file else [])
    inputs = files_of([*items, Path(names) if isinstance(names, str) else names]) + large_files
    examples = None if names is None else read_names(names, encoding=encoding)
    if given_tags and extra_items:
        raise SyntagmaError("--extra-text has no tags, so it cannot go with --given-tags")

    claim = nullcontext() if output is None else workspace.claim(Path(output), inputs, force)
    with claim as space, cores(jobs):
        pairs = list(Reading(format, tokenized, encoding)(items))
        if not pairs:
            raise SyntagmaError("the input has no words")
        extra = Rereadable(extra_items, Reading(None, tokenized, encoding))
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in pairs)
        logger.info(f"Read {len(corpus.words):,} words in {len(corpus):,} sentences")
        run = Run(
            corpus if method.needs_gold else _topped_up(corpus, extra),
            seed,
            device,
            partial(vectors_for, corpus, extra if extra_items else (), vector_file, encoding),
            given_tags=tags_of(pairs) if given_tags else None,
            gold_heads=_heads_of(pairs, recipe) if method.needs_gold else None,
            names=examples,
            progress=progress or (lambda _: None),
        )
        _check_names(method, run)
        record = {
            "seed": seed,
            "given_tags": given_tags,
            "names": examples,
            "vectors": vector_file and vector_file.name,
            "extra_text": [path.name for path in files_of(extra_items)],
        }
        if space:
            run.checkpoints = space.checkpoints(
                _fingerprint([recipe, values, record, device], run, extra, large_files)
            )
            if run.checkpoints.exists():
                logger.info(f"Resuming the unfinished run in {output}")
        pipeline = method.build(run, **values).cpu()
        if vector_file and pipeline.vectors is None:
            logger.warning(f"The recipe {recipe} did not need the vectors in {vector_file}")

        chunks = []
        for chunk in by_chunk(pipeline, pairs, pipeline, jobs):
            chunks.append(chunk)
            run.progress(Progress("analysing", sum(len(x) for x, _ in chunks), len(pairs)))
        whole = Prediction.joined([prediction for _, prediction in chunks])
        found = _analysed(corpus, whole, pipeline)
        lexicon = found.lexicon
        outcome = Outcome(pipeline, lexicon, recipe, values, record, run.histories, __version__)
        if space:
            with space.staging() as folder:
                analysed = (annotations(*chunk, pipeline) for chunk in chunks)
                write(chain.from_iterable(analysed), folder / workspace.CORPUS)
                save_part(outcome, folder / workspace.MODEL)
                fault = _write_report(outcome, found, folder / workspace.REPORT)
            if fault:
                raise SyntagmaError(
                    f"the corpus and the model are in {output}, but the report failed: {fault!r}"
                ) from fault
    return Model(outcome, jobs)


def _analysed(corpus: Corpus, whole: Prediction, pipeline: Pipeline) -> Analysed:
    tag_confidence = None if isinstance(pipeline.tagger, GivenTags) else whole.tag_confidence
    columns = whole.heads, tag_confidence, whole.head_confidence
    optional: Any = (None if column is None else column.numpy() for column in columns)
    return Analysed(corpus, pipeline.tagger.labels, whole.tags.numpy(), *optional)


def _write_report(outcome: Outcome, text: Analysed, path: Path) -> Exception | None:
    """A fault in drawing is returned and not raised, so that it cannot cost a trained model."""
    try:
        page = run_page(outcome, text).encode()
    except Exception as fault:
        return fault
    path.write_bytes(page)
    return None


def _topped_up(corpus: Corpus, extra: Iterable[Sequence[str]]) -> Corpus:
    def more() -> Iterator[Sequence[str]]:
        size = len(corpus.words)
        for sentence in extra:
            if (size := size + len(sentence)) > ENOUGH_WORDS:
                return
            yield sentence

    added = list(more())
    return Corpus.from_sentences(chain(corpus, added)) if added else corpus


def _heads_of(pairs: Sequence[Annotated], recipe: str) -> list[int]:
    for number, (_, annotation) in enumerate(pairs, 1):
        if annotation.heads is None:
            raise SyntagmaError(f"{recipe} learns from gold heads, and sentence {number} has none")
    return [head for _, annotation in pairs for head in annotation.heads or ()]


def _check_names(recipe: Recipe, run: Run) -> None:
    universal = run.given_tags is not None and set(run.given_tags) <= set(UNIVERSAL_TAGS)
    if recipe.needs_names and not (run.names or universal):
        raise SyntagmaError(
            f"{recipe.name} needs universal tags: give --names, or --given-tags with UPOS"
        )


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise SyntagmaError(f"cannot use the device {device!r}: {reason}") from error


def _fingerprint(command: Any, run: Run, extra: Rereadable, large_files: Sequence[Path]) -> str:
    """Differs between any two runs whose stages could differ."""
    files = [(str(x), x.stat().st_size, x.stat().st_mtime_ns) for x in large_files if x.is_file()]
    description = [__version__, command, files, run.given_tags, run.gold_heads]
    digest = hashlib.sha256(json.dumps(description).encode())
    for corpus in filter(None, [run.corpus, extra.kept]):
        for data in json.dumps(corpus.forms).encode(), corpus.words.data, corpus.offsets.data:
            digest.update(data)
    return digest.hexdigest()[:16]
