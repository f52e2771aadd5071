"""Running a pipeline over a stream of sentences, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np
import torch

from syntagma.api.sources import tags_of
from syntagma.cores import cores
from syntagma.corpus import UNIVERSAL_TAGS, Annotated, Annotation, Bracket, Corpus
from syntagma.models import Batch, GivenTags
from syntagma.models.pipeline import Pipeline, Prediction

Answer = TypeVar("Answer")

CHUNK = 100_000  # words analysed at a time, which bounds the memory that a stream needs


def by_chunk(
    pipeline: Pipeline, pairs: Iterable[Annotated], ask: Callable[[Batch], Answer], jobs: int | None
) -> Iterator[tuple[list[Annotated], Answer]]:
    """Runs of sentences, each with what ``ask`` says of them as a batch for the pipeline."""
    done = 0
    for chunk in _chunks(pairs):
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in chunk)
        with cores(jobs), torch.no_grad():
            batch = Batch.of(corpus, pipeline.vectors)
            if isinstance(pipeline.tagger, GivenTags):
                batch = batch.tagged(pipeline.tagger.encode(tags_of(chunk, done + 1)))
            answer = ask(batch)
        done += len(chunk)
        yield chunk, answer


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


def _chunks(pairs: Iterable[Annotated]) -> Iterator[list[Annotated]]:
    chunk, size = [], 0
    for pair in pairs:
        chunk.append(pair)
        size += len(pair[0].forms)
        if size >= CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
