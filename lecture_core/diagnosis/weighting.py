"""Question 3: the weights, and whether they balance the columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecture_core.cautions import PoorOverlap
from lecture_core.checks import Array
from lecture_core.diagnosis import balance
from lecture_core.diagnosis.data import Data
from lecture_core.diagnosis.features import SIDES, SOURCE, TARGET
from lecture_core.progress import report, track
from lecture_core.ratio import ESTIMATORS
from lecture_core.weights import normalise

_BLOCK = 5_000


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


def find_weights(data: Data, estimator: str) -> Weighting:
    """Raises the estimator's own ValueError if it refuses."""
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
    weights = normalise(ratios * data.masses[SOURCE])
    size = data.worth(SOURCE, weights)
    return Weighting(
        weights,
        size,
        balance.gaps(data, weights),
        chance_gap=float(1.36 * np.sqrt(1 / size + 1 / data.worth(TARGET))),
        # Overlap has an answer of its own, which also counts new categories.
        warnings=tuple(warning for warning in fit.warnings_ if not isinstance(warning, PoorOverlap)),
        choice=next(iter(getattr(fit, "choice_", ())), None),
        fitted_rows=(len(source), len(target)),
    )


def _distinct(names: list[str]) -> list[str]:
    """A table may have a column called “town = Ayr” beside one called “town”."""
    return (
        names if len(set(names)) == len(names) else [f"{name} ({place})" for place, name in enumerate(names)]
    )
