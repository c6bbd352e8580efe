"""The standard experiment: fit with no weights, with yours and with the true ones, and score each exactly.

>>> from lecture_core import learners, ratio, scenarios
>>> scenario = scenarios.shimodaira()
>>> baseline = baselines(scenario, scenario.draw(), learners.PolynomialRidge(degree=1))
>>> result = baseline.with_estimator(ratio.KMM())
>>> result.best.risk < result.weighted.risk < result.unweighted.risk
True
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from numpy.typing import ArrayLike
from sklearn.base import clone

from lecture_core.checks import Array, as_weights
from lecture_core.scenarios import Sample, Scenario
from lecture_core.summaries import Summarised, brief
from lecture_core.weights import effective_sample_size, normalise, ratio_error

__all__ = ["Comparison", "Scored", "baselines"]


class Scored(NamedTuple):
    """A fitted model and its exact risk on the target."""

    model: Any
    risk: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Summarised):
    """What needs the true ratio is None where there is none, and what needs weights until they come."""

    scenario: Scenario
    sample: Sample
    unweighted: Scored
    best: Scored
    true_weights: Array | None
    truly_weighted: Scored | None
    weights: Array | None = None
    weighted: Scored | None = None
    estimator: Any = None
    warnings: tuple[str, ...] = ()

    def with_weights(self, weights: ArrayLike) -> Self:
        """Fit the same learner with these weights on the source points."""
        given = as_weights(weights, length=len(self.sample.x_source))
        weighted = _score(self.scenario, self.sample, self.unweighted.model, given)
        return replace(self, weights=given, weighted=weighted)

    def with_estimator(self, estimator: Any) -> Self:
        """Fit a ratio estimator and use its weights. If it finds none, ``warnings`` says why."""
        try:
            estimator.fit(source=self.sample.x_source, target=self.sample.x_target)
        except ValueError as refusal:
            return replace(self, weights=None, weighted=None, estimator=estimator, warnings=(str(refusal),))
        result = self.with_weights(estimator.weights_)
        return replace(result, estimator=estimator, warnings=tuple(estimator.warnings_))

    @property
    def ratio_error(self) -> float | None:
        if self.weights is None or self.true_weights is None:
            return None
        return ratio_error(self.weights, self.true_weights)

    @property
    def effective_size(self) -> float | None:
        return None if self.weights is None else effective_sample_size(self.weights)

    @property
    def largest_weight(self) -> float | None:
        """After rescaling the weights to mean 1."""
        return None if self.weights is None else float(normalise(self.weights).max())

    def _headline(self) -> str:
        weighted = f", {self.weighted.risk:.4g} with weights" if self.weighted else ""
        return f"Comparison: target risk {self.unweighted.risk:.4g} with no weights{weighted}"

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        fits = {name: getattr(self, name) for name in ("unweighted", "weighted", "truly_weighted", "best")}
        found = {f"{name}.risk": scored.risk for name, scored in fits.items() if scored}
        names = "ratio_error", "effective_size", "weights", "estimator", "sample", "scenario"
        found |= {name: value for name in names if (value := getattr(self, name)) is not None}
        rows = {name: brief(value) for name, value in found.items()}
        title = f"Comparison of fits of {brief(self.unweighted.model)}, by their risk on the target"
        return title, rows | ({"warnings": " ".join(self.warnings)} if self.warnings else {})


def baselines(scenario: Scenario, sample: Sample, learner: Any) -> Comparison:
    """The fits that need no estimate: with no weights, with the true ones, and the best of this form."""
    best, truth = scenario.best_fit(learner), scenario.ratio(sample.x_source)
    usable = scenario.has_ratio and truth.max() > 0
    return Comparison(
        scenario,
        sample,
        unweighted=_score(scenario, sample, learner, None),
        best=Scored(best, scenario.risk(best)),
        true_weights=truth if usable else None,
        truly_weighted=_score(scenario, sample, learner, truth) if usable else None,
    )


def _score(scenario: Scenario, sample: Sample, learner: Any, weights: Array | None) -> Scored:
    model = clone(learner).fit(sample.x_source, sample.y_source, sample_weight=weights)
    return Scored(model, scenario.risk(model))
