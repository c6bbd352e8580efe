"""Local polynomials of degrees 0 to 2: their bias at an edge and in the middle, and error against n."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.histogram.study import size_axis
from lecture_core.progress import track
from lecture_core.ratio import local_polynomial_curves
from lecture_core.scenarios import Bounded, Scenario, Uniform
from lecture_core.teaching.controls import log_positions
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.settings import Settings, choice, listed_slider, random_seed
from lecture_core.teaching.studies import nearest_on, place_on
from lecture_core.teaching.uncertainty import margin
from lecture_core.teaching.view import View

SIZES = (100, 300, 1000, 3000, 10_000)
DEGREES = (0, 1, 2)
DRAWS = 80
RADII = np.geomspace(0.01, 1, 21)
PLACES = {"edge": 0.0, "middle": 0.5}
DECAY = Scenario((Uniform(),), (Bounded(lambda x: np.exp(-4 * x)),), lambda x: x[..., 0])
_ROLES = (Role.RIVAL, Role.ESTIMATE, Role.SECOND_RIVAL)
_GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class Polynomials(Settings):
    radius: float = listed_slider(
        "Radius $r$ (in $x$)",
        log_positions(0.02, 1.0),
        default=0.3,
        help="Used for the estimates and the bias. The errors use each degree's best radius instead.",
    )
    place: str = choice(
        "Position",
        {"edge": "At the edge, x = 0", "middle": "In the middle, x = 0.5"},
        default="edge",
        help="The point at which bias and error are measured.",
    )
    size: int = listed_slider("Sample size $n$", SIZES, default=10_000, help="Both samples have this size.")
    seed: int = random_seed()


class Degrees(NamedTuple):
    biases: list[float]
    errors: Array  # by draw, degree and size
    at_size: Array


def bias(x: float, radius: float, degree: int) -> float:
    """With unlimited data, p is the least-squares fit to w over the source's part of the ball."""
    low, high = max(x - radius, 0), min(x + radius, 1)
    nodes, masses = np.polynomial.legendre.leggauss(12)
    points = low + (high - low) * (nodes + 1) / 2
    fit = np.polyfit(points - x, DECAY.ratio(points), degree, w=np.sqrt(masses))
    return fit[-1] - DECAY.ratio([x])[0]


@lru_cache(maxsize=32)
def study(x: float, seed: int) -> Array:
    """|ŵ(x) − w(x)| in each draw, at the radius that does best on average for that degree and size."""
    fits = [
        local_polynomial_curves(x, source=s.x_source[:n], target=s.x_target[:n], radii=RADII, degree=degree)
        for s in track(DECAY.draw_many(DRAWS, SIZES[-1], SIZES[-1], seed), "Fitting each sample")
        for degree in DEGREES
        for n in SIZES
    ]
    errors = np.abs(np.reshape(fits, (DRAWS, len(DEGREES), len(SIZES), -1)) - DECAY.ratio([x]))
    best = errors.mean(axis=0, keepdims=True).argmin(axis=-1, keepdims=True)
    return np.take_along_axis(errors, best, axis=-1)[..., 0]


def experiment(place: str, radius: float, size: int, seed: int) -> Degrees:
    errors = study(PLACES[place], seed)
    biases = [bias(PLACES[place], radius, degree) for degree in DEGREES]
    return Degrees(biases, errors, errors.mean(axis=0)[:, place_on(SIZES, size)])


def _fit_chart(settings: Polynomials, x: float, size: int) -> Chart:
    sample, radius = DECAY.draw(size, size, settings.seed), settings.radius
    alt = "A falling true ratio, and its estimates from one sample by local polynomials of each degree."
    chart = Chart("Estimates from one sample", Axis("x", (0, 1)), Axis("weight w(x)", (-0.5, 6)), alt=alt)
    chart.shade(max(x - radius, 0), min(x + radius, 1), Role.TRUTH)
    chart.line(_GRID, DECAY.ratio(_GRID), Role.TRUE_WEIGHTS, "True ratio")
    for degree, role in zip(DEGREES, _ROLES, strict=True):
        curve = local_polynomial_curves(
            _GRID, source=sample.x_source, target=sample.x_target, radii=radius, degree=degree
        )
        chart.line(_GRID, curve, role, f"Degree {degree}", width=2, dash="solid")
    return chart


@lru_cache(maxsize=len(PLACES))
def _bias_curves(x: float) -> Array:
    return np.abs([[bias(x, radius, degree) for radius in RADII] for degree in DEGREES])


def _bias_chart(radius: float, x: float, result: Degrees) -> Chart:
    alt = "The size of each degree's bias against the radius, on log axes."
    across, up = Axis("radius r (in x)", (0.017, 1.15), log=True), Axis("size of bias", (1e-5, 5), log=True)
    chart = Chart(f"Bias at x = {x:g}", across, up, alt=alt)
    for degree, role in zip(DEGREES, _ROLES, strict=True):
        chart.line(RADII, _bias_curves(x)[degree], role, f"Degree {degree}")
        chart.points([radius], [abs(result.biases[degree])], role, size=11, opacity=1, pin=True)
    return chart


def _error_chart(x: float, size: int, result: Degrees) -> Chart:
    means, margins = result.errors.mean(axis=0), margin(result.errors)
    alt = "The average error of each degree at its best radius against the sample size, on log axes."
    up = Axis("mean error at the best r", (means.min() / 1.5, means.max() * 1.5), log=True)
    chart = Chart(f"Error at x = {x:g}", size_axis(SIZES[::2], 1.6), up, alt=alt)
    chart.shade(size / 1.15, size * 1.15, Role.TRUTH)
    for degree, role in zip(DEGREES, _ROLES, strict=True):
        chart.line(SIZES, means[degree], role, f"Degree {degree}", markers=True, error=margins[degree])
    return chart


def present(settings: Polynomials, result: Degrees) -> Display:
    x, size, at = PLACES[settings.place], nearest_on(SIZES, settings.size), ResultPath(result)
    endless = "ŵ(x) − w(x) with unlimited data, at the slider's radius."
    best = f"|ŵ(x) − w(x)| at the chosen n and the best radius, averaged over {DRAWS} draws."
    readouts = [Readout(f"Bias, degree {k}", at.biases[k], endless, _ROLES[k]) for k in DEGREES]
    readouts += [Readout(f"Error, degree {k}", at.at_size[k], best, _ROLES[k]) for k in DEGREES]
    biases, errors = (
        "**{}**, **{}** and **{}**".format(*(number(value, 2) for value in values))
        for values in (result.biases, result.at_size)
    )
    sentence = (
        f"At x = {x:g} and r = {settings.radius:g}, degrees 0, 1 and 2 have biases of {biases}. "
        f"With n = {size:,} and each at its best radius, their errors are {errors}."
    )
    charts = [
        _fit_chart(settings, x, size),
        _bias_chart(settings.radius, x, result),
        _error_chart(x, size, result),
    ]
    return Display(charts, readouts, sentence)


VIEW = View(
    "polynomials",
    "Local polynomials",
    Polynomials,
    ("radius", "place", "size"),
    experiment,
    present,
    slow=True,
    picks=("radius", "size"),
)
