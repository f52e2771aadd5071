"""The tagger of the default recipe."""

from syntagma.learning import Run
from syntagma.models import Tagger
from syntagma.recipes.hmms import gaussian_hmm
from syntagma.recipes.kinds import tagger_recipe
from syntagma.recipes.registry import Count, Tags


@tagger_recipe
def default_tagger(run: Run, *, tags: Tags = 17, restarts: Count = 2) -> Tagger:
    """The default recipe's classes, without its trees."""
    return gaussian_hmm(run, tags=tags, restarts=restarts, learner="em")
