"""The three terms of the bound on reweighted ERM, over a finite set of lines with a clipped loss."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.stats import norm

from lecture_core.checks import Array
from lecture_core.progress import track
from lecture_core.scenarios import Sample, shimodaira

DRAWS = 100
#: The intercepts, and the slopes, of the lines that may be chosen.
GRID = np.linspace(-1, 1, 21)


@dataclass(frozen=True, eq=False)
class Terms:
    """``risk`` and ``weight_cost`` have shape (draws, levels). ``weights`` are the first draw's, by level."""

    levels: tuple[float, ...]
    oracle: float
    uniform: Array
    weight_cost: Array
    risk: Array
    sample: Sample
    weights: Array

    @property
    def bound(self) -> Array:
        return self.oracle + self.uniform[:, None] + self.weight_cost


def predictions(x: Array) -> Array:
    """One row a line."""
    return (GRID[:, None, None] + GRID[:, None] * x.ravel()).reshape(GRID.size**2, -1)


@lru_cache(maxsize=16)
def target_risks(ceiling: float) -> Array:
    """E₀ min((h(X) − Y)², ceiling) for each line: a closed form in the noise, and quadrature in x."""
    scenario = shimodaira()
    x, masses = scenario.target[0].quadrature(16)
    miss, sd, reach = predictions(x) - scenario.regression(x), scenario.noise or 0.0, np.sqrt(ceiling)
    low, high = (-reach - miss) / sd, (reach - miss) / sd
    inside = norm.cdf(high) - norm.cdf(low)
    edges = sd * ((reach + miss) * norm.pdf(high) + (reach - miss) * norm.pdf(low))
    return (ceiling + (miss**2 + sd**2 - ceiling) * inside - edges) @ masses


@lru_cache(maxsize=16)
def bound_terms(levels: tuple[float, ...], tilted: bool, ceiling: float, n_source: int, seed: int) -> Terms:
    """Multiply the true weights by exp(level · u), where u is the standardised x or else pure noise."""
    scenario, exact = shimodaira(), target_risks(ceiling)
    batch = scenario.draw_many(DRAWS, n_source, 1, seed)
    ratio = scenario.ratio(batch.x_source)
    noise = np.random.default_rng([seed, 2]).standard_normal((n_source, DRAWS)).T
    errors = 2 * batch.x_source[..., 0] - 1 if tilted else noise

    def corrupted(draw: int) -> Array:
        weights = ratio[draw] * np.exp(np.outer(levels, errors[draw]))
        return weights * (ratio[draw].mean() / weights.mean(axis=1, keepdims=True))

    uniform = np.empty(DRAWS)
    weight_cost, risk = np.empty((2, DRAWS, len(levels)))
    for draw in track(range(DRAWS), "Checking the bound on each draw"):
        losses = np.minimum((predictions(batch.x_source[draw]) - batch.y_source[draw]) ** 2, ceiling)
        weights = corrupted(draw)
        uniform[draw] = 2 * np.abs(losses @ ratio[draw] / n_source - exact).max()
        weight_cost[draw] = 2 * ceiling * np.abs(weights - ratio[draw]).mean(axis=1)
        risk[draw] = exact[(losses @ weights.T).argmin(axis=0)]
    return Terms(levels, float(exact.min()), uniform, weight_cost, risk, next(iter(batch)), corrupted(0))
