"""Maximum mean discrepancy: the distance between two samples' kernel mean embeddings."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.checks import (
    Array,
    as_points,
    as_samples,
    as_vector,
    as_weights,
    check_count,
    check_number,
    column_names,
    in_column_order,
    in_row_order,
)
from lecture_core.kernels import Kernel
from lecture_core.summaries import summarised

__all__ = [
    "PermutationTest",
    "mean_embedding",
    "mmd",
    "mmd_squared",
    "normal_mmd_squared",
    "permutation_test",
    "shuffled_mmd_squared",
    "squared_norm",
    "witness",
]

_BLOCK_ENTRIES = 2_000_000  # kernel values held in memory at once
_ROUNDING = 1e-15  # the relative error of an average of kernel values


def mean_embedding(
    x: ArrayLike, sample: ArrayLike, kernel: Kernel, weights: ArrayLike | None = None
) -> Array:
    """μ(x) = (1/n) Σᵢ wᵢ k(x, sampleᵢ), at each point x. The weights are used as given."""
    sample, weights = in_row_order(sample=sample, weights=weights)
    centres = as_points(sample, "sample")
    points = as_points(x, "x", centres.shape[1])
    return _bumps(points, centres, _masses(weights, len(centres)), kernel)


def squared_norm(centres: ArrayLike, heights: ArrayLike, kernel: Kernel) -> float:
    """‖f‖² = αᵀKα in the kernel's Hilbert space, for f = Σᵢ αᵢ k(centreᵢ, ·) with heights α of any sign.

    If the heights are the differences of two laws' masses on a grid, this is their squared MMD.
    """
    points = as_points(centres, "centres")
    alpha = as_vector(heights, "heights", len(points))
    return max(float(alpha @ _bumps(points, points, alpha, kernel)), 0.0)


def mmd_squared(
    source: ArrayLike,
    target: ArrayLike,
    kernel: Kernel,
    *,
    weights: ArrayLike | None = None,
    unbiased: bool = False,
) -> float:
    """‖μ_source − μ_target‖², with optional weights on the source points, used as given.

    The default estimate is the squared distance between the empirical embeddings. It is never
    negative, and is too large on average because it compares each point with itself.
    ``unbiased=True`` leaves those pairs out. That estimate averages zero when the laws agree, so
    it is often negative.

    Gretton, Borgwardt, Rasch, Schölkopf and Smola (2006), A kernel method for the two-sample problem.
    """
    source, weights = in_row_order(source=source, weights=weights)
    source, target = as_samples(source, target)
    if unbiased and min(len(source), len(target)) < 2:
        raise ValueError("The unbiased MMD needs at least two points in each of source and target.")
    source_masses, target_masses = _masses(weights, len(source)), _masses(None, len(target))
    between = float(source_masses @ mean_embedding(source, target, kernel))
    estimate = (
        _within(source, source_masses, kernel, unbiased)
        + _within(target, target_masses, kernel, unbiased)
        - 2 * between
    )
    return estimate if unbiased else max(estimate, 0.0)


def mmd(source: ArrayLike, target: ArrayLike, kernel: Kernel, *, weights: ArrayLike | None = None) -> float:
    """The distance between the empirical embeddings: the root of the biased ``mmd_squared``."""
    return float(np.sqrt(mmd_squared(source, target, kernel, weights=weights)))


def witness(
    x: ArrayLike, source: ArrayLike, target: ArrayLike, kernel: Kernel, *, weights: ArrayLike | None = None
) -> Array:
    """f = (μ_target − μ_source) / MMD at each point x: positive where the target has more mass.

    Of all functions of norm 1, its averages over the two samples differ most, and they differ by the
    MMD. If the embeddings agree to within rounding, no function tells the samples apart and f is 0.

    >>> from lecture_core.kernels import Linear
    >>> witness([-1, 2], source=[0, 1], target=[3, 4], kernel=Linear())
    array([-1.,  2.])
    """
    source, weights = in_row_order(source=source, weights=weights)
    columns = column_names(source)
    source, target = as_samples(source, target)
    points = as_points(in_column_order(x, "x", columns), "x", source.shape[1])
    centres = np.vstack([target, source])
    heights = np.r_[_masses(None, len(target)), -_masses(weights, len(source))]
    squared = squared_norm(centres, heights, kernel)
    if squared <= _ROUNDING * (np.abs(heights) @ kernel.diagonal(centres)):
        return np.zeros(len(points))
    return _bumps(points, centres, heights, kernel) / np.sqrt(squared)


def normal_mmd_squared(
    source_mean: float, source_sd: float, target_mean: float, target_sd: float, *, bandwidth: float
) -> float:
    """The exact squared MMD between two normal laws on the line, under the Gaussian kernel."""
    s1, s0 = (
        check_number(source_sd, "source_sd", at_least=0),
        check_number(target_sd, "target_sd", at_least=0),
    )
    shift = check_number(target_mean, "target_mean") - check_number(source_mean, "source_mean")
    sigma = check_number(bandwidth, "bandwidth", above=0)

    def average_kernel(mean: float, variance: float) -> float:
        """E k(X, X′), where X − X′ has this mean and variance."""
        total = sigma**2 + variance
        return float(sigma / np.sqrt(total) * np.exp(-(mean**2) / (2 * total)))

    within = average_kernel(0, 2 * s0**2) + average_kernel(0, 2 * s1**2)
    return max(within - 2 * average_kernel(shift, s0**2 + s1**2), 0.0)


class PermutationTest(NamedTuple):
    """The unbiased squared MMD, its p-value, and its value after each shuffle of the labels."""

    statistic: float
    p_value: float
    null: Array

    def __repr__(self) -> str:
        return repr(summarised(self))


def permutation_test(
    source: ArrayLike, target: ArrayLike, kernel: Kernel, *, permutations: int = 199, seed: int = 0
) -> PermutationTest:
    """Test whether two samples of independent points share one law, by shuffling which is which.

    The p-value is (1 + shuffles that score at least the statistic) / (1 + permutations). If the laws
    agree, it is at most α with probability at most α, at any sample size. For that to hold, choose
    the kernel without looking at which sample a point is in; the pooled median distance is safe.

    >>> from lecture_core.kernels import Gaussian
    >>> permutation_test(range(30), range(20, 50), Gaussian(5), permutations=99).p_value
    0.01

    Gretton, Borgwardt, Rasch, Schölkopf and Smola (2012), A kernel two-sample test.
    """
    small, large = sorted(as_samples(source, target), key=len)  # the statistic is symmetric
    scores, largest = _score_shuffles(small, large, kernel, permutations, seed, unbiased=True)
    # Ties count against rejection, even where rounding has parted them.
    p_value = np.mean(scores >= scores[0] - 100 * _ROUNDING * largest)
    return PermutationTest(float(scores[0]), float(p_value), scores[1:])


def shuffled_mmd_squared(
    source: ArrayLike,
    target: ArrayLike,
    kernel: Kernel,
    *,
    permutations: int = 199,
    seed: int = 0,
    unbiased: bool = False,
) -> Array:
    """``mmd_squared`` of the real samples, and then after each shuffle of which point is in which.

    The shuffles depend only on the seed and the two sizes. So calls with several kernels score the
    same shuffles, and the largest score of each gives a test that allows for the choice of kernel.
    """
    return _score_shuffles(*as_samples(source, target), kernel, permutations, seed, unbiased)[0]


def _score_shuffles(
    first: Array, second: Array, kernel: Kernel, permutations: int, seed: int, unbiased: bool
) -> tuple[Array, float]:
    """MMD² for each labelling, the real one first, and the size of the largest kernel value in it."""
    m, n = len(first), len(second)
    if unbiased and min(m, n) < 2:
        raise ValueError("The unbiased MMD needs at least two points in each of source and target.")
    generator = np.random.default_rng(check_count(seed, "seed", at_least=0))
    labels = np.tile(np.r_[np.ones(m), np.zeros(n)], (check_count(permutations, "permutations") + 1, 1))
    generator.permuted(labels[1:], axis=1, out=labels[1:])
    if m > n:  # a 1 must mark the smaller sample: sums over the larger lose least by subtraction
        labels, m, n = 1 - labels, n, m

    pooled = np.vstack([first, second])
    within, touching, total, largest = np.zeros(len(labels)), np.zeros(len(labels)), 0.0, 0.0
    for rows in _blocks(m + n, m + n):
        gram = kernel.evaluate(pooled[rows], pooled)
        if unbiased:
            np.fill_diagonal(gram[:, rows], 0)
        sums = gram.sum(axis=1)
        within += np.einsum("pi,pi->p", labels[:, rows], labels @ gram.T)
        touching += labels[:, rows] @ sums
        total, largest = total + sums.sum(), max(largest, gram.max(), -gram.min())
    between = touching - within
    m_pairs, n_pairs = (m * (m - 1), n * (n - 1)) if unbiased else (m * m, n * n)
    scores = within / m_pairs + (total - within - 2 * between) / n_pairs - 2 * between / (m * n)
    return (scores if unbiased else scores.clip(0)), largest


def _blocks(rows: int, columns: int) -> list[slice]:
    step = max(1, _BLOCK_ENTRIES // columns)
    return [slice(start, start + step) for start in range(0, rows, step)]


def _bumps(points: Array, centres: Array, heights: Array, kernel: Kernel) -> Array:
    blocks = _blocks(len(points), len(centres))
    return np.concatenate([kernel.evaluate(points[rows], centres) @ heights for rows in blocks])


def _masses(weights: ArrayLike | None, n: int) -> Array:
    return np.full(n, 1 / n) if weights is None else as_weights(weights, length=n) / n


def _within(sample: Array, masses: Array, kernel: Kernel, unbiased: bool) -> float:
    n = len(sample)
    total = float(masses @ mean_embedding(sample, sample, kernel, n * masses))
    if not unbiased:
        return total
    return (total - float(masses**2 @ kernel.diagonal(sample))) * n / (n - 1)
