"""Word vectors: built from text, read from files, trained by gensim, guessed for unseen words."""

from syntagma.vectors.adopted import adopt_vectors
from syntagma.vectors.built import build_vectors
from syntagma.vectors.files import read_vectors, write_vectors
from syntagma.vectors.trained import train_vectors
from syntagma.vectors.word_vectors import WordVectors

__all__ = [
    "WordVectors",
    "adopt_vectors",
    "build_vectors",
    "read_vectors",
    "train_vectors",
    "write_vectors",
]
