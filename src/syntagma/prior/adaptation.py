"""Adapting the prior to one text: by the user's sentences, and then by its own best answers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from syntagma.models.knowledge import GIVEN_RELATION, GIVEN_UPOS
from syntagma.prior.decoding import Decoder, Preferences
from syntagma.prior.examples import Examples, Targets
from syntagma.prior.network import Network, Noise
from syntagma.prior.reader import Passage
from syntagma.prior.relations import FORBIDDEN
from syntagma.prior.teacher import answers
from syntagma.prior.training import Lesson, Trainer, rate_at

Report = Callable[[int, int], None]

LESSON = 600  # tokens; a step has two lessons, one for each of two cores
NOISE = Noise(None, hidden=0.3, features=0.3, groups=0.3, glosses=0.3)
RATE = 1.5e-3
MOST_PASSES = 8  # over a short text, when training on the networks' own answers
# The share of that training's change to the weights that is kept. Going part of the way back undoes
# overfitting (Wortsman et al. 2022).
OWN_KEPT = 0.6
# Steps on so many annotated words: this many for a thousand, and growing with the square root.
ANNOTATED_STEPS = 60
ANNOTATED_RATE = 2e-3
KEPT, KEPT_POWER = 0.5, 0.15  # of their change: so much for a thousand, growing with this power


@dataclass(frozen=True)
class Plan:
    """How to adapt.

    Attributes:
        steps: Of training on the networks' own answers.
        grammar: The weight in those answers of a DMV that is fitted to the text.
        effort: Multiplies the steps on annotated sentences.
        function_heads: Whether the user's trees have function words as heads.
        seed: Decides all that is random.
    """

    steps: int
    grammar: float
    effort: float
    function_heads: bool
    seed: int


def adapt(
    networks: Sequence[Network],
    text: Passage,
    annotated: Passage | None,
    preferences: Preferences,
    plan: Plan,
    report: Report,
) -> Network:
    """A network for this text alone, which also knows its words, affixes and vectors."""
    generator = torch.Generator().manual_seed(plan.seed)
    sizes = (
        len(text.examples.statistics),
        text.examples.vectors.shape[1] - networks[0].shape.encoded,
    )
    student = networks[0].for_text(*sizes, generator)
    words = len(annotated.whole.tokens) if annotated else 0
    first = round(plan.effort * ANNOTATED_STEPS * (words / 1000) ** 0.5)
    most = MOST_PASSES * len(text.whole.tokens) // (2 * LESSON)
    wanted = plan.steps * (2 if annotated else 1)  # annotated sentences take half of each step
    second = wanted and max(first, min(wanted, most))
    counter = iter(range(1, first + second + 1))

    def study(steps: int, rate: float, kept: float, *sources: Iterator[Lesson]) -> None:
        trainer = Trainer(student, NOISE._replace(generator=generator))
        start = [weight.detach().clone() for weight in student.parameters()]
        for step in range(steps):
            trainer.step([*map(next, sources)], rate * rate_at(step / steps, warm=0.1, cool=0.7))
            report(next(counter), first + second)
        for weight, old in zip(student.parameters(), start, strict=True):
            weight.data.lerp_(old, 1 - kept)

    def lessons(passage: Passage, teachers: Sequence[Network]) -> Iterator[Lesson]:
        """What is given, and for the rest the teachers' posteriors around that: an E-step."""
        given = passage.given(student)
        targets = Targets.of(given.tags, given.heads, given.relations)
        if not targets.weights.all():
            guessing = passage.examples, passage.given(teachers[0]), preferences, passage.pieces
            targets = targets.filled(answers(teachers, *guessing, plan.grammar))
        return _lessons(passage.as_exercise(), targets, generator)

    if annotated:
        student = _with_labels(student, annotated, preferences)
        theirs = lessons(annotated, [student])
        study(first, ANNOTATED_RATE, min(KEPT * (words / 1000) ** KEPT_POWER, 1), theirs, theirs)
        if second:
            study(second, RATE, 1, lessons(text, [student]), theirs)
    elif second:
        own = lessons(text, networks)
        study(second, RATE, OWN_KEPT, own, own)
    return student.changed()


def _lessons(examples: Examples, targets: Targets, generator: torch.Generator) -> Iterator[Lesson]:
    while True:
        runs = examples.by_length(
            LESSON, torch.randperm(len(examples.lengths), generator=generator)
        )
        for index in torch.randperm(len(runs), generator=generator):
            yield Lesson(examples, targets, runs[index], 1 / (2 * LESSON))


@torch.no_grad()
def _with_labels(network: Network, annotated: Passage, preferences: Preferences) -> Network:
    """A network that can also give the user's own tags and relations.

    A new label starts as the mixture of the old ones that the network gives its tokens, and takes
    their place as far as the user has put it there. If most of the user's labels are their own,
    the universal ones that they do not use are shut off.
    """
    given, examples = annotated.given(network), annotated.examples
    free = given._replace(tags=given.tags.clamp(max=-1), relations=given.tags.clamp(max=-1))
    found = []
    for sentences in examples.by_length(4 * LESSON):
        decoder = Decoder([network], examples.window(sentences), free, preferences)
        relations = decoder.relations(decoder.tags.argmax(1), decoder.heads(decoder.marginals()))
        found.append((decoder.tokens, decoder.tags.exp(), relations.exp()))
    tokens, *chances = map(torch.cat, zip(*found, strict=True))

    for kind, name, old in zip(
        ("tags", "relations"), (GIVEN_UPOS, GIVEN_RELATION), chances, strict=True
    ):
        labels, layer = getattr(network, kind), getattr(network, f"to_{kind}")
        uses = Counter(
            filter(None, annotated.known[name].items() if name in annotated.known else ())
        )
        if not (new := sorted(set(uses) - set(labels))):
            continue
        values = annotated.known[name].among([*labels, *new])[tokens]
        together = torch.zeros(len(labels) + len(new), len(labels))
        together.index_add_(0, values[values >= 0], old[values >= 0])
        mixtures = _shares(together[len(labels) :] ** 2, 1)
        taken = (_shares(together, 0)[len(labels) :] * mixtures).sum(1)
        bias = torch.cat([layer.bias, mixtures @ layer.bias + taken.log() + 1])
        if 2 * sum(uses[label] for label in new) > uses.total():
            bias[: len(labels)] -= FORBIDDEN / 5 * torch.tensor([x not in uses for x in labels])
        weight = torch.cat([layer.weight, mixtures @ layer.weight])
        weights = {f"to_{kind}.weight": weight, f"to_{kind}.bias": bias}
        network = network.changed(**{kind: [*labels, *new]}, weights=weights)
    return network


def _shares(counts: Tensor, axis: int) -> Tensor:
    return (counts + 1e-6) / (counts + 1e-6).sum(axis, keepdim=True)
