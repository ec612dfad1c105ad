"""How large a difference is: the chance of winning on an instance, and the typical margin."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from scipy import special

from stats_core.errors import NotApplicable
from stats_core.ranks import walsh
from stats_core.ranks.rank_sums import EXACT_LIMIT, untied_cdf
from stats_core.ranks.scores import Scores
from stats_core.rates.intervals import Estimate, newcombe, paired_correlation, wilson
from stats_core.result import Comparison, Pair
from stats_core.runs.pairing import paired_table
from stats_core.runs.summaries import Strata, is_binary, overlap
from stats_core.types import Floats, Ints, Progress
from stats_core.view import Sample

# Differences handled at once: enough to spread the cost of a call, and few enough for progress to move.
_BATCH = 10_000

# Pairs, each with the algorithm whose side is taken.
LedPairs: TypeAlias = Sequence[tuple[str, Pair]]


@dataclass(frozen=True)
class Effect:
    """Of one algorithm against another, at confidence 1 - alpha for each pair on its own."""

    win_chance: Estimate  # ties count half
    shift: Estimate  # its value less the other's, in the data's units
    mean_difference: Estimate  # likewise


def of_folds(comparison: Comparison) -> bool:
    """Whether the differences are those of overlapping folds, which are not independent."""
    return comparison.data.run_kind == "folds" and comparison.single_instance


def of_runs(comparison: Comparison, pair: Pair) -> bool:
    """Whether the pair was judged on its runs, so that its mean difference speaks of these instances."""
    if comparison.single_instance:
        return comparison.scores is None and not of_folds(comparison)
    return pair.chance is not None


def batches(comparison: Comparison, led: LedPairs, progress: Progress) -> Iterator[LedPairs]:
    """The pairs, in parts of a size that suits the functions here that take several."""
    size = max(1, _BATCH * len(comparison.algorithms) // len(comparison.data.results.values))
    for start in range(0, len(led), size):
        progress(start / len(led))
        yield led[start : start + size]


def differences(comparison: Comparison, name: str, other: str) -> Floats:
    """name less other in the data's units, on each instance; NaN where either has no result."""
    sample, scores = comparison.data, comparison.scores
    first, second = comparison.column_of[name], comparison.column_of[other]
    if scores is None:
        if not of_folds(comparison):
            raise NotApplicable("Independent runs have no differences to pair up. Their effect size is A12.")
        scores = Scores(paired_table(sample.costs, 0, [first, second]), sample.metric.tolerance)
        first, second = 0, 1
    return sample.sign * scores.differences(first, second)[0] + 0.0


def _columns(comparison: Comparison, led: LedPairs) -> Ints:
    """A row for each pair: the column of the one named, and that of the other."""
    column_of = comparison.column_of
    return np.array([(column_of[name], column_of[pair.other(name)]) for name, pair in led])


def _difference_rows(comparison: Comparison, led: LedPairs) -> Floats:
    """The `differences` of each pair of a comparison that has a table."""
    assert comparison.scores
    return comparison.data.sign * comparison.scores.differences(*_columns(comparison, led).T)[0] + 0.0


def gains(comparison: Comparison, name: str, other: str) -> Floats:
    """By how much name is better than other on each instance."""
    return -comparison.data.sign * differences(comparison, name, other)


def win_chance(pair: Pair, name: str, alpha: float) -> Estimate:
    wins, ties, losses = pair.record(name)
    return wilson(wins + ties / 2, wins + ties + losses, alpha)


def _averages_outside(count: int, alpha: float) -> int:
    """How many Walsh averages the signed-rank test rejects at each end, its own end among them."""
    if count <= EXACT_LIMIT:
        return int(np.searchsorted(untied_cdf(count), alpha / 2, side="right"))
    averages = count * (count + 1) // 2
    return int(averages / 2 + special.ndtri(alpha / 2) * math.sqrt(averages * (2 * count + 1) / 12) + 0.5)


