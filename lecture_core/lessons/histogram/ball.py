"""One ball at a movable x: its two counts, and Lepski's choice of its radius."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import shade_uncovered, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.histogram.knobs import radius_stops, threshold_stops
from lecture_core.lessons.histogram.lepski import Intervals, lepski, score_intervals
from lecture_core.ratio.ball import ball_estimates, default_threshold
from lecture_core.scenarios import Sample
from lecture_core.solvers.ball_counts import count_within
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice
from lecture_core.teaching.settings import slider

RADII = np.geomspace(0.03, 4, 50)
_RATIO = Axis("estimate of w(x)", (-0.2, 6))
_MARKERS = 400


@dataclass(frozen=True)
class Ball(SampleSettings):
    scenario: str = scenario_choice("shimodaira", "wide_target", "no_overlap", "no_shift")
    x: float = slider("Centre $x$", -1.0, 1.6, step=0.05, default=0.2, help="Where the ratio is estimated.")
    radius: float = radius_stops(0.3, low=0.03, high=4.0)
    threshold: float | None = threshold_stops()
    z: float = slider(
        "Interval width $z$",
        0.5,
        3.0,
        step=0.25,
        default=1.5,
        help="How many standard errors Lepski's intervals reach to each side.",
    )


@dataclass(frozen=True, eq=False)
class Counted:
    """``path`` and ``intervals`` are at the centre, for each of ``RADII``; ``curve`` is on ``x_grid``."""

    sample: Sample
    reach: float  # the radius in the units of x
    threshold: float
    in_target: int
    in_source: int
    estimate: float
    curve: Array
    path: Array
    intervals: Intervals
    chosen: int


def run(settings: Ball) -> Counted:
    sample, centre = settings.draw(), np.array([[settings.x]])
    source, target = sample.x_source, sample.x_target
    radii = np.r_[settings.radius, RADII] * np.vstack([source, target]).std()
    threshold = default_threshold(len(source)) if settings.threshold is None else settings.threshold
    in_target, in_source = (count_within(centre, points, radii)[0] for points in (target, source))
    estimates = ball_estimates(centre, source, target, radii, threshold)[0]
    odds = score_intervals(in_target[1:], in_source[1:], settings.z)
    intervals = Intervals(*(end * len(source) / len(target) for end in odds))
    grid = x_grid(settings.build_scenario(), 241)[:, None]
    return Counted(
        sample,
        reach=radii[0],
        threshold=threshold,
        in_target=int(in_target[0]),
        in_source=int(in_source[0]),
        estimate=float(estimates[0]),
        curve=ball_estimates(grid, source, target, radii[:1], threshold)[:, 0],
        path=estimates[1:],
        intervals=intervals,
        chosen=lepski(intervals),
    )


def _ball_chart(settings: Ball, result: Counted) -> Chart:
    scenario, x = settings.build_scenario(), settings.x
    vertical = Axis("weight w(x)", (-2.1, 6), ticks={value: str(value) for value in (0, 2, 4, 6)})
    alt = "The true and estimated ratio above both samples. The points inside the ball are drawn strongly."
    chart = Chart("Count both samples in the ball", Axis("x", scenario.x_range), vertical, alt=alt)
    shade_uncovered(chart, scenario).shade(x - result.reach, x + result.reach, Role.ESTIMATE)
    for points, level, role, name, count in (
        (result.sample.x_target, -0.95, Role.TARGET, "Target", result.in_target),
        (result.sample.x_source, -1.9, Role.SOURCE, "Source", result.in_source),
    ):
        across = points[:_MARKERS, 0]
        up = level + 0.7 * (np.arange(len(across)) * 0.618 % 1)
        inside = np.abs(across - x) <= result.reach
        chart.points(across, up, role, name, size=5, opacity=0.35)
        chart.points(across[inside], up[inside], role, name, opacity=1)
        height, centre = 5.7 if role is Role.TARGET else 5.1, min(max(x, -0.75), 1.35)
        chart.label(centre, height, f"<b>{count} {name.lower()}</b>", role)
    grid = x_grid(scenario, len(result.curve))
    covered = grid[scenario.density(grid, "source") > 0]
    chart.line(covered, scenario.ratio(covered).clip(max=600), Role.TRUE_WEIGHTS, "True ratio")
    chart.line(grid, result.curve, Role.ESTIMATE, "Estimate")
    return chart.points([x], [result.estimate], Role.ESTIMATE, size=14, opacity=1, pin=True)


def _lepski_chart(settings: Ball, result: Counted, truth: float | str) -> Chart:
    alt = "The estimate at x against the radius, with its confidence intervals and Lepski's choice."
    horizontal = Axis("radius r, in standard deviations", (0.027, 4.5), log=True)
    chart = Chart(f"Grow the ball at x = {settings.x:g}".replace("-", "−"), horizontal, _RATIO, alt=alt)
    low, high = (end.clip(max=600) for end in result.intervals)
    chart.band(RADII, low, high, Role.ESTIMATE, "Interval")
    if not isinstance(truth, str):
        chart.line(RADII[[0, -1]], [min(truth, 600)] * 2, Role.TRUE_WEIGHTS, "True ratio")
    chart.line(RADII, result.path, Role.ESTIMATE, "Estimate")
    chart.points([settings.radius], [result.estimate], Role.ESTIMATE, size=14, opacity=1, pin=True)
    at = [result.chosen]
    return chart.points(RADII[at], result.path[at], Role.RIVAL, "Lepski", size=14, opacity=1, pin=True)


def _true_ratio(settings: Ball) -> float | str:
    scenario = settings.build_scenario()
    covered = scenario.density([settings.x], "source")[0] > 0
    return float(scenario.ratio([settings.x])[0]) if covered else "undefined"


def _sentence(settings: Ball, result: Counted, truth: float | str) -> str:
    if result.in_source == 0:
        found = "The ball holds **no source point** to divide by, so the estimate is set to **0**."
    elif result.in_source / settings.n_source < result.threshold:
        found = (
            f"The ball holds only **{result.in_source}** of the {settings.n_source:,} source points, a share "
            f"below α = {number(result.threshold, 2)}, so the estimate is set to **0**."
        )
    else:
        found = (
            f"The ball holds **{result.in_target}/{settings.n_target}** of the target and "
            f"**{result.in_source}/{settings.n_source}** of the source, so the estimate is "
            f"**{number(result.estimate)}**."
        )
    if isinstance(truth, str):
        return f"{found} The source has no density at x, so no true ratio exists there."
    return f"{found} The true ratio is **{number(truth)}**."


def present(settings: Ball, result: Counted) -> Display:
    truth, chosen = _true_ratio(settings), result.chosen
    rule = "The largest radius up to which all the intervals share a value."
    readouts = [
        Readout("Target in ball", result.in_target, "N₀, the target points within r of x.", Role.TARGET),
        Readout("Source in ball", result.in_source, "N₁, the source points within r of x.", Role.SOURCE),
        Readout("Estimate", result.estimate, "(N₀/n₀) / (N₁/n₁), or 0 below the threshold.", Role.ESTIMATE),
        Readout("True ratio", truth, "Target density over source density at x.", Role.TRUE_WEIGHTS),
        Readout("Lepski's radius", float(RADII[chosen]), rule, Role.RIVAL),
        Readout("Lepski's estimate", float(result.path[chosen]), "The estimate at that radius.", Role.RIVAL),
    ]
    charts = [_ball_chart(settings, result), _lepski_chart(settings, result, truth)]
    return Display(
        charts, readouts, _sentence(settings, result, truth), tuned={"threshold": result.threshold}
    )


def script(settings: Ball) -> str:
    threshold = "np.log(n1) / n1" if settings.threshold is None else settings.threshold
    known = not isinstance(_true_ratio(settings), str)
    return scripts.script(
        "import numpy as np\n\nfrom lecture_core import scenarios",
        settings.sample_code(),
        f"""
        source, target = sample.x_source[:, 0], sample.x_target[:, 0]
        n1, n0, sd = len(source), len(target), np.r_[source, target].std()
        x, z, alpha = {settings.x}, {settings.z}, {threshold}


        def ball(r):
            N0, N1 = np.sum(abs(target - x) <= r * sd), np.sum(abs(source - x) <= r * sd)
            return N0, N1, (N0 / n0) / (N1 / n1) if N1 > 0 and N1 / n1 >= alpha else 0


        print("Target %d, source %d, estimate %.4g" % ball({settings.radius}))

        low, high = 0, np.inf  # what Wilson's intervals for the odds N0 / N1 have in common
        for r in np.geomspace({RADII[0]}, {RADII[-1]}, {len(RADII)}):
            N0, N1, estimate = ball(r)
            m = N0 + N1
            root = 2 * N0 * N1 + z**2 * m + z * np.sqrt(m * (4 * N0 * N1 + z**2 * m))
            low = max(low, 2 * N0**2 / root if N0 else 0)
            high = min(high, root / (2 * N1**2) if N1 else np.inf)
            if low > high:
                break
            lepski = r, estimate
        print("Lepski's radius %.4g, estimate %.4g" % lepski)
        """,
        'print(f"True ratio: {scenario.ratio([x])[0]:.4g}")' if known else "",
    )


VIEW = View("ball", "One ball", Ball, ("x", "radius", "threshold", "scenario"), run, present, script)
