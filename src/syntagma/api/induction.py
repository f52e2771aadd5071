"""From a text to a trained model and its files."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from syntagma import __version__, workspace
from syntagma.api.inputs import Inputs
from syntagma.api.model import Model
from syntagma.api.teaching import Annotations, Dictionaries, Teaching, warn_if_unused
from syntagma.atomic import replacing
from syntagma.corpus import Corpus, write
from syntagma.corpus.names import Names
from syntagma.corpus.orders import Order
from syntagma.corpus.sources import Reading, Text, with_files
from syntagma.corpus.tag_table import Table
from syntagma.errors import SyntagmaError
from syntagma.learning import Progress, Run
from syntagma.learning.checkpoints import Checkpoints
from syntagma.learning.devices import choose_device
from syntagma.learning.outcome import Outcome
from syntagma.models import Analysis
from syntagma.models.encoder import Encoder
from syntagma.models.streaming import analyses, annotations
from syntagma.own_files import BRACKETS, CORPUS, MODEL, REPORT
from syntagma.parallel.cluster import connected
from syntagma.parallel.cores import cores
from syntagma.recipes import find_recipe
from syntagma.report.analysed import Analysed
from syntagma.report.pages import run_page
from syntagma.storage import save_part

logger = logging.getLogger("syntagma")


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
    encoder: str | os.PathLike[str] | None = None,
    given_tags: bool = False,
    names: Names | str | os.PathLike[str] | None = None,
    annotated: Annotations = (),
    dictionary: Dictionaries = (),
    order: Order | None = None,
    tag_table: Table | str | os.PathLike[str] | None = None,
    seed: int = 0,
    device: str = "cpu",
    jobs: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: Callable[[Progress], None] | None = None,
    **reading: Any,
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
        encoder: The name or folder of a pretrained multilingual encoder, to read as well.
        given_tags: Parse from the input's own tags.
        names: Example words for tags, as a file or a mapping from tag to words.
        annotated: CoNLL-U files, whole or partial, or pairs of a sentence and its annotation. Of a
            corrected output, only what was changed or checked counts.
        dictionary: Files of headwords and their parts of speech, or a mapping of the same.
        order: Where dependents stand, as in ``{"object": "before"}``.
        tag_table: Changes to how parts of speech are read, as in ``{"a": "ADV"}``, or their file.
        seed: The same seed gives the same result, for any number of jobs.
        device: ``cpu``, a PyTorch device such as ``cuda``, or ``auto``.
        jobs: How many cores to use; by default, all.
        cluster: The address of a Dask scheduler, whose workers then do the work.
        force: Replace an earlier result in ``output``.
        progress: Called as each stage advances, possibly from several threads.
        reading: How files are read: ``format``, ``tokenized``, ``encoding``, ``tiers`` and the
            other :class:`syntagma.corpus.ReadingOptions`.
    """
    method = find_recipe(recipe)
    options = {"tags": tags, "heads": heads, "restarts": restarts}
    values = method.resolve(
        {k: v for k, v in options.items() if v is not None} | dict(settings or {})
    )
    reader = Reading(**reading)
    device = choose_device(device, values)
    teaching = Teaching(annotated, dictionary, names, order, tag_table)
    inputs = Inputs(with_files(text), reader, with_files(extra_text), vectors, given_tags, teaching)
    inputs.encoder = None if encoder is None else Encoder.named(os.fspath(encoder))
    claim = nullcontext() if output is None else workspace.claim(Path(output), inputs.files, force)
    with claim as space, connected(cluster) as remote, cores(jobs, remote):
        inputs.read()
        pairs, material = inputs.text, inputs.material(method)
        corpus = Corpus.from_sentences(sentence.forms for sentence, _ in pairs)
        logger.info(f"Read {len(corpus.words):,} words in {len(corpus):,} sentences")
        command = {"recipe": recipe, "settings": values, "seed": seed, "device": device}
        kept = space.checkpoints(inputs.fingerprint(material, command)) if space else None
        if kept and kept.exists():
            logger.info(f"Resuming the unfinished run in {output}")
        progress = progress or (lambda _: None)
        run = Run(material, seed, device, Checkpoints(kept), progress)
        pipeline, histories = method.build(run, **values).cpu(), run.histories
        del run, material  # their tensors of a long text are as large as its analysis will be
        warn_if_unused(pipeline, inputs.knowledge, recipe)
        pipeline = pipeline.knowing(replace(inputs.knowledge, sentences=()))
        if (vectors or encoder) and pipeline.vectors is None:
            logger.warning(f"The recipe {recipe} did not need the vectors in {vectors or encoder}")

        chunks = []

        def parts() -> Iterator[Analysis]:
            for chunk in analyses(pipeline, pairs, jobs, remote, ahead=True):
                chunks.append(chunk)
                progress(Progress("analysing", sum(len(x) for x, _ in chunks), len(pairs)))
                yield chunk[1]

        whole = Analysis.joined(parts(), len(corpus.words))
        found = Analysed(corpus, whole, [sentence for sentence, _ in pairs])
        outcome = Outcome(
            pipeline,
            found.lexicon,
            recipe,
            values,
            inputs.record(seed),
            histories,
            __version__,
            inputs.orthography,
        )
        outcome = outcome.counted(corpus, found.analysis)
        if space:
            with space.staging() as folder:
                for name in [CORPUS] + [BRACKETS] * method.brackets:
                    write(annotations(chunks), folder / name)
                save_part(outcome, folder / MODEL)
                fault = _write_report(outcome, found, folder / REPORT)
            if fault:
                raise SyntagmaError(
                    f"the corpus and the model are in {output}, but the report failed: {fault!r}"
                ) from fault
    return Model(outcome, jobs)


def _write_report(outcome: Outcome, text: Analysed, path: Path) -> Exception | None:
    """A fault in drawing is returned and not raised, so that it cannot cost a trained model."""
    try:
        page = run_page(outcome, text).encode()
    except Exception as fault:
        return fault
    with replacing(path) as file:
        file.write_bytes(page)
    return None
