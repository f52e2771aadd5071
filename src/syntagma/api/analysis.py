"""Running a pipeline over a stream of sentences, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise
from typing import Any, TypeVar

import numpy as np
import torch

from syntagma.api.sources import tags_of
from syntagma.corpus import UNIVERSAL_TAGS, Annotated, Annotation, Bracket, Corpus
from syntagma.models import Batch, GivenTags
from syntagma.models.stages.pipeline import Pipeline, Prediction
from syntagma.parallel.cores import Remote, cores, offload, spread

Answer = TypeVar("Answer")

CHUNK = 100_000  # words analysed at a time, which bounds the memory that a stream needs


@dataclass(eq=False)
class _Question:
    pipeline: Pipeline
    ask: Callable[[Batch], Any]


def by_chunk(
    pipeline: Pipeline,
    pairs: Iterable[Annotated],
    ask: Callable[[Batch], Answer],
    jobs: int | None,
    remote: Remote | None = None,
) -> Iterator[tuple[list[Annotated], Answer]]:
    """Runs of sentences, each with what ``ask`` says of them as a batch for the pipeline.

    A cluster takes a run on each worker; one machine spreads each run over its cores.
    """
    question, chunks = _Question(pipeline, ask), _chunks(pairs)

    def answer(numbered: tuple[int, list[Annotated]]) -> Any:
        first, chunk = numbered
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in chunk)
        tags = tags_of(chunk, first) if isinstance(pipeline.tagger, GivenTags) else None
        return offload(partial(_answer, corpus, tags), question)

    while group := list(islice(chunks, remote.size if remote else 1)):
        with cores(jobs, remote):
            answers = spread(answer, group)
        yield from zip((chunk for _, chunk in group), answers, strict=True)


@torch.no_grad()
def _answer(corpus: Corpus, tags: list[str] | None, question: _Question) -> Any:
    batch, tagger = Batch.of(corpus, question.pipeline.vectors), question.pipeline.tagger
    if isinstance(tagger, GivenTags):
        batch = batch.tagged(tagger.encode(tags or ()))
    return question.ask(batch)


def annotations(
    chunk: Sequence[Annotated], prediction: Prediction, pipeline: Pipeline
) -> Iterator[Annotated]:
    """Each sentence with its share of a prediction. Given tags come back as they were given."""
    tags, tag_confidence, names, heads, head_confidence, brackets = (
        None if column is None else column.tolist() for column in prediction
    )
    labels = pipeline.tagger.labels
    xpos = [labels[tag] for tag in tags or ()]
    upos = [pipeline.namer.labels[name] for name in names] if pipeline.namer and names else None
    if isinstance(pipeline.tagger, GivenTags):
        xpos, tag_confidence = tags_of(chunk), None
        upos = upos or (xpos if set(xpos) <= set(UNIVERSAL_TAGS) else None)
    columns = upos, xpos, heads, None, tag_confidence, head_confidence
    offsets = np.cumsum([0, *(len(sentence.forms) for sentence, _ in chunk)]).tolist()
    for (sentence, _), (start, end) in zip(chunk, pairwise(offsets), strict=True):
        found = Annotation(*(column and column[start:end] for column in columns))
        if brackets:
            nodes = [Bracket(i, j, labels[tag]) for i, j, tag in brackets[start : end - 1]]
            found = replace(found, brackets=nodes)
        yield sentence, found


def _chunks(pairs: Iterable[Annotated]) -> Iterator[tuple[int, list[Annotated]]]:
    """Each with the number of its first sentence."""
    first, chunk, size = 1, [], 0
    for pair in pairs:
        chunk.append(pair)
        size += len(pair[0].forms)
        if size >= CHUNK:
            yield first, chunk
            first, chunk, size = first + len(chunk), [], 0
    if chunk:
        yield first, chunk
