"""Be the estimator: the student sets the heights of some bumps, and then sees the solver's beside them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.charts.ratio import x_grid
from lecture_core.checks import Array
from lecture_core.comparison import Comparison, baselines
from lecture_core.kernels import Gaussian
from lecture_core.learners import PolynomialRidge
from lecture_core.scenarios import shimodaira
from lecture_core.teaching.bindings import bind
from lecture_core.teaching.controls import log_positions
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.settings import Settings, draggable, listed_slider, random_seed, toggle

HIGHEST = 4.0
CENTRES = (-0.6, -0.2, 0.2, 0.6, 1.0)


def heights_field(count: int, default: float) -> Any:
    """For the field named ``heights``."""
    return draggable("Your heights", [(0.0, HIGHEST, 0.05)] * count, default=(default,) * count)


def bandwidth_field(default: float, low: float, high: float) -> Any:
    """For the field named ``bandwidth``."""
    help = "The width of each Gaussian basis function, in the units of $x$."
    return listed_slider(r"Bandwidth $\sigma$ (in $x$)", log_positions(low, high), default=default, help=help)


@dataclass(frozen=True)
class ByHand(Settings):
    bandwidth: float
    heights: tuple[float, ...]
    reveal: bool = toggle(
        "Reveal the solver's",
        default=False,
        help="Its coefficients for the same basis functions, drawn as rings.",
    )
    seed: int = random_seed()


@dataclass(frozen=True)
class FiveBumps(ByHand):
    bandwidth: float = bandwidth_field(0.25, 0.15, 0.5)
    heights: tuple[float, ...] = heights_field(len(CENTRES), 1.0)


@lru_cache(maxsize=64)
def five_bumps(bandwidth: float, seed: int) -> tuple[Comparison, Array, Array]:
    """Shimodaira's example, and each bump's values at its source points and at its target points."""
    scenario, bump = shimodaira(), Gaussian(bandwidth)
    sample = scenario.draw(seed=seed)
    baseline = baselines(scenario, sample, PolynomialRidge(degree=1))
    return baseline, bump(sample.x_source, CENTRES), bump(sample.x_target, CENTRES)


class Attempt(NamedTuple):
    """Heights, the method's objective at them, and the fit with the weights that they give."""

    heights: Array
    objective: float | None
    comparison: Comparison
    scale: float = 1.0  # what the method multiplies the heights by


class Attempts(NamedTuple):
    centres: Array
    yours: Attempt
    solver: Attempt | None  # until it is revealed
    goal: float  # the objective that the student is asked to beat


def goal_near(best: float, equal: float) -> float:
    """Nine tenths of the way from the objective of equal weights to the solver's, eased to two decimals."""
    ease = math.floor if best > equal else math.ceil
    return ease(100 * (equal + 0.9 * (best - equal))) / 100


def goal_text(goal: float) -> str:
    return f"{goal:.2f}".replace("-", "−")


def bumps_chart(
    settings: ByHand, result: Attempts, title: str, top: float, guide: tuple[Array, Role, str] | None
) -> Chart:
    """``guide`` is a curve on ``x_grid`` that the sum should come near, with its role and name."""
    scenario, yours = result.yours.comparison.scenario, result.yours
    grid = x_grid(scenario)
    bumps = Gaussian(settings.bandwidth)(grid, result.centres)
    alt = (
        "Basis functions whose coefficients can be dragged, and their sum, above ticks at the points "
        "of both samples."
    )
    chart = Chart(title, Axis("x", scenario.x_range), Axis("height", (-0.17 * top, top)), alt=alt)
    sample = yours.comparison.sample
    chart.rug(
        sample.x_target,
        -0.075 * top,
        Role.TARGET,
        series="Target points",
        symbol="line-ns-open",
        size=8,
        opacity=0.5,
    )
    chart.rug(
        sample.x_source,
        -0.135 * top,
        Role.SOURCE,
        series="Source points",
        symbol="line-ns-open",
        size=8,
        opacity=0.5,
    )
    if guide:
        curve, role, name = guide
        chart.line(grid, curve, role, name, width=6 if role is Role.TARGET else 2.5)
    chart.lines(grid, (bumps * yours.heights).T, Role.ESTIMATE, opacity=0.45, series="Your basis functions")
    chart.line(grid, yours.scale * bumps @ yours.heights, Role.ESTIMATE, "Yours", width=3.5)
    if result.solver:
        chart.line(grid, result.solver.scale * bumps @ result.solver.heights, Role.RIVAL, "The solver's")
        rings = {
            "size": 24,
            "symbol": "circle-open",
            "opacity": 1,
            "pin": True,
            "series": "The solver's coefficients",
        }
        chart.points(result.centres, result.solver.heights, Role.RIVAL, "The solver's", **rings)  # type: ignore[arg-type]
    for part, (x, height) in enumerate(zip(result.centres, settings.heights, strict=True)):
        chart.handle(
            x, height, Role.ESTIMATE, f"Coefficient {part + 1}", up=bind(settings, "heights", part=part)
        )
    return chart


