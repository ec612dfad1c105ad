"""The chance of a set of outcomes when both algorithms have the same rate, and the worst such rate.

Given the total of successes s, the split between the two does not depend on the rate. So a set is summed
up once by its weight on each total, and its chance at any rate is those weights under one binomial.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from stats_core.rates.binomial import LOG_NOTHING, RATES_AT_ONCE, log_chances, log_ways, split_chance
from stats_core.types import Bools, Floats, Ints

_PEAKS = 6
_REACH = 4.5  # a count lies this many times √trials from its mean with a chance below 1e-17 (Hoeffding)


def weights_of(region: Bools) -> Floats:
    n1, n2 = region.shape[0] - 1, region.shape[1] - 1
    x1, x2 = np.nonzero(region)
    first, second, both = map(log_ways, (n1, n2, n1 + n2))
    return np.bincount(x1 + x2, np.exp(first[x1] + second[x2] - both[x1 + x2]), minlength=n1 + n2 + 1).astype(
        float
    )


def weights_beyond(boundary: Ints, n1: int) -> Floats:
    """As `weights_of`, for the outcomes with x1 >= boundary[x2], where the boundary never falls.

    As successes are added one at a time, the weight changes only by what crosses the boundary.
    """
    n2 = len(boundary) - 1

    def arriving(x1: Ints, x2: Ints, last: Ints) -> Floats:
        """By total: the chance of these outcomes, with the last success among those counted in `last`."""
        chances = split_chance(x1, n1, x2, n2) * last / np.maximum(x1 + x2, 1)
        return np.bincount(x1 + x2, chances, minlength=n1 + n2 + 1).astype(float)

    columns = np.flatnonzero(boundary <= n1)
    entering = arriving(boundary[columns], columns, boundary[columns])
    entering[0] = boundary[0] == 0
    rows = np.arange(boundary[0], min(boundary[-1], n1 + 1))
    outside = np.searchsorted(boundary, rows, side="right")
    return np.maximum(np.cumsum(entering - arriving(rows, outside, outside)), 0)


def chance_at(weights: Floats, rates: Floats) -> Floats:
    trials, totals = len(weights) - 1, np.arange(len(weights))
    log_success, log_failure = log_chances(rates[..., None])
    return np.asarray(np.exp(log_ways(trials) + totals * log_success + totals[::-1] * log_failure) @ weights)


def _curve_of(weights: Floats) -> Callable[[Floats], Floats]:
    """As `chance_at`, without the totals that are too far from a rate to matter to the supremum."""
    trials = len(weights) - 1
    reach = math.ceil(_REACH * math.sqrt(trials))
    width = 2 * reach + 1
    if width > trials:
        return partial(chance_at, weights)
    windows = sliding_window_view(log_ways(trials), width)
    nearby, steps = sliding_window_view(weights, width), np.arange(float(width))

    def curve(rates: Floats) -> Floats:
        first = np.clip(np.rint(trials * rates).astype(int) - reach, 0, trials + 1 - width)
        log_success, log_failure = log_chances(rates)
        log_odds = log_success - log_failure
        logs = windows[first]
        logs += (trials * log_failure + first * log_odds)[..., None]
        logs += log_odds[..., None] * steps
        chances = np.exp(np.maximum(logs, LOG_NOTHING, out=logs), out=logs)
        return np.asarray(np.vecdot(chances, nearby[first]))

    return curve


def worst_chance(weights: Floats) -> float:
    """The supremum over the rate: a grid finer than any feature of the curve, then each high peak refined."""
    # On the arcsine scale a binomial has the same width at every rate.
    angles, step = np.linspace(0, math.pi / 2, int(8 * math.sqrt(len(weights))) + 16, retstep=True)
    chance = _curve_of(weights)
    batches = np.array_split(np.sin(angles) ** 2, 1 + len(angles) // RATES_AT_ONCE)
    curve = np.concatenate([chance(rates) for rates in batches])
    worst = float(curve.max())
    left, middle, right = curve[:-2], curve[1:-1], curve[2:]
    peaks = np.flatnonzero((middle >= left) & (middle >= right) & (middle > 0.9 * worst))
    if not len(peaks):
        return worst
    offsets, heights = _vertex(left[peaks], middle[peaks], right[peaks])
    centres = (angles[peaks + 1] + offsets * step)[np.argsort(-heights)[:_PEAKS]]
    for width in (step / 8, step / 100, step / 3000):
        around = chance(np.sin(centres + np.array([[-width], [0], [width]])) ** 2)
        worst = max(worst, float(around.max()))
        centres = centres + width * _vertex(*around)[0]
    return min(worst, 1.0)


def _vertex(left: Floats, middle: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The top of the parabola through three equally spaced points: its offset in steps, and its height."""
    bend = 2 * middle - left - right
    offset = np.clip(np.divide(right - left, 2 * bend, out=np.zeros(len(bend)), where=bend > 0), -8, 8)
    return offset, middle + offset * (right - left) / 4
