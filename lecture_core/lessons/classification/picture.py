"""The plane as both views show it: its controls, its chart and the three accuracies."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.axis import numbers
from lecture_core.charts.regions import Loop, outlines, polygon
from lecture_core.checks import Array
from lecture_core.lessons.classification.task import TARGET, TARGET_SD, TRAIN, Sample, log_odds
from lecture_core.ratio import NAMES
from lecture_core.teaching.bindings import bind
from lecture_core.teaching.display import Display, Readout, ResultPath
from lecture_core.teaching.settings import Settings, choice, random_seed, slider

_ACROSS, _UP = (-3.8, 3.8), (-2.4, 2.4)
_CLASSIFIERS = {"plain": (Role.UNWEIGHTED, "No weights"), "weighted": (Role.ESTIMATE, "With weights")}
#: Below this effective sample size, the sentence says that the weights cannot be trusted.
FEW = 10


@dataclass(frozen=True)
class Plane(Settings):
    across: float = slider(
        "Move the target",
        -3.0,
        3.0,
        step=0.05,
        default=1.0,
        help="The mean of $x_1$ in the target. You can also drag the target in the chart.",
    )
    up: float = slider(
        "Height of the target", -1.5, 1.5, step=0.05, default=0.3, help="The mean of $x_2$ in the target."
    )
    training: str = choice(
        "Classifier shown",
        {"plain": "Ordinary", "weighted": "Weighted"},
        default="weighted",
        help="The classifier whose regions, mistakes and accuracies are shown.",
        spread=True,
    )
    estimator: str = choice(
        "Weights from",
        {"true": "The true ratio", **NAMES},
        default="true",
        help="An estimator sees only the inputs of the 400 training points and the 200 target points.",
    )
    seed: int = random_seed()


def _regions(model: Any, cells: int) -> list[Loop]:
    x, y = np.linspace(*_ACROSS, cells + 1), np.linspace(*_UP, cells + 1)
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    if hasattr(model, "decision_function"):
        z = model.decision_function(grid)
    else:
        z = logit(model.predict_proba(grid)[:, 1]).clip(-30, 30)
    return outlines(x, y, z.reshape(len(y), len(x)))


def _fill(chart: Chart, points: Array, role: Role, name: str, opacity: float) -> None:
    path = {"type": "scatter", "mode": "lines", "x": numbers(points[:, 0]), "y": numbers(points[:, 1])}
    look = {"fill": "toself", "fillcolor": role.colour(opacity), "line": {"width": 0}, "hoverinfo": "skip"}
    chart.add(path | look, name)


def _add_source(chart: Chart, sample: Sample) -> None:
    x, y, weights = sample.x[TRAIN], sample.y[TRAIN], sample.weights[TRAIN]
    for rows, name, symbol in ((y, "Class 1", "circle"), (~y, "Class 0", "circle-open")):
        chart.points(x[rows, 0], x[rows, 1], Role.SOURCE, name, weights=weights[rows], symbol=symbol)
        # A point with no weight must still show its class.
        chart.traces[-1]["marker"]["size"] = np.clip(6 * np.sqrt(weights[rows]), 4.5, 34).round(1).tolist()


def _add_target(chart: Chart, sample: Sample, model: Any) -> None:
    x = sample.x[TARGET]
    wrong = model.predict(x) != sample.y[TARGET]
    chart.points(x[~wrong, 0], x[~wrong, 1], Role.TARGET, "Target", size=3.5, opacity=0.7, symbol="circle")
    chart.points(x[wrong, 0], x[wrong, 1], Role.DANGER, "Mistakes", size=6, opacity=1, symbol="x-thin")


def _chart(settings: Plane, result: dict[str, Any], cells: int) -> Chart:
    sample, (shown, _) = result["sample"], _CLASSIFIERS[settings.training]
    alt = (
        "Source points of two classes, sized by weight; the target, with its mistakes marked; and the "
        "decision boundaries learned with and without weights."
    )
    chart = Chart("Two classes, and a target", Axis("x₁", _ACROSS), Axis("x₂", _UP), alt=alt)
    chart.is_large = True
    for axis in ("xaxis", "yaxis"):
        chart.layout[axis]["showgrid"] = False
    regions = {key: _regions(result[key]["model"], cells) for key in _CLASSIFIERS}
    if regions[settings.training]:
        _fill(chart, polygon(regions[settings.training]), shown, "Predicts 1", 0.14)
    turn = np.linspace(0, 2 * np.pi, 49)
    ring = sample.centre + 2 * TARGET_SD * np.c_[np.cos(turn), np.sin(turn)]
    _add_source(chart, sample)
    _add_target(chart, sample, result[settings.training]["model"])
    chart.line(ring[:, 0], ring[:, 1], Role.TARGET, "Target", width=2, series="")
    level = np.c_[np.linspace(*_ACROSS, 77), np.zeros(77)]
    chart.line(level[:, 0], -log_odds(level) / 5, Role.TRUTH, "True boundary", width=2)
    for key, (role, name) in _CLASSIFIERS.items():
        chart.boundary(regions[key], role, name, width=3.5 if key == settings.training else 2.5)
    moves = bind(settings, "across"), bind(settings, "up")
    return chart.handle(settings.across, settings.up, Role.TARGET, "Target distribution: centre", *moves)


def _readouts(settings: Plane, result: dict[str, Any]) -> list[Readout]:
    at = ResultPath(result)
    shown, exact = at[settings.training], "The exact accuracy on the target distribution"
    shares = [
        ("Source accuracy", shown["source"], "On 2,000 validation points from the source.", Role.SOURCE),
        ("Weighted estimate", shown["estimate"], "On the same points, with weights.", Role.ESTIMATE),
        ("Target accuracy", shown["target"], f"{exact}. In practice it is unknown.", Role.TARGET),
        ("Margin of the estimate", shown["margin"], "Half of its approximate 95% interval.", None),
        ("Trained with no weights", at["plain"]["target"], f"{exact}.", Role.UNWEIGHTED),
        ("Trained with weights", at["weighted"]["target"], f"{exact}.", Role.ESTIMATE),
    ]
    size = Readout("Effective sample size", at["size"], "Of the 400 training points: (Σw)² / Σw².")
    return [*(Readout(*share, percent=True) for share in shares), size]


def _sentence(settings: Plane, result: dict[str, Any]) -> str:
    shown = result[settings.training]
    low, high = np.clip(shown["estimate"] + shown["margin"] * np.array([-1, 1]), 0, 1)
    trust = (
        f"**Too few source points lie there:** the effective sample size is {result['size']:.1f}."
        if result["size"] < FEW
        else f"The weighted estimate's 95% interval is {low:.0%} to {high:.0%}."
    )
    plain, weighted = (result[key]["target"] for key in _CLASSIFIERS)
    return (
        f"Target accuracy: **{plain:.0%}** when trained with no weights, **{weighted:.0%}** with "
        f"them. {trust}"
    )


def show(settings: Plane, result: dict[str, Any], cells: int) -> Display:
    """The regions are traced on a grid with ``cells`` cells a side. One is exact for a straight boundary."""
    return Display(
        charts=[_chart(settings, result, cells)],
        readouts=_readouts(settings, result),
        sentence=_sentence(settings, result),
        warnings=result["sample"].warnings,
    )
