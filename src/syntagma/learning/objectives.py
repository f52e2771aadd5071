"""What a learner maximises: a value for each sentence, whose gradient is the counts to learn."""

from collections.abc import Callable

from torch import Tensor

from syntagma.charts import Chart, Structure
from syntagma.models import Batch

Objective = Callable[[Chart, Batch], Tensor]


def likelihood(chart: Chart, batch: Batch) -> Tensor:
    """log Σ p(words, structure), which gives expected counts."""
    return chart.log_partition()


def viterbi(chart: Chart, batch: Batch) -> Tensor:
    """log max p(words, structure), which counts the best structure (Spitkovsky et al. 2010)."""
    return chart.score(chart.argmax())


def annotated(chart: Chart, batch: Batch) -> Tensor:
    """log p(words, structure) for the tags and heads that the batch holds."""
    return chart.score(Structure(batch.tags, batch.heads))
