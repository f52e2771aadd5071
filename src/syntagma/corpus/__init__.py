"""Sentences, and the files that they come from and go to."""

from syntagma.corpus.corpus import Corpus
from syntagma.corpus.punctuation import is_punctuation

__all__ = ["Corpus", "is_punctuation"]
