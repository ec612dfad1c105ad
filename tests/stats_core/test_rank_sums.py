from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from stats_core.ranks import rank_sums
from stats_core.ranks.scores import Scores
from stats_core.ranks.signed_rank import SignedRanks

BITS = 208  # room for any count of subsets of 200 ranks


def exact_tail(doubled, most):
    """In whole numbers: the counts are the digits of one very long integer."""
    counts, kept = 1, (1 << BITS * (most + 1)) - 1
    for rank in doubled:
        counts = (counts + (counts << BITS * rank)) & kept
    return Fraction(counts % ((1 << BITS) - 1), 2 ** len(doubled))


def tied_ranks(count, distinct, seed):
    values = np.random.default_rng(seed).integers(distinct, size=count)
    return np.sort(2 * stats.rankdata(values)).astype(int)


@pytest.mark.parametrize("count", [100, 150, 200])
@pytest.mark.parametrize("distinct", [2, 8, 40, 150, 5000])
def test_tails_of_many_ranks_match_whole_number_arithmetic(count, distinct):
    doubled = tied_ranks(count, distinct, count + distinct)
    most = (doubled.sum() * np.array([0, 0.01, 0.06, 0.12, 0.2, 0.3, 0.43, 0.5, 0.8])).astype(int)
    padded = np.tile(np.append([0, 0, 0], doubled), (len(most), 1))
    expected = [float(exact_tail(doubled.tolist(), each)) for each in most.tolist()]
    assert rank_sums.tails(padded, most) == pytest.approx(expected, rel=1e-11, abs=0)


def test_the_integral_is_used_for_light_ties_and_refused_for_heavy_ones():
    rows = np.array([tied_ranks(200, distinct, 0) for distinct in (5000, 150, 3)])
    refused = np.isnan(rank_sums._integrated_tails(rows, np.full(3, 15_000)))
    assert refused.tolist() == [False, False, True]


@pytest.mark.parametrize("scales", [1, 12])
def test_signed_ranks_of_decimals_are_those_of_the_whole_numbers_behind_them(scales):
    """On one scale a plain sort settles the ties. On many, each instance's own round-off does."""
    rng = np.random.default_rng(scales)
    whole = rng.integers(400, 460, (300, 6)) + 10 ** rng.integers(scales, size=(300, 1))
    whole = np.where(rng.random(whole.shape) < 0.1, np.nan, whole)
    first, second = np.triu_indices(6, 1)
    found = SignedRanks.of(*Scores(whole / 1000).differences(first, second))
    for row, gaps in enumerate((whole[:, first] - whole[:, second]).T):
        kept = gaps[np.abs(gaps) > 0]
        ranks = stats.rankdata(np.abs(kept))
        assert found.doubled[row].tolist() == [0] * (300 - len(kept)) + sorted(2 * ranks)
        assert found.lead[row] == -ranks @ np.sign(kept)
