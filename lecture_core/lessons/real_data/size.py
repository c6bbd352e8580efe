"""Breast cancer: the SVM's error against the size of the source, and KMM against the true weights."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.real_data import biopsies
from lecture_core.lessons.real_data.biopsies import POOLS, Biopsies, Means, experiment
from lecture_core.lessons.real_data.paired import add_curves, column, direction, verdict
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.uncertainty import margin
from lecture_core.teaching.view import View


@dataclass(frozen=True)
class Sizes(Biopsies):
    cost: float = biopsies.cost_slider(0.1)
    pool: int = biopsies.pool_slider(10)


def _difference_chart(across: Axis, gaps: Array) -> Chart:
    reach = max(1.15 * np.abs(gaps).max(), 1.15 * (np.abs(gaps.mean(axis=0)) + margin(gaps)).max(), 1.0)
    alt = "KMM's error minus that of the true weights, for each draw and on average, against the pool's size."
    chart = Chart("KMM against true weights", across, Axis("KMM − true, % points", (-reach, reach)), alt=alt)
    chart.hline(0, Role.TRUE_WEIGHTS)
    for height, text in ((0.92, "KMM is worse"), (-0.92, "KMM is better")):
        chart.label(54, height * reach, text, Role.TRUTH, xanchor="right")
    beside = np.add.outer(np.linspace(-1.8, 1.8, len(gaps)), POOLS)
    chart.points(beside, gaps, Role.ESTIMATE, "One draw", size=5, opacity=0.35, series="")
    chart.record("One draw", np.tile(POOLS, len(gaps)), gaps)
    return chart.line(POOLS, gaps.mean(axis=0), Role.ESTIMATE, "Mean", markers=True, error=margin(gaps))


def present(settings: Sizes, means: Means) -> Display:
    curves, _ = biopsies.curves(settings.scaling, POOLS, (settings.svm_cost,), settings.seed, settings.draws)
    place = POOLS.index(settings.pool_percent)
    across = Axis("pool, as a share of the table", (5, 55), ticks={pool: f"{pool}%" for pool in POOLS})
    title = f"Error: mean of {settings.draws} draws"
    alt = "The SVM's target error against the size of the pool, for five weightings."
    gaps = 100 * (curves["KMM"] - curves["True weights"])
    charts = [
        add_curves(Chart(title, across, biopsies.error_axis(), alt=alt), POOLS, curves),
        _difference_chart(across, gaps),
    ]
    for chart in charts:
        chart.shade(POOLS[place] - 2.5, POOLS[place] + 2.5, Role.TRUTH)
    errors, gap = column(curves, place), gaps[:, place]
    standing = ("there is no clear difference", "it is worse", "it is better")[direction(gap)]
    sentence = (
        f"Compared with no weights, KMM **{verdict(errors['KMM'], errors['No weights'])}**. "
        f"Compared with true weights, **{standing}**: {number(float(gap.mean()), 2)} ± "
        f"{number(float(margin(gap)), 2)} percentage points."
    )
    return Display(charts, biopsies.readouts(means), sentence, biopsies.scaling_warnings(settings))


_SHOWN = ("pool", "cost", "scaling", "long_run")
VIEW = View("size", "Training size", Sizes, _SHOWN, experiment, present, slow=True, picks=("pool",))
