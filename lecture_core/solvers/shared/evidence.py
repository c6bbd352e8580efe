"""Choose a logistic model's penalties by their evidence (MacKay, 1992), with no data held out."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lecture_core.checks import Array
from lecture_core.solvers.shared.logistic import LogisticFit, fit_logistic

_LEAST, _MOST = 1e-3, 1e6  # the lower limit keeps separable labels from driving a penalty to 0


def evidence_path(
    fit: Callable[..., LogisticFit],
    design: Array,
    labels: Array,
    penalties: Array,
    start: Array | None = None,
    hopeless: float = np.inf,
) -> tuple[Array, LogisticFit]:
    """−log evidence at each of the rising penalties, and the best fit, roughly. The intercept is free.

    It goes from the largest penalty down, each ``fit`` starting at the last, and leaves ∞ once the loss
    has risen by ``hopeless``.
    """
    losses, fits = np.full(len(penalties), np.inf), {}
    penalised = np.arange(design.shape[1]) > 0
    for place in reversed(range(len(penalties))):
        fits[place] = found = fit(design, labels, penalties[place] * penalised, start=start, tolerance=1e-3)
        # With no penalty there is no prior and no evidence. Half the BIC stands in for it.
        half_bic = len(penalised) * np.log(len(labels)) / 2 - found.log_likelihood
        losses[place], start = -found.log_evidence if penalties[place] > 0 else half_bic, found.coefficients
        if losses[place] > losses.min() + hopeless:
            break
    return losses, fits[min(fits, key=losses.__getitem__)]


def fit_by_evidence(
    design: Array, labels: Array, groups: NDArray[np.intp], offset: float, masses: float | Array = 1.0
) -> LogisticFit:
    """For more penalties than a grid can hold. Columns of one number in ``groups`` share one; 0 has none."""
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
