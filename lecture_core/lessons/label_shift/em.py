"""Maximum likelihood by EM, and its need for calibrated probabilities."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.label_shift import target_shares
from lecture_core.lessons.label_shift.shared import (
    DRAWS,
    estimates_chart,
    patients,
    prevalence_slider,
    probabilities,
)
from lecture_core.progress import track
from lecture_core.teaching.display import Display, Readout, ResultPath
from lecture_core.teaching.settings import Settings, listed_slider, random_seed, toggle
from lecture_core.teaching.view import View


@dataclass(frozen=True)
class Likelihood(Settings):
    confidence: float = listed_slider(
        "Confidence of the classifier",
        (0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2, 1.5, 2.0, 3.0, 4.0),
        default=1.0,
        help="The true log-odds are multiplied by this number. At 1 the classifier is calibrated.",
    )
    platt: bool = toggle(
        "Recalibrate first",
        default=False,
        help="Platt scaling: fit a logistic regression to the log-odds of the labelled source points.",
    )
    prevalence: float = prevalence_slider(0.1)
    seed: int = random_seed()


class Result(NamedTuple):
    slope: float
    intercept: float
    estimates: dict[str, Array]
    means: dict[str, float]
    errors: dict[str, float]


@lru_cache(maxsize=16)
def experiment(confidence: float, platt: bool, prevalence: float, seed: int) -> Result:
    rng, maps, found = np.random.default_rng(seed), [], []
    for _ in track(range(DRAWS), "Drawing samples"):
        source, y = patients(rng, 500, 0.5, 2.0)
        target, _labels = patients(rng, 1000, prevalence, 2.0)
        slope, intercept = confidence, 0.0
        if platt:
            fit = LogisticRegression(C=1e6, solver="liblinear").fit(confidence * source[:, None], y)
            slope, intercept = confidence * fit.coef_[0, 0], fit.intercept_[0]
        maps.append((slope, intercept))
        held_out, new = (probabilities(slope * each + intercept) for each in (source, target))
        found.append(
            [target_shares(source=held_out, labels=y, target=new, method=m)[1] for m in ("bbse", "em")]
        )
    estimates = dict(zip(("BBSE", "EM"), np.transpose(found), strict=True))
    means = {name: float(each.mean()) for name, each in estimates.items()}
    errors = {name: float(np.sqrt(np.mean((each - prevalence) ** 2))) for name, each in estimates.items()}
    return Result(*maps[0], estimates, means, errors)


def _calibration_chart(result: Result) -> Chart:
    alt = "The share of source people who are ill, against the probability that the classifier gives them."
    axes = Axis("predicted probability", (0, 1)), Axis("share who are ill", (0, 1))
    chart, log_odds = Chart("Calibration on the source", *axes, alt=alt), np.linspace(-10, 10, 161)
    chart.line(expit(result.slope * log_odds + result.intercept), expit(log_odds), Role.SOURCE, "Classifier")
    return chart.line([0, 1], [0, 1], Role.TRUTH, "Calibrated")


def present(settings: Likelihood, result: Result) -> Display:
    at, error = ResultPath(result), f"The root mean squared error of the prevalence, over {DRAWS} draws."
    mean = f"The mean estimate over {DRAWS} draws."
    readouts = [
        Readout("Error, BBSE", at.errors["BBSE"], error, Role.ESTIMATE),
        Readout("Error, EM", at.errors["EM"], error, Role.RIVAL),
        Readout("Mean, EM", at.means["EM"], mean, Role.RIVAL, percent=True),
        Readout("Mean, BBSE", at.means["BBSE"], mean, Role.ESTIMATE, percent=True),
    ]
    top = 0.5 if settings.prevalence <= 0.2 else 1.0
    return Display(
        charts=[estimates_chart(result.estimates, settings.prevalence, top), _calibration_chart(result)],
        readouts=readouts,
        sentence=f"The prevalence is {settings.prevalence:.0%}. On average, BBSE gives "
        f"**{result.means['BBSE']:.0%}** and EM gives **{result.means['EM']:.0%}**.",
    )


VIEW = View(
    "em",
    "EM and calibration",
    Likelihood,
    ("confidence", "platt", "prevalence"),
    experiment,
    present,
    slow=True,
)
