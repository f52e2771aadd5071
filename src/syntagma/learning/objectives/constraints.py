"""Posterior regularisation (Ganchev et al. 2010): the E-step counts under q ∝ p · exp(λ · φ)."""

from dataclasses import dataclass, field
from functools import cache

import torch
from torch import Tensor, nn

from syntagma.charts import Chart, Tree
from syntagma.learning.objectives.base import Adaptive, Objective, with_arcs
from syntagma.models import Batch, GenerativeModel
from syntagma.models.grammars.base import observed_tags
from syntagma.parallel.cores import spread

STRONGEST = 20.0  # the greatest bonus, in nats, for a constraint that cannot be met


def _with_heads(chart: Chart, scores: Tensor) -> Tree:
    return with_arcs(chart, scores[:, 1:], scores[:, 0])


def _head_tags(batch: Batch, tags: int) -> Tensor:
    """``[tokens, 1 + length]``, where the root has the tag ``tags``."""
    return nn.functional.pad(batch.layout.by_head(observed_tags(batch)), (1, 0), value=tags)


@dataclass
class FollowsRules(Adaptive):
    """In expectation, a share of all arcs must match a rule (Naseem et al. 2010).

    Attributes:
        rules: ``[head, child]``, true for a rule; the last head is the root.
        share: The least share.
    """

    rules: Tensor
    share: float = 0.8

    def matches(self, batch: Batch) -> Tensor:
        """``[tokens, 1 + length]``, 1 for each arc that matches."""
        tags = observed_tags(batch)
        return self.rules.to(tags.device)[
            _head_tags(batch, len(self.rules) - 1), tags[:, None]
        ].float()

    @torch.no_grad()
    def given(self, model: GenerativeModel, batch: Batch) -> Objective:
        from scipy.optimize import brentq  # slow to import

        charts = [(model.chart(shard), self.matches(shard)) for shard in model.shards(batch)]

        @cache
        def surplus(bonus: float) -> float:
            matched = spread(
                lambda x: float((_with_heads(x[0], bonus * x[1]).marginals() * x[1]).sum()), charts
            )
            return sum(matched) / len(batch.tokens) - self.share

        # The share rises with the bonus, so the least sufficient bonus is a root of the surplus.
        if surplus(0.0) >= 0:
            bonus = 0.0
        else:
            bonus = (
                brentq(surplus, 0, STRONGEST, xtol=0.01) if surplus(STRONGEST) > 0 else STRONGEST
            )
        return lambda chart, x: _with_heads(chart, bonus * self.matches(x)).log_partition()


@dataclass
class Sparse(Adaptive):
    """Few pairs of tags should be attached at all (Gillenwater et al. 2010).

    The penalty is ``strength`` times the sum, over pairs of tags, of the greatest posterior that
    any instance of the pair has. Its dual variables are kept from step to step, so every step
    must see the same batch.

    Attributes:
        tags: The number of tags.
        strength: σ.
        by_arc: Whether an instance is one arc (PR-S), or a child with any head of a tag (PR-AS).
        steps: Steps of projected gradient before each E-step.
    """

    tags: int
    strength: float
    by_arc: bool = False
    steps: int = 5
    _duals: Tensor | None = field(default=None, init=False)

    @torch.no_grad()
    def given(self, model: GenerativeModel, batch: Batch) -> Objective:
        shards = model.shards(batch)
        charts = [model.chart(shard) for shard in shards]
        # Each instance has a column in its child's row, and belongs to one pair of tags.
        heads = [_head_tags(shard, self.tags) for shard in shards]
        columns = [
            x.layout.count(1 + x.layout.longest).expand_as(h) if self.by_arc else h
            for x, h in zip(shards, heads, strict=True)
        ]
        owners = (
            heads
            if self.by_arc
            else [x.layout.count(self.tags + 1).expand(len(x.tokens), -1) for x in shards]
        )
        pairs = [
            x * self.tags + observed_tags(s)[:, None] for x, s in zip(owners, shards, strict=True)
        ]
        groups, sizes = torch.cat([x.flatten() for x in pairs]), [x.numel() for x in pairs]
        duals = (
            torch.zeros_like(groups, dtype=torch.float32) if self._duals is None else self._duals
        )

        def penalised(chart: Chart, i: int) -> Tree:
            return _with_heads(
                chart, -duals.split(sizes)[i].view(pairs[i].shape).gather(1, columns[i])
            )

        def posteriors(i: int) -> Tensor:
            marginals = penalised(charts[i], i).marginals()
            return (
                marginals.new_zeros(pairs[i].shape).scatter_add(1, columns[i], marginals).flatten()
            )

        for _ in range(self.steps):
            ascended = duals + 2 * torch.cat(spread(posteriors, range(len(shards))))
            duals = self._duals = project(ascended, groups, self.strength)
        numbers = {int(shard.tokens[0]): i for i, shard in enumerate(shards)}
        return lambda chart, x: penalised(chart, numbers[int(x.tokens[0])]).log_partition()


def project(values: Tensor, groups: Tensor, limit: float) -> Tensor:
    """The nearest point to non-negative values at which no group sums to more than a limit."""
    if not limit:
        return torch.zeros_like(values)
    size, active = int(groups.max()) + 1, values > 0
    kept, members = values[active].double(), groups[active]
    while True:  # Michelot (1986): share out each excess, drop what that takes to zero, and repeat
        excess = members.bincount(kept, size) - limit
        cuts = excess.clamp(min=0) / members.bincount(minlength=size).clamp(min=1)
        if (above := kept > cuts[members]).all():
            return (values - cuts[groups].to(values.dtype)).clamp(min=0)
        kept, members = kept[above], members[above]
