"""The functions and objects that ``import syntagma`` offers."""
