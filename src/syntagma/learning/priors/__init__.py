"""Biases that are read off the text, by name."""

from collections.abc import Callable
from functools import partial
from math import log

import torch

from syntagma.errors import SyntagmaError
from syntagma.learning.priors.evidence import Evidence
from syntagma.learning.priors.universal import HEAD_RULES, LESSER_RULES, Heads, rule_table
from syntagma.models import Bias, Distance, RuleBias, Separation
from syntagma.models.biases.preferences import PREFERENCES, RoleBias

__all__ = ["HEAD_RULES", "PRIORS", "Evidence", "Heads", "default_biases", "rule_table"]


def universal_rules(evidence: Evidence, strength: float = 1.0) -> RuleBias:
    """Favour the arcs that the universal head rules allow."""
    if not evidence.universal:
        raise SyntagmaError("head rules need universal tags; use --names, or give UPOS tags")
    usual, lesser = (
        rule_table(rules[evidence.heads], evidence.labels) for rules in (HEAD_RULES, LESSER_RULES)
    )
    weights = strength * (2.0 * usual + lesser)
    return RuleBias(root=weights[-1], attach=weights[:-1], decide=torch.zeros(()))


def _by_roles(name: str, evidence: Evidence) -> RoleBias:
    return RoleBias(evidence.roles(), {name: 1.0})


PRIORS: dict[str, Callable[[Evidence], Bias]] = {
    "distance": lambda _: Separation(per_word=0.15),
    "punctuation": lambda _: Separation(per_mark=log(5)),
    **{name: partial(_by_roles, name) for name in PREFERENCES},
    "rules": universal_rules,
}


def default_biases(evidence: Evidence, **strengths: float) -> list[Bias]:
    """Every prior that suits the evidence, as the default recipe has them, for observed tags.

    Args:
        evidence: The text.
        **strengths: Multiplies the priors of these names; 0 leaves one out.
    """
    strengths = dict.fromkeys(PRIORS, 1.0) | strengths
    strengths["linkers" if evidence.heads == "content" else "capitals"] = 0.0
    if evidence.universal:
        strengths["compounds"] /= 2  # the rules already tell most modifiers from their heads
    by_roles = {name: strengths[name] for name in PREFERENCES if strengths[name]}
    return [
        Distance(strengths["distance"]),
        Separation(per_mark=2 * strengths["punctuation"]),
        RoleBias(evidence.roles(), by_roles),
        *([universal_rules(evidence, strengths["rules"])] if evidence.universal else []),
    ]