def ratio_bumps_chart(settings: ByHand, result: Attempts, title: str) -> Chart:
    """The true ratio shows only with the solver's answer, since no method sees it."""
    scenario = result.yours.comparison.scenario
    truth = scenario.ratio(x_grid(scenario)), Role.TRUE_WEIGHTS, "True ratio"
    return bumps_chart(settings, result, title, 1.3 * HIGHEST, truth if result.solver else None)


def hand_display(
    result: Attempts, bumps: Chart, objective: str, help: str, name: str, maximise: bool = False
) -> Display:
    """``objective`` labels the readouts, and ``name`` is what a sentence calls it."""
    at, yours, base = ResultPath(result), result.yours, result.yours.comparison
    fits = [Fit(base.unweighted.model, Role.UNWEIGHTED, "No weights")]
    for attempt, role, label in (
        (yours, Role.ESTIMATE, "Yours"),
        (result.solver, Role.RIVAL, "The solver's"),
    ):
        if attempt and attempt.comparison.weighted:
            fits.append(Fit(attempt.comparison.weighted.model, role, label))
    risk, none = "The expected squared error on the target, of the line fitted with", "no weights"
    readouts: Sequence[Readout] = [
        Readout(f"{objective}, yours", at.yours.objective, help, Role.ESTIMATE, otherwise=none),
        Readout(f"{objective}, solver", at.solver.objective, help, Role.RIVAL, otherwise="hidden"),
        Readout(
            "Risk, yours",
            at.yours.comparison.weighted.risk,
            f"{risk} your weights.",
            Role.ESTIMATE,
            otherwise=none,
        ),
        Readout(
            "Risk, solver",
            at.solver.comparison.weighted.risk,
            f"{risk} the solver's.",
            Role.RIVAL,
            otherwise="hidden",
        ),
        Readout("Risk, no weights", at.yours.comparison.unweighted.risk, f"{risk} none.", Role.UNWEIGHTED),
    ]
    sentence = _sentence(result, name, maximise)
    return Display([bumps, fit_chart(base.scenario, base.sample, fits, base.weights)], readouts, sentence)


def _sentence(result: Attempts, name: str, maximise: bool) -> str:
    yours, solver = result.yours, result.solver
    if yours.objective is None or not yours.comparison.weighted:
        return "These coefficients give no source point any weight. Raise one of them."
    reached = f"**{number(yours.objective)}**"
    if solver and solver.objective is not None:
        return f"You reached {reached}, and the solver **{number(solver.objective)}**."
    goal = f"{'above' if maximise else 'below'} **{goal_text(result.goal)}**"
    beaten = yours.objective > result.goal if maximise else yours.objective < result.goal
    if beaten:
        return f"You did it: {name} is {reached}, which is {goal}. Now reveal the solver's coefficients."
    return f"**Drag the handles** to bring {name} {goal}. It is now {reached}."


def attempt_with(baseline: Comparison, weights: Array) -> Comparison:
    return baseline.with_weights(weights) if weights.max() > 1e-9 else baseline
