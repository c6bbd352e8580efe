"""The fast routes to kernel mean matching's weights, tried in turn until one proves its answer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lecture_core.checks import Array
from lecture_core.solvers.kmm.active_set import active_set
from lecture_core.solvers.kmm.interior_point import interior_point
from lecture_core.solvers.kmm.programme import Programme
from lecture_core.solvers.shared.gram import DenseGram


def solve_fast(programme: Programme) -> tuple[Array, str] | None:
    """Feasible weights within the programme's tolerance of the optimum, and their route. None if none is."""
    for route, candidate in _candidates(programme):
        if candidate is not None and np.isfinite(candidate).all():
            weights = programme.project(candidate)
            if programme.is_solved_by(weights):
                return weights, route
    return None


def sharpen(programme: Programme, weights: Array) -> Array:
    """Turn nearly optimal weights into exact ones, where a ridge makes them unique."""
    if programme.ridge == 0:
        return weights
    curvature = programme.scale + programme.ridge
    exact = active_set(programme, programme.project(weights - programme.gradient(weights) / curvature))
    if exact is None or not np.isfinite(exact).all():
        return weights
    return min(programme.project(exact), weights, key=programme.gap)


def _candidates(programme: Programme) -> Iterator[tuple[str, Array | None]]:
    equal = programme.project(np.ones(programme.size))
    no_choice = programme.size * programme.ceiling <= programme.totals[0] * (1 + 1e-12)
    if no_choice or programme.gap(equal) <= 1e-5 * programme.tolerance:
        yield "equal weights", equal
    # With neither a ridge nor full rank, the systems that pivoting solves are singular.
    if programme.ridge > 0 or isinstance(programme.gram, DenseGram):
        yield "active set", active_set(programme, _first_guess(programme))
    weights = interior_point(programme)
    yield "interior point", None if weights is None else sharpen(programme, weights)


def _first_guess(programme: Programme) -> Array:
    """Every weight free, unless solves are so costly that it pays to guess which weights end at zero."""
    guess = np.full(programme.size, programme.ceiling / 2)
    if programme.ridge > 0 and programme.size > 1000 and isinstance(programme.gram, DenseGram):
        rough = active_set(replace(programme, gram=programme.gram.sketch(300)), guess)
        return guess if rough is None else rough
    if programme.ridge == 0 and programme.size > 300 and programme.ceiling > 4:
        surplus = programme.gradient(np.ones(programme.size))
        guess[np.argsort(surplus)[programme.size // 2 :]] = 0
    return guess
