"""The standard comparison for penalised logistic regression."""

from dataclasses import dataclass, replace
from typing import Any

from lecture_core.ratio import ClassifierRatio
from lecture_core.teaching.comparison import Comparison
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display
from lecture_core.teaching.lesson import View
from lecture_core.teaching.method import Method, fitted
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.settings import choice, stops, toggle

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
    penalty: float | None = stops(
        r"Penalty $\lambda$",
        _PENALTIES,
        default=None,
        help="Pulls the log-odds towards a constant. *Automatic* maximises the evidence, once a sample.",
    )
    features: str = choice(
        "Classifier",
        _FEATURES,
        default="auto",
        help="The shape of the log-odds. *Automatic* takes the one with the most evidence.",
    )
    bandwidth: float | None = stops(
        r"Bandwidth $\sigma$",
        log_stops(0.03, 10.0),
        default=None,
        help="The width of the kernel, in standard deviations of the two samples pooled.",
        when=lambda settings: settings.features == "kernel",
        under="features",
    )
    cross_fit: bool = toggle(
        "Cross-fit",
        default=False,
        help="Each source point takes its weight from a classifier fitted to the four fifths without it.",
    )


def _arguments(settings: Weights) -> dict[str, Any]:
    arguments = {"features": settings.features, "penalty": settings.penalty}
    kernel = {"bandwidth": settings.bandwidth} if settings.features == "kernel" else {}
    return arguments | kernel | {"cross_fit": settings.cross_fit or None}


def _has_curve(settings: Weights) -> bool:
    return not settings.cross_fit


def _resolved(settings: Weights) -> tuple[Method[Weights], Weights]:
    """The automatic classifier is chosen once for each sample, so that it stays put under the slider."""
    if settings.features == "auto":
        try:
            features = fitted(settings, ClassifierRatio).features_
        except ValueError:  # no usable weights; the comparison will say so
            features = "linear"
        settings = replace(settings, features=features)
    method: Method[Weights] = Method(
        ClassifierRatio,
        "Classifier",
        _arguments,
        tunable=("penalty", "bandwidth") if settings.features == "kernel" else ("penalty",),
        after_tuning=("cross_fit",),
        has_curve=_has_curve,
    )
    return method, settings


def run(settings: Weights) -> Comparison:
    method, settings = _resolved(settings)
    return method.run(settings)


def present(settings: Weights, result: Comparison) -> Display:
    method, resolved = _resolved(settings)
    display = method.present(resolved, result)
    if settings.features != "auto":
        return display
    return replace(
        display, sentence=f"*Automatic* chose **{resolved.features}** features. {display.sentence}"
    )


def script(settings: Weights) -> str:
    method, settings = _resolved(settings)
    return method.script(settings)


VIEW = View("weights", "The weights", Weights, ("penalty", "features", "scenario"), run, present, script)
