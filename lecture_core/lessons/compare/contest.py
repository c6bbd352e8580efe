"""Fit estimators to the same samples, and score each beside no weights and true weights."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lecture_core.checks import Array
from lecture_core.progress import track
from lecture_core.ratio import ESTIMATORS
from lecture_core.teaching.sample import ModelSettings, SampleSettings, ScenarioSettings
from lecture_core.teaching.studies import TIE, wins
from lecture_core.weights import effective_sample_size, ratio_error

NO_WEIGHTS, TRUE_WEIGHTS = "No weights", "True weights"
_SEED_STRIDE = 1000  # *New sample* adds 1 to the seed, and should change every draw
_QUICK_SECONDS, _LONG_SECONDS = 2.0, 40.0


class Fit(NamedTuple):
    """What is kept of a fit. A refusal has no weights, and its reason is the one warning."""

    weights: Array | None
    milliseconds: float | None = None
    warnings: tuple[str, ...] = ()
    choice: tuple[tuple[str, float], ...] = ()


class Score(NamedTuple):
    """``error`` is None where there is no true ratio, and ``time`` where nothing was estimated."""

    error: float | None
    risk: float
    excess: float
    ess: float
    time: float | None


@dataclass(frozen=True, eq=False)
class Entry:
    """One way of weighting, with a fit and a score for each draw."""

    name: str
    fits: tuple[Fit, ...]
    scores: tuple[Score | None, ...]

    @property
    def refusals(self) -> int:
        return self.scores.count(None)

    def values(self, measure: str) -> Array | None:
        """A field of ``Score`` for each draw, or None if any lacks it: skipping hard draws would flatter."""
        values = [getattr(score, measure, None) for score in self.scores]
        return None if None in values else np.array(values)

    def mean(self, measure: str) -> float | None:
        values = self.values(measure)
        return None if values is None else float(values.mean())

    def beats(self, other: "Entry", measure: str) -> int:
        """The number of draws with the lower score."""
        return wins(np.asarray(self.values(measure)), np.asarray(other.values(measure)))

    def is_below(self, other: "Entry", measure: str) -> bool:
        own, others = self.mean(measure), other.mean(measure)
        return own is not None and others is not None and own < others - TIE


@dataclass(frozen=True, eq=False)
class Contest:
    settings: ModelSettings
    unweighted: Entry
    estimators: tuple[Entry, ...]
    truly_weighted: Entry
    best_risk: float

    @property
    def draws(self) -> int:
        return len(self.unweighted.scores)

    @property
    def has_truth(self) -> bool:
        return not self.truly_weighted.refusals

    @property
    def entries(self) -> list[Entry]:
        return [self.unweighted, *self.estimators, *[self.truly_weighted] * self.has_truth]

    def ranking(self, measure: str) -> list[Entry]:
        """The estimators that have this measure, the lowest mean first. Those that tie keep their order."""
        scored = [entry for entry in self.estimators if entry.mean(measure) is not None]
        return sorted(scored, key=lambda entry: round((entry.mean(measure) or 0.0) / TIE))


def model_settings(settings: ScenarioSettings, **changes: Any) -> ModelSettings:
    """The part of a view's settings that decides a sample and the model fitted to it."""
    shared = {name: getattr(settings, name) for name in settings.controls().keys() & ModelSettings.controls()}
    return ModelSettings(**shared | changes)


def seeds(first: int, draws: int) -> range:
    """The first draw is the sample of the other pages, and more draws keep the earlier ones."""
    return range(first, first + _SEED_STRIDE * draws, _SEED_STRIDE)


def affordable_draws(cases: Sequence[ModelSettings], methods: Sequence[str], wanted: int, long: bool) -> int:
    """As many as fit the time allowed, and at least one. No clock decides, so links stay repeatable."""
    seconds = max(len(methods), 1) * sum(map(_typical_seconds, cases))
    return int(np.clip((_LONG_SECONDS if long else _QUICK_SECONDS) // seconds, 1, wanted))


def _typical_seconds(case: ModelSettings) -> float:
    """One fit, averaged over the estimators: a rough formula through measured times."""
    return (0.01 + (case.n_source + case.n_target) / 25_000) * (1 + case.build_scenario().dimension / 10)


def run_contests(cases: Sequence[ModelSettings], methods: Sequence[str], draws: int) -> list[Contest]:
    """One contest for each case. ``methods`` are keys of ``ESTIMATORS``."""
    jobs = list(product(cases, (NO_WEIGHTS, *methods, TRUE_WEIGHTS), range(draws)))
    done = {}
    for case, method, draw in track(jobs, "Fitting each estimator to each sample"):
        done[case, method, draw] = _trial(replace(case, seed=seeds(case.seed, draws)[draw]), method)

    def entry(case: ModelSettings, method: str) -> Entry:
        fits, scores = zip(*(done[case, method, draw] for draw in range(draws)), strict=True)
        return Entry(ESTIMATORS[method].__name__ if method in ESTIMATORS else method, fits, scores)

    return [
        Contest(
            case,
            entry(case, NO_WEIGHTS),
            tuple(entry(case, method) for method in methods),
            entry(case, TRUE_WEIGHTS),
            _best_risk(case),
        )
        for case in cases
    ]


@lru_cache(maxsize=2048)
def _trial(settings: ModelSettings, method: str) -> tuple[Fit, Score | None]:
    fit, truth = (_fit(settings.sample_only(), name) for name in (method, TRUE_WEIGHTS))
    if fit.weights is None:
        return fit, None
    sample = _draw(settings.sample_only())
    model = settings.learner().fit(sample.x_source, sample.y_source, fit.weights)
    risk = settings.build_scenario().risk(model)
    error = None if truth.weights is None else ratio_error(fit.weights, truth.weights)
    excess = max(risk - _best_risk(settings), 0.0)
    return fit, Score(error, risk, excess, effective_sample_size(fit.weights), fit.milliseconds)


# Apart from the trials, so that a change of the model for y refits no estimator. At most 16 MB of weights.
@lru_cache(maxsize=2048)
def _fit(settings: SampleSettings, method: str) -> Fit:
    scenario, sample = settings.build_scenario(), _draw(settings)
    if method == NO_WEIGHTS:
        return Fit(np.ones(settings.n_source))
    if method == TRUE_WEIGHTS:
        truth = scenario.ratio(sample.x_source)
        return Fit(truth if scenario.has_ratio and truth.max() > 0 else None)
    started = time.thread_time()  # other visitors' work is not on this clock
    try:
        estimator = ESTIMATORS[method]().fit(source=sample.x_source, target=sample.x_target)
    except ValueError as refusal:
        return Fit(None, warnings=(str(refusal),))
    milliseconds = 1000 * (time.thread_time() - started)
    choice = tuple(getattr(estimator, "choice_", {}).items())
    return Fit(estimator.weights_, milliseconds, tuple(estimator.warnings_), choice)


_draw = lru_cache(maxsize=32)(SampleSettings.draw)


def _best_risk(settings: ModelSettings) -> float:
    return _best_risk_of_laws(replace(settings, n_source=1, n_target=1, seed=0))


@lru_cache(maxsize=32)
def _best_risk_of_laws(settings: ModelSettings) -> float:
    scenario = settings.build_scenario()
    return scenario.risk(scenario.best_fit(settings.learner()))
