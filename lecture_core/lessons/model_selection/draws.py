"""Weighted polynomial fits and their cross-validation, for many draws at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binom, binomtest
from sklearn.model_selection import KFold

from lecture_core.charts import Chart, Role
from lecture_core.checks import Array
from lecture_core.scenarios import Batch, Scenario
from lecture_core.teaching.studies import wins

DRAWS = 60


class Scores(NamedTuple):
    """One row a draw and one column a candidate. ``excess`` is the target risk less the noise variance."""

    plain: Array
    weighted: Array
    excess: Array

    def excess_of_pick(self, scores: Array) -> Array:
        return self.excess[np.arange(len(scores)), scores.argmin(axis=1)]


def monomials(x: Array, degree: int) -> Array:
    return np.vander(x.ravel(), degree + 1, increasing=True).reshape(*x.shape[:-1], -1)


def fit(features: Array, y: Array, weights: Array) -> Array:
    """Coefficients of shape (draws, features, 1). QR of [features, y] avoids squaring the condition."""
    triangle = np.asarray(np.linalg.qr(np.sqrt(weights)[..., None] * np.dstack([features, y]), mode="r"))
    return np.linalg.solve(triangle[:, :-1, :-1], triangle[:, :-1, -1:])


def score(scenario: Scenario, batch: Batch, candidates: Sequence[tuple[int, float]]) -> Scores:
    """What ``selection.cross_validate`` gives with the true ratio, for pairs of degree and power."""
    y, ratio = batch.y_source, scenario.ratio(batch.x_source)
    points, masses = scenario.quadrature()
    splits = list(KFold(5, shuffle=True, random_state=0).split(y[0]))
    columns = []
    for degree, power in candidates:
        features, training, losses = monomials(batch.x_source, degree), ratio**power, np.empty_like(y)
        for kept, held in splits:
            predictions = features[:, held] @ fit(features[:, kept], y[:, kept], training[:, kept])
            losses[:, held] = (predictions[..., 0] - y[:, held]) ** 2
        on_target = fit(features, y, training)[..., 0] @ monomials(points, degree).T
        excess = (on_target - scenario.regression(points)) ** 2 @ masses
        columns.append((losses.mean(axis=1), np.average(losses, axis=1, weights=ratio), excess))
    return Scores(*np.transpose(columns, (1, 2, 0)))


def median_interval(values: Array) -> tuple[Array, Array]:
    """Order statistics along the last axis that enclose the true median with probability at least 95%."""
    rank, ordered = int(binom.ppf(0.025, values.shape[-1], 0.5)), np.sort(values)
    return ordered[..., rank - 1], ordered[..., -rank]


def add_median(chart: Chart, x: Sequence[float], values: Array, role: Role, name: str) -> None:
    """``values`` has one row for each x. Medians, because one wild polynomial can decide a mean."""
    chart.band(x, *median_interval(values), role)
    chart.line(x, np.median(values, axis=1), role, name, markers=True)


def contest(name: str, excess: Array, rival: str, rival_excess: Array) -> str:
    """Who picked the better model on how many draws, judged by a sign test at the 5% level."""
    won, lost = wins(excess, rival_excess), wins(rival_excess, excess)
    if won + lost == 0:
        return f"{name} and {rival} picked equally good models on **all {len(excess)}** draws."
    clear = binomtest(won, won + lost).pvalue < 0.05
    verdict = "too close to call" if not clear else "a clear win" if won > lost else "a clear loss"
    return (
        f"Of {len(excess)} draws, {name[0].lower()}{name[1:]} picked a better model than {rival} on "
        f"**{won}** and a worse one on **{lost}**: **{verdict}**."
    )
