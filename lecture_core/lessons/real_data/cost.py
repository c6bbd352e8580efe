"""Breast cancer: the SVM's error against its cost C, and what the stiff SVM is doing."""

from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.datasets import TABLES
from lecture_core.lessons.real_data import biopsies
from lecture_core.lessons.real_data.biopsies import COSTS, POOLS, Biopsies
from lecture_core.lessons.real_data.paired import (
    EXACT_KMM,
    NONE,
    Scores,
    add_curves,
    column,
    verdict,
)
from lecture_core.progress import track
from lecture_core.teaching.display import Display
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.studies import nearest_on, place_on


class Study(NamedTuple):
    """The scores have a column for each of ``COSTS``."""

    n_source: float
    errors: Scores
    flagged: Scores


def run(settings: Biopsies) -> Study:
    pool = nearest_on(POOLS, settings.pool)
    draws = [
        [biopsies.outcome(settings.scaling, pool, settings.seed, draw, cost) for cost in COSTS]
        for draw in track(range(settings.draws), "Training SVMs on each draw")
    ]
    return Study(
        float(np.mean([row[0].n_source for row in draws])),
        biopsies.side_by_side([[outcome.errors for outcome in row] for row in draws]),
        biopsies.side_by_side([[outcome.flagged for outcome in row] for row in draws]),
    )


def present(settings: Biopsies, study: Study) -> Display:
    place = place_on(COSTS, settings.cost)
    cost, errors = COSTS[place], column(study.errors, place)
    across = Axis("cost C", (0.007, 140), log=True)
    error_chart = Chart(
        f"Error: mean of {settings.draws} draws, 95% bars",
        across,
        biopsies.error_axis(),
        alt="The SVM's target error against C for five weightings. They differ mainly where C is small.",
    )
    flagged_chart = Chart(
        "Does the SVM ever say malignant?",
        across,
        Axis("share of target called malignant", (-0.03, 1), format=".0%"),
        alt="The share of the target that each SVM calls malignant, against C, beside the true share.",
    ).hline(TABLES["breast_cancer"].frame["malignant"].mean(), Role.TRUTH)
    flagged_chart.label(100, 0.35, "true share", Role.TRUTH, xanchor="right", yshift=24)
    charts = [
        add_curves(chart.shade(cost / 1.15, cost * 1.15, Role.TRUTH), COSTS, scores)
        for chart, scores in ((error_chart, study.errors), (flagged_chart, study.flagged))
    ]
    mean, curve = {key: values.mean() for key, values in errors.items()}, study.errors[NONE].mean(axis=0)
    sentence = (
        f"At C = {cost:g}, KMM **{verdict(errors[EXACT_KMM], errors[NONE])}**: {mean[EXACT_KMM]:.1%} against "
        f"{mean[NONE]:.1%} unweighted. At its best C, the unweighted SVM gives **{curve.min():.1%}**."
    )
    return Display(
        charts, biopsies.readouts(study.n_source, errors), sentence, biopsies.scaling_warnings(settings)
    )


VIEW = View(
    "cost",
    "Breast cancer",
    Biopsies,
    ("cost", "pool", "scaling", "long_run"),
    run,
    present,
    biopsies.script,
    slow=True,
    picks=("cost",),
)
