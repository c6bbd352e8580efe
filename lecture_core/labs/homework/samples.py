"""A student's own sample for a Build it task."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from statistics import NormalDist

import numpy as np

from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.mmd import mmd_squared
from lecture_core.progress import checkpoint
from lecture_core.ratio import kmm_weights
from lecture_core.teaching.builds import N_SOURCE, N_TARGET, SOLVER_GAP, Build
from lecture_core.teaching.stable_random import StableRandom

#: The lessons' source and target. NumPy does not draw them, since its streams may change between versions.
_SOURCE, _TARGET = NormalDist(0.5, 0.5), NormalDist(0, 0.3)
_MOST_DRAWS = 2000
#: Beyond this, a weight depends on where a solver stops.
_LARGEST_WEIGHT = 20
#: In the lesson, a student whose solver stopped early is told so and tries again. Here there is no second
#: try.
_KMM_GAP = 2.5 * SOLVER_GAP
#: Its last digit rules out a tie, since points have three decimals.
_SPARSE = 0.07001


@lru_cache(maxsize=2048)
def own_build(build: Build, seed: str) -> Build:
    """The task on the first sample of this seed that tells a right solution from the usual mistakes."""
    random = StableRandom(f"sample {seed}")
    is_clear = _is_clear
    if build.function is kmm_weights:
        build, is_clear = replace(build, solver_gap=_KMM_GAP), _tells_bandwidths_apart

    def points(distribution: NormalDist, count: int) -> Array:
        shares = [max(random.random(), 1e-16) for _ in range(count)]
        return np.array([[round(distribution.inv_cdf(share), 3) + 0.0] for share in shares])

    for _ in range(_MOST_DRAWS):
        checkpoint()
        if is_clear(own := build.on((points(_SOURCE, N_SOURCE), points(_TARGET, N_TARGET)))):
            return own
    raise ValueError("No sample tells this task's slips from its solution.")


def _is_clear(build: Build) -> bool:
    right = build.weights
    if right.max() > _LARGEST_WEIGHT:
        return False
    if shortfall := build.shortfall:
        passes = not shortfall(right.round(2), build)
        return passes and all(shortfall(wrong, build) for wrong in _mistakes(build))
    # Twice the judge's tolerance, so that rounding cannot bring a mistake within it.
    mistakes = (*_mistakes(build), right / right.mean())
    return not any(np.allclose(wrong, right, rtol=0.01, atol=0.024) for wrong in mistakes)


def _tells_bandwidths_apart(build: Build) -> bool:
    """KMM's minimum is so flat that, on most samples, a mistyped kernel comes as near to it as a solver
    must."""
    # It is mostly so unless the source is sparse around the target, and that is quick to see without solving.
    source, target = build.points
    if np.sort(source[:, 0])[: N_SOURCE // 4].mean() - target.mean() < _SPARSE:
        return False
    right = build.arguments["bandwidth"]
    left = partial(mmd_squared, *build.points, Gaussian(right))
    least = left(weights=build.weights)
    enough = least + 1.2 * build.solver_gap * (left() - least)
    mistyped = right / 2**0.5, right**0.5, right * 2**0.5
    return all(left(weights=build.using(bandwidth=each).weights) > enough for each in mistyped)


def _mistakes(build: Build) -> Iterator[Array]:
    yield np.ones(N_SOURCE)
    for slip in build.slips.values():
        if callable(slip):
            yield slip(*build.points)
        else:
            yield build.function(*build.points, **{**build.arguments, **slip})
