"""The ratio chart: true against estimated ratio."""

import numpy as np

from lecture_core.charts.axis import Axis
from lecture_core.charts.chart import Chart
from lecture_core.charts.palette import Role
from lecture_core.checks import Array
from lecture_core.scenarios import Sample, Scenario

#: Beyond this many markers a chart says no more and repaints slowly. The first ones are drawn.
MAX_MARKERS = 500


def x_grid(scenario: Scenario, points: int = 161) -> Array:
    """Where curves over a scenario's first coordinate are evaluated."""
    return np.linspace(*scenario.x_range, points)


def ratio_chart(
    scenario: Scenario,
    sample: Sample,
    weights: Array | None = None,
    curve: Array | None = None,
    name: str = "Estimate",
) -> Chart:
    """``weights`` are at the source points and ``curve`` is on ``x_grid``; either may be missing."""
    top = scenario.ratio_range[1]
    vertical = Axis("weight w(x)" if scenario.dimension == 1 else "weight used", (-0.04 * top, top))
    if scenario.dimension > 1:
        return _against_truth(scenario, sample, weights, name, vertical)

    grid = x_grid(scenario)
    alt = "The ratio of target density to source density against x, over the shapes of the two densities."
    chart = Chart("True and estimated ratio", Axis("x", scenario.x_range), vertical, alt=alt)
    add_densities(chart, scenario, height=0.45 * top)
    shade_uncovered(chart, scenario, "no source data:<br>no ratio")
    covered = grid[np.isfinite(scenario.source[0].log_density(grid))]
    chart.line(covered, scenario.ratio(covered), Role.TRUE_WEIGHTS, "True ratio")
    if curve is not None:
        # Beyond the source sample no point takes a weight, and the curve is mere extrapolation.
        step = grid[1] - grid[0]
        seen = (grid > sample.x_source.min() - step) & (grid < sample.x_source.max() + step)
        if seen.any():
            chart.line(grid[seen], curve[seen], Role.ESTIMATE, name, width=3.5, series="")
        chart.line(grid, curve, Role.ESTIMATE, name, width=1, dash="dot")
    elif weights is not None:
        # The heaviest points are what a spiky estimate is about, so they are never the ones left out.
        shown = np.union1d(np.arange(len(weights))[:MAX_MARKERS], np.argsort(weights)[-100:])
        chart.points(sample.x_source[shown], weights[shown], Role.ESTIMATE, name, opacity=0.8, pin=True)
    return chart


def _against_truth(
    scenario: Scenario, sample: Sample, weights: Array | None, name: str, vertical: Axis
) -> Chart:
    alt = "The weight used for each source point against its true ratio. Exact weights lie on the diagonal."
    chart = Chart("True and estimated ratio", Axis("true ratio", vertical.range), vertical, alt=alt)
    chart.line(scenario.ratio_range, scenario.ratio_range, Role.TRUE_WEIGHTS, "Exact")
    if weights is not None:
        truth = scenario.ratio(sample.x_source[:MAX_MARKERS])
        chart.points(truth, weights[:MAX_MARKERS], Role.ESTIMATE, name, pin=True, at_edge=True)
    return chart


def add_densities(chart: Chart, scenario: Scenario, height: float | None = None, floor: float = 0) -> Chart:
    """The two densities of the first coordinate, as they are or scaled together to peak at ``height``."""
    laws = scenario.source[0], scenario.target[0]
    # A law with many jumps needs a finer grid than a smooth one.
    grid = x_grid(scenario, max(121, 8 * len(laws[0].panels(1))))
    source, target = (law.density(grid) for law in laws)
    scale = 1 if height is None else height / max(source.max(), target.max())
    chart.laws = floor, scale
    for density, role, name, opacity in (
        (source, Role.SOURCE, "Source density", 0.2),
        (target, Role.TARGET, "Target density", 0.24),
    ):
        chart.band(grid, floor, floor + scale * density, role, name, opacity=opacity, series="")
        chart.record(name, grid, more={"density": density})
    # The source's name lies above its law, away from the target, and the target's inside its own.
    middles = [_thick_part(density, grid) for density in (source, target)]
    sides = ("right", "left") if middles[0] >= middles[1] else ("left", "right")
    (low, high), top = scenario.x_range, scale * max(source.max(), target.max())
    margins = np.array([0.3, 0.12]) * (high - low)
    places = np.clip(middles, low + margins, high - margins)
    chart.tag(places[0], floor + scale * source.max() + 0.07 * top, "Source density", Role.SOURCE, sides[0])
    # The ratio comes down through the target on the source's side, so the name is low and on the other.
    aside = (0.05 if sides[1] == "right" else -0.05) * (high - low)
    return chart.tag(
        places[1] + aside, floor + 0.16 * scale * target.max(), "Target density", Role.TARGET, "center"
    )


def _thick_part(density: Array, grid: Array) -> float:
    """The median of what is in sight, unless that lies in a valley."""
    median = np.interp(density.sum() / 2, density.cumsum() - density / 2, grid)
    return float(median if np.interp(median, grid, density) > 0.3 * density.max() else grid[density.argmax()])


def shade_uncovered(chart: Chart, scenario: Scenario, label: str = "") -> Chart:
    """Tint the part of the target's support that the source does not reach."""
    if not scenario.has_ratio:
        source_low, source_high = scenario.source[0].support
        low, high = np.clip(scenario.target[0].support, *scenario.x_range)
        for start, end in ((low, min(high, source_low)), (max(low, source_high), high)):
            if start < end:
                chart.shade(start, end, Role.DANGER, label)
    return chart
