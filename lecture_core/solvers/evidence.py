"""Choose a logistic model's penalties by their evidence (MacKay, 1992), with no data held out."""

import numpy as np
from numpy.typing import NDArray

from lecture_core.checks import Array
from lecture_core.solvers.logistic import LogisticFit, fit_logistic

_LEAST, _MOST = 1e-3, 1e6  # the lower limit keeps separable labels from driving a penalty to 0


def fit_by_evidence(
    design: Array, labels: Array, groups: NDArray[np.intp], offset: float, masses: float | Array = 1.0
) -> LogisticFit:
    """Columns with the same number in ``groups`` share a penalty. Group 0 has none."""
    fit = fit_logistic(
        design, labels, (groups > 0).astype(float), offset=offset, masses=masses, tolerance=0.1
    )
    for _ in range(4):
        penalties, start = _likeliest_penalties(fit, groups)
        before = fit.log_evidence
        fit = fit_logistic(
            design, labels, penalties, offset=offset, masses=masses, start=start, tolerance=1e-3
        )
        if abs(fit.log_evidence - before) < 0.2:
            break
    return fit


def _likeliest_penalties(fit: LogisticFit, groups: NDArray[np.intp]) -> tuple[Array, Array]:
    """Iterate penalty = (degrees of freedom) / ‖β‖² in each group, on the quadratic approximation."""
    penalties, beta = fit.penalties, fit.coefficients
    pull = fit.curvature @ beta + penalties * beta
    for _ in range(3):
        covariance = np.linalg.inv(fit.curvature + np.diag(penalties + 1e-9))
        beta = covariance @ pull
        freedom = np.bincount(groups, 1 - penalties * covariance.diagonal())
        proposed = freedom / (np.bincount(groups, beta**2) + 1e-12)
        penalties = np.where(groups > 0, proposed.clip(_LEAST, _MOST)[groups], 0.0)
    return penalties, beta
