"""The default recipe."""

from syntagma.corpus.function_heads import has_function_heads
from syntagma.learning import Progress, Run
from syntagma.learning.biases import Heads
from syntagma.models import FunctionHeads, Pipeline
from syntagma.models.analysis import UPOS
from syntagma.prior.adaptation import Plan
from syntagma.prior.stage import NetworkParser
from syntagma.prior.trust import trusted
from syntagma.prior.weights import encoder_head
from syntagma.recipes.registry import Amount, Count, Share, Tags, Whole, register, settings_of
from syntagma.recipes.tagging import tagging

TRIAL = 40_000  # words for the restarts of the tagger; more do not help the network


def default(
    run: Run,
    *,
    tags: Tags = 17,
    heads: Heads = "content",
    restarts: Count = 4,
    steps: Whole = 25,
    grammar: Share = 0.3,
    effort: Amount = 1.0,
) -> Pipeline:
    """Universal tags and labelled trees for any language, by a prior learnt from other languages.

    Classes are induced from the text. A network that was trained on other languages' treebanks
    reads how each word behaves. Its answers, with those of a DMV fitted to the text (grammar is
    its weight), then train a copy that knows the text's own words, for so many steps. Effort
    multiplies the training on any annotated sentences.
    """
    if run.material.encoder:
        encoder_head(run.material.encoder)  # one that is missing is reported before any work
    settings = {"tags": tags, "restarts": restarts, "trial": TRIAL}
    classes, *namers = tagging(run, "default-tagger", **settings).cpu().stages
    run.batch()  # the network reads vectors even if the tags are given
    before = run.pipeline(classes)
    theirs = [name for _, given in run.knowledge.sentences for name in given.deprels or () if name]
    functional = heads == "function" or has_function_heads(theirs)
    seed = run.generator("network").initial_seed()
    plan = Plan(steps, grammar, effort, functional, seed)

    def report(done: int, total: int) -> None:
        run.progress(Progress("adapting", done, total))

    def learn() -> NetworkParser:
        pairs, encoder = run.material.pairs, run.material.encoder
        if encoder and not trusted(encoder, [sentence.forms for sentence, _ in pairs]):
            encoder = None
        return NetworkParser.learnt(before, pairs, plan, encoder, report=report)

    parser = run.checkpoints.kept("network", learn)
    own_names = [namer for namer in namers if UPOS not in namer.writes]
    return before.then(parser, *[FunctionHeads()] * functional, *own_names)


register(default, default, settings_of(default), trees=True, reads_encoder=True)
