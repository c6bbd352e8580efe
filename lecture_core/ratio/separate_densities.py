"""Separate density estimation (§3.4.1): estimate both densities, and divide one by the other."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from lecture_core.checks import Array, as_points, check_choice, check_count, check_number, in_column_order
from lecture_core.kernels import Gaussian
from lecture_core.ratio.base import RatioEstimator
from lecture_core.ratio.tuning import Tuning
from lecture_core.solvers.separate_densities import search
from lecture_core.solvers.separate_densities.estimates import (
    KERNELS,
    Density,
    Histogram,
    KernelDensity,
    Mixture,
    NearestNeighbours,
)


def separate_densities_weights(
    source: Array, target: Array, *, source_bandwidth: float, target_bandwidth: float
) -> Array:
    """Weights at the source points: one Gaussian kernel density estimate, divided by another."""

    def density(sample: Array, h: float) -> Array:
        d = sample.shape[1]
        return Gaussian(h)(source, sample).mean(axis=1) / (np.sqrt(2 * np.pi) * h) ** d

    return density(target, target_bandwidth) / density(source, source_bandwidth)


_MAX_COMPONENTS = 6
_MAX_LOG_RATIO = np.log(1e100)  # far from the data a ratio of two tails would overflow


class Pair(NamedTuple):
    source: Any
    target: Any


class SeparateDensities(RatioEstimator):
    """The plug-in estimate ŵ(x) = f̂₀(x) / f̂₁(x): the target's estimated density over the source's.

    To ``separate_densities_weights`` it adds other density estimates, tuning, and work on the log scale.

    - ``model``: "kde", "histogram", "neighbours", "gaussian" or "mixture".
    - ``bandwidth``: a KDE's h or a bin's side, in standard deviations unless ``standardize=False``.
    - ``kernel``: a KDE's "gaussian", "epanechnikov" or "box".
    - ``neighbours``: the k of nearest neighbours. ``components``: the Gaussians in a mixture.

    Each of these four takes one value for both densities, or a pair (source, target). None tunes it:

    - ``rule="separate"`` gives each density the bandwidth with its best leave-one-out likelihood, and
      "scott" gives it Scott's rule of thumb. Under both, k is the root of that sample's size.
    - ``rule="shared"`` gives both one bandwidth or k: the one whose ratio best tells which sample a
      left-out point came from. This is our addition.
    - ``criterion``, "bic" or "aic", picks one to six components for each density.
    - ``random_state`` starts EM, and picks the points on which a large sample is scored.

    ``fit`` sets ``bandwidth_``, ``neighbours_`` and ``components_``: each has a ``source`` and a
    ``target``, or is None if the model has no use for it. ``density`` evaluates either estimate.

    The default is the lecture's baseline, and does well with one or two inputs and smooth laws. It
    fails where f̂₁ is small, when the densities are rougher than their ratio, and in many dimensions.
    ``rule="shared"`` helps with the last two. Where f̂₁ is exactly 0, which is never at a source
    point, the quotient is undefined and ``ratio`` gives 0.

    The slides' box and Gaussian kernels do not integrate to 1, and their KDE divides by h where d
    dimensions need hᵈ. Those constants are corrected here: they cancel only if kernel and h are shared.

    >>> fit = SeparateDensities(model="histogram").fit(source=[0, 0, 0, 1] * 5, target=[0, 1, 1, 1] * 5)
    >>> fit.ratio([0, 1]).round(2).tolist()
    [0.33, 3.0]

    Wasserman (2006), All of Nonparametric Statistics. Sugiyama, Suzuki and Kanamori (2012), Density
    Ratio Estimation in Machine Learning.
    """

    max_points = 20_000  # for "kde" and "neighbours", which then take some seconds

    off_scale_cause = "At the source points, at least one of the two density estimates is far off."

    def __init__(
        self,
        *,
        model: str = "kde",
        bandwidth: float | tuple[float, float] | None = None,
        kernel: str | tuple[str, str] = "gaussian",
        neighbours: int | tuple[int, int] | None = None,
        components: int | tuple[int, int] | None = None,
        rule: str = "separate",
        criterion: str = "bic",
        standardize: bool = True,
        random_state: int = 0,
    ) -> None:
        self.model = model
        self.bandwidth = bandwidth
        self.kernel = kernel
        self.neighbours = neighbours
        self.components = components
        self.rule = rule
        self.criterion = criterion
        self.standardize = standardize
        self.random_state = random_state

    def density(self, x: ArrayLike, domain: str) -> Array:
        """The estimated density of "source" or "target", in the units of x. Constant columns are ignored."""
        check_is_fitted(self, "weights_")
        check_choice(domain, "domain", Pair._fields)
        points = as_points(in_column_order(x, "x", self.columns_), "x", self.n_features_in_)
        units = self.scaling_.spread[np.isfinite(self.scaling_.spread)]
        estimate: Density = getattr(self._densities, domain)
        return np.exp(estimate.log_density(self._prepared(points)) - np.log(units).sum())

    def _fit(self, source: Array, target: Array) -> Array:
        self._check_parameters()
        self.bandwidth_: Any = None
        self.neighbours_: Any = None
        self.components_: Any = None
        self._spread = float(np.sqrt(np.vstack([source, target]).var(axis=0).mean())) or 1.0
        parametric = self.model in ("gaussian", "mixture")
        self._densities = (self._fit_mixtures if parametric else self._fit_smoothers)(Pair(source, target))
        return self._ratio(source)

    def _ratio(self, x: Array) -> Array:
        below, above = (estimate.log_density(x) for estimate in self._densities)
        log_ratio = np.subtract(above, below, out=np.full(len(x), -np.inf), where=below > -np.inf)
        return np.exp(np.minimum(log_ratio, _MAX_LOG_RATIO))

    def _fit_smoothers(self, samples: Pair) -> Pair:
        families = Pair(*map(self._family, samples, _pair(self.kernel)))
        given = self.neighbours if self.model == "neighbours" else self.bandwidth
        values = self._smoothing(samples, families) if given is None else _pair(given)
        if self.model == "neighbours":
            self.neighbours_ = Pair(*(min(int(k), len(x)) for k, x in zip(values, samples, strict=True)))
        else:
            self.bandwidth_ = Pair(*map(float, values))
        return Pair(families.source(values.source), families.target(values.target))

    def _family(self, points: Array, kernel: str) -> search.Family:
        if self.model == "neighbours":
            return lambda k: NearestNeighbours(points, int(k), min_radius=1e-6 * self._spread)
        if self.model == "histogram":
            return lambda width: Histogram(points, width)
        return lambda bandwidth: KernelDensity(points, bandwidth, kernel)

    def _smoothing(self, samples: Pair, families: Pair) -> Pair:
        smallest, by_count = min(map(len, samples)), self.model == "neighbours"
        can_tune = self._can_tune(smallest)
        if by_count and (not can_tune or self.rule != "shared"):
            return Pair(*(max(2, round(len(x) ** 0.5)) for x in samples))
        if not can_tune or self.rule == "scott":
            shapes = _pair("histogram" if self.model == "histogram" else self.kernel)
            return Pair(*map(search.scott_bandwidth, samples, shapes, _pair(self._spread)))

        # Both densities search the same grid, so that on discrete data they end on the same h.
        scale = self._spread * samples.source.shape[1] ** 0.5
        if self.rule == "shared":
            loss = search.ratio_loss(families.source, families.target, self.random_state)
            curve = (
                search.search_neighbours(loss, smallest)
                if by_count
                else search.search_bandwidths(loss, scale)
            )
            tuning = Tuning({"neighbours" if by_count else "bandwidth": curve[0]}, curve[1])
        else:
            losses = (search.likelihood_loss(family, self._spread, self.random_state) for family in families)
            curves = (search.search_bandwidths(loss, scale) for loss in losses)
            tuning = _side_by_side("bandwidth", *curves)
        best = list(self._choose(tuning, closed=["neighbours"]).values())
        return Pair(best[0], best[-1])

    def _fit_mixtures(self, samples: Pair) -> Pair:
        fit = partial(Mixture, min_variance=1e-4 * self._spread**2, seed=self.random_state)
        given = 1 if self.model == "gaussian" else self.components
        if given is not None:
            chosen = Pair(*map(fit, samples, _pair(given)))
        else:
            counts = np.arange(1.0, _MAX_COMPONENTS + 1)
            fits = [[fit(points, int(count)) for count in counts] for points in samples]
            scores = np.array([[mixture.criterion(self.criterion) for mixture in row] for row in fits])
            self.tuning_ = _side_by_side("components", (counts, scores[0]), (counts, scores[1]))
            chosen = Pair(*(row[best] for row, best in zip(fits, scores.argmin(axis=1), strict=True)))
        self.components_ = Pair(*(mixture.components for mixture in chosen))
        return chosen

    def _why_no_weights(self) -> str:
        if self.model not in ("gaussian", "mixture"):
            smoother = "more neighbours" if self.model == "neighbours" else "a larger bandwidth"
            return f"the target's estimated density is all but 0 at every source point. Try {smoother}."
        (n, d), parts = self._densities.target.points.shape, self.components_.target
        if n > 3 * parts * d:
            return "the target's fitted density is all but 0 at every source point. Try another model."
        return (
            f"{n:,} target points are too few for {parts} Gaussian{'s' * (parts > 1)} in {d} "
            f"dimension{'s' * (d > 1)}: the fitted covariance is all but singular. "
            f"Use more points or fewer {'inputs' if parts == 1 else 'components'}."
        )

    def _check_size(self, n: int) -> None:
        if self.model in ("kde", "neighbours"):
            super()._check_size(n)

    def _check_parameters(self) -> None:
        check_choice(self.model, "model", ("kde", "histogram", "neighbours", "gaussian", "mixture"))
        check_choice(self.rule, "rule", ("separate", "shared", "scott"))
        check_choice(self.criterion, "criterion", ("bic", "aic"))
        check_count(self.random_state, "random_state", at_least=0, at_most=2**32 - 1)
        for kernel in _pair(self.kernel):
            check_choice(kernel, "kernel", KERNELS)
        checks: dict[str, Callable[[Any, str], object]] = {
            "bandwidth": partial(check_number, at_least=1e-100, at_most=1e100),
            "neighbours": partial(check_count, at_least=2),  # a source point is its own nearest
            "components": check_count,
        }
        for name, check in checks.items():
            if (given := getattr(self, name)) is not None:
                for value in _pair(given):
                    check(value, name)


def _side_by_side(name: str, source: search.Curve, target: search.Curve) -> Tuning:
    """Two independent searches as one, whose loss is their sum."""
    return Tuning(
        {f"source {name}": source[0], f"target {name}": target[0]}, np.add.outer(source[1], target[1])
    )


def _pair(value: Any) -> Pair:
    return Pair(*value) if isinstance(value, tuple | list) and len(value) == 2 else Pair(value, value)
