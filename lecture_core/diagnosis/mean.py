"""The outcome's mean over the target. It can need weights where a model does not."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import Ridge

from lecture_core.checks import Array
from lecture_core.diagnosis.benefit import by_unit, margin_of
from lecture_core.diagnosis.data import Data
from lecture_core.diagnosis.features import SOURCE, TARGET, Rows
from lecture_core.diagnosis.outcome import Outcome
from lecture_core.kernels import thin
from lecture_core.progress import report
from lecture_core.tables.spelling import quote
from lecture_core.weights import Scaling, normalise


@dataclass(frozen=True)
class Mean:
    """The outcome's mean over the source's rows, as they are and as weighted. For classes, one's share."""

    subject: str
    plain: float
    weighted: float
    #: About 95%, for the target's mean, if the source covers the target and the outcome's rule is the same.
    interval: tuple[float, float]

    def __str__(self) -> str:
        width = self.interval[1] - self.interval[0]
        places = int(np.clip(1 - np.floor(np.log10(width / 2)), 0, 12)) if 0 < width < np.inf else 2
        plain, weighted, low, high = (
            f"{value:,.{places}f}".replace("-", "−") for value in (self.plain, self.weighted, *self.interval)
        )
        interval = f"95%: {low} to {high}"
        return f"{self.subject} is {plain} in the source, and {weighted} with the weights ({interval})."


def find_mean(data: Data, name: str, outcome: Outcome, weights: Array) -> Mean:
    report(0, "Estimating the mean")
    rows = np.flatnonzero(~np.isnan(outcome.source))
    y, subject = outcome.source, f"The mean of {quote(name)}"
    if outcome.is_class:
        code = 1 if len(outcome.classes) == 2 else int(np.bincount(y[rows].astype(int)).argmax())
        y, subject = 1.0 * (y == code), f"The share of {quote(outcome.classes[code])} in {quote(name)}"
    mean = by_unit(y[rows], normalise(weights[rows]), data.units[SOURCE][rows])

    # That standard error takes the weights as exact. Estimated ones leave some shift in place, and follow the
    # luck of the target's sample. A rough regression of the outcome says how much both can matter.
    some, targets = (
        thin(rows, data.rows_to_fit // 2),
        thin(np.arange(data.size(TARGET)), data.rows_to_fit // 2),
    )
    scaling = Scaling.pooled(data.matrix(SOURCE, some), data.matrix(TARGET, targets))

    def terms(side: int, chosen: Rows) -> Array:
        x = scaling(data.matrix(side, chosen))
        return np.c_[x, x**2 / 2]

    def predicted(side: int, chosen: Rows) -> Array:
        blocks = np.array_split(chosen, len(chosen) // len(some) + 1)
        return np.concatenate([guess.predict(terms(side, block)) for block in blocks if len(block)])

    guess = Ridge().fit(terms(SOURCE, some), y[some], normalise(weights[some] + 1e-9))
    residual = by_unit(y[rows] - predicted(SOURCE, rows), weights[rows], data.units[SOURCE][rows])
    wanted = by_unit(predicted(TARGET, np.arange(data.size(TARGET))), data.masses[TARGET], data.units[TARGET])
    left_in_place = abs(wanted.estimate + residual.estimate - mean.estimate)
    margin = max(margin_of(mean), left_in_place + float(np.hypot(margin_of(residual), margin_of(wanted))))
    low, high = mean.estimate - margin, mean.estimate + margin
    interval = (max(low, 0.0), min(high, 1.0)) if outcome.is_class else (low, high)
    return Mean(
        subject, float(np.average(y[rows], weights=data.masses[SOURCE][rows])), mean.estimate, interval
    )
