"""Which words are punctuation: by their characters, or by a treebank's tags."""

import regex

# Unicode files % & # @ / § under punctuation, but they are read aloud as words and treebanks
# mostly tag them so. It files ` < > | ^ under symbols, but they serve as quotes and separators.
_MARKS = regex.compile(r"(?V1)(?:[[\p{P}`´<>|^]--[%‰‱٪％&＆#＃@＠/§]]\p{Cf}*+)+|-[LR][RSC]B-")

PUNCTUATION_TAGS = frozenset({"PUNCT", "``", "''", ",", ".", ":", "-LRB-", "-RRB-", "#", "$"})
"""The gold tags, universal and Penn, that grammar induction leaves out of its parsing scores."""


def is_punctuation(form: str) -> bool:
    """Whether a word is a punctuation mark, judged from its characters alone.

    >>> [is_punctuation(form) for form in ("?!", "``", "-LRB-", "。", "%", "$", "n't")]
    [True, True, True, True, False, False, False]
    """
    return not form.isalnum() and _MARKS.fullmatch(form) is not None
