"""How a hidden class produces a word. Each distinct word of a batch is scored once."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from math import log, tau

import torch
from torch import Tensor, nn

from syntagma.models.batch import Batch
from syntagma.models.flows import Composition, Flow
from syntagma.models.module import Distribution

MIN_VARIANCE = 1e-4  # vectors are standardised, so this is relative to their own variance


class Emission(Distribution):
    contextual = True

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """``[types, tags]``, log p(word | tag) for the distinct words of a batch."""

    @abstractmethod
    def index(self, batch: Batch) -> Tensor:
        """``[tokens]``, each token's row of :meth:`forward`."""


class Vocabulary:
    """Numbers words; all unseen ones share the number after the last."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.numbers = {form: number for number, form in enumerate(forms)}

    def types(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The ``[types]`` numbers of a batch's distinct words, and each token's place there."""

        def look_up() -> tuple[Tensor, Tensor]:
            words, index = batch.words.unique(return_inverse=True)
            unseen = len(self.numbers)
            found = [self.numbers.get(batch.forms[word], unseen) for word in words.tolist()]
            return words.new_tensor(found), index

        return batch.remember(self, look_up)


class Categorical(Emission):
    """A distribution over a vocabulary for each tag.

    An unseen word is scored as the mean of the rarest words, which share their classes with it.

    Args:
        vocabulary: The words.
        rules: ``[tags, vocabulary]``.
        rare: ``[rare words]``, indices into the vocabulary.
    """

    def __init__(self, vocabulary: list[str], rules: Distribution, rare: Tensor) -> None:
        super().__init__()
        self.vocabulary, self.rules, self.rare = vocabulary, rules, nn.Buffer(rare)
        self.numbers = Vocabulary(vocabulary)

    def forward(self, batch: Batch) -> Tensor:
        return self.for_shard(self.common(batch), batch)

    def common(self, batch: Batch) -> Tensor:
        """``[vocabulary + 1, tags]``."""
        table = self.rules(None).T
        return torch.cat([table, table[self.rare].logsumexp(0, keepdim=True) - log(len(self.rare))])

    def for_shard(self, common: Tensor | None, shard: Batch) -> Tensor:
        assert common is not None
        return common.index_select(0, self.numbers.types(shard)[0])

    def index(self, batch: Batch) -> Tensor:
        return self.numbers.types(batch)[1]

    def total(self, statistics: Sequence[Tensor], shards: Sequence[Batch]) -> Tensor:
        """``[tags, vocabulary]``, from the counts of each shard's own words."""
        totals = statistics[0].new_zeros(len(self.vocabulary) + 1, statistics[0].shape[1])
        for counts, shard in zip(statistics, shards, strict=True):
            totals.index_add_(0, self.numbers.types(shard)[0], counts)
        return totals[:-1].T

    def estimate(self, statistics: Tensor) -> None:
        self.rules.estimate(statistics)

    def penalty(self) -> Tensor | float:
        return self.rules.penalty()


class OneClassEach(Emission):
    """Each word has one class. An unseen word may have any, as the rarest words do.

    Args:
        vocabulary: The words.
        classes: ``[vocabulary]``.
        counts: ``[vocabulary]``.
    """

    def __init__(self, vocabulary: list[str], classes: Tensor, counts: Tensor) -> None:
        super().__init__()
        self.vocabulary, self.numbers = vocabulary, Vocabulary(vocabulary)
        self.classes, self.counts = nn.Buffer(classes), nn.Buffer(counts)
        sizes, rare = classes.bincount(counts.double()), (counts == counts.min()).double()
        self.shares = nn.Buffer((counts / sizes[classes]).float())
        self.unseen = nn.Buffer((classes.bincount(rare) / rare.sum() / sizes).float())

    def forward(self, batch: Batch) -> Tensor:
        types = self.numbers.types(batch)[0][:, None]
        known = types.clamp(max=len(self.vocabulary) - 1)
        scores = self.shares.new_zeros(len(types), len(self.unseen))
        scores.scatter_(1, self.classes[known], self.shares[known])
        return scores.where(types == known, self.unseen).log()

    def index(self, batch: Batch) -> Tensor:
        return self.numbers.types(batch)[1]

    def estimate(self, statistics: Tensor) -> None:
        """The classes are fixed, and so are their words' shares."""


