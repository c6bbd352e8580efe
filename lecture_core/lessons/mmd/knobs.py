"""The control that the views share."""

from typing import Any

from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.settings import stops


def bandwidth_stops(default: float = 0.5, low: float = 0.05, high: float = 5.0) -> Any:
    help = "The width of the Gaussian kernel's bumps, in the units of $x$."
    return stops(r"Bandwidth $\sigma$ (in $x$)", log_stops(low, high), default=default, help=help)
