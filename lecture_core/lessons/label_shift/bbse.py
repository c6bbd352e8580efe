"""The confusion-matrix correction, over repeated samples."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.cautions import Refusal
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.label_shift import target_shares
from lecture_core.lessons.label_shift.shared import (
    DRAWS,
    PREVALENCE,
    estimates_chart,
    patients,
    prevalence_slider,
    probabilities,
    separation_slider,
)
from lecture_core.progress import track
from lecture_core.teaching.display import Display, Readout, ResultPath
from lecture_core.teaching.settings import Settings, listed_slider, random_seed
from lecture_core.teaching.view import View


@dataclass(frozen=True)
class Correction(Settings):
    prevalence: float = prevalence_slider(0.5)
    separation: float = separation_slider()
    n_source: int = listed_slider(
        "Labelled source points",
        (100, 200, 500, 1000, 2000, 5000),
        default=500,
        help="The held-out points from which the confusion matrix is estimated. The target has 1,000 points.",
    )
    seed: int = random_seed()


class Result(NamedTuple):
    rates: list[float]
    estimates: dict[str, Array]
    means: dict[str, float]
    errors: dict[str, float]


@lru_cache(maxsize=16)
def experiment(prevalence: float, separation: float, n_source: int, seed: int) -> Result:
    rng, rates, counted, corrected = np.random.default_rng(seed), [], [], []
    for _ in track(range(DRAWS), "Drawing samples"):
        source, y = patients(rng, n_source, 0.5, separation)
        target, _labels = patients(rng, 1000, prevalence, separation)
        rates.append([float(np.mean(source[y == label] > 0)) for label in (0, 1)])
        counted.append(np.mean(target > 0))
        try:
            shares = target_shares(source=probabilities(source), labels=y, target=probabilities(target))
            corrected.append(shares[1])
        except Refusal:  # the matrix is singular, so we keep the source's prevalence
            corrected.append(y.mean())
    estimates = {"Counting": np.array(counted), "BBSE": np.array(corrected)}
    means = {name: float(each.mean()) for name, each in estimates.items()}
    errors = {name: float(np.sqrt(np.mean((each - prevalence) ** 2))) for name, each in estimates.items()}
    return Result(rates[0], estimates, means, errors)


def _inversion_chart(settings: Correction, result: Result) -> Chart:
    alt = "The estimated line from prevalence to positive tests, read backwards from the observed share."
    axis = Axis("share of positive tests", (0, 1), format=".0%")
    chart = Chart("Reading the line backwards", PREVALENCE, axis, alt=alt)
    counted, corrected = (each[0] for each in result.estimates.values())
    chart.line([0, 1], result.rates, Role.SOURCE, "From the source")
    chart.line([0, corrected], [counted, counted], Role.UNWEIGHTED, "Observed share")
    chart.line([corrected, corrected], [counted, 0], Role.ESTIMATE, "Estimate", markers=True)
    return chart.vline(settings.prevalence, Role.TRUTH, "Truth")


def present(settings: Correction, result: Result) -> Display:
    at, error = ResultPath(result), f"The root mean squared error of the prevalence, over {DRAWS} draws."
    mean = f"The mean estimate over {DRAWS} draws."
    readouts = [
        Readout("Error, counting", at.errors["Counting"], error, Role.UNWEIGHTED),
        Readout("Error, BBSE", at.errors["BBSE"], error, Role.ESTIMATE),
        Readout("Mean, BBSE", at.means["BBSE"], mean, Role.ESTIMATE, percent=True),
        Readout("Mean, counting", at.means["Counting"], mean, Role.UNWEIGHTED, percent=True),
    ]
    return Display(
        charts=[_inversion_chart(settings, result), estimates_chart(result.estimates, settings.prevalence)],
        readouts=readouts,
        sentence=f"The prevalence is {settings.prevalence:.0%}. On average, counting gives "
        f"**{result.means['Counting']:.0%}** and BBSE gives **{result.means['BBSE']:.0%}**.",
    )


VIEW = View(
    "bbse",
    "The confusion matrix",
    Correction,
    ("prevalence", "separation", "n_source"),
    experiment,
    present,
    slow=True,
)
