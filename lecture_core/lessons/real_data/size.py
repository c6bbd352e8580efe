"""Breast cancer: the SVM's error against the size of the source, and KMM against the true weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.real_data import biopsies
from lecture_core.lessons.real_data.biopsies import COSTS, POOLS, Biopsies
from lecture_core.lessons.real_data.paired import (
    EXACT_KMM,
    NONE,
    TRUE,
    Scores,
    add_curves,
    column,
    direction,
    margin,
    verdict,
)
from lecture_core.progress import track
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.studies import nearest_on, place_on


@dataclass(frozen=True)
class Sizes(Biopsies):
    cost: float = biopsies.cost_stops(0.1)
    pool: int = biopsies.pool_stops(10)


class Study(NamedTuple):
    """Each has a column for each of ``POOLS``."""

    n_source: Array
    errors: Scores


def run(settings: Sizes) -> Study:
    cost = nearest_on(COSTS, settings.cost)
    draws = [
        [biopsies.outcome(settings.scaling, pool, settings.seed, draw, cost) for pool in POOLS]
        for draw in track(range(settings.draws), "Training SVMs on each draw")
    ]
    sizes = np.array([[outcome.n_source for outcome in row] for row in draws], dtype=float)
    return Study(sizes, biopsies.side_by_side([[outcome.errors for outcome in row] for row in draws]))


def _difference_chart(across: Axis, gaps: Array) -> Chart:
    reach = max(1.15 * np.abs(gaps).max(), 1.15 * (np.abs(gaps.mean(axis=0)) + margin(gaps)).max(), 1.0)
    alt = "KMM's error less that of the true weights, for each draw and on average, against the pool."
    chart = Chart("KMM against true weights", across, Axis("KMM − true, % points", (-reach, reach)), alt=alt)
    chart.hline(0, Role.TRUE_WEIGHTS)
    for height, text in ((0.92, "KMM is worse"), (-0.92, "KMM is better")):
        chart.label(54, height * reach, text, Role.TRUTH, xanchor="right")
    beside = np.add.outer(np.linspace(-1.8, 1.8, len(gaps)), POOLS)
    chart.points(beside, gaps, Role.ESTIMATE, "One draw", size=5, opacity=0.35)
    return chart.line(POOLS, gaps.mean(axis=0), Role.ESTIMATE, "Mean", markers=True, error=margin(gaps))


def present(settings: Sizes, study: Study) -> Display:
    place = place_on(POOLS, settings.pool)
    errors, n_source = column(study.errors, place), float(study.n_source[:, place].mean())
    across = Axis("pool, as a share of the table", (5, 55), ticks={pool: f"{pool}%" for pool in POOLS})
    title = f"Error: mean of {settings.draws} draws, 95% bars"
    alt = "The SVM's target error against the size of the pool, for five weightings."
    gaps = 100 * (study.errors[EXACT_KMM] - study.errors[TRUE])
    charts = [
        add_curves(Chart(title, across, biopsies.error_axis(), alt=alt), POOLS, study.errors),
        _difference_chart(across, gaps),
    ]
    for chart in charts:
        chart.shade(POOLS[place] - 2.5, POOLS[place] + 2.5, Role.TRUTH)
    gap = gaps[:, place]
    standing = ("neither is clearly ahead", "it is behind", "it is ahead")[direction(gap)]
    sentence = (
        f"Against no weights, KMM **{verdict(errors[EXACT_KMM], errors[NONE])}**. "
        f"Against true weights, **{standing}**: {number(float(gap.mean()), 2)} ± "
        f"{number(float(margin(gap)), 2)} points."
    )
    return Display(charts, biopsies.readouts(n_source, errors), sentence, biopsies.scaling_warnings(settings))


_SHOWN = ("pool", "cost", "scaling", "long_run")
VIEW = View("size", "Training size", Sizes, _SHOWN, run, present, biopsies.script, slow=True, picks=("pool",))
