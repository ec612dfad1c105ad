"""Wilcoxon's signed-rank test for many pairs at once.

SciPy's is not exact with ties above 13 pairs and gives 0 in the far tail, so the distribution is ours.
Zero differences are dropped. Ranks are doubled, which makes them whole numbers.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from stats_core import sources
from stats_core.ranks.rank_sums import EXACT_LIMIT, tails, untied_cdf
from stats_core.ranks.records import PairResults, PairTest
from stats_core.ranks.scores import Scores, sorted_doubled_ranks
from stats_core.types import Floats, Ints


@dataclass(frozen=True)
class SignedRanks:
    """A row for each pair, in order of size. Dropped differences have rank 0."""

    doubled: Ints
    counts: Ints
    smaller_sum: Ints
    lead: Floats

    @classmethod
    def of(cls, differences: Floats, noise: Floats) -> "SignedRanks":
        sizes = np.fmax(np.abs(differences), 0)  # a gap counts as a zero, and is dropped like one
        pairs, length = sizes.shape
        order = np.argsort(sizes, axis=1) + length * np.arange(pairs)[:, None]
        ordered = sizes.take(order)
        counted = ordered > 0
        counts = counted.sum(axis=1)
        ranks = sorted_doubled_ranks(np.where(counted, ordered, -np.inf), noise.take(order))
        doubled = (ranks - 2 * (length - counts).astype(np.int32)[:, None]) * counted
        for_first = (doubled * (differences < 0).take(order)).sum(axis=1)
        for_second = counts * (counts + 1) - for_first
        return cls(doubled, counts, np.minimum(for_first, for_second), (for_first - for_second) / 2)

    def tie_shift(self, rows: Ints) -> Ints:
        """The most by which ties can move a doubled rank sum from its value with the ranks 1, 2, 3, ..."""
        length = self.doubled.shape[1]
        untied = 2 * np.maximum(np.arange(1, length + 1) - (length - self.counts[rows])[:, None], 0)
        return np.asarray(np.abs(self.doubled[rows] - untied).sum(axis=1) // 2)

    def normal_tail(self, rows: Ints, lead: Floats) -> Floats:
        """The chance of at least this lead in each of the rows, for large samples."""
        ranks = self.doubled[rows].astype(float)
        # Half the smallest rank corrects for continuity, also when most differences tie.
        smallest = ranks[np.arange(len(rows)), -self.counts[rows]]
        distance = 2 * lead - smallest
        return np.asarray(special.ndtr(-distance / np.sqrt(np.einsum("ij,ij->i", ranks, ranks))))

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        """Bounds on the p-values from the untied distribution, which meet if nothing ties; and the leads."""
        low, high = np.ones((2, len(self.counts)))
        large = np.flatnonzero(self.counts > EXACT_LIMIT)
        low[large] = high[large] = np.minimum(2 * self.normal_tail(large, np.abs(self.lead[large])), 1)
        for count in np.unique(self.counts[self.counts <= EXACT_LIMIT]).tolist():
            rows = np.flatnonzero(self.counts == count)
            cdf, shift = untied_cdf(count), self.tie_shift(rows)
            for bound, doubled_sum in (
                (low, self.smaller_sum[rows] - shift),
                (high, self.smaller_sum[rows] + shift),
            ):
                bound[rows] = np.minimum(2 * cdf.take(doubled_sum // 2, mode="clip"), 1)
        return low, high, self.lead

    def test(self) -> PairResults:
        low, pvalues, _ = self.bounds()
        tied = np.flatnonzero(low < pvalues)
        pvalues[tied] = np.minimum(2 * tails(self.doubled[tied], self.smaller_sum[tied]), 1)
        return PairResults(pvalues, self.lead, self.counts <= EXACT_LIMIT)

    def first_better(self) -> PairResults:
        exact, pvalues = self.counts <= EXACT_LIMIT, np.ones(len(self.counts))
        large = np.flatnonzero(~exact)
        pvalues[large] = self.normal_tail(large, self.lead[large])
        for_second = self.counts * (self.counts + 1) // 2 - self.lead
        small = np.flatnonzero(exact & (self.counts > 0))
        pvalues[small] = np.minimum(tails(self.doubled[small], for_second[small].astype(int)), 1)
        return PairResults(pvalues, self.lead, exact)


def _plain(scores: Scores, first: Ints, second: Ints) -> SignedRanks:
    return SignedRanks.of(*scores.differences(first, second))


def relative_differences(scores: Scores, first: Ints | int, second: Ints | int) -> Floats:
    """(x - y) / (|x| + |y|) on each instance. A failure against a result is as far apart as can be: ±1."""
    differences, _ = scores.differences(first, second)
    columns = scores.values.T
    # Halved, so that the sum cannot overflow.
    sizes = np.abs(columns[first]) / 2 + np.abs(columns[second]) / 2
    with np.errstate(invalid="ignore", divide="ignore"):
        relative = differences / 2 / sizes
    return np.where(np.isfinite(relative), relative, np.sign(differences))


def _relative(scores: Scores, first: Ints, second: Ints) -> SignedRanks:
    relative = relative_differences(scores, first, second)
    return SignedRanks.of(relative, np.full(relative.shape, 2 * np.finfo(float).eps))


METHODS = (
    PairTest(
        key="wilcoxon",
        title="Wilcoxon signed-rank test",
        when="The default: exact, and each pair is judged on its own results alone.",
        source=sources.WILCOXON,
        run=lambda *pairs: _plain(*pairs).test(),
        first_better=lambda *pairs: _plain(*pairs).first_better(),
        bounds=lambda *pairs: _plain(*pairs).bounds(),
        weighs_by_scale=True,
    ),
    PairTest(
        key="wilcoxon-relative",
        title="Wilcoxon signed-rank test on relative differences",
        when="When instances differ in scale: ranks (x - y) / (|x| + |y|).",
        source=sources.WILCOXON,
        run=lambda *pairs: _relative(*pairs).test(),
        first_better=lambda *pairs: _relative(*pairs).first_better(),
        bounds=lambda *pairs: _relative(*pairs).bounds(),
    ),
)
