import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from lecture_core.solvers.shared.logistic import fit_logistic

GENERATOR = np.random.default_rng(0)
X = GENERATOR.normal(size=(400, 3))
LABELS = (GENERATOR.random(400) < expit(X @ [1, -1, 0] + 0.5)).astype(float)
DESIGN = np.c_[np.ones(400), X]


def test_it_agrees_with_scikit_learn_and_an_offset_moves_the_intercept():
    theirs = LogisticRegression(C=0.25, solver="newton-cholesky", tol=1e-10).fit(X, LABELS)
    ours = fit_logistic(DESIGN, LABELS, np.array([0, 4.0, 4, 4]), offset=2.0)
    assert ours.converged
    assert ours.coefficients == pytest.approx(np.r_[theirs.intercept_ - 2, theirs.coef_[0]], abs=1e-5)


def test_the_evidence_is_the_integral_of_likelihood_times_prior():
    fit = fit_logistic(X[:, :1], LABELS, np.array([2.0]))

    def integrand(slope):
        log_likelihood = -np.logaddexp(0, (1 - 2 * LABELS) * slope * X[:, 0]).sum()
        return np.exp(log_likelihood - fit.log_evidence) * norm.pdf(slope, scale=0.5**0.5)

    assert quad(integrand, -1, 3)[0] == pytest.approx(1, abs=0.01)


def test_repeated_columns_and_separable_labels_stay_finite():
    fit = fit_logistic(np.c_[X, X], (X[:, 0] > 0).astype(float), np.zeros(6))
    assert np.isfinite(fit.coefficients).all()
    assert fit.log_likelihood > -1e-3
