"""The published systems, by family. Importing a recipe registers it."""

from syntagma.recipes.published import (  # noqa: F401
    dmvs,
    estimation,
    grammars,
    hmms,
    pcfgs,
    regularised,
    rivals,
    search,
)
