"""The penalty path, truncation and pseudo-labelling, against dense solves."""

import pickle

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta, kstest, norm
from sklearn.base import clone

from lecture_core.adaptation import (
    Brownian,
    PseudoLabelRidge,
    RidgePath,
    TruncatedKernelRidge,
    halves,
    ramps,
    thinning,
    truncated_ridge,
    truncation_level,
)
from lecture_core.kernels import Gaussian
from lecture_core.learners import KernelRidge

SAMPLE = halves().draw(61, 40)
X, Y, TARGET = SAMPLE.x_source, SAMPLE.y_source, SAMPLE.x_target
GRID, RIDGES = np.linspace(0, 1.2, 25), [1e-4, 0.01, 1]
each_kernel = pytest.mark.parametrize("kernel", [Brownian(), Gaussian(0.2)])


@each_kernel
@given(n=st.integers(1, 30), seed=st.integers(0, 1000), digits=st.sampled_from([0, 1, 12]))
def test_the_path_is_kernel_ridge_even_with_ties_and_zero_weights(kernel, n, seed, digits):
    generator = np.random.default_rng(seed)
    x, y = generator.random(n).round(digits), generator.normal(size=n)
    x *= 1 + 1e-15 * generator.random(n)
    weights = np.r_[1, generator.integers(0, 4, n - 1)]
    dense = [KernelRidge(kernel, ridge).fit(x, y, weights).predict(GRID) for ridge in RIDGES]
    path = RidgePath(kernel, RIDGES).fit(x, y, weights)
    assert path.predict(GRID) == pytest.approx(np.array(dense), abs=1e-6)


def test_the_plain_form_minimises_the_truncated_objective():
    gram, ratio = np.minimum(X, X.T), ramps().ratio(X)
    root, theta = np.linalg.cholesky(gram), cp.Variable(61)  # f = root θ at the points, and ‖f‖ = ‖θ‖
    loss = np.minimum(ratio, 2) @ cp.square(root @ theta - Y) / 61
    cp.Problem(cp.Minimize(loss + 0.01 * cp.sum_squares(theta))).solve(cp.CLARABEL)
    assert gram @ truncated_ridge(gram, Y, ratio, 0.01, 2) == pytest.approx(root @ theta.value, abs=1e-5)


@pytest.mark.parametrize(
    ("options", "level"), [({}, 61**0.5), ({"second_moment": 4}, 2 * 61**0.5), ({"max_weight": 2}, 2)]
)
def test_the_truncated_learner_is_the_plain_form_with_a_rescaled_penalty(options, level):
    ratio = ramps().ratio(X)
    assert ratio.max() > level
    solution = truncated_ridge(np.minimum(X, X.T), Y, ratio, 0.01 * np.minimum(ratio, level).mean(), level)
    fit = clone(TruncatedKernelRidge(Brownian(), 0.01, **options)).fit(X, Y, ratio)
    assert fit.max_weight_ == pytest.approx(level)
    assert fit.predict(GRID) == pytest.approx(np.minimum(GRID[:, None], X.T) @ solution)


@each_kernel
def test_pseudo_labelling_follows_its_four_steps(kernel):
    fit = clone(PseudoLabelRidge(kernel)).fit(X, Y, target=TARGET)
    held = np.isin(np.arange(61), fit.held_out_)
    assert held.sum() == 30
    ridges = 0.1 / 61 * 2.0 ** np.arange(11)
    labels = KernelRidge(kernel, 0.1 / 61).fit(X[held], Y[held]).predict(TARGET)
    candidates = [KernelRidge(kernel, ridge).fit(X[~held], Y[~held]) for ridge in ridges]
    scores = [np.mean((candidate.predict(TARGET) - labels) ** 2) for candidate in candidates]
    assert fit.scores_ == pytest.approx(scores)
    assert fit.ridge_ == pytest.approx(ridges[np.argmin(scores)])
    restored = pickle.loads(pickle.dumps(fit))
    assert restored.predict(GRID) == pytest.approx(candidates[np.argmin(scores)].predict(GRID))


def test_pseudo_labelling_matches_columns_by_name():
    table = pd.DataFrame({"a": X[:, 0], "b": 3 * X[::-1, 0]})
    straight, swapped = (PseudoLabelRidge().fit(table, Y, target=t) for t in (table, table[["b", "a"]]))
    assert swapped.scores_ == pytest.approx(straight.scores_)
    assert swapped.predict(table[["b", "a"]]) == pytest.approx(straight.predict(table))


def test_halves_has_the_stated_ratio():
    scenario = halves(10)
    assert scenario.ratio([0.2, 0.8]) == pytest.approx([0.1, 10])
    assert (scenario.ratio_bound, scenario.ratio_second_moment) == pytest.approx((10, 10 - 1 + 1 / 10))
    assert np.mean(scenario.draw(20_000, 1).x_source > 0.5) == pytest.approx(1 / 11, abs=0.006)


def test_ramps_are_beta_laws_with_an_unbounded_ratio():
    scenario = ramps()
    sample = scenario.draw(2000, 2000)
    for domain, x, law in (("source", sample.x_source, beta(1, 3)), ("target", sample.x_target, beta(3, 1))):
        assert kstest(x[:, 0], law.cdf).pvalue > 0.001
        assert scenario.density(GRID, domain) == pytest.approx(law.pdf(GRID))
    assert scenario.ratio_bound == scenario.ratio_second_moment == np.inf


@pytest.mark.parametrize("shift", [0.5, 1.5, 2.5])
def test_thinning_has_an_unbounded_ratio_with_a_finite_mean_square(shift):
    scenario = thinning(shift)
    assert kstest(norm.ppf(scenario.draw(2000, 1).x_source[:, 0]), norm(-shift).cdf).pvalue > 0.001
    points, masses = scenario.quadrature("source")
    z, ratio = norm.ppf(points[:, 0]), scenario.ratio(points)
    assert ratio == pytest.approx(norm.pdf(z) / norm.pdf(z + shift))
    assert (masses @ ratio, masses @ ratio**2) == pytest.approx((1, scenario.ratio_second_moment), rel=1e-3)
    assert scenario.ratio_bound == np.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RidgePath(ridges=[1, 0]).fit(X, Y), "ridges"),
        (lambda: RidgePath(Brownian()).fit(-X, Y), "no negative value"),
        (lambda: RidgePath(Brownian()).fit(X, Y).predict([-1]), "no negative value"),
        (lambda: RidgePath().predict(X), "not fitted"),
        (lambda: TruncatedKernelRidge(max_weight=0).fit(X, Y), "max_weight"),
        (lambda: truncation_level(10, 0.5), "second_moment"),
        (lambda: PseudoLabelRidge().fit([1], [1], target=[1]), "at least two points"),
        (lambda: PseudoLabelRidge().fit(X, Y, target=[[1, 2]]), "target"),
        (lambda: PseudoLabelRidge(imputer_ridge=0).fit(X, Y, target=X), "imputer_ridge"),
        (lambda: halves(0.5), "bound"),
        (lambda: thinning(0), "shift"),
        (lambda: ramps("sine"), "curve"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
