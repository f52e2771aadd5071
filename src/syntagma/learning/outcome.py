"""All that a run of a recipe leaves behind: the content of a saved model."""

from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from numpy.typing import NDArray

from syntagma.corpus import Corpus, Sentence
from syntagma.corpus.grammar_counts import GrammarCounts
from syntagma.corpus.orthography import PLAIN, Orthography
from syntagma.errors import SyntagmaError
from syntagma.learning.loop import History
from syntagma.models import Analysis, Gaussian, Pipeline
from syntagma.models.analysis import CLASS, FIELDS, RELATION, UPOS
from syntagma.models.stages.lexicon import Lexicon
from syntagma.parts import Part


@dataclass(eq=False)
class Outcome(Part, id="outcome"):
    """A trained pipeline, what it made of its text, and how it came about.

    Attributes:
        pipeline: The trained stages.
        lexicon: The text's words and their classes.
        recipe: The recipe's name.
        settings: Every setting of the recipe.
        options: The seed, and the other options that bear on the result.
        histories: For each trained stage, the history of each restart.
        version: The version of syntagma that trained it.
        orthography: How its text was cut into words, and so how new text is.
        universal: The text's words and their universal tags, if it found any.
        grammar: The text's word orders and function words, if it found relations.
    """

    pipeline: Pipeline
    lexicon: Lexicon
    recipe: str
    settings: dict[str, Any]
    options: dict[str, Any]
    histories: dict[str, list[History]]
    version: str
    orthography: Orthography = PLAIN
    universal: Lexicon | None = None
    grammar: GrammarCounts | None = None

    def counted(self, corpus: Corpus, analysis: Analysis) -> Self:
        """The same model, with the counts of a text and its analysis in place of any others."""
        universal = grammar = None
        if UPOS in analysis and analysis[UPOS].values.min() >= 0:
            universal = Lexicon.of(corpus, analysis[UPOS])
        if RELATION in self.pipeline.writes:
            fields = Analysis({name: analysis[name] for name in FIELDS if name in analysis})
            grammar = GrammarCounts.of(fields.annotate(map(Sentence, corpus)))
        lexicon = Lexicon.of(corpus, analysis[CLASS])
        return replace(self, lexicon=lexicon, universal=universal, grammar=grammar)

    @torch.no_grad()
    def vectors(self, forms: list[str], latent: bool = True) -> NDArray:
        """``[words, dim]``: after the last Gaussian stage's flow if ``latent``, else before it."""
        if self.pipeline.vectors is None:
            raise SyntagmaError(f"this {self.recipe} model has no word vectors")
        matrix = self.pipeline.vectors.lookup(forms)
        return self.projected(torch.from_numpy(matrix)).numpy() if latent else matrix

    def projected(self, vectors: torch.Tensor) -> torch.Tensor:
        """``[rows, dim]``, after the last Gaussian stage's flow."""
        flows = [x.flow for x in self.pipeline.modules() if isinstance(x, Gaussian)]
        return flows[-1](vectors)[0] if flows else vectors
