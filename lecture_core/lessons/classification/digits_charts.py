"""The pictures of the digits: rows of thumbnails, the accuracies, and each digit's share."""

import numpy as np
from numpy.typing import NDArray

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.classification.digits_data import images
from lecture_core.lessons.classification.digits_experiment import Result
from lecture_core.teaching.display import number

_SIDE = 8  # pixels of an image
_IN_A_ROW = 8  # images
_ROW_HEIGHT = 14  # pixels, with room for a caption


def _strip(rows: NDArray[np.int_]) -> list[list[int]]:
    """These images side by side, one pixel apart, in whole grey levels so that a frame stays small."""
    levels = np.rint(16 * images()[0][rows]).astype(int).reshape(-1, _SIDE, _SIDE)
    return np.hstack(list(np.pad(levels, ((0, 0), (0, 0), (0, 1))))).tolist()


def _span(weights: Array) -> str:
    return f": w from {number(weights[0], 2)} to {number(weights[-1], 2)}"


def thumbnails_chart(result: Result, weighted: Role) -> Chart:
    """Each row is one heatmap from transparent to its role's colour, so it suits any background."""
    across = Axis("", (-0.5, _IN_A_ROW * (_SIDE + 1) - 1.5), heading="place in the row")
    down = Axis("", (4 * _ROW_HEIGHT - 0.5, -0.5), heading="digit")
    alt = (
        "Four rows of handwritten digits: random source images, random target images, and the source "
        "images with the largest and with the smallest weights."
    )
    chart = Chart("The images", across, down, alt=alt)
    order = np.argsort(result.weights, kind="stable")
    most, least = order[::-1][:_IN_A_ROW], order[:_IN_A_ROW]
    heavy, light = result.weights[most], result.weights[least]
    rows = [
        ("Source", f": {_IN_A_ROW} of {len(result.source)}", Role.SOURCE, result.source, None),
        ("Target", f": {_IN_A_ROW} of {len(result.target)}", Role.TARGET, result.target, None),
        ("Most weighted", _span(heavy), weighted, result.source[most], heavy),
        ("Least weighted", _span(light), weighted, result.source[least], light),
    ]
    for place, (name, detail, role, chosen, weights) in enumerate(rows):
        shown, top = chosen[:_IN_A_ROW], (place + 1) * _ROW_HEIGHT - _SIDE - 1
        strip = _strip(shown)
        pixels = {"x": list(range(len(strip[0]))), "y": list(range(top, top + _SIDE)), "z": strip}
        scale = {"colorscale": [[0, role.colour(0)], [1, role.colour()]], "zmin": 0, "zmax": 16}
        plain = {"showscale": False, "showlegend": False, "hoverinfo": "skip"}
        chart.add({"type": "heatmap"} | pixels | scale | plain, name)
        chart.label(-0.5, top - 0.7, name + detail, role, xanchor="left", yanchor="bottom")
        more = {"row of the data set": shown, "weight": weights}
        chart.record(name, np.arange(1, _IN_A_ROW + 1), images()[1][shown], more)
    chart.layout["xaxis"] |= {"visible": False, "constrain": "domain"}
    chart.layout["yaxis"] |= {"visible": False, "constrain": "domain", "scaleanchor": "x"}
    return chart


def accuracy_chart(result: Result, weighted: Role) -> Chart:
    rows = [
        ("Cross-validation", result.cross_validation, Role.SOURCE),
        ("Weighted estimate", result.estimate, weighted),
        ("True, no weights", result.accuracy["none"], Role.UNWEIGHTED),
        ("True, with weights", result.accuracy["ratio"], weighted),
        ("True, balanced", result.accuracy["balanced"], Role.RIVAL),
    ]
    names = [name for name, _, _ in rows]
    ticks = {
        0.0: "Cross-<br>validation",
        1.0: "Weighted<br>estimate",
        2.0: "True, no<br>weights",
        3.0: "True, with<br>weights",
        4.0: "True,<br>balanced",
    }
    alt = (
        "Two estimates of the accuracy, from the source, and the true accuracy on the target after "
        "training with no weights, with importance weights and with balanced classes."
    )
    down = Axis("", (4.5, -0.5), ticks=ticks, categories=names, heading="kind of accuracy")
    across = Axis("accuracy", (0.5, 1.02), ticks={tenth / 10: f"{tenth}0%" for tenth in range(5, 11)})
    chart = Chart("Accuracy on the target", across, down, alt=alt)
    chart.vline(result.accuracy["none"], Role.UNWEIGHTED)
    for place, (name, value, role) in enumerate(rows):
        symbol = "circle" if name.startswith("True") else "circle-open"
        chart.points([value], [place], role, name, size=13, opacity=1, symbol=symbol, at_edge=True)
        chart.traces[-1]["showlegend"] = False  # the axis names it
    return chart


def shares_chart(result: Result, weighted: Role) -> Chart:
    alt = "Each digit's share of the source, of the target, and of the weighted source."
    chart = Chart("Shares of the digits", Axis("digit"), Axis("share", (0, 0.5), format=".0%"), alt=alt)
    for name, role, rows, weights in (
        ("Source", Role.SOURCE, result.source, None),
        ("Target", Role.TARGET, result.target, None),
        ("Weighted source", weighted, result.source, result.weights),
    ):
        totals = np.bincount(images()[1][rows], weights, minlength=10)
        chart.bars([str(digit) for digit in range(10)], totals / totals.sum(), role, name)
    return chart
