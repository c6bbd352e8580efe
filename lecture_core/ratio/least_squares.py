"""What the least-squares methods (§3.4.7) share: their loss, their tuning and the χ² estimate.

Half the mean squared error of a function g, under the source, is

    ½ E₁(g − w)² = ½ E₁g² − E₀g + ½ E₁w²,

with E₁ a mean over the source and E₀ over the target. The last term does not depend on g, and the
first two can be estimated from the samples. At g = w they add up to −(1 + χ²)/2.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lecture_core.checks import Array, check_choice, check_count, check_number
from lecture_core.ratio.survey import Survey
from lecture_core.ratio.tuning import Grid, bandwidth_grid
from lecture_core.solvers.shared.least_squares import LeftOut

#: The bandwidths that tuning tries, in units of the median distance between points.
WIDTHS = (0.125, 0.18, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
_BOUNDED_SHARE = 0.25  # the bounded criterion scores a relative ratio that cannot pass 1/0.25


def squared_loss(
    at_source: Array, at_target: Array, relative: float = 0.0, survey: Survey | None = None
) -> Array:
    """½ E₁g² − E₀g, from g's values with one row a point. ``relative`` mixes E₀ into that E₁."""
    over_source = partial(np.average, axis=0, weights=survey and survey.source)
    over_target = partial(np.average, axis=0, weights=survey and survey.target)
    squares = (1 - relative) * over_source(at_source**2) + relative * over_target(at_target**2)
    return squares / 2 - over_target(at_target)


def bounded_loss(at_source: Array, at_target: Array, relative: float = 0.0) -> Array:
    """The squared loss of the relative ratio that g ≥ 0 implies. It too is least at the true ratio.

    The plain loss pays without limit for a large g at a target point. A rough fit that blows up where
    the source has no data can therefore win by luck. Here no single point can decide.
    """
    share = max(relative, _BOUNDED_SHARE)
    further = (share - relative) / (1 - relative)
    at_source, at_target = (g / (further * g + 1 - further) for g in (at_source, at_target))
    return squared_loss(at_source, at_target, share)


def chi_squared(at_source: Array, at_target: Array, survey: Survey, relative: float = 0.0) -> float:
    """Beyond the source sample nothing holds the estimate down, so it is capped at the largest weight."""
    weights = np.maximum(at_source, 0)
    return float(-2 * squared_loss(weights, np.clip(at_target, 0, weights.max()), relative, survey) - 1)


def grids(
    bandwidth: float | None, penalties: Sequence[float], source: Array, target: Array
) -> dict[str, Grid]:
    widths = bandwidth_grid(WIDTHS, bandwidth, source, target).values
    return {
        "bandwidth": Grid(widths, float(np.median(widths))),
        "penalty": Grid(np.array(penalties), float(np.median(penalties))),
    }


def shuffled(source: Array, target: Array, at_most: int, seed: int) -> tuple[Array, Array]:
    generator = np.random.default_rng(seed)
    return source[generator.permutation(len(source))[:at_most]], target[
        generator.permutation(len(target))[:at_most]
    ]


def left_out_loss(left_out: LeftOut, criterion: str, relative: float = 0.0) -> Array:
    at_source, at_target = np.maximum(left_out.source, 0), np.maximum(left_out.target, 0)
    if criterion == "squared":
        return squared_loss(at_source, at_target, relative)
    # The best of many flexible fits is partly lucky. A small charge keeps w near 1 if nothing shifted.
    freedom = np.maximum(left_out.degrees_of_freedom, 1)  # a constant needs one
    charge = 2 * np.log1p(freedom) * (1 / len(at_source) + 1 / len(at_target))
    return bounded_loss(at_source, at_target, relative) + charge


def check_arguments(method: Any, least_penalty: float) -> None:
    """Those that all three methods have."""
    check_choice(method.criterion, "criterion", ("bounded", "squared"))
    check_choice(method.solver, "solver", ("auto", "cvxpy"))
    check_count(method.random_state, "random_state", at_least=0)
    if method.bandwidth is not None:
        check_number(method.bandwidth, "bandwidth", at_least=1e-150, at_most=1e150)  # it gets squared
    if method.penalty is not None:
        check_number(method.penalty, "penalty", at_least=least_penalty)