def _hodges_lehmann_rows(rows: Floats, alpha: float) -> list[Estimate]:
    """A row's NaNs are left out."""
    largest = np.where(np.isfinite(rows), np.abs(rows), 0).max(axis=1, initial=0, keepdims=True)
    # Stands in for infinity, so that inf and -inf average to 0.
    huge = 64 * np.minimum(np.where(largest > 0, largest, 1), 1e300)
    halves = np.sort(np.clip(rows, -huge, huge)) / 2  # NaNs come last
    counts = (~np.isnan(rows)).sum(axis=1)
    found = np.empty((len(rows), 3))
    for count in set(counts.tolist()):
        alike, averages = counts == count, count * (count + 1) // 2
        outside = _averages_outside(count, alpha)
        edge = max(outside - 1, 0)
        positions = [(averages - 1) // 2, averages // 2, edge, averages - 1 - edge]
        picked = walsh.averages_at(halves[alike, :count], positions)
        found[alike, 0] = picked[:, :2].sum(axis=1) / 2
        found[alike, 1:] = picked[:, 2:] if outside >= 1 else (-np.inf, np.inf)
    found = np.where(np.abs(found) < huge / 8, found, np.copysign(np.inf, found))
    return [Estimate(*row) for row in found.tolist()]


def hodges_lehmann(values: Floats, alpha: float) -> Estimate:
    """The median Walsh average and its signed-rank interval, which is unbounded if values are too few."""
    return _hodges_lehmann_rows(values[None, :], alpha)[0]


def shifts(comparison: Comparison, led: LedPairs) -> list[Estimate]:
    """The Hodges-Lehmann shift of each one named less the other, in the data's units."""
    alpha = comparison.options.alpha
    if comparison.scores is None:
        return [hodges_lehmann(differences(comparison, name, pair.other(name)), alpha) for name, pair in led]
    return _hodges_lehmann_rows(_difference_rows(comparison, led), alpha)


def improvement(pair: Pair, name: str) -> Estimate | None:
    """The chance that a run of this one beats a run of the other, where the runs were tested."""
    if pair.chance is None or name == pair.a:
        return pair.chance
    return Estimate(1 - pair.chance.value, 1 - pair.chance.high, 1 - pair.chance.low)


def _means(rows: Floats, shared: float, alpha: float) -> list[Estimate]:
    known = ~np.isnan(rows)
    strata = Strata(rows[known], np.nonzero(known)[0], known.sum(axis=1)[None, :], shared)
    return strata.trimmed_mean(np.zeros(len(rows), int), alpha)


def _difference_of_items(items: Floats, alpha: float) -> Estimate:
    """Newcombe's interval for two columns of 0s and 1s, which keeps a width where they never differ."""
    first, second = items[~np.isnan(items).any(axis=1)].astype(int).T
    neither, only_second, only_first, both = np.bincount(2 * first + second, minlength=4).tolist()
    rates = wilson(both + only_first, len(first), alpha), wilson(both + only_second, len(first), alpha)
    return newcombe(*rates, paired_correlation(both, only_first, only_second, neither))


def _difference_of_runs(sample: Sample, columns: list[int], alpha: float) -> Estimate:
    """On the instances that both ran on. The two means' intervals are joined as Newcombe joins rates'."""
    results = sample.results.select(range(len(sample.results.instances)), columns)
    shared = (results.count(~np.isnan(results.values)) > 0).all(axis=1)
    both = replace(sample, results=results.select(np.flatnonzero(shared), [0, 1]))
    first, second = Strata.of(both).mean(alpha)
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    difference = first.value - second.value
    return Estimate(difference, difference - below, difference + above)


def has_binary_results(comparison: Comparison) -> bool:
    return is_binary(comparison.data.results.values)


def _mean_differences_in_table(comparison: Comparison, led: LedPairs) -> list[Estimate]:
    assert comparison.scores
    alpha, columns = comparison.options.alpha, _columns(comparison, led)
    found = _means(_difference_rows(comparison, led), 0, alpha)
    values = {
        column: comparison.data.sign * comparison.scores.values[:, column]
        for column in np.unique(columns).tolist()
    }
    binary = {column for column in values if is_binary(values[column])}
    for row, (first, second) in enumerate(columns.tolist()):
        if first in binary and second in binary:
            found[row] = _difference_of_items(np.column_stack([values[first], values[second]]), alpha)
    return found


def mean_difference(comparison: Comparison, pair: Pair, name: str) -> Estimate:
    """name less the other, in the data's units. It is not finite if either has a failure."""
    sample, alpha, other = comparison.data, comparison.options.alpha, pair.other(name)
    if of_runs(comparison, pair):
        return _difference_of_runs(sample, [comparison.column_of[name], comparison.column_of[other]], alpha)
    if of_folds(comparison):
        return _means(differences(comparison, name, other)[None, :], overlap(sample), alpha)[0]
    return _mean_differences_in_table(comparison, [(name, pair)])[0]


def mean_differences(comparison: Comparison, led: LedPairs) -> list[Estimate]:
    """Those of a plain table are worked out together, which is much faster."""
    if of_folds(comparison) or any(of_runs(comparison, pair) for _, pair in led):
        return [mean_difference(comparison, pair, name) for name, pair in led]
    return _mean_differences_in_table(comparison, led)


def _without_interval(found: Estimate) -> Estimate:
    return Estimate(found.value, math.nan, math.nan)


def effects_of(comparison: Comparison, led: LedPairs) -> list[Effect]:
    chances = [win_chance(pair, name, comparison.options.alpha) for name, pair in led]
    typical = shifts(comparison, led)
    if of_folds(comparison):  # these two intervals need independent differences
        chances, typical = list(map(_without_interval, chances)), list(map(_without_interval, typical))
    return list(map(Effect, chances, typical, mean_differences(comparison, led)))


def effect(comparison: Comparison, pair: Pair, name: str) -> Effect:
    return effects_of(comparison, [(name, pair)])[0]
