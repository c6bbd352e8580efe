"""The standard comparison for regularised logistic regression."""

from dataclasses import dataclass, replace
from typing import Any

from lecture_core.comparison import Comparison
from lecture_core.ratio import ClassifierRatio
from lecture_core.teaching.controls import log_positions
from lecture_core.teaching.display import Display
from lecture_core.teaching.method import compare_tuned, fitted
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.settings import choice, listed_slider, toggle
from lecture_core.teaching.standard import method_display
from lecture_core.teaching.view import View

_PENALTIES = (*(float(f"{lead}e{power}") for power in range(-4, 4) for lead in (1, 2, 3, 5)), 1e4)
_FEATURES = {
    "auto": "Automatic",
    "linear": "Linear logistic",
    "squares": "Quadratic, no products",
    "quadratic": "Quadratic logistic",
    "kernel": "Kernel logistic",
}


@dataclass(frozen=True)
class Weights(ModelSettings):
    penalty: float | None = listed_slider(
        r"Regularisation $\lambda$",
        _PENALTIES,
        default=None,
        help=(
            "A larger value shrinks the coefficients, and moves the weights towards 1. *Automatic* "
            "takes the value with the highest evidence (marginal likelihood)."
        ),
    )
    features: str = choice(
        "Classifier",
        _FEATURES,
        default="auto",
        help=(
            "The features of the logistic regression. *Automatic* takes those with the highest "
            "evidence (marginal likelihood)."
        ),
    )
    bandwidth: float | None = listed_slider(
        r"Bandwidth $\sigma$ (in sd)",
        log_positions(0.03, 10.0),
        default=None,
        help="The width of the kernel, in standard deviations of the two samples pooled.",
        when=lambda settings: settings.features == "kernel",
        under="features",
    )
    cross_fit: bool = toggle(
        "Cross-fit",
        default=False,
        help=(
            "Splits the points into five parts. Each point gets its weight from a classifier trained "
            "on the other four parts."
        ),
    )


def experiment(
    baseline: Comparison, features: Any, penalty: float | None, bandwidth: float | None, cross_fit: bool
) -> Comparison:
    search = {"features": features}
    if features == "auto":  # chosen once for the sample, whatever the penalty
        try:
            features, search = fitted(baseline.sample, ClassifierRatio).features_, {}
        except ValueError:  # no usable weights; the comparison will say so
            features = search["features"] = "linear"
    estimator = ClassifierRatio(
        features=features, penalty=penalty, bandwidth=bandwidth, cross_fit=cross_fit or None
    )
    knobs = ["penalty", "bandwidth"] if features == "kernel" else ["penalty"]
    return compare_tuned(baseline, estimator, knobs, **search)


def present(settings: Weights, result: Comparison) -> Display:
    display = method_display(settings, result, "Classifier", curve=not settings.cross_fit)
    if settings.features != "auto" or result.weights is None:
        return display
    features = result.estimator.features
    chosen = {"features": features} | (
        {"bandwidth": result.estimator.bandwidth} if features == "kernel" else {}
    )
    return replace(
        display, sentence=f"*Automatic* chose **{features}** features. {display.sentence}", chosen=chosen
    )


VIEW = View("weights", "The weights", Weights, ("penalty", "features", "scenario"), experiment, present)
