"""The two pages: the report of a run, and the report of an evaluation.

Each is one file that needs no network, and whose bytes depend only on what it shows.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from syntagma import __version__
from syntagma.corpus import UNIVERSAL_TAGS
from syntagma.evaluation import Scores
from syntagma.learning.outcome import Outcome
from syntagma.models.stages.namer import Namer
from syntagma.report import comparison, grammar
from syntagma.report.analysed import Analysed
from syntagma.report.classes import portraits
from syntagma.report.colours import class_colours, tag_colours
from syntagma.report.illustrated import illustrate
from syntagma.report.maps import WordMap, word_map
from syntagma.report.markup import render, script, style
from syntagma.report.plots import likelihood_curves
from syntagma.report.sentences import Drawn, drawn, sample, within_budget, worth_drawing
from syntagma.report.sketch import KINDS, Sketch
from syntagma.report.text import harmless, right_to_left, shown

_SHEETS = [f"report/assets/{name}.css" for name in ("base", "tree", "report", "charts")]


def run_page(outcome: Outcome, text: Analysed) -> str:
    """The page of a trained model, given its analysis of the text that it learnt from."""
    namer, pairs = outcome.pipeline.find(Namer), grammar.commonest_pairs(text)
    numbers = sample(text.corpus.lengths.tolist())
    analysed = dict(zip(numbers, text.annotated(numbers), strict=True))
    sketch = outcome.grammar and Sketch(outcome.grammar)
    illustrated = sketch and illustrate(sketch, analysed)
    cited = [pair.example.number for pair in pairs] + (illustrated.cited if illustrated else [])
    analysed |= zip(cited, text.annotated(cited), strict=True) if cited else {}
    numbers = list(dict.fromkeys([*cited, *numbers]))
    words_of, found = zip(*(analysed[n] for n in numbers), strict=True)
    sentences = zip(numbers, map(drawn, words_of, worth_drawing(found)), strict=True)
    shares = zip(text.labels, text.universal_tags, strict=True)
    usual = {label: tags[0][0] for label, tags in shares if tags}
    tags = tag_colours(tag for tags in text.universal_tags for tag, _ in tags)
    colours = {"tags": tags, "classes": class_colours(text.labels, usual, tags)}
    words = word_map(outcome, text.lexicon)
    legend = [
        (x, colours["classes"][label]) for x, label in zip(text.titles, text.labels, strict=True)
    ]
    return render(
        "run.html",
        **_shared(text, sentences, colours, words, legend),
        outcome=outcome,
        version=outcome.version,
        illustrated=illustrated,
        kinds=KINDS,
        portraits=portraits(text),
        universal_tags=UNIVERSAL_TAGS,
        explanation=namer.explanation if namer else [],
        transitions=grammar.transition_map(text),
        attachments=grammar.attachment_maps(text),
        head_final=grammar.head_final_share(text),
        phrases=grammar.phrases(text),
        pairs=pairs,
        curves=likelihood_curves(outcome.histories),
    )


def evaluation_page(scores: Scores, outcome: Outcome | None) -> str:
    """The page of a system's scores. With its model, the page also has the map of words."""
    confusion, attachments, pairs = scores.confusion, scores.attachments, scores.pairs
    labels = outcome.lexicon.labels if outcome else ()
    system = Analysed.of([(pair.sentence, pair.system) for pair in pairs], labels)
    gold = comparison.gold_analysis(scores)
    numbers = sample(system.corpus.lengths.tolist())
    chosen = [pairs[n] for n in numbers]
    both = worth_drawing([x.system for x in chosen]), worth_drawing([x.gold for x in chosen])
    sentences = zip(numbers, map(drawn, (x.sentence for x in chosen), *both), strict=True)
    tags = tag_colours([*gold.labels, *(tag for tags in system.universal_tags for tag, _ in tags)])
    matches = confusion.many_to_one_mapping if confusion else {}
    colours = {"tags": tags, "classes": class_colours(system.labels, matches, tags)}
    by_gold_tag = word_map(outcome, gold.lexicon) if outcome and confusion else None
    return render(
        "evaluation.html",
        **_shared(system, sentences, colours, by_gold_tag, [(x, tags[x]) for x in gold.labels]),
        version=__version__,
        notes=scores.notes,
        tables=scores.tables(),
        confusion=confusion and comparison.confusion_map(confusion),
        by_tag=comparison.accuracy_by_tag(scores),
        by_length=attachments and comparison.accuracy_by_length(attachments),
    )


def _shared(
    text: Analysed,
    sentences: Iterable[tuple[int, Drawn]],
    colours: dict[str, dict[str, str]],
    words: WordMap | None,
    legend: Sequence[tuple[str, str]],
) -> dict[str, Any]:
    """What both pages need. ``legend`` has the title and colour of each of the map's tags."""
    by_label = colours["classes"]
    as_written = {x: by_label[label] for x, label in zip(text.written, text.labels, strict=True)}
    return {
        "script": script("report/assets/report.js"),
        "style": style(*_SHEETS),
        "text": text,
        "colours": colours,
        "direction": "rtl" if right_to_left(text.corpus.forms[:5000]) else "ltr",
        "sentences": within_budget(sentences),
        "map": words,
        "legend": legend,
        "data": {
            "colours": {
                "tags": _entries(colours["tags"]),
                "classes": _entries(by_label | as_written),
            },
            "hints": _entries(dict(zip(text.written, text.glosses, strict=True))),
            "map": words and _map_data(words, legend),
        },
    }


def _entries(by_label: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(harmless(label), value) for label, value in by_label.items()]


def _map_data(words: WordMap, legend: Sequence[tuple[str, str]]) -> dict[str, Any]:
    spaces = [
        {
            "places": space.places.round(4).tolist(),
            "neighbours": space.neighbours.tolist(),
            "hosts": space.hosts.tolist(),
        }
        for space in words.spaces
    ]
    legend = [(shown(title), colour) for title, colour in legend]
    return words._asdict() | {"labels": legend, "spaces": spaces}
