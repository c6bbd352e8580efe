"""Summaries of the ratio w of two laws on the line, where the source covers the target.

Two normal laws have closed forms, which also tell when the answer is infinite. For mixtures of normal laws
the tails tell that, and a grid that reaches them gives the rest.
"""

import numpy as np
from scipy.special import logsumexp

from lecture_core.checks import Array
from lecture_core.scenarios.laws import Law, Normal, NormalMixture


def log_bound(source: Law, target: Law) -> float:
    """log sup w."""
    if source == target:
        return 0.0
    if isinstance(source, Normal) and isinstance(target, Normal):
        if target.sd >= source.sd:
            return np.inf
        room = source.sd**2 - target.sd**2
        return np.log(source.sd / target.sd) + (target.mean - source.mean) ** 2 / (2 * room)
    grid = _reach(source, target, 1) if _parts(source) and _parts(target) else target.panels(16384)
    if grid is None:
        return np.inf
    return float(np.max(target.log_density(grid) - source.log_density(grid)))


def log_second_moment(source: Law, target: Law) -> float:
    """log E w² under the source, which is log E w under the target."""
    if isinstance(source, Normal) and isinstance(target, Normal):
        room = 2 * source.sd**2 - target.sd**2
        if room <= 1e-12 * source.sd**2:
            return np.inf
        return np.log(source.sd**2 / (target.sd * np.sqrt(room))) + (target.mean - source.mean) ** 2 / room
    if _parts(source) and _parts(target):
        if (grid := _reach(source, target, 2)) is None:
            return np.inf
        nodes, widths = np.r_[grid[:-1], (grid[:-1] + grid[1:]) / 2, grid[1:]], np.diff(grid)
        simpson = np.r_[widths, 4 * widths, widths] / 6
        return float(logsumexp(2 * target.log_density(nodes) - source.log_density(nodes), b=simpson))
    nodes, masses = target.quadrature()
    return float(np.log(masses @ np.exp(target.log_density(nodes) - source.log_density(nodes))))


def kl_divergence(source: Law, target: Law) -> float:
    """KL(target ‖ source) = E log w under the target."""
    nodes, masses = target.quadrature()
    return float(masses @ (target.log_density(nodes) - source.log_density(nodes)))


def _parts(law: Law) -> tuple[Normal, ...]:
    return (law,) if isinstance(law, Normal) else law.components if isinstance(law, NormalMixture) else ()


def _reach(source: Law, target: Law, power: int) -> Array | None:
    """A grid that covers f₀ᵖ/f₁ for p = ``power``, or None if a tail of that function grows.

    Far out, the source's widest components are all that counts of it. Against one of them, each of the
    target's gives exp(−ax²/2 + bx), which may peak a long way from either law.
    """
    widest = max(part.sd for part in _parts(source))
    means = np.array([part.mean for part in _parts(source) if part.sd == widest])
    ends = np.concatenate([source.panels(1), target.panels(1)])
    pieces = [np.linspace(ends.min(), ends.max(), 4097)]
    for part in _parts(target):
        a, b = power / part.sd**2 - 1 / widest**2, power * part.mean / part.sd**2 - means / widest**2
        if a * widest**2 > 1e-12:
            pieces += [peak + np.linspace(-9, 9, 513) / np.sqrt(a) for peak in (b.min() / a, b.max() / a)]
        elif a * widest**2 < -1e-12 or b.min() > 0 or b.max() < 0 or (power > 1 and 0 in (b.min(), b.max())):
            return None
    return np.unique(np.concatenate(pieces))
