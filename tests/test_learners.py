"""Each learner against the cvxpy statement of the objective in its docstring."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from lecture_core import scenarios
from lecture_core.kernels import Gaussian
from lecture_core.learners import (
    SVM,
    KernelRidge,
    Logistic,
    PolynomialRidge,
    fit_polynomials,
    polynomial_features,
)

N = 30
LINE, PLANE = scenarios.shimodaira().draw(N), scenarios.classification().draw(N)
WEIGHTS = np.random.default_rng(0).exponential(size=N)
WEIGHTS /= WEIGHTS.mean()


def minimise(objective):
    cp.Problem(cp.Minimize(objective)).solve(solver="CLARABEL")


def kernel_features(x, bandwidth):
    values, vectors = np.linalg.eigh(Gaussian(bandwidth)(x))
    return vectors * np.sqrt(values.clip(0))


@pytest.mark.parametrize(("degree", "ridge"), [(0, 0), (1, 0), (1, 0.3), (4, 0), (4, 0.01)])
def test_polynomial_ridge(degree, ridge):
    theta = cp.Variable(degree + 1)
    residuals = np.vander(LINE.x_source[:, 0], degree + 1, increasing=True) @ theta - LINE.y_source
    minimise(WEIGHTS @ residuals**2 / N + ridge * np.sign(np.arange(degree + 1)) @ theta**2)
    fit = PolynomialRidge(degree, ridge).fit(LINE.x_source, LINE.y_source, WEIGHTS)
    assert fit.coefficients_ == pytest.approx(theta.value, abs=1e-5)


def test_kernel_ridge():
    theta = cp.Variable(N)
    fitted = kernel_features(LINE.x_source, 0.5) @ theta
    minimise(WEIGHTS @ (fitted - LINE.y_source) ** 2 / N + 0.01 * cp.sum_squares(theta))
    fit = KernelRidge(Gaussian(0.5), 0.01).fit(LINE.x_source, LINE.y_source, WEIGHTS)
    assert fit.predict(LINE.x_source) == pytest.approx(fitted.value, abs=1e-5)


def test_logistic():
    theta, signs = cp.Variable(6), 2 * PLANE.y_source - 1
    scores = polynomial_features(PLANE.x_source, 2) @ theta
    minimise(WEIGHTS @ cp.logistic(-cp.multiply(signs, scores)) / N + 0.01 * cp.sum_squares(theta[1:]))
    fit = Logistic(2, 0.01).fit(PLANE.x_source, PLANE.y_source, WEIGHTS)
    assert fit.decision_function(PLANE.x_source) == pytest.approx(scores.value, abs=2e-3)


def test_svm():
    theta, offset, signs = cp.Variable(N), cp.Variable(), 2 * PLANE.y_source - 1
    scores = kernel_features(PLANE.x_source, 1.5) @ theta + offset
    minimise(cp.sum_squares(theta) / 2 + 3 * WEIGHTS @ cp.pos(1 - cp.multiply(signs, scores)))
    fit = SVM(1.5, 3).fit(PLANE.x_source, PLANE.y_source, WEIGHTS)
    assert fit.decision_function(PLANE.x_source) == pytest.approx(scores.value, abs=5e-3)


@given(st.floats(1e-100, 1e100), st.sampled_from([PolynomialRidge(2, 0.1), KernelRidge(), Logistic(), SVM()]))
def test_the_scale_of_the_weights_does_not_matter(scale, learner):
    fits = (clone(learner).fit(PLANE.x_source, PLANE.y_source, WEIGHTS * factor) for factor in (1, scale))
    plain, scaled = (fit.predict(PLANE.x_target) for fit in fits)
    assert scaled == pytest.approx(plain)


def test_a_point_of_weight_zero_is_ignored():
    assert PolynomialRidge().fit([0, 1, 2], [0, 0, 3], [1, 1, 0]).coefficients_ == pytest.approx(
        [0, 0], abs=1e-12
    )


def test_one_weighted_point_gives_a_flat_line():
    assert PolynomialRidge(3).fit([1, 2, 3], [5, 0, 0], [1, 0, 0]).predict([-4, 9]) == pytest.approx([5, 5])


@pytest.mark.parametrize("learner", [Logistic(), SVM()])
def test_a_single_class_is_predicted_everywhere(learner):
    assert list(learner.fit([0, 1, 2], [1, 1, 0], [1, 1, 0]).predict([-5, 5])) == [1, 1]


@pytest.mark.parametrize(
    ("learner", "arguments", "cause"),
    [
        (PolynomialRidge(), ([0, 1], [0]), "y has 1 values"),
        (PolynomialRidge(), ([0, 1], [0, 1], [0, 0]), "sample_weight are all zero"),
        (PolynomialRidge(degree=-1), ([0, 1], [0, 1]), "degree"),
        (KernelRidge(ridge=0), ([0, 1], [0, 1]), "ridge"),
        (Logistic(), ([0, 1], [0, 2]), "labels 0 and 1"),
    ],
)
def test_bad_input_names_its_cause(learner, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        learner.fit(*arguments)


@pytest.mark.parametrize(("columns", "degree"), [(1, 4), (2, 2)])
def test_many_polynomials_at_once_are_the_single_fits(columns, degree):
    generator = np.random.default_rng(0)
    x, y = generator.normal(size=(3, 20, columns)), generator.normal(size=(3, 20))
    weights = generator.random((2, 3, 20))
    fits = fit_polynomials(x, y, degree, weights)
    for row, draw in np.ndindex(2, 3):
        single = PolynomialRidge(degree).fit(x[draw], y[draw], weights[row, draw])
        assert fits[row, draw] == pytest.approx(single.coefficients_)
    for arguments, cause in (
        ((x, y[:, 1:], 1), "shape"),
        ((x, y, 1, -weights), "negative"),
        ((x, y, 1, 0), "determine"),
    ):
        with pytest.raises(ValueError, match=cause):
            fit_polynomials(*arguments)
