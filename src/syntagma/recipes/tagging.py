"""Registering a recipe that tags, and running one for a parser."""

from collections.abc import Callable
from typing import Any, TypeVar

from syntagma.errors import SyntagmaError
from syntagma.learning import Run
from syntagma.learning.classes.naming import name_classes
from syntagma.models import (
    Bracketer,
    GivenTags,
    Pipeline,
    Tagger,
)
from syntagma.models.stages.lexicon import Lexicon
from syntagma.recipes.registry import (
    find_recipe,
    register,
    settings_of,
)

TaggerRecipe = TypeVar("TaggerRecipe", bound=Callable[..., Tagger])


def tagger_recipe(function: TaggerRecipe) -> TaggerRecipe:
    """Register a function from a :class:`~syntagma.learning.Run` to a tagger."""

    def build(run: Run, **settings: Any) -> Pipeline:
        if run.given_tags is not None:
            raise SyntagmaError("--given-tags leaves a tagging recipe nothing to do; use a parser")
        distinct = len(run.corpus.forms)
        if settings["tags"] > distinct:
            raise SyntagmaError(
                f"{settings['tags']} classes are more than the text's {distinct} distinct words;"
                " give more text, or fewer classes with --tags"
            )
        tagger = function(run, **settings)
        return _named(run, tagger)

    brackets = function.__annotations__.get("return") is Bracketer
    register(function, build, settings_of(function), trees=False, brackets=brackets)
    return function


def tagging(run: Run, recipe: str, **settings: Any) -> Pipeline:
    """The stages before the parser: a tagging recipe's, or the input's own tags."""
    if run.given_tags is None:
        found = find_recipe(recipe)
        values = found.resolve(settings)
        return run.shared_stages(f"{recipe} {values}", lambda: found.build(run, **values))
    return _named(run, GivenTags.of(run.given_tags))


def _named(run: Run, tagger: Tagger) -> Pipeline:
    if not run.names:
        return Pipeline(run.vectors, tagger)
    finest = tagger.finest()
    lexicon = Lexicon.of(run.corpus, finest.tag(run.batch())[0].cpu().numpy(), finest.labels)
    namer = name_classes(finest, lexicon, run.vectors, run.names).to(run.device)
    return Pipeline(run.vectors, tagger, namer=namer)
