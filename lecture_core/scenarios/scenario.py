"""A covariate-shift problem: two laws of x, and one law of y given x."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, xlogy
from scipy.stats import qmc
from sklearn.base import clone

from lecture_core.checks import Array, as_numbers, check_choice, check_count, check_number
from lecture_core.scenarios import ratio_moments
from lecture_core.scenarios.laws import Law
from lecture_core.summaries import Summarised, brief

Domain = Literal["source", "target"]
_DOMAINS: tuple[Domain, Domain] = ("source", "target")


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Summarised):
    """Inputs of shape (n, d) and outcomes of shape (n,). In practice ``y_target`` is not seen."""

    x_source: Array
    y_source: Array
    x_target: Array
    y_target: Array

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        sizes = f"{len(self.x_source):,} source and {len(self.x_target):,} target points"
        return f"Sample of {sizes}", super()._summary()[1]


@dataclass(frozen=True, eq=False, repr=False)
class Batch(Summarised):
    """Independent samples, stacked on a first axis for vectorised studies. Iterate to get each one."""

    x_source: Array
    y_source: Array
    x_target: Array
    y_target: Array

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        return f"Batch of {len(self):,} samples", super()._summary()[1]

    def __len__(self) -> int:
        return len(self.x_source)

    def __iter__(self) -> Iterator[Sample]:
        return map(Sample, self.x_source, self.y_source, self.x_target, self.y_target)


@dataclass(frozen=True, eq=False, repr=False)
class Scenario(Summarised):
    """Independent input coordinates, with one law each in ``source`` and in ``target``.

    ``mean_function`` maps points of shape (..., d) to E[y | x]. Outcomes add normal noise of
    standard deviation ``noise`` to it; with ``noise=None`` they are labels 0 and 1 with that mean.
    ``x_range``, ``y_range`` and ``ratio_range`` frame a plot of the first coordinate.
    """

    source: tuple[Law, ...]
    target: tuple[Law, ...]
    mean_function: Callable[[Array], Array]
    noise: float | None = 0.3
    x_range: tuple[float, float] = (-3, 3)
    y_range: tuple[float, float] = (-3, 3)
    ratio_range: tuple[float, float] = (0, 6)

    def __post_init__(self) -> None:
        if len(self.source) != len(self.target) or not self.source:
            raise ValueError(
                "source and target need one distribution for each coordinate, and as many as each other."
            )
        if self.noise is not None:
            check_number(self.noise, "noise", at_least=0)

    @property
    def dimension(self) -> int:
        return len(self.source)

    @property
    def is_classification(self) -> bool:
        return self.noise is None

    def draw(self, n_source: int = 200, n_target: int = 200, seed: int = 0) -> Sample:
        """One sample. With the seed fixed, a larger n or d extends it and other laws deform it."""
        return next(iter(self.draw_many(1, n_source, n_target, seed)))

    def draw_many(self, draws: int, n_source: int = 200, n_target: int = 200, seed: int = 0) -> Batch:
        """Independent samples. With ``draws`` and the seed fixed, a larger n extends each."""
        check_count(draws, "draws")
        check_count(seed, "seed", at_least=0)
        return Batch(
            *self._draw("source", check_count(n_source, "n_source"), draws, seed),
            *self._draw("target", check_count(n_target, "n_target"), draws, seed),
        )

    def _draw(self, domain: Domain, n: int, draws: int, seed: int) -> tuple[Array, Array]:
        def uniforms(stream: int) -> Array:
            generator = np.random.default_rng([seed, _DOMAINS.index(domain), stream])
            return generator.random((n, draws)).T.clip(1e-16)

        laws = self._laws(domain)
        x = np.stack([law.quantile(uniforms(column + 1)) for column, law in enumerate(laws)], axis=-1)
        mean, luck = self.mean_function(x), uniforms(0)
        return x, (luck < mean).astype(float) if self.noise is None else mean + self.noise * ndtri(luck)

    def regression(self, x: ArrayLike) -> Array:
        """E[y | x], the same in both domains."""
        return self.mean_function(self._points(x))

    def density(self, x: ArrayLike, domain: Domain) -> Array:
        return np.exp(self._log_density(self._points(x), domain))

    def ratio(self, x: ArrayLike) -> Array:
        """Target density over source density: 0 off the target, ∞ where only the target has mass."""
        points = self._points(x)
        log_target, log_source = self._log_density(points, "target"), self._log_density(points, "source")
        with np.errstate(over="ignore"):
            return np.exp(log_target - np.where(np.isneginf(log_target), 0, log_source))

    @cached_property
    def uncovered(self) -> float:
        """The target's mass outside the source's support. A ratio exists only if this is 0."""
        if all(s.support[0] <= t.support[0] and t.support[1] <= s.support[1] for s, t in self._pairs):
            return 0.0
        levels = (np.arange(10_000) + 0.5) / 10_000
        covered = [np.isfinite(s.log_density(t.quantile(levels))).mean() for s, t in self._pairs]
        return max(1 - float(np.prod(covered)), 1e-12)

    @property
    def has_ratio(self) -> bool:
        return self.uncovered == 0

    @cached_property
    def ratio_bound(self) -> float:
        """B = sup w, or ∞."""
        return self._exp_total(ratio_moments.log_bound)

    @cached_property
    def ratio_second_moment(self) -> float:
        """E w² under the source, or ∞. It equals 1 + χ², and ESS/n tends to its inverse."""
        return self._exp_total(ratio_moments.log_second_moment)

    @property
    def has_finite_variance(self) -> bool:
        """Of the true weights. ``ratio_second_moment`` cannot tell, since it may overflow."""
        return bool(np.isfinite(self._total(ratio_moments.log_second_moment)))

    @cached_property
    def kl_divergence(self) -> float:
        """KL(target ‖ source), or ∞."""
        return self._total(ratio_moments.kl_divergence)

    def quadrature(self, domain: Domain = "target") -> tuple[Array, Array]:
        """Points and masses for expectations: Gauss–Legendre up to d = 2, then 8192 Sobol points."""
        check_choice(domain, "domain", _DOMAINS)
        return self._source_rule if domain == "source" else self._target_rule

    def risk(self, model: Any, domain: Domain = "target") -> float:
        """The expected loss of a fitted model: squared error, or log-loss for labels.

        It is an integral over the law, not an average over a test sample. ``model`` has ``predict``
        (for labels, ``predict_proba``), or is a function from points to predictions (probabilities of 1).
        """
        points, masses = self.quadrature(domain)
        truth, predicted = self.mean_function(points), self._predict(model, points)
        if self.noise is not None:
            return float(masses @ (predicted - truth) ** 2 + self.noise**2)
        predicted = predicted.clip(1e-15, 1 - 1e-15)
        return float(-masses @ (xlogy(truth, predicted) + xlogy(1 - truth, 1 - predicted)))

    def best_fit(self, learner: Any, domain: Domain = "target") -> Any:
        """A copy of the learner, fitted to the whole law. Unpenalised, it is the best in its class."""
        points, masses = self.quadrature(domain)
        truth = self.mean_function(points)
        if self.noise is not None:
            return clone(learner).fit(points, truth, sample_weight=masses)
        labels = np.repeat([1.0, 0.0], len(points))
        both = np.r_[masses * truth, masses * (1 - truth)]
        return clone(learner).fit(np.vstack([points, points]), labels, sample_weight=both)

    def _headline(self) -> str:
        inputs = "1 input" if self.dimension == 1 else f"{self.dimension} inputs"
        return (
            f"Scenario with {inputs} and {'two classes' if self.is_classification else 'a numeric outcome'}"
        )

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        rows: dict[str, str] = {domain: _in_words(self._laws(domain)) for domain in _DOMAINS}
        if self.noise is not None:
            rows["noise"] = f"normal, with standard deviation {self.noise:g}"
        if not self.has_ratio:
            return self._headline(), rows | {
                "ratio": f"none: {self.uncovered:.0%} of the target is uncovered"
            }
        return self._headline(), rows | {
            name: brief(getattr(self, name)) for name in ("ratio_bound", "kl_divergence")
        }

    def _predict(self, model: Any, points: Array) -> Array:
        if callable(model):
            return np.asarray(model(points), dtype=float).reshape(len(points))
        return model.predict_proba(points)[:, 1] if self.is_classification else model.predict(points)

    @cached_property
    def _source_rule(self) -> tuple[Array, Array]:
        return _product_rule(self.source)

    @cached_property
    def _target_rule(self) -> tuple[Array, Array]:
        return _product_rule(self.target)

    @property
    def _pairs(self) -> Iterator[tuple[Law, Law]]:
        return zip(self.source, self.target, strict=True)

    def _total(self, summary: Callable[[Law, Law], float]) -> float:
        return float(sum(summary(*pair) for pair in self._pairs)) if self.has_ratio else np.inf

    def _exp_total(self, log_summary: Callable[[Law, Law], float]) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(self._total(log_summary)))

    def _laws(self, domain: Domain) -> tuple[Law, ...]:
        check_choice(domain, "domain", _DOMAINS)
        return self.source if domain == "source" else self.target

    def _log_density(self, points: Array, domain: Domain) -> Array:
        return np.sum([law.log_density(points[..., j]) for j, law in enumerate(self._laws(domain))], axis=0)

    def _points(self, x: ArrayLike) -> Array:
        points = as_numbers(x, "x")
        points = points.reshape(-1, 1) if points.ndim < 2 else points
        if points.shape[-1] != self.dimension:
            raise ValueError(f"x has {points.shape[-1]} column(s), but the scenario has {self.dimension}.")
        return points


def _in_words(laws: tuple[Law, ...]) -> str:
    """One distribution for each input, with a count for those that repeat."""
    runs = [(words, len(list(same))) for words, same in groupby(brief(law, depth=3) for law in laws)]
    named = ", ".join(words if count == 1 else f"{count} × {words}" for words, count in runs[:3])
    return named if len(runs) <= 3 else f"{named}, …"


def _product_rule(laws: tuple[Law, ...]) -> tuple[Array, Array]:
    if len(laws) > 2:
        uniforms = qmc.Sobol(len(laws), seed=0).random_base2(13)
        points = np.column_stack([law.quantile(u) for law, u in zip(laws, uniforms.T, strict=True)])
        return points, np.full(len(points), 1 / len(points))
    nodes, masses = zip(*(law.quadrature(64 if len(laws) == 1 else 10) for law in laws), strict=True)
    points = np.stack(np.meshgrid(*nodes), axis=-1).reshape(-1, len(laws))
    return points, np.prod(np.meshgrid(*masses), axis=0).ravel()
