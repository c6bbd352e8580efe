"""Where a surface is positive, as outlines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_core.checks import Array

Node = tuple[int, int]
#: Two neighbours on the grid: the positive one, and then the other.
Edge = tuple[Node, Node]


class Loop(NamedTuple):
    """A closed outline with the positive side on its left. ``inner`` is false along the grid's border."""

    points: Array
    inner: Array


def outlines(x: Array, y: Array, z: Array) -> list[Loop]:
    """Marching squares, on a surface with one row of ``z`` for each y."""
    # A negative rim of no width closes the regions that reach the border.
    x, y, z = np.pad(x, 1, "edge"), np.pad(y, 1, "edge"), np.pad(z, 1, constant_values=-1)
    following, loops = _joined_edges(z > 0), []
    while following:
        edges = [next(iter(following))]
        while edges[-1] in following:
            edges.append(following.pop(edges[-1]))
        rows, columns = np.array(edges).T
        share = z[rows[0], columns[0]] / (z[rows[0], columns[0]] - z[rows[1], columns[1]])
        start, end = np.stack([x[columns], y[rows]], axis=-1)
        loops.append(Loop(start + share[:, None] * (end - start), (start != end).any(axis=1)))
    return loops


def _joined_edges(positive: NDArray[np.bool]) -> dict[Edge, Edge]:
    """For each edge by which an outline enters a cell, the edge by which it leaves."""
    counts = positive[:-1, :-1].astype(int) + positive[1:, :-1] + positive[:-1, 1:] + positive[1:, 1:]
    following = {}
    for row, column in np.argwhere(counts % 4).tolist():
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        sides = zip(corners, corners[1:] + corners[:1], strict=True)
        crossed = [(one, other) for one, other in sides if positive[one] != positive[other]]
        for side, (outside, inside) in zip(crossed, crossed[1:] + crossed[:1], strict=True):
            if positive[side[0]]:
                following[side] = inside, outside
    return following


def polygon(loops: list[Loop]) -> Array:
    """One path that fills all the loops and leaves their holes open. Bridges of no width join them."""
    return np.vstack([part for loop in loops for part in (loop.points, loops[0].points[:1])])
