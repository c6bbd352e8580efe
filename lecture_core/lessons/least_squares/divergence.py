"""The minimum of the least-squares objective as an estimate of the χ² divergence, as the shift grows."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities
from lecture_core.checks import Array
from lecture_core.lessons.least_squares.knobs import bandwidth_slider, penalty_slider
from lecture_core.progress import track
from lecture_core.ratio import ULSIF
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, listed_slider, random_seed
from lecture_core.teaching.studies import place_on
from lecture_core.teaching.view import View

DISTANCES = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5)
DRAWS, CENTRES = 11, 30
GRID = np.linspace(-3.5, 4.5, 81)


@dataclass(frozen=True)
class Divergence(Settings):
    distance: float = listed_slider(
        r"Shift $\delta$",
        DISTANCES,
        default=0.75,
        help=r"The source is $N(0, 1)$ and the target $N(\delta, 1)$.",
    )
    bandwidth: float = bandwidth_slider(1.5)
    penalty: float = penalty_slider(0.03)
    n_source: int = source_size(low=20)
    n_target: int = target_size(low=20)
    seed: int = random_seed()


class Divergences(NamedTuple):
    estimates: Array  # a row for each distance, and a column for each draw
    curves: Array  # the fitted ratios on the grid, at the chosen distance
    truth: float
    lowest: float
    median: float
    highest: float
    effective_share: float


@lru_cache(maxsize=32)
def study(bandwidth: float, penalty: float, n_source: int, n_target: int, seed: int) -> tuple[Array, Array]:
    fit = ULSIF(bandwidth=bandwidth, penalty=penalty, n_centres=CENTRES)
    estimates = np.empty((len(DISTANCES), DRAWS))
    curves = np.empty((len(DISTANCES), DRAWS, len(GRID)))
    for row, distance in enumerate(track(DISTANCES, "Fitting uLSIF to each sample")):
        samples = scenarios.one_shifted(1, distance).draw_many(DRAWS, n_source, n_target, seed)
        for draw, sample in enumerate(samples):
            try:
                fit.fit(source=sample.x_source, target=sample.x_target)
                estimates[row, draw], curves[row, draw] = fit.chi_squared_, fit.ratio(GRID)
            except ValueError:  # no basis function reaches a source point, so every weight is 0
                estimates[row, draw], curves[row, draw] = -1, 0
    return estimates, curves


def experiment(
    distance: float, bandwidth: float, penalty: float, n_source: int, n_target: int, seed: int
) -> Divergences:
    estimates, curves = study(bandwidth, penalty, n_source, n_target, seed)
    row = place_on(DISTANCES, distance)
    truth = scenarios.one_shifted(1, DISTANCES[row]).ratio_second_moment - 1
    lowest, median, highest = np.quantile(estimates[row], [0, 0.5, 1])
    return Divergences(estimates, curves[row], truth, lowest, median, highest, 1 / (1 + truth))


def _against_shift(estimates: Array, distance: float) -> Chart:
    chart = Chart(
        "Estimated and true divergence",
        Axis("shift δ", (-0.1, 2.6)),
        Axis("1 + χ²", (0.6, 700), log=True),
        alt="One plus the true and the estimated chi-squared divergence against the shift, on a log axis.",
    ).shade(distance - 0.06, distance + 0.06, Role.TRUTH)
    shifts, values = np.linspace(0, 2.5, 51), 1 + estimates
    chart.line(shifts, np.exp(shifts**2), Role.TRUTH, "Truth")
    chart.points(
        np.repeat(DISTANCES, DRAWS), values, Role.ESTIMATE, "Each sample", opacity=0.35, at_edge=True
    )
    return chart.line(DISTANCES, np.median(values, axis=1), Role.ESTIMATE, "Median", width=3.5, at_edge=True)


def present(settings: Divergence, result: Divergences) -> Display:
    row = place_on(DISTANCES, settings.distance)
    scenario = scenarios.one_shifted(1, DISTANCES[row])
    alt = f"The true ratio against x, and uLSIF's estimate from each of {DRAWS} draws."
    ratio = Chart(
        "Estimates of the ratio", Axis("x", scenario.x_range), Axis("weight w(x)", (-0.6, 16)), alt=alt
    )
    add_densities(ratio, scenario, height=6).lines(GRID, result.curves, Role.ESTIMATE, "uLSIF", opacity=0.6)
    ratio.line(GRID, scenario.ratio(GRID), Role.TRUE_WEIGHTS, "True ratio")

    truth, low, median, high, at = (
        result.truth,
        result.lowest,
        result.median,
        result.highest,
        ResultPath(result),
    )
    readouts = [
        Readout("True χ²", at.truth, "The variance of the true ratio under the source.", Role.TRUTH),
        Readout("Estimated χ²", at.median, f"The median over {DRAWS} draws.", Role.ESTIMATE),
        Readout("Lowest", at.lowest, "The lowest of those estimates."),
        Readout("Highest", at.highest, "The highest of those estimates."),
        Readout(
            "Effective share",
            at.effective_share,
            "1 / (1 + χ²): the effective sample size under the true weights, as a share of a large "
            "source sample.",
            percent=True,
        ),
    ]
    ending = (
        "every estimate is below it"
        if high < truth
        else "every estimate is above it"
        if low > truth
        else "the estimates lie on both sides of it"
    )
    sentence = (
        f"The median estimate of χ² is **{number(median, 2)}**. "
        f"The true value is **{number(truth, 2)}**, and {ending}."
    )
    return Display([_against_shift(result.estimates, DISTANCES[row]), ratio], readouts, sentence)


_SHOWN = ("distance", "bandwidth", "penalty", "n_source")
VIEW = View(
    "divergence", "χ² divergence", Divergence, _SHOWN, experiment, present, slow=True, picks=("distance",)
)
