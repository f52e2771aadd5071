"""The DMV with its posteriors held to what is known of language."""

import torch

from syntagma.learning import EM, FollowsRules, Sparse, restricted
from syntagma.learning.schedules.phases import unambiguous
from syntagma.models import DMV, DepthBound, Fragments, GenerativeModel
from syntagma.models.rules.tables import tables
from syntagma.recipes.parsing import Parsing, Start, parser_recipe
from syntagma.recipes.registry import Amount, Count, Level, Share, Whole

# The children that each head may take in Naseem et al. (2010), where function words are heads.
_NOUNS = "NOUN", "PROPN"
NASEEM = {
    "root": ("AUX", "VERB"),
    "AUX": ("VERB",),
    "VERB": (*_NOUNS, "PRON", "ADV", "VERB"),
    **dict.fromkeys(_NOUNS, (*_NOUNS, "ADJ", "DET", "NUM")),
    "ADJ": ("ADV",),
    "ADP": _NOUNS,
}


@parser_recipe(max_length=10)
def unambiguous_edmv(
    task: Parsing,
    *,
    epochs: Whole = 100,
    sigma: Share = 1.0,
    annealed: bool = True,
    start: Start = "harmonic",
) -> GenerativeModel:
    """The extended DMV with a penalty on the entropy of its parses.

    Tu and Honavar (2012). If annealed, the penalty's weight sigma falls to 0.
    """
    learner = unambiguous(sigma, 0.0 if annealed else sigma, epochs)
    return task.fit(
        "unambiguous-edmv",
        lambda _: DMV.extended(task.tags, tables(0.1)),
        learner,
        start,
        epochs=epochs,
    )


@parser_recipe(needs_names=True)
def rules_dmv(task: Parsing, *, epochs: Whole = 20, share: Share = 0.8) -> GenerativeModel:
    """A DMV most of whose arcs must follow the universal head rules. It needs named tags.

    Naseem et al. (2010), without their splitting of tags.
    """
    labels = task.evidence.labels
    rules = [[child in NASEEM.get(head, ()) for child in labels] for head in [*labels, "root"]]
    learner = EM(FollowsRules(torch.tensor(rules), share))
    return task.fit("rules-dmv", task.dmv(), learner, epochs=epochs)


@parser_recipe(max_length=10)
def sparse_dmv(
    task: Parsing,
    *,
    epochs: Whole = 40,
    sigma: Amount = 100.0,
    by_arc: bool = False,
    start: Start = "harmonic",
) -> GenerativeModel:
    """A DMV that is to attach few pairs of tags at all.

    Gillenwater et al. (2010): PR-AS, or PR-S if by_arc. Sigma is for 35,000 words, and is scaled
    to the training set.
    """
    learner = EM(Sparse(task.tags, sigma * len(task.data.tokens) / 35_000, by_arc))
    return task.fit("sparse-dmv", task.dmv(), learner, start, epochs=epochs)


@parser_recipe()
def depth_dmv(
    task: Parsing,
    *,
    epochs: Whole = 20,
    depth: Level = 1,
    slack: Count = 3,
    start: Start = "harmonic",
) -> GenerativeModel:
    """A DMV that learns only from trees with little centre-embedding.

    After Noji et al. (2016). Constituents of up to slack words do not count as embedded.
    """
    learner = EM(restricted(DepthBound(depth, slack)))
    return task.fit("depth-dmv", task.dmv(), learner, start, epochs=epochs)


@parser_recipe(max_length=25)
def fragment_dmv(
    task: Parsing, *, epochs: Whole = 15, start: Start = "harmonic"
) -> GenerativeModel:
    """A DMV in which each stretch between punctuation marks has one head.

    Spitkovsky et al. (2011): trained under the loose constraint, and decoded under sprawl.
    """
    learner = EM(restricted(Fragments(loose=True)))
    model = task.fit("fragment-dmv", task.dmv(), learner, start, epochs=epochs)
    return GenerativeModel(model.grammar, biases=[*model.biases, Fragments(loose=False)])
