"""Laws on the line. Each has a density, a quantile function for drawing, and a quadrature rule."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri, roots_legendre

from lecture_core.checks import Array, check_number

_TAIL = 9.0  # standard deviations beyond which a normal law has no mass worth counting
_RULE = roots_legendre(8)


class Law(ABC):
    """A law on the real line."""

    @abstractmethod
    def log_density(self, x: Array) -> Array:
        """−∞ outside the support."""

    @abstractmethod
    def quantile(self, u: Array) -> Array:
        """The inverse distribution function. It turns fixed uniform numbers into a sample."""

    @abstractmethod
    def panels(self, count: int) -> Array:
        """Edges of about ``count`` intervals that hold the mass, the density smooth on each."""

    @property
    def support(self) -> tuple[float, float]:
        return -np.inf, np.inf

    def density(self, x: Array) -> Array:
        return np.exp(self.log_density(x))

    def quadrature(self, panels: int = 64) -> tuple[Array, Array]:
        """Nodes and masses such that E g(X) ≈ Σ mass · g(node), by Gauss–Legendre on each panel."""
        nodes, lengths = _gauss_legendre(self.panels(panels))
        return nodes.ravel(), (lengths * self.density(nodes)).ravel()


def _gauss_legendre(edges: Array) -> tuple[Array, Array]:
    roots, weights = _RULE
    half = np.diff(edges)[:, None] / 2
    return edges[:-1, None] + half * (1 + roots), half * weights


@dataclass(frozen=True)
class Normal(Law):
    mean: float = 0.0
    sd: float = 1.0

    def __post_init__(self) -> None:
        check_number(self.mean, "mean")
        check_number(self.sd, "sd", above=0)

    def log_density(self, x: Array) -> Array:
        return -0.5 * ((x - self.mean) / self.sd) ** 2 - np.log(self.sd * np.sqrt(2 * np.pi))

    def quantile(self, u: Array) -> Array:
        return self.mean + self.sd * ndtri(u)

    def panels(self, count: int) -> Array:
        return self.mean + self.sd * np.linspace(-_TAIL, _TAIL, count + 1)


@dataclass(frozen=True)
class NormalMixture(Law):
    """An equal mixture of normal laws."""

    components: tuple[Normal, ...]

    def log_density(self, x: Array) -> Array:
        logs = [component.log_density(x) for component in self.components]
        return np.logaddexp.reduce(logs) - np.log(len(logs))

    def quantile(self, u: Array) -> Array:
        return np.interp(u, *self._cumulative)

    @cached_property
    def _cumulative(self) -> tuple[Array, Array]:
        grid = self.panels(8192)
        return np.mean([ndtr((grid - part.mean) / part.sd) for part in self.components], axis=0), grid

    def panels(self, count: int) -> Array:
        ends = np.concatenate([component.panels(1) for component in self.components])
        return np.linspace(ends.min(), ends.max(), count + 1)


@dataclass(frozen=True)
class Uniform(Law):
    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        check_number(self.high, "high", above=check_number(self.low, "low"))

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    def log_density(self, x: Array) -> Array:
        return np.where((self.low <= x) & (x <= self.high), -np.log(self.high - self.low), -np.inf)

    def quantile(self, u: Array) -> Array:
        return self.low + (self.high - self.low) * u

    def panels(self, count: int) -> Array:
        return np.linspace(self.low, self.high, count + 1)


@dataclass(frozen=True)
class Bounded(Law):
    """The law on [0, 1] proportional to a positive ``shape``, smooth on each of ``pieces`` equal parts."""

    shape: Callable[[Array], Array]
    pieces: int = 1

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    def log_density(self, x: Array) -> Array:
        inside = np.log(self.shape(np.clip(x, 0, 1)) / self._cumulative[1][-1])
        return np.where((x >= 0) & (x <= 1), inside, -np.inf)

    def quantile(self, u: Array) -> Array:
        edges, below = self._cumulative
        return np.interp(u * below[-1], below, edges)

    def panels(self, count: int) -> Array:
        return np.linspace(0, 1, self.pieces * -(-count // self.pieces) + 1)

    @cached_property
    def _cumulative(self) -> tuple[Array, Array]:
        edges = self.panels(2048)
        nodes, lengths = _gauss_legendre(edges)
        return edges, np.r_[0, np.cumsum((lengths * self.shape(nodes)).sum(axis=1))]
