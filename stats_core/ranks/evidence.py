"""Testing a table: one value for each algorithm on each instance."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from stats_core.catalogue import OMNIBUS, POSTHOC
from stats_core.errors import NotApplicable
from stats_core.evidence import Evidence, or_default
from stats_core.notes import Note
from stats_core.options import Options
from stats_core.ranks.records import PairResults, PairTest
from stats_core.ranks.scores import Scores
from stats_core.types import Ints, Progress

# From so many instances on, the work is in NumPy's sorts, which threads can do side by side.
_THREADS_FROM = 1000
_MOST_THREADS = 4


@contextmanager
def _mapper(scores: Scores) -> Iterator[Callable[..., Iterator[PairResults]]]:
    # Off the main thread this is a server, whose other cores are for its other users.
    if scores.shape[0] < _THREADS_FROM or threading.current_thread() is not threading.main_thread():
        yield map
        return
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        yield threads.map
    finally:
        threads.shutdown(cancel_futures=True)  # or Ctrl+C would wait for every pair


def _test_pairs(
    test: PairTest, scores: Scores, first: Ints, second: Ints, side: str, progress: Progress
) -> PairResults:
    if test.joint_ranks:
        if not scores.complete:
            raise NotApplicable(f"The {test.title} needs a complete table.")
        return test.sided(scores, first, second, side)
    size, batches = scores.pairs_at_once, list[PairResults]()

    def tested(start: int) -> PairResults:
        return test.sided(scores, first[start : start + size], second[start : start + size], side)

    with _mapper(scores) as each:
        for batch in each(tested, range(0, len(first), size)):
            progress(len(batches) * size / len(first))
            batches.append(batch)
    return PairResults(
        np.concatenate([batch.pvalue for batch in batches]),
        np.concatenate([batch.lead for batch in batches]),
        np.concatenate([batch.exact for batch in batches]),
    )


def of_table(scores: Scores, first: Ints, second: Ints, options: Options, progress: Progress) -> Evidence:
    assert options.omnibus and options.posthoc
    notes: list[Note] = []
    omnibus = OMNIBUS[options.omnibus]
    if not (scores.complete or omnibus.allows_gaps):
        omnibus = next(test for test in OMNIBUS.values() if test.allows_gaps)
    overall = or_default(omnibus, OMNIBUS, lambda test: test.run(scores), notes)
    test, found = or_default(
        POSTHOC[options.posthoc],
        POSTHOC,
        lambda test: _test_pairs(test, scores, first, second, options.alternative, progress),
        notes,
    )
    return Evidence(
        overall=overall,
        tests=[test] * len(first),
        found=found,
        wins=scores.wins,
        contests=scores.shared,
        notes=notes,
        standing=scores.mean_ranks,
    )