class Gaussian(Emission):
    """A Gaussian over word vectors for each tag, behind a flow (He et al. 2018).

    log p(x | tag) = log N(flow(x); mean[tag], variance) + log |det ∂flow/∂x|

    Args:
        means: ``[tags, dim]``.
        variance: ``[dim]``, shared by all tags. Gradient learners leave it as it is.
        flow: The projection, if any. EM leaves it as it is.
        learn_variance: Whether EM estimates the variance.
    """

    multinomial = False

    def __init__(
        self,
        means: Tensor,
        variance: Tensor,
        flow: Flow | None = None,
        learn_variance: bool = False,
    ) -> None:
        super().__init__()
        self.means, self.variance = nn.Parameter(means), nn.Buffer(variance)
        self.flow, self.learn_variance = flow or Composition(), learn_variance

    def forward(self, batch: Batch) -> Tensor:
        latent, log_determinant = self.flow(distinct_vectors(batch)[0])
        # Expanding the square leaves one matrix product, and a term for each row and column.
        precision = self.variance.reciprocal()
        pull = self.means * precision
        by_tag = -0.5 * ((pull * self.means).sum(1) + (tau * self.variance).log().sum())
        by_word = torch.addmv(log_determinant, latent * latent, precision, alpha=-0.5)
        return torch.addmm(by_tag, latent, pull.T).add_(by_word[:, None])

    def index(self, batch: Batch) -> Tensor:
        return distinct_vectors(batch)[1]

    def statistics(self, counts: Tensor, batch: Batch) -> Tensor:
        """``[tags + 1, dim + 1]``: each tag's summed vectors and count; then the summed squares."""
        latent, _ = self.flow(distinct_vectors(batch)[0])
        totals = counts.new_zeros(len(self.means) + 1, latent.shape[1] + 1, dtype=torch.float64)
        totals[:-1, :-1], totals[:-1, -1] = counts.T @ latent, counts.sum(0)
        if self.learn_variance:
            totals[-1, :-1] = counts.sum(1) @ (latent * latent)
        return totals

    @torch.no_grad()
    def estimate(self, statistics: Tensor) -> None:
        sums, sizes, squares = statistics[:-1, :-1], statistics[:-1, -1:], statistics[-1, :-1]
        means = torch.where(sizes > 1e-8, sums / sizes, self.means)  # an unused tag stays put
        self.means.copy_(means)
        if self.learn_variance:
            spread = (squares - (sums * means).sum(0)) / sizes.sum()
            self.variance.copy_(spread.clamp(min=MIN_VARIANCE))


def distinct_vectors(batch: Batch) -> tuple[Tensor, Tensor]:
    """The ``[types, dim]`` vectors that occur in a batch, and each token's row among them."""

    def look_up() -> tuple[Tensor, Tensor]:
        if batch.vectors is None or batch.rows is None:
            raise ValueError("this emission needs a batch made with word vectors")
        rows, index = batch.rows.unique(return_inverse=True)
        return batch.vectors.index_select(0, rows), index

    return batch.remember(distinct_vectors, look_up)


def with_moved_vectors(batch: Batch, offsets: Tensor) -> Batch:
    """The same sentences, with ``[types, dim]`` added to their :func:`distinct_vectors`."""
    vectors, rows = distinct_vectors(batch)
    moved = replace(batch, vectors=vectors + offsets, rows=rows)
    moved.remember(distinct_vectors, lambda: (moved.vectors, rows))
    return moved
