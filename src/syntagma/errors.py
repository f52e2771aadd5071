"""The one error that users are meant to see."""


class SyntagmaError(ValueError):
    """Bad input or a bad setting. The message is one line: the cause, the place, and the fix."""
