"""Where a system agrees with a treebank, and where it does not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from syntagma.evaluation import Attachments, Confusion, Scores
from syntagma.report.analysed import Analysed
from syntagma.report.plots import MOST_CLASSES, Curves, Heatmap, Line

_LENGTHS = 5, 10, 15, 20, 25, 30, 40, 60  # the longest sentence of each group but the last


class TagRow(NamedTuple):
    """A gold tag's words, and the shares of them with the right class and the right head."""

    tag: str
    words: int
    tagged: float
    attached: float | None


def gold_analysis(scores: Scores) -> Analysed:
    """The treebank's side, with the tags that were scored, numbered from the commonest."""
    pairs = [(pair.sentence, replace(pair.gold, xpos=pair.gold.tags)) for pair in scores.pairs]
    return Analysed.of(pairs, scores.confusion.tags if scores.confusion else ())


def confusion_map(confusion: Confusion) -> Heatmap:
    """Gold tags as rows, and classes in the order that puts the best matching on the diagonal."""
    partners = {tag: label for label, tag in confusion.one_to_one_mapping.items()}
    tags = sorted(confusion.tags, key=lambda tag: tag not in partners)[:MOST_CLASSES]
    matched = [partners[tag] for tag in tags if tag in partners]
    classes = list(dict.fromkeys(matched + confusion.classes))[:MOST_CLASSES]
    rows = confusion.counts[[confusion.tags.index(tag) for tag in tags]]
    counts = rows[:, [confusion.classes.index(label) for label in classes]]
    title = "Confusion under the one-to-one mapping"
    if counts.size < confusion.counts.size:
        title += f" (the first {MOST_CLASSES} rows and columns)"
    return Heatmap(title, ("gold tag", "class"), tags, classes, counts, rows.sum(axis=1))


def accuracy_by_tag(scores: Scores) -> list[TagRow]:
    """Classes are right under the many-to-one mapping."""
    confusion, attachments = scores.confusion, scores.attachments
    if confusion is None:
        return []
    homes, rows = confusion.counts.argmax(axis=0), []
    for row, (tag, counts) in enumerate(zip(confusion.tags, confusion.counts, strict=True)):
        hits = attachments.directed[attachments.tag == tag] if attachments else np.empty(0)
        tagged = float(counts[homes == row].sum() / counts.sum())
        rows.append(TagRow(tag, int(counts.sum()), tagged, hits.mean() if len(hits) else None))
    return rows


def accuracy_by_length(attachments: Attachments) -> Curves | None:
    """Directed accuracy in groups of sentences, each placed at its words' mean length."""
    groups = np.searchsorted(_LENGTHS, attachments.length)
    members = [groups == group for group in np.unique(groups)]
    if not members:
        return None
    lines = [
        Line(
            name, [(attachments.length[x].mean(), 100 * found.directed[x].mean()) for x in members]
        )
        for name, found in attachments.beside_baselines().items()
    ]
    return Curves("Heads by sentence length", ("words in the sentence", "% right"), lines)
