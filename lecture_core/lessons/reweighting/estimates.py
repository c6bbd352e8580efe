"""One fixed line's target risk, estimated from many source samples. Two views study it."""

from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart
from lecture_core.checks import Array
from lecture_core.scenarios import Sample, Scenario
from lecture_core.teaching.display import Readout, ResultPath

DRAWS = 400


class Estimates(NamedTuple):
    scenario: Scenario
    sample: Sample  # the first draw
    risk: float  # exact
    weighted: Array  # each draw's estimate of it
    unweighted: Array
    mean: float  # of the weighted estimates


def estimate_risk(scenario: Scenario, line: np.poly1d, n_source: int, seed: int) -> Estimates:
    batch = scenario.draw_many(DRAWS, n_source, 1, seed)
    losses = (line(batch.x_source[..., 0]) - batch.y_source) ** 2  # one row a draw
    weighted = (scenario.ratio(batch.x_source) * losses).mean(axis=1)
    sample, risk = next(iter(batch)), scenario.risk(line)
    return Estimates(scenario, sample, risk, weighted, losses.mean(axis=1), weighted.mean())


def densities_chart(scenario: Scenario, sample: Sample) -> Chart:
    chart = ratio_chart(scenario, sample)
    chart.title = "The densities and their ratio"
    return chart


def estimates_chart(result: Estimates, top: float, tallest: float, *, unweighted: bool) -> Chart:
    """Histograms on 0 to ``top``, with room for a bin that holds the share ``tallest``."""
    alt = f"Histograms of the average loss in {DRAWS} draws, and the exact target risk."
    across = Axis("estimated risk", (0, top))
    chart = Chart(
        f"Estimates from {DRAWS} draws",
        across,
        Axis("share of draws", (0, tallest), format=".0%"),
        alt=alt,
    )
    edges = np.linspace(0, top, 51)
    if unweighted:
        chart.histogram(result.unweighted, edges, Role.UNWEIGHTED, "No weights")
    chart.histogram(result.weighted, edges, Role.TRUE_WEIGHTS, "True weights")
    return chart.vline(result.risk, Role.TRUTH, " target risk")


def mean_readouts(at: ResultPath) -> list[Readout]:
    """``at`` leads to the estimates."""
    return [
        Readout("Target risk", at.risk, "The exact target risk of the fixed line.", Role.TRUTH),
        Readout(
            "Mean estimate",
            at.mean,
            f"The weighted average loss, averaged over {DRAWS} draws.",
            Role.TRUE_WEIGHTS,
        ),
    ]
