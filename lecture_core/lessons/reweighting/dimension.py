"""A small shift in each of many inputs leaves almost no effective sample."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.scenarios import all_shifted
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider
from lecture_core.teaching.uncertainty import middle
from lecture_core.teaching.view import View

DRAWS = 40
MAX_INPUTS = 40


@dataclass(frozen=True)
class Dimension(Settings):
    inputs: int = slider("Inputs $d$", 1, MAX_INPUTS, step=1, default=10, help="The dimension of $x$.")
    delta: float = slider(
        r"Shift of each input, $\delta$",
        0.0,
        1.0,
        step=0.05,
        default=0.4,
        help="How far each input's mean moves, in standard deviations.",
    )
    n_source: int = source_size()
    seed: int = random_seed()


class Sizes(NamedTuple):
    effective: Array  # each draw's effective sample size
    median: float
    by_formula: float
    second_moment: float
    held: Array  # the share of the first draw's weight in its heaviest 1, 2, … points


@lru_cache(maxsize=16)
def every_dimension(delta: float, n_source: int, seed: int) -> tuple[Array, Array]:
    """Each draw's effective sample size, and the first draw's weights. Column d − 1 is for d inputs."""
    x = all_shifted(MAX_INPUTS, delta).draw_many(DRAWS, n_source, 1, seed).x_source
    # The inputs are independent, so each one multiplies the ratio by a factor of its own.
    weights = np.exp(np.cumsum(delta * x - delta**2 / 2, axis=-1))
    return weights.sum(axis=1) ** 2 / (weights**2).sum(axis=1), weights[0].copy()


def experiment(inputs: int, delta: float, n_source: int, seed: int) -> Sizes:
    effective, weights = (table[:, inputs - 1] for table in every_dimension(delta, n_source, seed))
    held = np.cumsum(np.sort(weights)[::-1]) / weights.sum()
    second_moment = np.exp(inputs * delta**2)
    return Sizes(effective, float(np.median(effective)), n_source / second_moment, second_moment, held)


def _size_chart(settings: Dimension, result: Sizes) -> Chart:
    n, d = settings.n_source, np.arange(1, MAX_INPUTS + 1)
    alt = (
        "Effective sample size against the number of inputs: one sample, the spread of many, and the formula."
    )
    up = Axis("effective sample size", (0.2, 1.5 * n), log=True)
    chart = Chart("How the effective sample size falls", Axis("inputs d", (0, MAX_INPUTS + 1)), up, alt=alt)
    effective, _ = every_dimension(settings.delta, n, settings.seed)
    chart.spread(d, middle(effective), Role.TRUE_WEIGHTS, "All samples", opacity=0.12)
    chart.line(d, effective[0], Role.TRUE_WEIGHTS, "This sample")
    chart.line(d, n * np.exp(-d * settings.delta**2), Role.TRUTH, "n₁ exp(−dδ²)")
    return chart.points([settings.inputs], [result.effective[0]], Role.TRUE_WEIGHTS, size=14, opacity=1)


def _concentration_chart(held: Array) -> Chart:
    alt = (
        "The share of the total weight in the points with the largest weights, beside the line for "
        "equal weights."
    )
    across = Axis("share of points, largest weights first", (-0.02, 1), format=".0%")
    chart = Chart(
        "Concentration of the weight", across, Axis("share of weight", (0, 1.03), format=".0%"), alt=alt
    )
    points, weight = np.linspace(0, 1, len(held) + 1), np.r_[0, held]
    chart.band(points, points, weight, Role.TRUE_WEIGHTS, opacity=0.08)
    chart.line([0, 1], [0, 1], Role.UNWEIGHTED, "No weights")
    return chart.line(points, weight, Role.TRUE_WEIGHTS, "True weights")


def present(settings: Dimension, result: Sizes) -> Display:
    n, d, at = settings.n_source, settings.inputs, ResultPath(result)
    sentence = (
        f"With {d} input{'s' * (d > 1)} shifted by {settings.delta:g}, the {n:,} points have an effective "
        "sample size of "
        f"**{number(result.effective[0])}**. In a very large sample, it would be the number of "
        "points divided by "
        f"**{number(result.second_moment)}**."
    )
    if result.effective[0] > 2 * result.by_formula:
        sentence += " This sample's value is too optimistic, because it has missed the largest weights."
    readouts = [
        Readout("Effective sample size", at.effective[0], "(Σw)² / Σw² in this sample.", Role.TRUE_WEIGHTS),
        Readout("Median of samples", at.median, f"The median effective sample size of {DRAWS} draws."),
        Readout("By the formula", at.by_formula, "The sample size divided by the mean of w².", Role.TRUTH),
        Readout("Mean of w²", at.second_moment, "Over the source distribution. It equals exp(dδ²)."),
        Readout(
            "Largest share", at.held[0], "The largest weight, as a share of the total weight.", percent=True
        ),
    ]
    return Display([_size_chart(settings, result), _concentration_chart(result.held)], readouts, sentence)


VIEW = View("dimension", "Dimension", Dimension, ("inputs", "delta", "n_source"), experiment, present)
