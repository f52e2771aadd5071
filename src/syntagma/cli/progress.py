"""A progress bar for each stage, on a terminal only."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from syntagma.learning import Progress

_LAYOUT = "{desc:<18} {percentage:3.0f}% {bar} {elapsed}{postfix}"


@contextmanager
def showing_progress() -> Iterator[Callable[[Progress], None]]:
    bars: dict[str, tqdm] = {}
    lock = threading.Lock()

    def show(progress: Progress) -> None:
        with lock:
            if progress.stage not in bars:
                bars[progress.stage] = tqdm(
                    desc=progress.stage,
                    total=max(progress.total, 1),
                    bar_format=_LAYOUT,
                    leave=False,
                    disable=None,
                )
            bar = bars[progress.stage]
            if progress.objective is not None:
                bar.set_postfix_str(f"{progress.objective:.3f} per word", refresh=False)
            bar.update(progress.done - bar.n)
            if progress.done >= progress.total:
                bar.close()

    try:
        yield show
    finally:
        for bar in bars.values():
            bar.close()
