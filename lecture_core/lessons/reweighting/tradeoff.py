"""Bias against variance as the true weights are made more equal. Flattening and clipping share this study."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities, x_grid
from lecture_core.checks import Array
from lecture_core.learners import PolynomialRidge, fit_polynomials, polynomial_features
from lecture_core.scenarios import Scenario
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.sample import ScenarioSettings, scenario_choice, source_size
from lecture_core.teaching.settings import random_seed, slider

DRAWS = 200
_FITS_DRAWN = 25


@dataclass(frozen=True)
class Study(ScenarioSettings):
    scenario: str = scenario_choice("shimodaira", "wide_target", "no_shift")
    degree: int = slider(
        "Degree of the fit", 1, 3, step=1, default=1, help="The degree of the polynomial fitted to $y$."
    )
    n_source: int = source_size(default=20, low=15, high=200)
    seed: int = random_seed()


class Split(NamedTuple):
    fits: Array  # every draw's coefficients
    best: Array  # those of the best in class
    squared_bias: float
    variance: float
    excess: float
    effective: float


Tradeoff = dict[float, Split]


@lru_cache(maxsize=32)
def trade_off(
    scenario: Scenario,
    adjust: Callable[..., Array],
    levels: tuple[float, ...],
    degree: int,
    n_source: int,
    seed: int,
) -> Tradeoff:
    """Fit every draw with the weights ``adjust(w, level)``, at every level."""
    batch = scenario.draw_many(DRAWS, n_source, 1, seed)
    ratio = scenario.ratio(batch.x_source)
    best = scenario.best_fit(PolynomialRidge(degree)).coefficients_
    points, masses = scenario.quadrature("target")
    features = polynomial_features(points, degree)
    moments = features.T * masses @ features  # θ @ moments @ θ is a polynomial's mean square

    splits = {}
    for level in levels:
        weights = adjust(ratio, level)
        fits = fit_polynomials(batch.x_source, batch.y_source, degree, weights)
        miss, scatter = fits.mean(axis=0) - best, fits - fits.mean(axis=0)
        squared_bias, variance = miss @ moments @ miss, np.sum(scatter @ moments * scatter) / DRAWS
        effective = np.mean(weights.sum(axis=1) ** 2 / (weights**2).sum(axis=1))
        splits[level] = Split(fits, best, squared_bias, variance, squared_bias + variance, effective)
    return splits


def lowest(result: Tradeoff) -> float:
    """The level with the least excess risk."""
    return min(result, key=lambda level: result[level].excess)


def _fits_chart(settings: Study, result: Split) -> Chart:
    scenario = settings.build_scenario()
    alt = (
        "Fits from separate source samples, their mean and the best fit for the target, above the "
        "two densities."
    )
    chart = Chart(
        f"Fits from {_FITS_DRAWN} draws", Axis("x", scenario.x_range), Axis("y", scenario.y_range), alt=alt
    )
    add_densities(chart, scenario, height=0.7, floor=scenario.y_range[0])
    grid = x_grid(scenario, 2 if settings.degree == 1 else 41)
    features = polynomial_features(grid, settings.degree).T
    chart.lines(grid, result.fits[:_FITS_DRAWN] @ features, Role.ESTIMATE, opacity=0.3, series="Fits")
    chart.line(grid, result.fits.mean(axis=0) @ features, Role.ESTIMATE, "Mean fit", width=4)
    return chart.line(grid, result.best @ features, Role.TRUTH, "Best in class", width=3)


def _error_chart(result: Tradeoff, level: float, across: Axis) -> Chart:
    alt = (
        "Squared bias, variance and their sum, the excess target risk, as the weights go from equal to "
        "the true ratio."
    )
    levels, splits, best = list(result), result.values(), lowest(result)
    excess = [split.excess for split in splits]
    up = Axis("excess target risk", (min(excess) / 50, 2 * max(excess)), log=True)
    chart = Chart("Bias against variance", across, up, alt=alt)
    chart.line(levels, [split.squared_bias for split in splits], Role.RIVAL, "Bias²")
    chart.line(levels, [split.variance for split in splits], Role.SECOND_RIVAL, "Variance")
    chart.line(levels, excess, Role.ESTIMATE, "Sum", width=3.5)
    chart.points(level, result[level].excess, Role.ESTIMATE, size=16, opacity=1)
    return chart.points(best, min(excess), Role.TRUE_WEIGHTS, "Lowest", size=9, opacity=1, symbol="star")


def tradeoff_display(settings: Study, result: Tradeoff, level: float, noun: str, across: Axis) -> Display:
    """``noun`` says what a level is, and ``across`` is the axis of levels."""
    here, at, least = result[level], ResultPath(result)[level], result[lowest(result)].excess
    bias, variance, excess = here.squared_bias, here.variance, here.excess
    sentence = (
        f"At {noun} {level:g} the excess risk is **{number(excess)}**, and "
        f"{max(bias, variance) / excess:.0%} of it is **{'bias' if bias > variance else 'variance'}**. "
    )
    if max(split.excess for split in result.values()) < 1.01 * least:
        sentence += f"The {noun} makes no difference here."
    elif excess < 1.01 * least:
        sentence += f"No other {noun} does clearly better on these samples."
    else:
        sentence += f"The best {noun} is **{lowest(result):g}**, which gives {number(least)}."
    readouts = [
        Readout(
            "Bias²",
            at.squared_bias,
            "The squared difference between the mean fit and the best fit, averaged over the target.",
            Role.RIVAL,
        ),
        Readout(
            "Variance",
            at.variance,
            "The squared difference between one fit and the mean fit, averaged over the target and "
            "over draws.",
            Role.SECOND_RIVAL,
        ),
        Readout(
            "Excess risk",
            at.excess,
            f"The target risk minus the best in class, averaged over {DRAWS} draws.",
            Role.ESTIMATE,
        ),
        Readout(
            "Effective sample size", at.effective, "(Σw)² / Σw² of the weights used, averaged over draws."
        ),
    ]
    return Display([_fits_chart(settings, here), _error_chart(result, level, across)], readouts, sentence)
