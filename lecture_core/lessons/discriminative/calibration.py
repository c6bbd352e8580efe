"""The best possible classifier, made too sure or too timid: the same labels, and other weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, xlogy

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.propensity import calibrator, ratio_from_scores, scores_from_ratio
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice, source_size, target_size
from lecture_core.teaching.settings import choice, slider
from lecture_core.weights import effective_sample_size, ratio_error

_GROUPS = 10
_EDGE = 1e-15  # keeps a score that rounds to 0 or 1 from making the log-loss or a weight infinite


@dataclass(frozen=True)
class Calibration(SampleSettings):
    scenario: str = scenario_choice("shimodaira", "two_bumps", "rough")
    n_source: int = source_size(500)
    n_target: int = target_size(500)
    confidence: float = slider(
        "Confidence $T$",
        0.1,
        4.0,
        step=0.1,
        default=2.0,
        help="Multiplies the true log-odds. 1 is honest; above it the classifier is too sure of itself.",
    )
    calibration: str = choice(
        "Calibration",
        {"none": "None", "sigmoid": "Sigmoid", "isotonic": "Isotonic"},
        default="none",
        help="Refits the scores to the frequencies seen: by a logistic curve, or by a rising staircase.",
    )


class Result(NamedTuple):
    """``z`` and the two scores hold the source points, then the target points."""

    z: Array
    true_scores: Array
    scores: Array
    weights: Array
    true_weights: Array
    curve: Array

    @property
    def accuracy(self) -> float:
        return float(np.mean((self.scores > 0.5) == self.z))

    @property
    def log_loss(self) -> float:
        return float(-np.mean(xlogy(self.z, self.scores) + xlogy(1 - self.z, 1 - self.scores)))

    @property
    def error(self) -> float:
        return ratio_error(self.weights, self.true_weights)


def run(settings: Calibration) -> Result:
    scenario, sample = settings.build_scenario(), settings.draw()
    n1, n0 = settings.n_source, settings.n_target
    z = np.repeat([1.0, 0.0], [n1, n0])
    truth = scenario.ratio(np.vstack([sample.x_source, sample.x_target, x_grid(scenario)[:, None]]))
    true_scores = scores_from_ratio(truth, n_source=n1, n_target=n0)
    scores = expit(settings.confidence * logit(true_scores))
    if settings.calibration != "none":
        scores = calibrator(scores[: len(z)], z, settings.calibration)(scores)
    scores = scores.clip(_EDGE, 1 - _EDGE)
    ratio = ratio_from_scores(scores, n_source=n1, n_target=n0)
    return Result(z, true_scores[: len(z)], scores[: len(z)], ratio[:n1], truth[:n1], ratio[len(z) :])


def _reliability_chart(result: Result) -> Chart:
    groups = np.array_split(np.argsort(result.true_scores), _GROUPS)
    said, seen = ([values[group].mean() for group in groups] for values in (result.scores, result.z))
    chart = Chart(
        "Does the score mean what it says?",
        Axis("mean score, in each tenth of the points", (-0.03, 1.03)),
        Axis("share that is from the source", (-0.03, 1.05), format=".0%"),
        alt="The share of source points against the mean score in ten groups. Honest scores are diagonal.",
    )
    chart.line([0, 1], [0, 1], Role.TRUTH, "Calibrated", width=2)
    return chart.line(said, seen, Role.ESTIMATE, "Classifier", markers=True)


def present(settings: Calibration, result: Result) -> Display:
    scenario, mean = settings.build_scenario(), float(result.weights.mean())
    ratio = ratio_chart(scenario, settings.draw(), curve=result.curve / mean, name="Classifier")
    ratio.title = "True ratio, and weights rescaled to mean 1"
    honest = result._replace(scores=result.true_scores, weights=result.true_weights)
    readouts = [
        Readout("Accuracy", result.accuracy, "Points on their own side of a score of ½.", percent=True),
        Readout("Log-loss", result.log_loss, "The mean of −log(chance given to the point's own sample)."),
        Readout(
            "Ratio error",
            result.error,
            "Mean distance from the true ratio, of the weights rescaled to mean 1.",
            Role.ESTIMATE,
        ),
        Readout("Mean weight", mean, "Before any rescaling. A ratio averages 1."),
        Readout("Effective size", effective_sample_size(result.weights), "(Σw)² / Σw²."),
    ]
    error, floor = number(result.error, 2), number(honest.error, 2)
    if settings.calibration != "none":
        sentence = (
            f"After calibration the ratio error is **{error}**, against **{floor}** for the true score."
        )
    elif settings.confidence == 1:
        sentence = f"This is the true score. Its ratio error of **{error}** comes from the rescaling alone."
    else:
        sentence = (
            f"Every point gets the label that the true score gives it, so the accuracy stays at "
            f"**{result.accuracy:.1%}**. Yet the ratio error is **{error}**, against **{floor}** at T = 1."
        )
    return Display([_reliability_chart(result), ratio], readouts, sentence)


def script(settings: Calibration) -> str:
    calibrate = f'p = propensity.calibrator(p, z, "{settings.calibration}")(p)'
    return scripts.script(
        """
        import numpy as np
        from scipy.special import expit, logit

        from lecture_core import propensity, scenarios, weights
        """,
        settings.sample_code(),
        f"""
        sizes = {{"n_source": {settings.n_source}, "n_target": {settings.n_target}}}
        z = np.repeat([1, 0], list(sizes.values()))
        w_true = scenario.ratio(np.vstack([sample.x_source, sample.x_target]))
        p = expit({settings.confidence} * logit(propensity.scores_from_ratio(w_true, **sizes)))
        """,
        "" if settings.calibration == "none" else calibrate,
        f"""
        p = p.clip({_EDGE}, 1 - {_EDGE})
        w = propensity.ratio_from_scores(p[z == 1], **sizes)
        print(f"Accuracy: {{np.mean((p > 0.5) == z):.4g}}")
        print(f"Log-loss: {{-np.log(np.where(z == 1, p, 1 - p)).mean():.4g}}")
        print(f"Ratio error: {{weights.ratio_error(w, w_true[z == 1]):.4g}}")
        print(f"Mean weight: {{w.mean():.4g}}")
        print(f"Effective size: {{weights.effective_sample_size(w):.4g}}")
        """,
    )


_SHOWN = ("confidence", "calibration", "scenario")
VIEW = View("calibration", "Calibration", Calibration, _SHOWN, run, present, script)
