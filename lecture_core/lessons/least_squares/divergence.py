"""The minimum of the least-squares loss as an estimate of the χ² divergence, as the shift grows."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities
from lecture_core.checks import Array
from lecture_core.lessons.least_squares.knobs import bandwidth_stops, penalty_stops
from lecture_core.progress import track
from lecture_core.ratio import ULSIF
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, random_seed, stops
from lecture_core.teaching.studies import nearest_on, place_on

DISTANCES = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5)
_DRAWS, _CENTRES = 11, 30
_GRID = np.linspace(-3.5, 4.5, 81)


@dataclass(frozen=True)
class Divergence(Settings):
    distance: float = stops(
        r"Shift $\delta$",
        DISTANCES,
        default=0.75,
        help=r"The source is $N(0, 1)$ and the target $N(\delta, 1)$.",
    )
    bandwidth: float = bandwidth_stops(1.5)
    penalty: float = penalty_stops(0.03)
    n_source: int = source_size(low=20)
    n_target: int = target_size(low=20)
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Study:
    """One row for each of ``DISTANCES`` and one column for each draw. Curves run along a last axis."""

    estimates: Array
    curves: Array


def run(settings: Divergence) -> Study:
    return _study(replace(settings, distance=0.0))


@lru_cache(maxsize=32)
def _study(settings: Divergence) -> Study:
    fit = ULSIF(bandwidth=settings.bandwidth, penalty=settings.penalty, n_centres=_CENTRES)
    estimates, curves = np.empty((len(DISTANCES), _DRAWS)), np.empty((len(DISTANCES), _DRAWS, len(_GRID)))
    for row, distance in enumerate(track(DISTANCES, "Fitting uLSIF to each sample")):
        scenario = scenarios.one_shifted(1, distance)
        for draw, sample in enumerate(
            scenario.draw_many(_DRAWS, settings.n_source, settings.n_target, settings.seed)
        ):
            try:
                fit.fit(source=sample.x_source, target=sample.x_target)
                estimates[row, draw], curves[row, draw] = fit.chi_squared_, fit.ratio(_GRID)
            except ValueError:  # no bump reaches a source point, so every weight is 0
                estimates[row, draw], curves[row, draw] = -1, 0
    return Study(estimates, curves)


def _against_shift(study: Study, distance: float) -> Chart:
    chart = Chart(
        "Estimated and true divergence",
        Axis("shift δ", (-0.1, 2.6)),
        Axis("1 + χ²", (0.6, 700), log=True),
        alt="One plus the true and the estimated chi-squared divergence against the shift, on a log axis.",
    ).shade(distance - 0.06, distance + 0.06, Role.TRUTH)
    shifts, values = np.linspace(0, 2.5, 51), chart.y.pin(1 + study.estimates).reshape(study.estimates.shape)
    chart.line(shifts, np.exp(shifts**2), Role.TRUTH, "Truth")
    chart.points(np.repeat(DISTANCES, _DRAWS), values, Role.ESTIMATE, "Each draw", opacity=0.35)
    return chart.line(DISTANCES, np.median(values, axis=1), Role.ESTIMATE, "Median", width=3.5)


def present(settings: Divergence, study: Study) -> Display:
    row = place_on(DISTANCES, settings.distance)
    scenario = scenarios.one_shifted(1, DISTANCES[row])
    alt = f"The true ratio against x, and uLSIF's estimate from each of {_DRAWS} samples."
    ratio = Chart("The fits behind it", Axis("x", scenario.x_range), Axis("weight w(x)", (-0.6, 16)), alt=alt)
    add_densities(ratio, scenario, height=6).lines(
        _GRID, study.curves[row], Role.ESTIMATE, "uLSIF", opacity=0.6
    )
    ratio.line(_GRID, scenario.ratio(_GRID), Role.TRUE_WEIGHTS, "True ratio")

    truth = scenario.ratio_second_moment - 1
    low, median, high = map(float, np.quantile(study.estimates[row], [0, 0.5, 1]))
    readouts = [
        Readout("True χ²", truth, "The variance of the true ratio under the source.", Role.TRUTH),
        Readout("Estimated χ²", median, f"The median over {_DRAWS} samples.", Role.ESTIMATE),
        Readout("Lowest", low, "The lowest of those estimates."),
        Readout("Highest", high, "The highest of those estimates."),
        Readout(
            "Effective share",
            1 / (1 + truth),
            "1 / (1 + χ²): the share of a large source sample that still counts under the true weights.",
            percent=True,
        ),
    ]
    ending = (
        "every draw falls short of it"
        if high < truth
        else "every draw overshoots it"
        if low > truth
        else "the draws lie on both sides of it"
    )
    sentence = (
        f"The median estimate of χ² is **{number(median, 2)}**. "
        f"The truth is **{number(truth, 2)}**, and {ending}."
    )
    return Display([_against_shift(study, DISTANCES[row]), ratio], readouts, sentence)


def script(settings: Divergence) -> str:
    shift = nearest_on(DISTANCES, settings.distance)
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import scenarios
        from lecture_core.ratio import ULSIF

        scenario = scenarios.one_shifted(dimension=1, shift={shift})
        samples = scenario.draw_many({_DRAWS}, {settings.n_source}, {settings.n_target}, seed={settings.seed})
        estimator = ULSIF(bandwidth={settings.bandwidth}, penalty={settings.penalty}, n_centres={_CENTRES})
        estimates = [
            estimator.fit(source=sample.x_source, target=sample.x_target).chi_squared_
            for sample in samples
        ]

        truth = scenario.ratio_second_moment - 1
        print(f"True: {{truth:.4g}}, effective share {{1 / (1 + truth):.4g}}")
        print(f"Estimated: {{np.median(estimates):.4g}}")
        print(f"Lowest {{min(estimates):.4g}}, highest {{max(estimates):.4g}}")
        """
    )


_SHOWN = ("distance", "bandwidth", "penalty", "n_source")
VIEW = View("divergence", "χ² divergence", Divergence, _SHOWN, run, present, script, slow=True)
