"""What the least-squares methods need of their bumps, a block of rows at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecture_core.checks import Array
from lecture_core.solvers.shared.bumps import bumps, in_blocks, squared_distances
from lecture_core.solvers.shared.gram import Indices
from lecture_core.solvers.shared.logistic import weighted_gram


class LeftOut(NamedTuple):
    """The estimate at points that it was not fitted to: one row a point and one column a penalty."""

    source: Array
    target: Array
    degrees_of_freedom: Array


def bump_moments(x: Array, masses: Array, centres: Array, bandwidth: float, order: int) -> Array:
    """The mean over the rows of φ (``order`` 1), or of φφᵀ (2). The masses average 1."""
    total = np.zeros((len(centres),) * order)
    for block, weights in zip(in_blocks(x), in_blocks(masses), strict=True):
        phi = bumps(squared_distances(block, centres), bandwidth)
        total += weights @ phi if order == 1 else weighted_gram(phi, weights)
    return total / len(x)


def bumps_to_leave_out(
    source: Array, target: Array, centres: Array, bandwidths: Array
) -> Iterator[tuple[Array, Array, tuple[Indices, Indices]]]:
    """For each bandwidth: φ at each sample, and the target rows paired with the bumps centred on them.

    No new point has a bump centred on it, so a point that is left out takes its own bump along.
    """
    to_source, to_target = (squared_distances(x, centres) for x in (source, target))
    on_centre = to_target == 0
    rows, columns = np.nonzero(on_centre & (on_centre.sum(axis=0) == 1))
    for bandwidth in bandwidths:
        yield bumps(to_source, bandwidth), bumps(to_target, bandwidth), (rows, columns)
