"""Three ways to keep a sum of bumps from going negative, and what each does to the coefficients."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import x_grid
from lecture_core.checks import Array
from lecture_core.lessons.least_squares.knobs import bandwidth_stops, penalty_stops
from lecture_core.ratio import LSIF, ULSIF
from lecture_core.ratio.basis import bumps, squared_distances
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice
from lecture_core.teaching.settings import choice, stops
from lecture_core.weights import ratio_error


@dataclass(frozen=True)
class Coefficients(SampleSettings):
    scenario: str = scenario_choice("shimodaira", "gaussian", "two_bumps", default="two_bumps")
    penalty: float = penalty_stops(0.003, high=1.0)
    remedy: str = choice(
        "Stay above zero by",
        {
            "output": "Clipping the output (uLSIF)",
            "coefficients": "Clipping α (uLSIF, slides)",
            "constraint": "Requiring α ≥ 0 (LSIF)",
        },
        default="output",
        help="A ratio is never negative, but a sum of bumps with free coefficients can be.",
    )
    bandwidth: float = bandwidth_stops(0.4)
    n_centres: int = stops(
        "Bumps $b$", (5, 10, 20, 30, 50), default=20, help="Each is centred on a target point."
    )


@dataclass(frozen=True, eq=False)
class Parts:
    """``curves`` has one row a bump, already scaled by its coefficient. ``unclipped`` is α as solved."""

    centres: Array
    alpha: Array
    unclipped: Array
    curves: Array
    raw_weights: Array
    error: float


def run(settings: Coefficients) -> Parts | str:
    """The fit taken apart, or the reason why there is none."""
    scenario, sample = settings.build_scenario(), settings.draw()
    method = LSIF if settings.remedy == "constraint" else ULSIF
    fit = method(bandwidth=settings.bandwidth, penalty=settings.penalty, n_centres=settings.n_centres)
    try:
        fit.fit(source=sample.x_source, target=sample.x_target)
    except ValueError as refusal:
        return str(refusal)
    alpha = np.maximum(fit.coefficients_, 0) if settings.remedy == "coefficients" else fit.coefficients_
    on_grid, at_source = (
        bumps(squared_distances(fit.scaling_(x), fit.centres_), settings.bandwidth)
        for x in (x_grid(scenario, 101)[:, None], sample.x_source)
    )
    centres, raw = (fit.centres_ * fit.scaling_.spread + fit.scaling_.centre)[:, 0], at_source @ alpha
    error = ratio_error(np.maximum(raw, 0), scenario.ratio(sample.x_source))
    return Parts(centres, alpha, fit.coefficients_, (on_grid * alpha).T, raw, error)


def _sum_chart(settings: Coefficients, parts: Parts | None) -> Chart:
    scenario = settings.build_scenario()
    grid = x_grid(scenario, 101)
    alt = "The bumps, each scaled by its coefficient, their sum, and the true ratio, against x."
    chart = Chart("The bumps and their sum", Axis("x", scenario.x_range), Axis("w(x)", (-6, 7)), alt=alt)
    chart.line(grid, scenario.ratio(grid), Role.TRUE_WEIGHTS, "True ratio")
    if parts is None:
        return chart.line(grid, 0 * grid, Role.ESTIMATE, "Estimate", width=3.5)
    for role, name, own in (
        (Role.ESTIMATE, "α > 0", parts.alpha > 0),
        (Role.DANGER, "α < 0", parts.alpha < 0),
    ):
        if own.any():
            chart.lines(grid, parts.curves[own], role, name, opacity=0.5)
    total = parts.curves.sum(axis=0)
    if total.min() < 0:
        chart.band(grid, np.minimum(total, 0), 0, Role.DANGER, "Clipped", opacity=0.35)
    return chart.line(grid, np.maximum(total, 0), Role.ESTIMATE, "Estimate", width=3.5)


def _coefficient_chart(settings: Coefficients, parts: Parts | None) -> Chart:
    x = settings.draw().x_target
    margin = 0.1 * np.ptp(x)
    chart = Chart(
        "The coefficients",
        Axis("centre of the bump", (x.min() - margin, x.max() + margin)),
        Axis("coefficient α", (-6, 6)),
        alt="One stem for each bump, standing at its centre, with the height of its coefficient.",
    )
    if parts is None:
        return chart.line((x.min(), x.max()), (0, 0), Role.TRUTH, "All zero")
    centres, alpha = parts.centres, parts.alpha
    for role, name, own in ((Role.ESTIMATE, "α > 0", alpha > 0), (Role.DANGER, "α < 0", alpha < 0)):
        if own.any():
            stems = {
                "type": "scatter",
                "mode": "lines",
                "x": [x for centre in centres[own].round(4).tolist() for x in (centre, centre, None)],
                "y": [y for height in alpha[own].round(4).tolist() for y in (0, height, None)],
                "line": {"color": role.colour(0.7), "width": 2},
            }
            chart.add(stems).points(centres[own], alpha[own], role, name, size=9, opacity=0.9, pin=True)
    if (zero := alpha == 0).any():
        chart.points(centres[zero], alpha[zero], Role.TRUTH, "α = 0", size=8, opacity=1, symbol="circle-open")
    if (cut := alpha != parts.unclipped).any():
        before = chart.y.pin(parts.unclipped[cut])
        chart.points(centres[cut], before, Role.DANGER, "Before clipping", size=8, opacity=0.5)
    return chart


def present(settings: Coefficients, parts: Parts | str) -> Display:
    if isinstance(parts, str):
        charts = [_sum_chart(settings, None), _coefficient_chart(settings, None)]
        readout = Readout("Ratio error", "no weights", "There is no estimate to score.")
        return Display(
            charts, [readout], "At these settings the estimate is zero at every source point.", [parts]
        )
    count, used = len(parts.alpha), int(np.count_nonzero(parts.alpha))
    negative, below = int(np.sum(parts.unclipped < 0)), int(np.sum(parts.raw_weights < 0))
    mean = float(np.maximum(parts.raw_weights, 0).mean())
    readouts = [
        Readout("Bumps in use", used, "How many coefficients are not zero.", Role.ESTIMATE),
        Readout(
            "Negative α", negative, "How many coefficients were negative before any clipping.", Role.DANGER
        ),
        Readout("Negative weights", below, "Source points at which the sum of the bumps is below zero."),
        Readout("Mean weight", mean, "The true ratio averages 1 over the source."),
        Readout("Ratio error", parts.error, "Mean distance from the true ratio, after rescaling to mean 1."),
    ]
    sentence = {
        "output": f"Negative coefficients: **{negative}** of {count}. The whole sum is clipped at "
        f"**{below}** of the {len(parts.raw_weights):,} source points, "
        f"and the weights average **{number(mean)}**.",
        "coefficients": f"Clipping set **{negative}** of the {count} coefficients to zero and left "
        f"the rest alone. The weights, which should average 1, average **{number(mean)}**.",
        "constraint": f"LSIF uses **{used}** of the {count} bumps and gives the rest exactly zero. "
        f"The weights average **{number(mean)}**.",
    }[settings.remedy]
    return Display([_sum_chart(settings, parts), _coefficient_chart(settings, parts)], readouts, sentence)


def script(settings: Coefficients) -> str:
    name = "LSIF" if settings.remedy == "constraint" else "ULSIF"
    clipping = (
        'fit.set_params(clip="coefficients").fit(**inputs)' if settings.remedy == "coefficients" else ""
    )
    return scripts.script(
        f"from lecture_core import scenarios, weights\nfrom lecture_core.ratio import {name}",
        settings.sample_code(),
        f"""
        inputs = {{"source": sample.x_source, "target": sample.x_target}}
        fit = {name}(
            bandwidth={settings.bandwidth}, penalty={settings.penalty}, n_centres={settings.n_centres}
        )
        print("Negative coefficients:", (fit.fit(**inputs).coefficients_ < 0).sum())
        {clipping}
        """,
        """
        error = weights.ratio_error(fit.weights_, scenario.ratio(sample.x_source))
        print("Bumps in use:", (fit.coefficients_ != 0).sum())
        print("Negative weights:", (fit.raw_weights_ < 0).sum())
        print(f"Mean weight: {fit.weights_.mean():.4g}")
        print(f"Ratio error: {error:.4g}")
        """,
    )


_SHOWN = ("penalty", "remedy", "bandwidth", "scenario")
VIEW = View("coefficients", "Below zero", Coefficients, _SHOWN, run, present, script)
