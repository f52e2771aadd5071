"""The commands that use a trained model."""

from pathlib import Path
from typing import Any

import click

import syntagma
from syntagma.cli import options


@click.command()
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", default="-", help="[default: standard output]")
@options.reading
@options.given_tags
@options.names
@click.option("--tags-only", is_flag=True, help="Skip the parser, which takes most of the time.")
@options.jobs
def apply(
    model: str,
    inputs: tuple[str, ...],
    output: str,
    given_tags: bool,
    names: str | None,
    tags_only: bool,
    jobs: int | None,
    **reading: Any,
) -> None:
    """Tag and parse new text with MODEL, and write CoNLL-U."""
    from syntagma.cli.progress import showing_progress

    loaded = syntagma.load(model, jobs=jobs)
    if given_tags != loaded.needs_tags:
        raise syntagma.SyntagmaError(
            "this model parses from the input's own tags; add --given-tags"
            if loaded.needs_tags
            else "this model finds its own classes; leave out --given-tags"
        )
    if names is not None:
        loaded = loaded.named(names, encoding=reading["encoding"])
        click.echo("--names only relabels here; to improve the trees, give it to induce", err=True)
    with showing_progress():
        loaded.apply(list(map(Path, inputs)), output, trees=not tags_only, **reading)


@click.command()
@click.argument("model")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("-n", "--count", type=options.count, default=10, show_default=True)
def neighbors(model: str, words: tuple[str, ...], count: int) -> None:
    """Show each WORD's nearest neighbours, before and after the model's projection if any."""
    loaded = syntagma.load(model)
    known = set(loaded.outcome.lexicon.forms)
    for word in words:
        before, after = (loaded.neighbors(word, count, latent=latent) for latent in (False, True))
        click.echo(word if word in known else f"{word} (not in the training text)")
        rows = {"vectors": before} | ({} if after == before else {"latent": after})
        for space, found in rows.items():
            click.echo(f"  {space:<9}" + ", ".join(f"{x} {cosine:.2f}" for x, cosine in found))
