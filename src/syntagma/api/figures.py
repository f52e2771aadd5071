"""The figures that a model can draw, by name.

To add one, write its drawing in ``report/figures/`` and list a function here that feeds it.
"""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from syntagma.api.analysis import by_chunk
from syntagma.api.sources import Reading, Text, with_files
from syntagma.corpus import Annotated
from syntagma.errors import SyntagmaError
from syntagma.evaluation import Scores, evaluate
from syntagma.models import Batch, Neural
from syntagma.parallel.cores import cores
from syntagma.report import comparison, grammar
from syntagma.report.analysed import Analysed
from syntagma.report.figures.canvas import Figure
from syntagma.report.figures.charts import curves_figure, heatmap_figure
from syntagma.report.figures.grammars import embedding_figure, sharpness_figure
from syntagma.report.figures.words import map_figure
from syntagma.report.maps import word_map
from syntagma.report.plots import likelihood_curves

if TYPE_CHECKING:
    from syntagma.api.model import Model


def _tree(model: "Model", text: Text | None) -> Figure:
    return model(_sentences(text, most=1))[0].plot()


def _transitions(model: "Model", text: Text | None) -> Figure:
    return heatmap_figure([grammar.transition_map(_analysed(model, text, trees=False))])


def _attachments(model: "Model", text: Text | None) -> Figure:
    if not model.pipeline.parsers:
        raise SyntagmaError(f"this {model.outcome.recipe} model finds no trees; try transitions")
    return heatmap_figure(grammar.attachment_maps(_analysed(model, text, trees=True)))


def _map(model: "Model", gold: Text | None) -> Figure:
    lexicon = model.outcome.lexicon
    if gold is not None:
        lexicon = comparison.gold_analysis(_tag_scores(model, gold)).lexicon
    with cores(model.jobs):
        words = word_map(model.outcome, lexicon)
    if words is None:
        raise SyntagmaError("a map needs a model with word vectors, and several words")
    return map_figure(words)


def _confusion(model: "Model", gold: Text | None) -> Figure:
    confusion = _tag_scores(model, gold).confusion
    assert confusion is not None
    return heatmap_figure([comparison.confusion_map(confusion)])


def _curves(model: "Model", _: Text | None) -> Figure:
    if not (charts := likelihood_curves(model.histories)):
        raise SyntagmaError(f"this {model.outcome.recipe} model has no likelihood curves")
    return curves_figure(charts)


def _embeddings(model: "Model", _: Text | None) -> Figure:
    """A child's output vectors, whose rows begin with the bare tags in a lexical grammar too."""
    pipeline = model.pipeline
    parts = pipeline.parsers[0].model.distributions() if pipeline.parsers else {}
    neural = [x for name, x in parts.items() if name.endswith("attach") and isinstance(x, Neural)]
    if not neural:
        raise SyntagmaError(f"this {model.outcome.recipe} model has no neural grammar")
    labels = (pipeline.parsers[0].tagger or pipeline.namer or pipeline.tagger).labels
    glosses = {found.label: " ".join(found.words[:2]) for found in model.classes}
    rows = [row for row, label in enumerate(labels) if label in glosses or pipeline.namer]
    captions = [f"{labels[row]} {glosses.get(labels[row], '')}" for row in rows]
    return embedding_figure(neural[0].axes[-1]().detach().numpy()[rows], captions)


def _sharpness(model: "Model", text: Text | None) -> Figure:
    pipeline = model.pipeline
    if not pipeline.parsers:
        raise SyntagmaError(f"this {model.outcome.recipe} model finds no trees")
    parser = pipeline.parsers[0]

    def measure(batch: Batch) -> Tensor:
        shards = parser.model.shards(pipeline.seen_by(parser, batch))
        trees = [parser.trees(shard) for shard in shards]
        return torch.cat(
            [torch.stack([x.layout.lengths, x.log_prob(x.argmax())]) for x in trees], 1
        )

    chunks = by_chunk(pipeline, _sentences(text), measure, model.jobs)
    lengths, log_probs = torch.cat([found for _, found in chunks], 1).numpy()
    return sharpness_figure(lengths.astype(int), log_probs.clip(max=0))


FIGURES: dict[str, Callable[["Model", Text | None], Figure]] = {
    "tree": _tree,
    "transitions": _transitions,
    "attachments": _attachments,
    "map": _map,
    "confusion": _confusion,
    "curves": _curves,
    "embeddings": _embeddings,
    "sharpness": _sharpness,
}


def _sentences(text: Text | None, most: int | None = None) -> list[Annotated]:
    if not (pairs := list(islice(Reading()(text or ()), most))):
        raise SyntagmaError("this figure is drawn from a text; give one that has words")
    return pairs


def _analysed(model: "Model", text: Text | None, trees: bool) -> Analysed:
    return Analysed.of(list(model.annotate(_sentences(text), trees)), model.labels)


def _tag_scores(model: "Model", gold: Text | None) -> Scores:
    pairs = list(Reading()(with_files(gold or ())))
    if not any(annotation.tags for _, annotation in pairs):
        raise SyntagmaError("this figure is drawn from gold tags; give a treebank that has them")
    return evaluate(pairs, model.annotate(pairs, trees=False))
