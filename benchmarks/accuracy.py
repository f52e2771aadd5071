"""Accuracy on real treebanks, each learnt from its words alone and scored on the same words.

    python benchmarks/accuracy.py DATA SUITE... [--seeds 3] [--set KEY=VALUE]... [--cache DIR]

DATA holds ud/ and ud-check/ (a folder for each treebank), wsj/sample.conll and english/.
"""

import argparse
import hashlib
import json
import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import syntagma
from syntagma.corpus import read
from syntagma.evaluation import Attachments

COLUMNS = "many_to_one", "v_measure", "upos_accuracy", "directed", "adjacent_baseline", "seconds"
LEVELS = 0, 0.5, 0.7, 0.9, 0.99, 1.001


def commonest_words(pairs):
    """A names file as a linguist might write it: 5 words a tag, and 30 for the open classes."""
    counts = defaultdict(Counter)
    for sentence, gold in pairs:
        for form, tag in zip(sentence.forms, gold.upos, strict=True):
            counts[tag][form] += 1
    size = {"NOUN": 30, "VERB": 30, "ADJ": 30}
    return {tag: [x for x, _ in counts[tag].most_common(size.get(tag, 5))] for tag in counts}


def suite_of(name, data):
    """The treebanks of a suite, and a function from one's sentences to the options of induce."""
    if name == "wsj":
        options = {
            "tags": 45,
            "heads": "function",
            "extra_text": data / "english",
            "tokenized": True,
        }
        return [data / "wsj/sample.conll"], lambda _: options
    treebanks = sorted((data / ("ud-check" if name == "ud-check" else "ud")).iterdir())
    if name == "names":
        return treebanks, lambda pairs: {"names": commonest_words(pairs)}
    return treebanks, lambda _: {"given_tags": True} if name == "given-tags" else {"tags": 17}


def calibration(scores):
    """For tags and for heads, the words and the right words at each level of confidence."""
    pairs, found = scores.pairs, {}
    if pairs[0].system.tag_confidence:
        tags = [(x, y) for p in pairs for x, y in zip(p.system.xpos, p.gold.tags, strict=True)]
        names = {x: y for (x, y), _ in reversed(Counter(tags).most_common())}
        sure = [x for pair in pairs for x in pair.system.tag_confidence]
        found["tags"] = sure, [names[x] == y for x, y in tags]
    if scores.attachments:
        kept = [(p, x) for p in pairs if len(x := p.scored_positions(False)) > 1]
        sure = [pair.system.head_confidence[i] for pair, positions in kept for i in positions]
        found["heads"] = sure, Attachments.collect(pairs, with_punctuation=False).directed
    return {
        kind: [
            np.histogram(sure, LEVELS, weights=x)[0].tolist() for x in (None, np.array(right, int))
        ]
        for kind, (sure, right) in found.items()
    }


def measure(arguments, suite, treebank, seed):
    key = hashlib.sha256(
        repr(
            [suite, treebank.name, seed, arguments.recipe, arguments.set, arguments.words]
        ).encode()
    )
    kept = arguments.cache and arguments.cache / f"{key.hexdigest()[:16]}.json"
    if kept and kept.exists():
        return json.loads(kept.read_text())
    pairs = list(read(treebank))
    if arguments.words:
        ends = np.cumsum([len(sentence.forms) for sentence, _ in pairs])
        pairs = pairs[: np.searchsorted(ends, arguments.words) + 1]
    options, began = suite_of(suite, arguments.data)[1](pairs), time.process_time()
    settings = dict(entry.split("=") for entry in arguments.set)
    model = syntagma.induce(
        pairs, recipe=arguments.recipe, seed=seed, jobs=1, settings=settings, **options
    )
    seconds, scores = time.process_time() - began, syntagma.evaluate(pairs, model.annotate(pairs))
    result = scores.as_dict() | {"seconds": seconds, "calibration": calibration(scores)}
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(result))
    return result


def show(name, runs, spread):
    means = (statistics.mean(x[key] for x in runs) if key in runs[0] else None for key in COLUMNS)
    cells = "".join(f"{'' if mean is None else f'{mean:.1f}':>10}" for mean in means)
    print(f"{name:<14}{cells}{spread:>10.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "suites", nargs="+", choices=["ud", "ud-check", "names", "given-tags", "wsj"]
    )
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--words", type=int, help="use only each treebank's first so many words")
    parser.add_argument(
        "--cache", type=Path, help="keeps finished runs; empty it if the code changes"
    )
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for suite in arguments.suites:
            pending = {
                x.name: [
                    pool.submit(measure, arguments, suite, x, seed)
                    for seed in range(arguments.seeds)
                ]
                for x in suite_of(suite, arguments.data)[0]
            }
            titles = "M-1", "VM", "UPOS", "directed", "adjacent", "seconds", "spread"
            print(f"\n{suite:<14}" + "".join(f"{title:>10}" for title in titles))
            everything, spreads = [], []
            for name, futures in pending.items():
                everything += (runs := [future.result() for future in futures])
                spreads.append(np.ptp([run.get("directed", 0) for run in runs]))
                show(name, runs, spreads[-1])
            show("mean", everything, max(spreads))
            for kind in everything[0]["calibration"]:
                words, right = np.sum([run["calibration"][kind] for run in everything], 0)
                levels = zip(LEVELS, words / words.sum(), right / words.clip(min=1), strict=False)
                print(
                    f"{kind} by confidence:",
                    "; ".join(f"from {a}: {b:.0%} of words, {c:.0%} right" for a, b, c in levels),
                )


if __name__ == "__main__":
    main()
