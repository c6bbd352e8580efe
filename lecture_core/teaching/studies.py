"""What many-draw studies share. They run on a grid, and their slider picks a place on it."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

N = TypeVar("N", int, float)
#: Scores closer than this are tied. Two routes to one fit differ by rounding, which decides nothing.
TIE = 1e-9


def place_on(grid: ArrayLike, value: float) -> int:
    """The index of the nearest grid value. A link may name a value between two that were run."""
    return int(np.abs(np.subtract(grid, value)).argmin())


def nearest_on(grid: Sequence[N], value: float) -> N:
    return grid[place_on(grid, value)]


def wins(losses: ArrayLike, rival: ArrayLike) -> int:
    """On how many draws the loss is below the rival's. A tie counts for neither."""
    return int(np.sum(np.subtract(losses, rival) < -TIE))


def slope(sizes: ArrayLike, values: ArrayLike) -> float:
    """The power of the size that the values follow, by least squares on log axes."""
    return round(float(np.polyfit(np.log(sizes), np.log(values), 1)[0]), 10)  # a flat curve reads 0
