"""Every score of one system against one treebank, as data and as a table."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from syntagma.corpus import Annotated, expand, read
from syntagma.corpus.files import STANDARD, Source
from syntagma.corpus.reader import format_of
from syntagma.errors import SyntagmaError
from syntagma.evaluation.alignment import Aligned, align
from syntagma.evaluation.attachment import Attachments
from syntagma.evaluation.bracketing import BracketScores
from syntagma.evaluation.tagging import Confusion

_SHORT = 10  # words in the sentences to which the literature often keeps
_BASELINES = {"previous": -1, "next": 1}


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: dict[str, list[float]]


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """The result of ``evaluate``. Print it for a table.

    Attributes:
        pairs: The sentences that were scored, with both analyses.
        confusion: Gold tags against the system's classes, if there are both.
        attachments: Each scored word's gold and predicted head, if there are both.
        upos_accuracy: The percentage of right universal tags, if the system names any.
        with_punctuation: Whether the heads of punctuation were scored.
        brackets: Bracket F1, if the system gives phrases.
        notes: What could not be scored, and why.
    """

    pairs: list[Aligned]
    confusion: Confusion | None
    attachments: Attachments | None
    upos_accuracy: float | None
    with_punctuation: bool
    notes: list[str] = field(default_factory=list)
    brackets: BracketScores | None = None

    @property
    def words(self) -> int:
        return sum(len(pair.sentence.forms) for pair in self.pairs)

    def as_dict(self) -> dict[str, Any]:
        """The scores as percentages to two decimals, in a flat mapping fit for JSON."""
        scores: dict[str, Any] = {"sentences": len(self.pairs), "words": self.words}
        if self.confusion:
            scores["classes"] = len(self.confusion.classes)
            scores |= _tag_scores(self.confusion)
            scores["one_class_baseline"] = self.confusion.as_one_class().many_to_one
        if self.upos_accuracy is not None:
            scores["upos_accuracy"] = self.upos_accuracy
        if self.attachments:
            scores |= _tree_scores(self.attachments)
            scores["scored_words"] = self.attachments.accuracy().words
            scores["scored_words_up_to_10"] = self.attachments.accuracy(_SHORT).words
            for name, step in _BASELINES.items():
                baseline = _tree_scores(self.attachments.baseline(step))
                scores |= {f"{name}_word_{key}": value for key, value in baseline.items()}
            scores["adjacent_baseline"] = max(scores[f"{b}_word_directed"] for b in _BASELINES)
        if self.brackets:
            names = "bracket_f1", "left_branching_bracket_f1", "right_branching_bracket_f1"
            scores |= dict(zip(names, self.brackets, strict=True))
        rounded = {name: round(value, 2) for name, value in scores.items()}
        return rounded | ({"notes": self.notes} if self.notes else {})

    def tables(self) -> list[Table]:
        """The scores of classes, trees and brackets, each beside its baselines."""
        tables = []
        if found := self.confusion:
            taggers = [_tag_scores(table).values() for table in (found, found.as_one_class())]
            names = "many-to-one", "one-to-one", "V-measure"
            rows = {name: list(row) for name, *row in zip(names, *taggers, strict=True)}
            if self.upos_accuracy is not None:
                rows["UPOS accuracy"] = [self.upos_accuracy, rows["many-to-one"][1]]
            title = f"Tags ({len(found.classes)} classes, {len(found.tags)} gold)"
            tables.append(Table(title, ["system", "one class"], rows))
        if self.attachments:
            parsers, rows = self.attachments.beside_baselines(), {}
            for lengths, limit in (f"up to {_SHORT} words", _SHORT), ("all lengths", None):
                accuracies = [parser.accuracy(limit) for parser in parsers.values()]
                if accuracies[0].words:
                    rows[f"directed, {lengths}"] = [x.directed for x in accuracies]
                    rows[f"undirected, {lengths}"] = [x.undirected for x in accuracies]
            title = f"Trees ({'with' if self.with_punctuation else 'without'} punctuation)"
            tables.append(Table(title, list(parsers), rows))
        if self.brackets:
            columns = ["system", "left-branch", "right-branch"]
            tables.append(Table("Brackets", columns, {"unlabelled F1": list(self.brackets)}))
        return tables

    def __repr__(self) -> str:
        blocks = [[f"Sentences: {len(self.pairs):,}   Words: {self.words:,}"]]
        for title, columns, rows in self.tables():
            blocks.append([_row(title, columns), *(_row(f"  {x}", rows[x]) for x in rows)])
        if self.notes:
            blocks.append([f"Note: {note}." for note in self.notes])
        return "\n\n".join(map("\n".join, blocks))


def evaluate(
    gold: Source | Iterable[Annotated],
    system: Source | Iterable[Annotated],
    *,
    max_length: int | None = None,
    with_punctuation: bool = False,
    encoding: str = "utf-8",
    format: str | None = None,
) -> Scores:
    """Score a system's classes and trees against a treebank's, on the same words.

    Args:
        gold: A treebank's file or folder, or its sentences as ``read`` gives them.
        system: Likewise. Its classes are in XPOS, or in UPOS if that is all it has.
        max_length: Score only the sentences with at most this many words whose heads count.
        with_punctuation: Score the head of every word, marks and one-word sentences included.
        encoding: The encoding of the gold file. The system file is UTF-8, as we write it.
        format: The format of the gold file, if its suffix does not tell.
    """
    if max_length is not None and max_length < 1:
        raise SyntagmaError(f"--max-length must be at least 1, not {max_length}")
    if all(isinstance(side, str | Path) and Path(side) == STANDARD for side in (gold, system)):
        raise SyntagmaError("only one of the two files can come from standard input")
    pairs = list(align(_load(gold, format, encoding), _load(system, None, "utf-8")))
    if max_length is not None:
        pairs = [p for p in pairs if len(p.scored_positions(with_punctuation)) <= max_length]
    if not pairs:
        cause = "the files are empty" if max_length is None else "none is within --max-length"
        raise SyntagmaError(f"there is no sentence to score: {cause}")

    tags = _words(pairs, [pair.gold.tags for pair in pairs])
    gold_upos = _words(pairs, [pair.gold.upos for pair in pairs])
    upos = _words(pairs, [pair.system.upos for pair in pairs])
    classes = _words(pairs, [pair.system.xpos for pair in pairs]) or upos
    notes = [
        f"the {side} file has no tags, so tags are not scored"
        for side, labels in (("gold", tags), ("system", classes))
        if not labels
    ]
    confusion = Confusion.count(tags, classes) if tags and classes else None
    upos_accuracy = None
    if gold_upos and not set(upos) <= {"X", "_"}:
        upos_accuracy = 100 * sum(map(str.__eq__, gold_upos, upos)) / len(upos)

    attachments = brackets = None
    if any(pair.system.brackets for pair in pairs) and not _missing_heads(pairs, ["gold"]):
        # Heads that a reader finds in induced phrases, by Penn's rules, mean nothing.
        brackets = BracketScores.of(pairs, with_punctuation=with_punctuation)
        if not any(pair.gold.brackets for pair in pairs):
            notes.append("the gold file has no phrases, so each subtree counts as one")
    elif missing := _missing_heads(pairs, ["gold", "system"]):
        notes += missing
    else:
        attachments = Attachments.collect(pairs, with_punctuation=with_punctuation)
        if not attachments.accuracy().words:
            notes.append("no sentence has two words besides punctuation, so no head counts")
        if not tags and not with_punctuation:
            notes.append("without gold tags, punctuation is scored like any other word")
    if not (confusion or attachments or brackets):
        raise SyntagmaError(f"there is nothing to score: {'; '.join(notes)}")
    return Scores(pairs, confusion, attachments, upos_accuracy, with_punctuation, notes, brackets)


def _load(
    source: Source | Iterable[Annotated], format: str | None, encoding: str
) -> Iterable[Annotated]:
    if not isinstance(source, str | os.PathLike):
        return source
    # Plain text has nothing to score, so a pipe or any other name must hold columns.
    plain = all(format_of(path) == "text" for path in expand(source))
    return read(source, format=format or ("conllu" if plain else None), encoding=encoding)


def _words(pairs: Sequence[Aligned], columns: Sequence[Sequence[str] | None]) -> list[str]:
    """One label a word, with ``_`` for any that is missing; or none, if all are."""
    if all(column is None for column in columns):
        return []
    return [
        label
        for pair, column in zip(pairs, columns, strict=True)
        for label in (["_"] * len(pair.sentence.forms) if column is None else column)
    ]


def _missing_heads(pairs: Sequence[Aligned], sides: Iterable[str]) -> list[str]:
    notes = []
    for side in sides:
        lacking = [pair.sentence for pair in pairs if getattr(pair, side).heads is None]
        if len(lacking) == len(pairs):
            notes.append(f"the {side} file has no heads, so trees are not scored")
        elif lacking:
            notes.append(
                f"the {side} file lacks heads in {len(lacking):,} of {len(pairs):,} sentences "
                f"(first in {' '.join(lacking[0].forms[:6])!r}), so trees are not scored"
            )
    return notes


def _tag_scores(confusion: Confusion) -> dict[str, float]:
    return {
        "many_to_one": confusion.many_to_one,
        "one_to_one": confusion.one_to_one,
        "v_measure": confusion.v_measure,
    }


def _tree_scores(attachments: Attachments) -> dict[str, float]:
    whole, short = attachments.accuracy(), attachments.accuracy(_SHORT)
    return {
        "directed": whole.directed,
        "undirected": whole.undirected,
        "directed_up_to_10": short.directed,
        "undirected_up_to_10": short.undirected,
    }


def _row(name: str, cells: Iterable[str | float]) -> str:
    texts = (cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells)
    return f"{name:<30}" + "".join(f"{text:>15}" for text in texts)
