"""Logistic-normal priors (Cohen, Gimpel and Smith 2008), and their shared form (2009).

Each sentence draws the logits of every multinomial from a Gaussian. A sentence's posterior over
them is approximated by N(m, diag s²), which makes its chart run on the log-weights
``m − logsumexp(m + s²/2)``; the M-step refits the Gaussians to those posteriors.
"""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from syntagma.charts import TreeRules
from syntagma.errors import SyntagmaError
from syntagma.learning.updates.base import Learner
from syntagma.models import DMV, Batch, GenerativeModel, Table
from syntagma.models.grammars.base import observed_tags
from syntagma.models.grammars.relatives import tree_of


class Expert:
    """Gaussians over logits, each serving some of a table's contexts.

    Attributes:
        slots: ``[contexts]``, the Gaussian that serves each.
        mean: ``[slots, 1, outcomes]``.
        covariance: ``[slots, outcomes, outcomes]``.
        offsets: ``[slots, sentences, outcomes]``, each sentence's m less the mean.
        variances: ``[slots, sentences, outcomes]``, its s².
    """

    def __init__(self, logits: Tensor, slots: Tensor, covariance: Tensor, sentences: int) -> None:
        self.slots = slots
        self.mean = (self.pool(logits) / slots.bincount()[:, None])[:, None]
        self.covariance = covariance.repeat(len(self.mean), 1, 1)
        self.offsets = self.mean.new_zeros(len(self.mean), sentences, len(covariance))
        self.variances = self.offsets + 1 / covariance.inverse().diagonal()

    def pool(self, values: Tensor) -> Tensor:
        pooled = values.new_zeros(int(self.slots.max()) + 1, *values.shape[1:])
        return pooled.index_add_(0, self.slots, values)

    def ascend(self, counts: Tensor, expected: Tensor, experts: int) -> None:
        """Improve each posterior, given the counts that its chart found and that it predicts."""
        curvature = self.pool(expected) / experts**2
        # A step of Σ · gradient, shortened by a bound on the curvature that is left after that.
        bound = 1 + curvature @ self.covariance.diagonal(0, 1, 2)[..., None]
        self.offsets += (
            self.pool(counts - expected) / experts @ self.covariance - self.offsets
        ) / bound
        self.variances = 1 / (self.covariance.inverse().diagonal(0, 1, 2)[:, None] + curvature)

    def divergence(self) -> float:
        """Σ KL(posterior ‖ prior) over sentences."""
        precision, sentences = self.covariance.double().inverse(), self.offsets.shape[1]
        spread = (precision * self._scatter().double()).sum() - self.offsets.numel()
        volume = -sentences * precision.logdet().sum() - self.variances.log().sum(
            dtype=torch.float64
        )
        return float(spread + volume) / 2

    def refit(self) -> None:
        shift = self.offsets.mean(1, keepdim=True)
        self.mean, self.offsets = self.mean + shift, self.offsets - shift
        self.covariance = self._scatter() / self.offsets.shape[1]

    def _scatter(self) -> Tensor:
        return self.offsets.mT @ self.offsets + self.variances.sum(1).diag_embed()


@dataclass
class LogisticNormal(Learner):
    """Variational EM for a DMV of tables. Every step must see the same batch.

    Attributes:
        families: ``[tags]``; tags of one family start with correlated logits.
        shared: Whether the heads of a family also share an expert.
        variance: The prior's first variance.
        steps: Rounds of improving the posteriors before each M-step.
    """

    families: Tensor
    shared: bool = False
    variance: float = 1.0
    steps: int = 2
    _experts: dict[str, list[Expert]] = field(default_factory=dict, init=False)

    def begin(self, model: GenerativeModel, data: Batch, generator: torch.Generator) -> None:
        parts = model.distributions()
        if type(model.grammar) is not DMV or any(type(x) is not Table for x in parts.values()):
            raise SyntagmaError(
                "the logistic-normal prior is for a DMV of tables over observed tags"
            )
        families = self.families.to(data.tokens.device)
        related = ((families[:, None] == families) + torch.eye(len(families)).to(families)) / 2
        kin = {
            "attach": (families * 2 + data.layout.count(2)[:, None]).flatten(),
            "decide": (families[:, None] * 4 + data.layout.count(4)).flatten(),
        }
        for name, part in parts.items():
            logits = part(data).detach()
            logits = logits.view(-1, logits.shape[-1])
            covariance = self.variance * (torch.eye(2).to(logits) if name == "decide" else related)
            slots = [
                data.layout.count(len(logits)),
                *([kin[name]] if self.shared and name in kin else []),
            ]
            self._experts[name] = [Expert(logits, x, covariance, len(data)) for x in slots]

    @torch.no_grad()
    def step(self, model: GenerativeModel, batch: Batch) -> float:
        for step in range(self.steps + 1):
            moments = {name: _moments(experts) for name, experts in self._experts.items()}
            weights = {x: m - (m + s / 2).logsumexp(2, True) for x, (m, s) in moments.items()}
            total, counts = _count(model, batch, weights)
            bound = total - sum(x.divergence() for group in self._experts.values() for x in group)
            for name, (means, variances) in moments.items():
                expected = counts[name].sum(2, True) * (means + variances / 2).softmax(2)
                experts = self._experts[name]
                for expert in experts if step < self.steps else ():
                    expert.ascend(counts[name], expected, len(experts))
                if step == self.steps:
                    # Refitting moves the mean of a rare context very slowly. Moving prior and
                    # posteriors together, by iterative scaling, raises the bound far faster.
                    found, predicted = (x.sum(1, True) + 0.1 for x in (counts[name], expected))
                    experts[0].mean += len(experts) * (found / predicted).log()
        for name, experts in self._experts.items():
            for expert in experts:
                expert.refit()
            logits = model.get_parameter(f"grammar.{name}.logits")
            logits.copy_(torch.stack([x.mean[x.slots] for x in experts]).mean(0).view_as(logits))
        return bound


def _moments(experts: list[Expert]) -> tuple[Tensor, Tensor]:
    """The ``[contexts, sentences, outcomes]`` mean and variance of the experts' average."""
    own, *shared = experts
    means, variances = own.mean + own.offsets, own.variances
    for expert in shared:
        means = (means + (expert.mean + expert.offsets)[expert.slots]) / 2
        variances = (variances + expert.variances[expert.slots]) / 4
    return means, variances


@torch.enable_grad()
def _count(
    model: GenerativeModel, batch: Batch, weights: dict[str, Tensor]
) -> tuple[float, dict[str, Tensor]]:
    """Run each sentence's chart on its own weights."""
    root, attach, decide = (weights[name].requires_grad_() for name in TreeRules._fields)
    tags, layout, size = observed_tags(batch), batch.layout, root.shape[2]
    own, contexts = layout.sentences, (layout.offsets() > 0) * size + layout.by_head(tags)
    scores = (
        root[0, own, tags],
        attach[contexts, own[:, None], tags[:, None], None],
        decide.view(size, 2, 2, -1, 2)[tags, :, :, own],
    )
    total = tree_of(scores, size, batch, list(model.biases)).log_partition().double().sum()
    counts = torch.autograd.grad(total, [root, attach, decide])
    return total.item(), dict(zip(TreeRules._fields, counts, strict=True))
