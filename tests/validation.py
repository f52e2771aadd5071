"""The official Universal Dependencies validator, as an oracle for anything that writes CoNLL-U."""

import io
from functools import cache
from pathlib import Path

import udtools
from udtools.validator import Validator


@cache
def _validator():
    data = Path(udtools.__file__).parent / "data"
    return Validator(lang="ud", level=2, datapath=str(data), output=None)


def assert_valid(conllu):
    """Fail, with the validator's complaints, unless this text passes at level 2."""
    validator = _validator()
    validator.incfg["output"] = complaints = io.StringIO()
    state = validator.validate_file_handle(io.StringIO(conllu, newline=None))
    assert state.passed(), complaints.getvalue()
