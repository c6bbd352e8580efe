"""The diagnostic test that the views share: its controls, its samples and the chart of repeated estimates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.teaching.settings import slider

DRAWS = 100
PREVALENCE = Axis("prevalence in the target", (0, 1), format=".0%")
MARKER = Axis("blood marker x", (-3.5, 6))
ROLES = {"Counting": Role.UNWEIGHTED, "BBSE": Role.ESTIMATE, "EM": Role.RIVAL}


def prevalence_slider(default: float) -> Any:
    help = "The share of the target that is ill. In the source it is 0.5."
    return slider("Prevalence in the target", 0.02, 0.98, step=0.02, default=default, help=help)


def separation_slider() -> Any:
    help = "The mean marker of the ill minus that of the healthy. A larger value makes a better test."
    return slider("Separation $d$", 0.5, 4.0, step=0.25, default=2.0, help=help)


def patients(rng: np.random.Generator, n: int, prevalence: float, separation: float) -> tuple[Array, Array]:
    """The source's log-odds of disease for each of n people, and their labels."""
    y = (rng.random(n) < prevalence).astype(float)
    x = rng.normal(separation * y)
    return separation * (x - separation / 2), y


def probabilities(log_odds: Array) -> Array:
    """A column for the healthy, and one for the ill."""
    return np.column_stack([expit(-log_odds), expit(log_odds)])


def estimates_chart(estimates: Mapping[str, Array], prevalence: float, top: float = 1.0) -> Chart:
    axis = Axis("estimated prevalence", (-0.02 * top, top), format=".0%")
    alt = "A box plot of each method's estimates over repeated samples, with a line at the true prevalence."
    chart = Chart(f"Estimates from {DRAWS} draws", Axis("", heading="method"), axis, alt=alt)
    for name, values in estimates.items():
        chart.box(name, values, ROLES[name])
    return chart.hline(prevalence, Role.TRUTH, "Truth")
