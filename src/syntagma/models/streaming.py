"""Running a pipeline over a stream of sentences, a chunk at a time."""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any

import torch

from syntagma.corpus import Annotated, Corpus
from syntagma.corpus.marks import GIVEN
from syntagma.models.analysis import FIELDS, STATE, TREES, Analysis
from syntagma.models.batch import Batch
from syntagma.models.given import honoured
from syntagma.models.stages.pipeline import Pipeline
from syntagma.parallel.cores import Remote, available_cores, cores, offload, spread

CHUNK = 50_000  # words analysed at a time, which bounds the memory that a stream needs


@dataclass(eq=False)
class _Question:
    pipeline: Pipeline
    ask: Callable[[Batch, Analysis], Any]


def by_chunk[Answer](
    pipeline: Pipeline,
    pairs: Iterable[Annotated],
    ask: Callable[[Batch, Analysis], Answer],
    jobs: int | None,
    remote: Remote | None = None,
    ahead: bool = False,
) -> Iterator[tuple[list[Annotated], Answer]]:
    """Runs of sentences, each with what ``ask`` says of them once the pipeline has read them.

    Their annotations count as given, so they come from :meth:`Knowledge.admit`. A cluster takes a
    run on each worker, and one machine spreads each run over its cores. If ``ahead``, it works on
    two while the caller reads and writes: one's Python then overlaps with the other's arithmetic.
    """
    question, chunks = _Question(pipeline, ask), _chunks(pairs)

    def answer(chunk: list[Annotated]) -> Any:
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in chunk)
        return offload(partial(_answer, corpus, pipeline.knowledge.about(chunk, corpus)), question)

    def answered(jobs: int | None, group: list[list[Annotated]]) -> Iterator[Any]:
        with cores(jobs, remote):
            return zip(group, spread(answer, group), strict=True)

    groups: Iterator[Any] = iter(lambda: list(islice(chunks, remote.size if remote else 1)), [])
    if ahead and not remote and (jobs or available_cores()) > 1:
        first = list(islice(groups, 2))
        groups = chain(first, groups)
        if len(first) == 2:  # they share a stated number of cores, and otherwise compete for all
            return chain.from_iterable(_two_ahead(partial(answered, jobs and jobs // 2), groups))
    return chain.from_iterable(map(partial(answered, jobs), groups))


def _two_ahead[Answer](function: Callable[[Any], Answer], items: Iterator[Any]) -> Iterator[Answer]:
    """``map``, on two threads that work while the last result is used and the next item is made."""
    with ThreadPoolExecutor(2) as threads:
        yield from threads.map(function, items, buffersize=2)


def analyses(
    pipeline: Pipeline,
    pairs: Iterable[Annotated],
    jobs: int | None,
    remote: Remote | None = None,
    trees: bool = True,
    ahead: bool = False,
) -> Iterator[tuple[list[Annotated], Analysis]]:
    """:func:`by_chunk`, for the columns that the stages write, with the given values in them."""
    unwanted = () if trees else TREES
    needed = pipeline.only_for(pipeline.writes.difference(unwanted))
    return by_chunk(needed, pairs, _Results(needed, unwanted), jobs, remote, ahead)


def annotations(chunks: Iterable[tuple[list[Annotated], Analysis]]) -> Iterator[Annotated]:
    """Each sentence of some :func:`analyses`, with its share of them."""
    for chunk, analysis in chunks:
        found = analysis.annotate([sentence for sentence, _ in chunk])
        for (sentence, own), (_, given) in zip(found, chunk, strict=True):
            yield sentence, replace(own, feats=given.feats) if given.feats else own


@dataclass(eq=False)
class _Results:
    pipeline: Pipeline
    unwanted: Collection[str]

    def __call__(self, batch: Batch, analysis: Analysis) -> Analysis:
        found = honoured(batch, analysis, self.pipeline.knowledge.entries)
        names = {*self.pipeline.writes, *FIELDS, GIVEN}.difference([STATE, *self.unwanted])
        return Analysis({name: column for name, column in found.items() if name in names})


@torch.no_grad()
def _answer(corpus: Corpus, known: Analysis, question: _Question) -> Any:
    batch = Batch.of(corpus, question.pipeline.vectors)
    return question.ask(batch, question.pipeline(batch, known))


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
