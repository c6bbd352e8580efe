"""Choose kernel mean matching's bandwidth and ridge, by scoring its ratio on points left out."""

from collections.abc import Sequence

import numpy as np

from lecture_core.checks import Array
from lecture_core.solvers.kmm.leave_one_out import HeldOut, leave_one_out
from lecture_core.solvers.shared.gram import Kernel, kernel_diagonal, typical_size

_MAX_SOURCE, _MAX_TARGET = 600, 1000  # larger samples are scored on a random subset
_LEAST_RIDGE = 1e-5  # below this, held-out values are mostly rounding error
_FLOOR = 0.1  # added to w inside the logarithm, so that one point where w = 0 cannot veto a fit
_FIRST_CHARGE = 2.0  # extra for the first degree of freedom: it takes evidence to leave equal weights


def ridge_grid(kernel: Kernel, source: Array) -> Array:
    """From hardly any smoothing to nearly equal weights, in units of the kernel's own size."""
    return typical_size(kernel_diagonal(kernel, source)) * np.geomspace(1e-3, 1e4, 22)


def held_out_losses(
    kernels: Sequence[Kernel], ridges: Array, source: Array, target: Array, seed: int
) -> Array:
    """One row a kernel and one column a ridge. Lower is better, and equal weights score 0.

    The fits that are scored have mean weight 1 and no bounds, which gives them a closed form.
    """
    generator = np.random.default_rng(seed)
    subsets = _subset(source, _MAX_SOURCE, generator), _subset(target, _MAX_TARGET, generator)
    ridges = np.maximum(ridges, _LEAST_RIDGE * typical_size(kernel_diagonal(kernels[0], source)))
    ridges *= _ridge_unit(*subsets) / _ridge_unit(source, target)
    return np.array([_loss(leave_one_out(kernel, *subsets, ridges)) for kernel in kernels])


def _subset(points: Array, at_most: int, generator: np.random.Generator) -> Array:
    return points if len(points) <= at_most else generator.choice(points, at_most, replace=False)


def _ridge_unit(source: Array, target: Array) -> float:
    """The penalty is ridge/n, and a good one follows the sampling error of the two mean embeddings."""
    return len(source) * np.sqrt(1 / len(source) + 1 / len(target))


def _loss(held_out: HeldOut) -> Array:
    """A Kullback–Leibler loss, least at the true ratio, plus a charge for each degree of freedom.

    Squared error would let the few largest weights decide. The charge offsets the luck of the
    best among many rough fits, and keeps the weights near 1 when nothing has shifted.
    """
    mean_weight = np.maximum(held_out.fitted, 0).mean(axis=0)
    at_source = np.maximum(held_out.source, 0) / mean_weight
    # Far from the source w can grow unchecked, yet no weight comes of it, so it earns no credit.
    at_target = np.clip(held_out.target, 0, held_out.fitted.max(axis=0)) / mean_weight

    def mean_log(values: Array) -> Array:
        return np.log((values + _FLOOR) / (1 + _FLOOR)).mean(axis=0)

    divergence = at_source.mean(axis=0) - 1 - _FLOOR * mean_log(at_source) - mean_log(at_target)
    charge = held_out.degrees_of_freedom / 2 + _FIRST_CHARGE * np.minimum(held_out.degrees_of_freedom, 1)
    return divergence + charge * (1 / len(at_source) + 1 / len(at_target))
