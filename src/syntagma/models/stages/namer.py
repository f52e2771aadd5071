"""A tagger that gives universal tags, by way of another tagger's classes."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from syntagma.corpus import UNIVERSAL_TAGS, is_punctuation
from syntagma.models.batch import Batch
from syntagma.models.stages.taggers import Tagger

UNNAMED = UNIVERSAL_TAGS.index("X")


class Examples:
    """Which universal tags a word may have, whatever its class."""

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self.tags: dict[str, list[str]] = {}
        for tag, words in names.items():
            for word in words:
                self.tags.setdefault(word, []).append(tag)

    def listed(self, form: str) -> list[str]:
        """The tags that the word, or else its lower-case form, is an example of."""
        return self.tags.get(form) or self.tags.get(form.lower(), [])

    def allowed(self, forms: Sequence[str]) -> Tensor:
        """``[words, universal tags]``; a row is all false where a word's class must decide."""
        table = torch.zeros(len(forms), len(UNIVERSAL_TAGS), dtype=torch.bool)
        for row, form in enumerate(forms):
            tags = self.listed(form)
            if is_punctuation(form) and (not tags or "PUNCT" in tags):
                tags = ["PUNCT"]
            elif not tags and form[0].isdigit():
                tags = ["NUM"]
            for tag in tags:
                table[row, UNIVERSAL_TAGS.index(tag)] = True
        return table


class Namer(Tagger):
    """A word takes its class's name, unless it is an example, a mark or a number.

    Args:
        tagger: Gives the classes.
        support: ``[classes, universal tags]``, the evidence for each name; X stands for none.
        names: The example words of each tag.
        explanation: Lines that tell a person why each class has its name.
    """

    def __init__(
        self, tagger: Tagger, support: Tensor, names: dict[str, list[str]], explanation: list[str]
    ) -> None:
        super().__init__()
        self.tagger, self.support = tagger, nn.Buffer(support)
        self.names, self.explanation = names, explanation
        self.labels, self.examples = list(UNIVERSAL_TAGS), Examples(names)

    def posteriors(self, batch: Batch) -> Tensor:
        allowed = self.examples.allowed(batch.forms).to(self.support.device)
        allowed |= ~allowed.any(1, keepdim=True)
        support = (self.support + 1e-6)[self.tagger.tag(batch)[0]] * allowed[batch.words]
        return support / support.sum(1, keepdim=True)
