"""A grid search: what it tries, and what it found."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.cautions import Caution, GridEdge
from lecture_core.checks import Array
from lecture_core.kernels import median_distance
from lecture_core.summaries import Summarised, brief

#: Gains that are worth a warning: in a held-out loss, and in log evidence.
CLEAR_LOSS, CLEAR_EVIDENCE = 0.02, 1.0


class Grid(NamedTuple):
    """Rising values to try, and the one to use if a sample is too small to tune on."""

    values: Array
    untuned: float


def bandwidth_grid(multiples: ArrayLike, given: float | None, source: Array, target: Array) -> Grid:
    """Multiples of the median distance between points, which is not computed if a bandwidth is given."""
    typical = median_distance(np.vstack([source, target])) if given is None else given
    return Grid(typical * np.asarray(multiples), typical)


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Summarised):
    """A grid search. ``losses`` has one axis for each grid, in order; lower is better, ∞ is unusable."""

    grids: Mapping[str, Array]
    losses: Array

    @property
    def best(self) -> dict[str, float]:
        position = np.unravel_index(np.argmin(self.losses), self.losses.shape)
        return {name: float(grid[i]) for (name, grid), i in zip(self.grids.items(), position, strict=True)}

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        return f"Tuning over {self.losses.size:,} settings", {
            "best": brief(self.best),
            **super()._summary()[1],
        }

    def edge_warnings(self, clear_gain: float, closed: Collection[str] = ()) -> list[Caution]:
        """One for each rising grid whose first value beats the rest by ``clear_gain``.

        Only that rough end matters: beyond the smooth end, a fit hardly changes.
        """
        return [
            GridEdge(f"Tuning chose the smallest {name} on its grid. Try a smaller one.")
            for axis, (name, grid) in enumerate(self.grids.items())
            if name not in closed
            and len(grid) > 1
            and self.losses.min() < np.delete(self.losses, 0, axis).min() - clear_gain
        ]
