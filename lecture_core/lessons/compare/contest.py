"""Fit estimators to the same samples, and score each beside no weights and true weights."""

import time
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.base import clone

from lecture_core.checks import Array
from lecture_core.comparison import Comparison
from lecture_core.progress import track
from lecture_core.ratio import ESTIMATORS
from lecture_core.scenarios import Sample, Scenario
from lecture_core.weights import effective_sample_size, ratio_error

Case: TypeAlias = tuple[int, int, int]  # the two sizes and the seed
Record: TypeAlias = dict[str, Any]

NO_WEIGHTS, TRUE_WEIGHTS = "No weights", "True weights"
PUBLISHED: dict[str, Record] = {  # the forms closest to the papers
    "kmm": {"ridge": 0},
    "kliep": {"min_coverage": 0, "hold_out": "target"},
    "ulsif": {"clip": "coefficients", "criterion": "squared"},
}


class Contest(NamedTuple):
    trials: dict[str, list[dict[str, Any]]]  # for each way of weighting, one a draw
    means: dict[str, dict[str, float]]  # by measure, then by way of weighting
    lowest: dict[str, float | None]  # among the estimators, by measure
    best_risk: float


@lru_cache(maxsize=32)
def draw(scenario: Scenario, case: Case) -> tuple[Sample, Array | None]:
    sample = scenario.draw(*case)
    truth = scenario.ratio(sample.x_source)
    return sample, truth if scenario.has_ratio and truth.max() > 0 else None


@lru_cache(maxsize=2048)  # apart from the trials, so that another model for y refits no estimator
def weigh(scenario: Scenario, case: Case, name: str, published: bool) -> tuple[Array | None, Record]:
    sample, truth = draw(scenario, case)
    if name not in ESTIMATORS:
        return truth if name == TRUE_WEIGHTS else np.ones(len(sample.x_source)), {}
    fit, started = ESTIMATORS[name](**PUBLISHED[name] if published else {}), time.thread_time()
    try:
        fit.fit(source=sample.x_source, target=sample.x_target)
    except ValueError as refusal:
        return None, {"warnings": [str(refusal)]}
    notes = {"warnings": fit.warnings_, "choice": getattr(fit, "choice_", {})}
    return fit.weights_, notes | {"time": 1000 * (time.thread_time() - started)}


def scores(scenario: Scenario, learner: Any, sample: Sample, truth: Array | None, w: Array) -> Record:
    risk = scenario.risk(clone(learner).fit(sample.x_source, sample.y_source, w))
    error = {} if truth is None else {"error": ratio_error(w, truth)}
    return error | {"risk": risk, "ess": effective_sample_size(w)}


@lru_cache(maxsize=2048)
def trial(scenario: Scenario, learner: Any, case: Case, name: str, published: bool) -> Record:
    (sample, truth), (w, notes) = draw(scenario, case), weigh(scenario, case, name, published)
    return notes if w is None else notes | scores(scenario, learner, sample, truth, w)


def cases(baseline: Comparison, repeats: int, seed: int) -> list[Case]:
    """A new seed changes every draw, and more draws keep the earlier ones."""
    n1, n0 = len(baseline.sample.x_source), len(baseline.sample.x_target)
    return [(n1, n0, seed + 1000 * k) for k in range(repeats)]


def tally(trials: dict[str, list[Record]], best_risk: float) -> Contest:
    means: dict[str, dict[str, float]] = {measure: {} for measure in ("error", "risk", "ess", "time")}
    for measure, found in means.items():
        for name, rows in trials.items():
            if all(measure in row for row in rows):  # a mean without the hard draws would be too low
                found[name] = float(np.mean([row[measure] for row in rows]))
    methods = trials.keys() - {NO_WEIGHTS, TRUE_WEIGHTS}
    lowest = {m: min((means[m][k] for k in methods if k in means[m]), default=None) for m in means}
    return Contest(trials, means, lowest, best_risk)


@lru_cache(maxsize=64)
def experiment(
    baseline: Comparison, methods: tuple[str, ...], published: bool, repeats: int, seed: int
) -> Contest:
    scenario, learner = baseline.scenario, baseline.unweighted.model
    trials: dict[str, list[Record]] = {name: [] for name in (NO_WEIGHTS, *methods, TRUE_WEIGHTS)}
    jobs = [(case, name) for case in cases(baseline, repeats, seed) for name in trials]
    n1 = len(baseline.sample.x_source)
    for case, name in track(jobs, f"Fitting each estimator: n = {n1}, d = {scenario.dimension}"):
        trials[name].append(trial(scenario, learner, case, name, published and name in PUBLISHED))
    return tally(trials, baseline.best.risk)
