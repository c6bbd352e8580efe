"""An axis of a static picture: the way from a value to a pixel, and the ticks."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.charts.axis import Json
from lecture_core.checks import Array

_FAR = 1e5


@dataclass(frozen=True)
class Scale:
    """``ends`` are Plotly's range, in logarithms on a log axis. ``pixels`` are their places."""

    ends: tuple[float, float]
    log: bool
    pixels: tuple[float, float] = (0, 1)

    def __call__(self, values: ArrayLike) -> Array:
        """A gap in a curve, None, becomes NaN."""
        data = np.asarray(values, dtype=float)
        return self.of_range(np.log10(np.maximum(data, 1e-300)) if self.log else data)

    def of_range(self, values: ArrayLike) -> Array:
        (low, high), (first, last) = self.ends, self.pixels
        return (first + (np.asarray(values) - low) / (high - low) * (last - first)).clip(-_FAR, _FAR)


def scale_of(figure: Json, along: str) -> Scale:
    axis = figure["layout"][f"{along}axis"]
    return Scale(tuple(axis["range"]), axis.get("type") == "log")


def ticks_of(axis: Json, scale: Scale) -> list[tuple[float, str]]:
    """Each value in sight, with its label."""
    if axis.get("visible") is False:
        return []
    if "tickvals" in axis:
        values = axis["tickvals"]
    elif scale.log:
        low, high = sorted(scale.ends)
        step = int((high - low) // 6) + 1
        values = 10.0 ** (step * np.arange(np.ceil(low / step), np.floor(high / step) + 1))
    else:
        values = _round_numbers(*sorted(scale.ends))
    labels = axis.get("ticktext") or [_label(value, axis.get("tickformat", "")) for value in values]
    share = Scale(scale.ends, scale.log)
    pairs = zip(values, labels, strict=True)
    return [(value, str(label)) for value, label in pairs if -1e-3 <= share(value) <= 1 + 1e-3]


def _round_numbers(low: float, high: float) -> Array:
    steps = 10 ** np.floor(np.log10((high - low) / 7)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax((high - low) / steps <= 7)]
    return step * np.arange(np.ceil(low / step - 1e-6), high / step + 1e-6) + 0.0


def _label(value: float, format: str) -> str:
    text = f"{100 * value:.4g}%" if format.endswith("%") else f"{value:,.6g}"
    if match := re.fullmatch(r"(.+)e([+-]\d+)", text):
        power = str(int(match[2])).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        text = f"{match[1]}×10{power}".removeprefix("1×")
    return text.replace("-", "−")
