"""The standard experiment: fit with no, estimated and true weights, and score each on the target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from lecture_core.charts.ratio import x_grid
from lecture_core.checks import Array
from lecture_core.ratio import RatioEstimator
from lecture_core.scenarios import Sample, Scenario
from lecture_core.teaching.sample import SAMPLES_KEPT, ModelSettings


@dataclass(frozen=True, eq=False)
class Scored:
    """A fitted model and its exact risk on the target."""

    model: Any
    risk: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """The true weights are None where no ratio exists; ``weights`` is None where a method failed."""

    scenario: Scenario
    sample: Sample
    unweighted: Scored
    best: Scored
    true_weights: Array | None
    truly_weighted: Scored | None
    weights: Array | None = None
    weighted: Scored | None = None
    #: The weights as a function, on ``x_grid``, if they are one.
    curve: Array | None = None
    estimator: Any = None
    warnings: Sequence[str] = ()
    #: The values that tuning gave to the settings on automatic.
    tuned: Mapping[str, float] = field(default_factory=dict)


def baselines(settings: ModelSettings) -> Comparison:
    """The part of a comparison that no estimator affects. It is cached for each sample and model."""
    return _baselines(ModelSettings(**{name: getattr(settings, name) for name in ModelSettings.controls()}))


@lru_cache(maxsize=SAMPLES_KEPT)
def _baselines(settings: ModelSettings) -> Comparison:
    scenario, sample = settings.build_scenario(), settings.draw()
    best = scenario.best_fit(settings.learner())
    truth = scenario.ratio(sample.x_source)
    usable = scenario.has_ratio and truth.max() > 0
    return Comparison(
        scenario,
        sample,
        unweighted=_score(settings, sample, None),
        best=Scored(best, scenario.risk(best)),
        true_weights=truth if usable else None,
        truly_weighted=_score(settings, sample, truth) if usable else None,
    )


def compare_weights(settings: ModelSettings, weights: Array, curve: Array | None = None) -> Comparison:
    """Compare given weights on the source points."""
    base = baselines(settings)
    return replace(base, weights=weights, weighted=_score(settings, base.sample, weights), curve=curve)


def compare_estimator(
    settings: ModelSettings, estimator: RatioEstimator, *, curve: bool = True
) -> Comparison:
    """Fit an estimator and compare its weights. If it finds none, the comparison says why.

    Pass ``curve=False`` for a method that gives weights but no function of x.
    """
    base = baselines(settings)
    try:
        estimator.fit(source=base.sample.x_source, target=base.sample.x_target)
    except ValueError as refusal:
        return replace(base, warnings=(str(refusal),))
    drawable = curve and base.scenario.dimension == 1
    result = compare_weights(
        settings, estimator.weights_, estimator.ratio(x_grid(base.scenario)) if drawable else None
    )
    return replace(result, estimator=estimator, warnings=tuple(estimator.warnings_))


def _score(settings: ModelSettings, sample: Sample, weights: Array | None) -> Scored:
    model = settings.learner().fit(sample.x_source, sample.y_source, weights)
    return Scored(model, settings.build_scenario().risk(model))
