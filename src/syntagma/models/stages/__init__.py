"""Trained models put to work: taggers, parsers, and the pipeline that joins them."""
