"""The fit chart: weighted against unweighted fit, with point size showing weight."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lecture_core.charts.axis import Axis
from lecture_core.charts.chart import Chart
from lecture_core.charts.palette import Role
from lecture_core.charts.ratio import MAX_MARKERS, shade_uncovered, x_grid
from lecture_core.charts.regions import outlines
from lecture_core.checks import Array
from lecture_core.scenarios import Sample, Scenario
from lecture_core.weights import normalise

_TARGET_MARKERS = 80


class Fit(NamedTuple):
    """A fitted model, and how to draw it."""

    model: Any
    role: Role
    name: str


def fit_chart(
    scenario: Scenario,
    sample: Sample,
    fits: Sequence[Fit],
    weights: Array | None = None,
    title: str = "Weighted and unweighted fit",
) -> Chart:
    """Curves for one input, decision boundaries for labels, and otherwise predicted against true y."""
    sizes = None if weights is None else normalise(weights)[:MAX_MARKERS]
    if scenario.is_classification:
        return _boundaries(scenario, sample, fits, sizes, title)
    if scenario.dimension > 1:
        return _predictions(scenario, sample, fits, title)

    alt = f"Source and target points, the true curve, and these fits: {_names(fits)}."
    alt += "" if sizes is None else " A source point's area shows its weight."
    chart = Chart(title, Axis("x", scenario.x_range), Axis("y", scenario.y_range), alt=alt)
    shade_uncovered(chart, scenario)
    x, y = sample.x_source[:MAX_MARKERS], sample.y_source[:MAX_MARKERS]
    chart.points(x, y, Role.SOURCE, "Source", weights=sizes, opacity=0.4)
    x, y = sample.x_target[:_TARGET_MARKERS], sample.y_target[:_TARGET_MARKERS]
    chart.points(x, y, Role.TARGET, "Target", size=5, opacity=0.85)
    grid = x_grid(scenario, 81)
    chart.line(grid, scenario.regression(grid), Role.TRUTH, "True curve", width=2)
    chart.has_curve = True
    for fit in fits:
        width = 3.5 if fit.role is Role.ESTIMATE else 2.5
        chart.line(grid, fit.model.predict(grid), fit.role, fit.name, width=width)
        chart.fits[fit.name] = fit.role
    return chart


def _boundaries(
    scenario: Scenario, sample: Sample, fits: Sequence[Fit], sizes: Array | None, title: str
) -> Chart:
    alt = f"Source points of both classes, target points, the true boundary and these: {_names(fits)}."
    chart = Chart(title, Axis("x₁", scenario.x_range), Axis("x₂", scenario.y_range), alt=alt)
    x, y = sample.x_source[:MAX_MARKERS], sample.y_source[:MAX_MARKERS]
    for label, symbol in ((1, "circle"), (0, "circle-open")):
        own = y == label
        weights = None if sizes is None else sizes[own]
        chart.points(
            x[own, 0], x[own, 1], Role.SOURCE, f"Source, y = {label}", weights=weights, symbol=symbol
        )
    target = sample.x_target[:_TARGET_MARKERS]
    chart.points(target[:, 0], target[:, 1], Role.TARGET, "Target", size=5, opacity=0.85)
    across, up = x_grid(scenario, 25), np.linspace(*scenario.y_range, 25)
    mesh = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    chance = scenario.regression(mesh).clip(1e-15, 1 - 1e-15)
    surfaces = [(np.log(chance / (1 - chance)), Role.TRUTH, "True boundary")]
    surfaces += [(fit.model.decision_function(mesh), fit.role, fit.name) for fit in fits]
    for surface, role, name in surfaces:
        chart.boundary(outlines(across, up, surface.reshape(25, 25)), role, name)
    return chart


def _predictions(scenario: Scenario, sample: Sample, fits: Sequence[Fit], title: str) -> Chart:
    alt = f"Predicted against true mean of y at target points, for these fits: {_names(fits)}."
    horizontal = Axis("true mean of y, at target points", (-0.3, scenario.y_range[1]))
    chart = Chart(title, horizontal, Axis("predicted y", scenario.y_range), alt=alt)
    chart.line(scenario.y_range, scenario.y_range, Role.TRUTH, "Exact", width=2)
    x = sample.x_target[:_TARGET_MARKERS]
    for fit in fits:
        chart.points(scenario.regression(x), fit.model.predict(x), fit.role, fit.name, pin=True)
    return chart


def _names(fits: Sequence[Fit]) -> str:
    return ", ".join(fit.name for fit in fits)
