"""Shifts on [0, 1] from the left to the right, with noise of standard deviation 1.

Each ``curve`` lies in the ``Brownian`` kernel's space: "cosine" is cos 2πx − 1, "swell" is x sin 4πx,
and "wiggle" is sin 12πx on the left half and 0 on the right.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from lecture_core.checks import Array, check_choice, check_number
from lecture_core.scenarios import Bounded, Law, Normal, Scenario, Uniform

_CURVES: Mapping[str, Callable[[Array], Array]] = {
    "cosine": lambda x: np.cos(2 * np.pi * x[..., 0]) - 1,
    "swell": lambda x: x[..., 0] * np.sin(4 * np.pi * x[..., 0]),
    "wiggle": lambda x: np.sin(12 * np.pi * np.minimum(x[..., 0], 0.5)),
}


def halves(bound: float = 5.0, curve: str = "cosine") -> Scenario:
    """The ratio is 1/B on the left half and B = ``bound`` on the right, as in Wang (2023).

    The source has a share B/(B + 1) of its mass on the left, and the target as much on the right.
    """
    check_number(bound, "bound", at_least=1)
    source = Bounded(lambda x: np.where(x < 0.5, bound, 1.0), pieces=2)
    target = Bounded(lambda x: np.where(x < 0.5, 1.0, bound), pieces=2)
    return _problem(Scenario, source, target, curve)


def ramps(curve: str = "cosine") -> Scenario:
    """Source density 3(1 − x)², target density 3x². The ratio has no bound, and infinite variance."""
    return _problem(_HeavyTailed, _Ramp(rising=False), _Ramp(rising=True), curve)


def thinning(shift: float = 1.5, curve: str = "cosine") -> Scenario:
    """A uniform target, and a source that thins out towards 1. The ratio has no bound, but E w² = exp(δ²).

    x = Φ(z), where z is N(0, 1) in the target and N(−δ, 1) in the source, and δ is ``shift``.
    """
    check_number(shift, "shift", above=0, at_most=3)  # beyond it, source points crowd into 0
    return _problem(_LogNormalRatio, _Thinning(shift=shift), Uniform(), curve)


def _problem(kind: type[Scenario], source: Law, target: Law, curve: str) -> Scenario:
    check_choice(curve, "curve", _CURVES)
    frame = (-4, 2) if curve == "cosine" else (-3, 3)
    return kind((source,), (target,), _CURVES[curve], noise=1.0, x_range=(0, 1), y_range=frame)


class _HeavyTailed(Scenario):
    @cached_property
    def ratio_second_moment(self) -> float:
        return np.inf  # quadrature would give the divergent integral a finite value


class _LogNormalRatio(Scenario):
    """w is log-normal under the source. Quadrature would miss part of its spike at 1."""

    source: tuple["_Thinning"]

    @cached_property
    def ratio_second_moment(self) -> float:
        return float(np.exp(self.source[0].shift ** 2))


@dataclass(frozen=True)
class _Thinning(Uniform):
    shift: float = 1.0

    def log_density(self, x: Array) -> Array:
        inside = -self.shift * ndtri(np.clip(x, 0, 1)) - self.shift**2 / 2
        return np.where((x >= 0) & (x <= 1), inside, -np.inf)

    def quantile(self, u: Array) -> Array:
        return ndtr(ndtri(u) - self.shift)

    def quadrature(self, panels: int = 64) -> tuple[Array, Array]:
        nodes, masses = Normal(-self.shift).quadrature(panels)  # in z, where the density has no pole
        return ndtr(nodes).clip(max=1 - 1e-16), masses


@dataclass(frozen=True)
class _Ramp(Uniform):
    rising: bool = True

    def log_density(self, x: Array) -> Array:
        with np.errstate(divide="ignore"):
            return super().log_density(x) + np.log(3 * (x if self.rising else 1 - x) ** 2)

    def quantile(self, u: Array) -> Array:
        return np.cbrt(u) if self.rising else 1 - np.cbrt(1 - u)
