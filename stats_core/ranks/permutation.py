"""The null distribution of the Friedman statistic, given each row's ties.

With the ranks of each row fixed, T2 rises with the spread, the sum of the squared centred rank sums. Ranks
are doubled here so that every spread is a whole number.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import factorial, prod

import numpy as np

from stats_core.types import MONTE_CARLO_DRAWS, SEED, Floats, Ints

# Each distinct row of sorted ranks, and how many rows are like it.
Patterns = tuple[tuple[tuple[int, ...], int], ...]

# Rank-sum vectors that the exact recursion may visit: about 0.15 s.
EXACT_WORK = 2_000_000


@dataclass(frozen=True)
class NullDistribution:
    spreads: Ints  # ascending
    probabilities: Floats

    def tails(self, spreads: Ints) -> Floats:
        """The chance of at least each of these spreads."""
        at_least = np.append(np.cumsum(self.probabilities[::-1])[::-1], 0)
        return np.asarray(np.minimum(at_least[np.searchsorted(self.spreads, spreads)], 1))

    def tail(self, spread: int) -> float:
        return float(self.tails(np.array([spread]))[0])


def row_patterns(doubled_ranks: Ints) -> Patterns:
    """Rows that tie throughout add nothing to the spread, and are left out."""
    counts: dict[tuple[int, ...], int] = {}
    for row in map(tuple, np.sort(doubled_ranks[doubled_ranks.any(axis=1)], axis=1).tolist()):
        counts[row] = counts.get(row, 0) + 1
    # Untied rows first: they keep the sums on a coarse lattice, which means fewer states.
    return tuple(sorted(counts.items(), key=lambda item: (-len(set(item[0])), item[0])))


def _arrangement_count(row: tuple[int, ...]) -> int:
    return factorial(len(row)) // prod(factorial(row.count(rank)) for rank in set(row))


def _arrangements(row: tuple[int, ...]) -> Ints:
    """Every distinct order of the row, without listing the many that ties make equal."""
    ranks, counts = np.unique(row, return_counts=True)
    chosen, left = np.zeros((1, 0), int), counts[None, :]
    for _ in row:
        parent, pick = np.nonzero(left)
        chosen = np.column_stack([chosen[parent], ranks[pick]])
        left = left[parent] - np.eye(len(ranks), dtype=int)[pick]
    return chosen


def _merged(sums: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Pool the vectors that differ only in order: the algorithms are interchangeable under the null."""
    sums.sort(axis=1)
    base = int(sums.max() - sums.min()) + 1
    if base ** (sums.shape[1] - 1) < 2**62:
        keys = sums[:, 1:] @ base ** np.arange(sums.shape[1] - 1)  # the first follows, as they add to 0
        distinct, inverse = np.unique(keys, return_inverse=True)
    else:
        distinct, inverse = np.unique(sums, axis=0, return_inverse=True)
    example = np.empty(len(distinct), int)
    example[inverse] = np.arange(len(sums))
    return sums[example], np.asarray(np.bincount(inverse, weights), float)


@lru_cache(maxsize=128)
def exact_null(patterns: Patterns) -> NullDistribution | None:
    """By recursion over the rows, or None if that would pass EXACT_WORK."""
    rows = [row for row, count in patterns for _ in range(count)]
    algorithms = len(rows[0])
    if len(rows) > 1 and _arrangement_count(rows[1]) * algorithms > EXACT_WORK:
        return None  # before the arrangements of every row are counted
    counts, repeats = zip(
        *((min(_arrangement_count(row), EXACT_WORK), n) for row, n in patterns), strict=True
    )
    branches = np.repeat(counts, repeats)
    states, work = np.array(rows[:1]), 0
    weights: Floats = np.ones(1)
    for done in range(1, len(rows)):
        # The states grow almost as rows^(k-1). A low estimate of that gives up on a hopeless table early.
        growth = (np.arange(done, len(rows)) / done) ** min(0.6 * (algorithms - 1), 3)
        if work + len(states) * (branches[done:] @ growth) + branches[done] * algorithms > EXACT_WORK:
            return None
        if done == 1 or rows[done] != rows[done - 1]:
            orders = _arrangements(rows[done])
        work += len(states) * len(orders) * max(1, algorithms // 5)
        sums = (states[:, None] + orders).reshape(-1, algorithms)
        states, weights = _merged(sums, np.repeat(weights / len(orders), len(orders)))
    spreads, inverse = np.unique((states**2).sum(axis=1), return_inverse=True)
    return NullDistribution(spreads, np.asarray(np.bincount(inverse, weights), float))


@lru_cache(maxsize=128)
def sampled_null(patterns: Patterns) -> NullDistribution:
    """Seeded Monte Carlo. The observed table counts as one more draw, so the p-value is valid and not 0."""
    rng = np.random.default_rng(SEED)
    sums = np.zeros((MONTE_CARLO_DRAWS, len(patterns[0][0])), int)
    for row, count in patterns:
        for _ in range(count):
            sums += rng.permuted(np.broadcast_to(row, sums.shape), axis=1)
    draws = np.append((sums**2).sum(axis=1), np.iinfo(np.int64).max)
    spreads, counts = np.unique(draws, return_counts=True)
    return NullDistribution(spreads, counts / len(draws))
