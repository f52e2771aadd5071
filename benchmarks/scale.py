"""Whole commands on growing amounts of text, and each smaller job. Run it on an idle machine.

python benchmarks/scale.py DATA [--largest 10000000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import syntagma
from syntagma.api import induction
from syntagma.corpus import Corpus, read, write
from syntagma.vectors import build_vectors


def command(name, *arguments, **environment):
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "syntagma", *map(str, arguments)],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert not status, name
    seconds = time.perf_counter() - began
    print(f"{name:<52}{seconds:>8.1f} s {usage.ru_maxrss / 2**20:>6.2f} GB", flush=True)


def timed(name, work):
    began = time.perf_counter()
    result = work()
    print(f"{name:<52}{time.perf_counter() - began:>8.3f} s", flush=True)
    return result


def first_words(source, words, path):
    def enough():
        total = 0
        for pair in read(source, tokenized=True):
            yield pair
            if (total := total + len(pair[0].forms)) >= words:
                return

    write(enough(), path)
    return path


def commands(data, folder, largest):
    for words in [x for x in (5_000, 100_000, 10**6, 10**7) if x <= largest]:
        text = first_words(data / "english", words, folder / f"{words}.txt")
        options = text, "--tokenized", "--force", "-o"
        if words == 5_000:
            cache = {"NUMBA_CACHE_DIR": str(folder / "kernels")}
            command("induce, 5,000 words, first run", "induce", *options, folder / "out", **cache)
        for tags in (17, 200) if words <= 10**6 else (17,):
            out = folder / f"{words}-{tags}"
            command(
                f"induce, {words:,} words, {tags} classes", "induce", *options, out, "--tags", tags
            )
            print(f"  its report has {(out / 'report.html').stat().st_size / 1e6:.1f} MB")
        if words >= 100_000:
            arguments = folder / "100000-17", text, "--tokenized", "-o", os.devnull
            command(f"apply, {words:,} words", "apply", *arguments, "--force")
            command(f"brown, {words:,} words", "induce", *options, folder / "out", "--recipe=brown")


def jobs(folder):
    """On 100,000 words, within one process."""
    text, model = (
        folder / "100000.txt",
        timed("load a model", lambda: syntagma.load(folder / "100000-17")),
    )
    model("Warm up.")
    sentence = "The committee has not yet seen the report."
    timed(
        "one sentence through the API, 1,000 times", lambda: [model(sentence) for _ in range(1000)]
    )
    pairs = timed("read tokenised text", lambda: list(read(text, tokenized=True)))
    timed("read running text", lambda: list(read(text)))
    corpus = Corpus.from_sentences(sentence.forms for sentence, _ in pairs)
    timed("build vectors", lambda: build_vectors(corpus))
    pairs = list(model.annotate(pairs))
    for suffix in "conllu", "conll":
        timed(f"write .{suffix}", lambda x=suffix: write(pairs, folder / f"text.{x}"))
        timed(f"read .{suffix}", lambda x=suffix: list(read(folder / f"text.{x}")))
    timed("evaluate", lambda: syntagma.evaluate(pairs, pairs))
    draw = induction.run_page
    induction.run_page = lambda *x: timed("the report, within the next", lambda: draw(*x))
    timed("induce through the API", lambda: syntagma.induce(text, folder / "api", tokenized=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--largest", type=int, default=10**7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        commands(arguments.data, Path(folder), arguments.largest)
        jobs(Path(folder))
        trees = timed("read .mrg", lambda: list(islice(read(arguments.data / "wsj/trees"), 4000)))
        timed("write .mrg", lambda: write(trees, Path(folder, "trees.mrg")))


if __name__ == "__main__":
    main()
