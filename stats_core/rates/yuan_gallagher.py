"""Tests A, B and C of Yuan and Gallagher."""

import math
from functools import lru_cache

import numpy as np
from scipy import special

from stats_core import sources
from stats_core.rates.binomial import RATES_AT_ONCE, pmf
from stats_core.rates.records import Counts, RateTest
from stats_core.types import Floats, Ints

_BATCH = 50_000
_FOURIER_FROM = 50  # trials; below this, summing each p-value is as quick
_FOURIER_TAILS = (1e-5, 0.25)  # where its round-off, about 1e-14, cannot matter and the gap is positive
_FADED = 40  # a frequency that has faded to exp(-40) adds nothing


def _likely_counts(trials: Counts, rate: Floats) -> Ints:
    """A row of consecutive counts for each rate, outside which the chance is below 1e-300 (Hoeffding)."""
    most = int(np.max(trials))
    reach = math.ceil(19 * math.sqrt(most))
    if 2 * reach >= most:
        return np.arange(most + 1)[None, :]
    return np.asarray(np.maximum((trials * rate).astype(int) - reach, 0) + np.arange(2 * reach + 2))


def _gap_tail(gap: Ints, n1: Counts, n2: Counts, rate: Floats) -> Floats:
    """P(X n2 - Y n1 >= gap) for binomials at a common rate. Whole numbers, so no tie is lost to round-off."""
    rows = max(1, _BATCH // int(max(np.max(n1), np.max(n2))))
    tails = []
    for start in range(0, len(gap), rows):
        batch = np.s_[start : start + rows, None]
        m1, m2 = (n if isinstance(n, int) else n[batch] for n in (n1, n2))
        x, y = _likely_counts(m1, rate[batch]), _likely_counts(m2, rate[batch])
        chances_x = pmf(x, m1, rate[batch])
        at_most = np.cumsum(chances_x if np.array_equal(m1, m2) else pmf(y, m2, rate[batch]), axis=1)
        largest_y = (x * m2 - gap[batch]) // m1 - y[:, :1]
        allowed = np.take_along_axis(at_most, np.clip(largest_y, 0, y.shape[1] - 1), axis=1)
        tails.append((chances_x * allowed * (largest_y >= 0)).sum(axis=1))
    return np.concatenate(tails)


def a_greater(x1: Ints, n1: Counts, x2: Ints, n2: Counts) -> Floats:
    return _gap_tail(x1 * n2 - x2 * n1, n1, n2, (x1 + x2) / (n1 + n2))


def a_two_sided(x1: Ints, n1: Counts, x2: Ints, n2: Counts) -> Floats:
    gap, rate = np.abs(x1 * n2 - x2 * n1), (x1 + x2) / (n1 + n2)
    upper = _gap_tail(gap, n1, n2, rate)
    return np.where(gap == 0, 1, upper + (upper if np.array_equal(n1, n2) else _gap_tail(gap, n2, n1, rate)))


@lru_cache(maxsize=16)
def _tails_of_frequencies(reach: int) -> Floats:
    """[k, g] is what the k-th value of a characteristic function adds to the chance of a gap of g or more."""
    chances = np.fft.irfft(np.eye(reach + 1))[:, :reach]
    return np.ascontiguousarray(np.cumsum(chances[:, ::-1], axis=1)[:, ::-1])


def _critical_gaps(trials: int, rates: Floats, tail: float) -> Ints:
    """The least X - Y in the tail, from its characteristic function (1 - 2pq (1 - cos t))^n.

    The rates ascend, up to one half.
    """
    reach = 16 * math.ceil(6 * math.sqrt(trials) / 16)  # a wider gap has a chance below 1e-15 (Hoeffding)
    waves, variances = 1 - np.cos(np.linspace(0, math.pi, reach + 1)), 2 * rates * (1 - rates)
    waves = waves[trials * variances[0] * waves < _FADED]
    function = np.exp(trials * np.log(np.maximum(1 - np.outer(variances, waves), 1e-300)))
    return np.asarray((function @ _tails_of_frequencies(reach)[: len(waves)] > tail).sum(axis=1))


def _a_edge(n1: int, n2: int, level: float, two_sided: bool) -> Ints | None:
    """With equal trials, the p-value depends only on the total of successes and the gap."""
    tail = level / 2 if two_sided else level
    if n1 != n2 or n1 < _FOURIER_FROM or not _FOURIER_TAILS[0] <= tail <= _FOURIER_TAILS[1]:
        return None
    batches = np.array_split(np.arange(n1 + 1) / (2 * n1), 1 + n1 // RATES_AT_ONCE)
    gaps = np.concatenate([_critical_gaps(n1, rates, tail) for rates in batches])
    mirrored = np.concatenate([gaps, gaps[-2::-1]])  # for the rates above one half
    return np.asarray((np.arange(2 * n1 + 1) + mirrored + 1) // 2)


def pooled_z(x1: Ints, n1: Counts, x2: Ints, n2: Counts) -> Floats:
    """0 where every trial is alike."""
    successes, trials = x1 + x2, n1 + n2
    variance = successes * (trials - successes) * (n1 * n2 / trials)
    return np.asarray((x1 * n2 - x2 * n1) / np.sqrt(np.maximum(variance, 1e-300)))


def b_greater(x1: Ints, n1: Counts, x2: Ints, n2: Counts) -> Floats:
    return special.ndtr(-pooled_z(x1, n1, x2, n2))


def _log_tail(count: Ints, trials: Counts, log_odds: Floats) -> tuple[Floats, Floats, Floats]:
    """log P(X >= count), and its first and second derivative in the log odds."""
    rate = special.expit(log_odds)
    tail = np.maximum(special.betainc(count, trials - count + 1, rate), 1e-305)
    slope = count * (1 - rate) * pmf(count, trials, rate) / tail
    return np.log(tail), slope, slope * (count - (trials + 1) * rate - slope)


def c_greater(x1: Ints, n1: Counts, x2: Ints, n2: Counts) -> Floats:
    """P(X >= x1) P(Y <= x2) at its maximum over the common rate.

    Its logarithm is concave in the log odds, so Newton's method finds that in a few steps.
    """
    successes, failures = np.maximum(x1, 1), np.maximum(n2 - x2, 1)
    log_odds = special.logit((x1 + x2 + 0.5) / (n1 + n2 + 1))
    for _ in range(60):
        up, down = _log_tail(successes, n1, log_odds), _log_tail(failures, n2, -log_odds)
        slope = up[1] - down[1]
        step = np.clip(slope / np.maximum(-up[2] - down[2], 1e-12), -1, 1)
        settled = (step * slope < 1e-13) | (up[0] + down[0] < -700)
        if settled.all():
            break
        log_odds = np.where(settled, log_odds, log_odds + step)
    # With nothing to reach on one side, a rate of 0 or 1 makes both factors 1.
    return np.where((x1 == 0) | (x2 == n2), 1, np.exp(up[0] + down[0]))


METHODS = (
    RateTest(
        key="a",
        title="test A",
        when="Yuan and Gallagher's proposal. It can exceed alpha, mostly with unequal trial counts.",
        source=sources.YUAN_GALLAGHER,
        greater=a_greater,
        two_sided=a_two_sided,
        edge=_a_edge,
    ),
    RateTest(
        key="b",
        title="test B",
        when="The textbook normal approximation. Its p-value is too small when trials are few.",
        source=sources.YUAN_GALLAGHER,
        greater=b_greater,
    ),
    RateTest(
        key="c",
        title="test C",
        when="Taillard's test. Its p-value is too small, and more so as trials grow: do not rely on it.",
        source=sources.TAILLARD,
        greater=c_greater,
    ),
)
