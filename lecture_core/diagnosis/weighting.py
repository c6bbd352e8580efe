"""Question 3: the weights, and whether they balance the columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lecture_core.cautions import PoorOverlap
from lecture_core.checks import Array
from lecture_core.diagnosis import balance
from lecture_core.diagnosis.data import Data
from lecture_core.diagnosis.imbalance import Imbalance, imbalances
from lecture_core.diagnosis.levels import Levels, levels_of, many_levels
from lecture_core.progress import report, track
from lecture_core.ratio import ESTIMATORS
from lecture_core.tables.encoding import SIDES, SOURCE, TARGET, Rows
from lecture_core.weights import normalise

_BLOCK, _PASSES = 5_000, 4
#: A p-value. Raking needlessly costs little, so it starts well before the balance check would fail.
_RAKE_BELOW = 0.05
_LOWEST_BIN = 0.01
WEIGHT_AXIS = f"Weight (smaller ones count as {_LOWEST_BIN})"


@dataclass(frozen=True, eq=False)
class Weighting:
    #: One for each source row, with mean 1: the estimated ratio times the survey weight.
    weights: Array
    #: In units: copies, or one person's rows, count once.
    effective_size: float
    gaps: dict[str, float]
    #: A gap this large arises by chance in one column out of twenty, even with the true weights.
    chance_gap: float
    warnings: tuple[str, ...]
    #: The model that ``AutoRatio`` leaned on most.
    choice: str | None
    #: How many rows of each side the estimator saw.
    fitted_rows: tuple[int, int]
    #: By feature, the test of what is left of the shift.
    balance: dict[str, Imbalance]
    #: The features whose values' shares were then matched directly.
    raked: tuple[str, ...]

    @property
    def unbalanced(self) -> list[str]:
        return [name for name, left in self.balance.items() if left.fails]


class _Fit(NamedTuple):
    weights: Array
    warnings: tuple[str, ...]
    choice: str | None
    rows: tuple[int, int]


def find_weights(data: Data, estimator: str) -> Weighting:
    """Raises the estimator's own ValueError if it refuses."""
    fit = _post_stratified(data, *data.cells) if data.cells else _estimated(data, estimator)
    weights, left = fit.weights, imbalances(data, fit.weights)
    # No estimator can balance values that the matrix pooled.
    # Other faults of a chosen one are left to be seen.
    find_levels = levels_of if estimator == "auto" else many_levels
    off = [feature for feature in data.features if left[feature.name].p_value <= _RAKE_BELOW]
    raked = {feature.name: own for feature in off if (own := find_levels(feature))}
    if raked:
        weights = _raked(data, weights, list(raked.values()))
        left = imbalances(data, weights)
    size = data.worth(SOURCE, weights)
    return Weighting(
        weights,
        size,
        {name: max(gap, left[name].gap) for name, gap in balance.gaps(data, weights).items()},
        chance_gap=float(1.36 * np.sqrt(1 / size + 1 / data.worth(TARGET))),
        warnings=fit.warnings,
        choice=fit.choice,
        fitted_rows=fit.rows,
        balance=left,
        raked=tuple(raked),
    )


def _post_stratified(data: Data, source_cells: Rows, target_cells: Rows) -> _Fit:
    cells = Levels((source_cells + 1, target_cells + 1), int(max(source_cells.max(), target_cells.max())) + 2)
    source, target = (cells.shares(side, data.masses[side]) for side in SIDES)
    ratios = target[cells.codes[SOURCE]] / source[cells.codes[SOURCE]]
    return _Fit(normalise(ratios * data.masses[SOURCE]), (), None, (data.size(SOURCE), data.size(TARGET)))


def _raked(data: Data, weights: Array, features: Sequence[Levels]) -> Array:
    """Iterative proportional fitting (Deming and Stephan, 1940).

    Half a row more in each share tames rare values.
    """
    half_row = 0.5 / min(map(data.worth, SIDES))
    for levels in [*features] * min(len(features), _PASSES):
        wanted, found = levels.shares(TARGET, data.masses[TARGET]), levels.shares(SOURCE, weights)
        weights = weights * ((wanted + half_row) / (found + half_row))[levels.codes[SOURCE]]
    return normalise(weights)


def _estimated(data: Data, estimator: str) -> _Fit:
    report(0, "Estimating the weights")
    method = ESTIMATORS[estimator]()
    most = min(data.rows_to_fit, method.max_points or data.rows_to_fit)
    rows, masses = zip(*(data.spread_rows(side, most) for side in SIDES), strict=True)
    source, target = (
        pd.DataFrame(data.matrix(side, rows[side]), columns=_distinct(data.names)) for side in SIDES
    )
    # Groups of unequal size are no reason for an estimator to refuse. Survey weights are.
    weighted = data.is_weighted or method.takes_survey_weights
    survey = {"source_weights": masses[SOURCE], "target_weights": masses[TARGET]} if weighted else {}
    fit = method.fit(source=source, target=target, **survey)
    ratios = fit.weights_
    if len(ratios) < data.size(SOURCE):
        blocks = np.array_split(np.arange(data.size(SOURCE)), data.size(SOURCE) // _BLOCK + 1)
        ratios = np.concatenate(
            [fit.ratio(data.matrix(SOURCE, b)) for b in track(blocks, "Weighting every row")]
        )
    # Overlap has an answer of its own, which also counts new categories.
    warnings = tuple(warning for warning in fit.warnings_ if not isinstance(warning, PoorOverlap))
    choice = next(iter(getattr(fit, "choice_", ())), None)
    return _Fit(normalise(ratios * data.masses[SOURCE]), warnings, choice, (len(source), len(target)))


def _distinct(names: list[str]) -> list[str]:
    """A table may have a column called “town = Ayr” beside one called “town”."""
    return (
        names if len(set(names)) == len(names) else [f"{name} ({place})" for place, name in enumerate(names)]
    )


def weight_bins(weights: Array) -> Array:
    """The edges of a histogram of the weights, on a log scale."""
    return np.geomspace(_LOWEST_BIN, 1.001 * max(weights.max(), 3), 26)
