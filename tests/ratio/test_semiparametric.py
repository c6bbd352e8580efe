"""Qin's estimator against the problem as stated, logistic regression, and known ratios."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.differentiate import hessian
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from lecture_core import scenarios
from lecture_core.ratio import SemiParametric
from lecture_core.solvers.semiparametric.likelihood import climb_profile, profile
from lecture_core.weights import ratio_error

TOY = scenarios.shimodaira()
FORMULAS = {"exponential": np.exp, "softplus": lambda t: np.logaddexp(0, t)}
each_link = pytest.mark.parametrize("link", FORMULAS)


def fit_to(sample, **arguments):
    return SemiParametric(**arguments).fit(source=sample.x_source, target=sample.x_target)


def pooled(sample):
    sizes = [len(sample.x_source), len(sample.x_target)]
    return np.r_[sample.x_source, sample.x_target], np.repeat([0.0, 1.0], sizes)


@each_link
@pytest.mark.parametrize("seed", range(3))
def test_it_solves_the_problem_as_stated_with_every_mass_an_unknown(link, seed):
    sample = scenarios.one_shifted(1, 1.0).draw(18, 12, seed)
    x, labels = pooled(sample)

    def ratios(unknowns):
        return FORMULAS[link](unknowns[0] + unknowns[1] * x[:, 0])

    direct = minimize(
        lambda v: -v[2:].sum() - labels @ np.log(ratios(v)),
        np.r_[0, 0.5, np.zeros(30)],  # θ, then the logs of n·p
        constraints={"type": "eq", "fun": lambda v: np.exp(v[2:]) @ np.c_[np.ones(30), ratios(v)] - 30},
        method="SLSQP",
        options={"ftol": 1e-11, "maxiter": 300},
    )
    fit = fit_to(sample, degree=1, penalty=0, link=link)
    assert fit.coefficients_ == pytest.approx(direct.x[:2], abs=1e-4)
    assert fit.masses_ == pytest.approx(np.exp(direct.x[2:]) / 30, abs=1e-5)
    assert fit.log_likelihood_ == pytest.approx(-direct.fun, abs=1e-7)
    assert (abs(fit.multiplier_ - 0.4) > 1e-9) == (link == "softplus")


@pytest.mark.parametrize("penalty", [0, 2.0, None])
def test_cvxpy_reaches_the_same_optimum(penalty):
    sample = scenarios.classification().draw(50, 30)
    fast, general = (fit_to(sample, degree=2, penalty=penalty, solver=name) for name in ("auto", "cvxpy"))
    assert general.log_likelihood_ == pytest.approx(fast.log_likelihood_, abs=1e-3)
    assert general.weights_ == pytest.approx(fast.weights_, abs=5e-3)


def test_tilting_is_logistic_regression_with_a_moved_intercept_and_a_smaller_variance():
    sample = TOY.draw(700, 300)
    x, labels = pooled(sample)
    terms = np.c_[np.ones(1000), x, x**2]
    logistic = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10).fit(terms[:, 1:], labels)
    expected = np.r_[logistic.intercept_ + np.log(7 / 3), logistic.coef_[0]]
    information = terms.T * logistic.predict_proba(terms[:, 1:]).prod(axis=1) @ terms

    fit = fit_to(sample, degree=2, penalty=0)
    assert fit.coefficients_ == pytest.approx(expected, abs=1e-5)
    assert fit.covariance_ == pytest.approx(
        np.linalg.inv(information) - np.diag([1 / 700 + 1 / 300, 0, 0]), rel=1e-4
    )
    climbed = climb_profile("exponential", terms, labels, np.zeros(3), None, 1e-12).coefficients
    assert climbed == pytest.approx(expected, abs=1e-5)
    assert fit.profile(climbed).multiplier == pytest.approx(0.3)


@each_link
def test_the_covariance_inverts_the_curvature_of_the_profile(link):
    fit = fit_to(TOY.draw(), degree=2, penalty=0, link=link)

    def likelihood(thetas):
        return np.apply_along_axis(lambda theta: fit.profile(theta).log_likelihood, 0, thetas)

    curvature = -hessian(likelihood, fit.coefficients_, initial_step=0.01, order=2, maxiter=1).ddf
    assert np.linalg.inv(fit.covariance_) == pytest.approx(curvature, rel=2e-3)
    assert fit.standard_errors_**2 == pytest.approx(fit.covariance_.diagonal())


def test_softplus_intervals_cover_when_that_link_is_right():
    truth = np.array([-5.907468, 10])
    target = scenarios.Bounded(lambda x: np.logaddexp(0, truth[0] + truth[1] * x))
    scenario = scenarios.Scenario((scenarios.Uniform(),), (target,), lambda x: x[..., 0])
    fits = [
        fit_to(sample, degree=1, penalty=0, link="softplus") for sample in scenario.draw_many(150, 150, 100)
    ]
    scores = np.array([(fit.coefficients_ - truth) / fit.standard_errors_ for fit in fits])
    assert scores.std(axis=0) == pytest.approx([1, 1], abs=0.18)
    assert np.mean([fit.multiplier_ for fit in fits]) == pytest.approx(0.4, abs=0.005)


def test_coefficients_are_in_the_units_of_the_data():
    sample = scenarios.classification().draw(300, 300)
    source, target = (np.c_[np.full(300, 7), 3 + x * [10, 0.1]] for x in (sample.x_source, sample.x_target))
    fit = SemiParametric(degree=3).fit(source=source, target=target)
    assert fit.terms_ == [(), (1,), (2,), (1, 1), (2, 2), (1, 1, 1), (2, 2, 2), (1, 2)]
    terms = np.column_stack([source[:, list(term)].prod(axis=1) for term in fit.terms_])
    assert np.exp(terms @ fit.coefficients_) == pytest.approx(fit.weights_)
    assert fit.ratio(source) == pytest.approx(fit.weights_)
    assert fit.profile(fit.coefficients_).log_likelihood == pytest.approx(fit.log_likelihood_)


def test_shimodairas_coefficients_are_recovered():
    fit = fit_to(TOY.draw(5000, 5000), degree=2, penalty=0)
    assert np.abs((fit.coefficients_ - [np.log(5 / 3) + 0.5, -2, -32 / 9]) / fit.standard_errors_).max() < 3


@given(seed=st.integers(0, 999), intercept=st.floats(-1, 1), slope=st.floats(-30, 30))
def test_the_profile_meets_both_constraints_at_a_minimum_in_the_multiplier(seed, intercept, slope):
    logs, labels = intercept + slope * np.random.default_rng(seed).normal(size=20), np.repeat([0.0, 1.0], 10)
    at = profile(logs, labels)
    if at is None:
        assert logs.min() >= 0 or logs.max() <= 0
        return
    assert at.masses.min() > 0
    assert (at.masses.sum(), at.masses @ at.ratios) == pytest.approx((1, 1))
    for other in (0.01, 0.5, 0.99):
        assert profile(logs, labels, other).log_likelihood >= at.log_likelihood - 1e-7


@pytest.mark.parametrize("penalty", [None, 0])
@pytest.mark.parametrize(("scenario", "degree"), [(TOY, 2), (scenarios.one_shifted(3, 1.0), 1)])
def test_the_degree_follows_the_data(scenario, degree, penalty):
    fits = [fit_to(sample, penalty=penalty) for sample in scenario.draw_many(10, 500, 500)]
    assert sum(fit.degree_ == degree for fit in fits) >= 9
    assert all(fit.tuning_.best == {"degree": fit.degree_, "penalty": fit.penalty_} for fit in fits)


@each_link
def test_collinear_columns_change_nothing_without_a_penalty(link):
    sample = scenarios.classification().draw()
    source, target = (np.c_[x, x[:, 0], x.sum(axis=1)] for x in (sample.x_source, sample.x_target))
    fit = SemiParametric(degree=2, penalty=0, link=link).fit(source=source, target=target)
    assert fit.weights_ == pytest.approx(fit_to(sample, degree=2, penalty=0, link=link).weights_, abs=1e-4)
    assert np.isfinite(fit.standard_errors_).all()
    assert not fit.warnings_


@each_link
def test_one_hot_columns_give_the_ratio_of_the_counts(link):
    source, target = (np.repeat(np.eye(3), counts, axis=0) for counts in ([50, 30, 20], [10, 15, 25]))
    fit = SemiParametric(degree=2, penalty=0, link=link).fit(source=source, target=target)
    assert fit.ratio(np.eye(3)) == pytest.approx([0.4, 1, 2.5], rel=1e-5)
    assert (0, 0) not in fit.terms_


def test_more_columns_than_rows():
    sample = scenarios.one_shifted(400, 0.0).draw(50, 50)
    fit = fit_to(sample)
    assert np.abs(fit.weights_ - 1).mean() < 0.3
    assert fit.ratio(sample.x_source) == pytest.approx(fit.weights_)
    assert np.isfinite(fit.standard_errors_).all()


def test_a_shift_is_found_among_many_columns():
    scenario = scenarios.one_shifted(60, 1.0)
    sample = scenario.draw(1000, 1000)
    assert ratio_error(fit_to(sample).weights_, scenario.ratio(sample.x_source)) < 0.4  # no weights: 0.77


@each_link
def test_separated_samples_need_a_penalty_and_say_so(link):
    sample = scenarios.no_overlap().draw(50, 50)
    with pytest.raises(ValueError, match="no overlap and the likelihood has no maximum"):
        fit_to(sample, penalty=0, link=link)
    fit = fit_to(sample, link=link)
    assert fit.weights_.argmax() == sample.x_source.argmin()
    assert "overlap" in fit.warnings_[0]


def test_a_value_seen_in_one_sample_only_leaves_its_coefficient_undetermined():
    fit = SemiParametric(degree=1, penalty=0).fit(source=[0, 1] * 20, target=[0] * 30)
    assert fit.ratio([0, 1]) == pytest.approx([2, 0], abs=1e-5)
    assert any("undetermined" in warning for warning in fit.warnings_)


@each_link
def test_equal_samples_give_equal_masses(link):
    fit = SemiParametric(link=link).fit(source=np.arange(10), target=np.arange(10))
    assert fit.weights_ == pytest.approx(np.ones(10))
    assert fit.masses_ == pytest.approx(np.full(20, 0.05))


def test_impossible_requests_name_their_cause():
    with pytest.raises(ValueError, match="convex"):
        fit_to(TOY.draw(), link="softplus", solver="cvxpy")
    fit = fit_to(TOY.draw(), degree=1)
    with pytest.raises(ValueError, match="coefficients has 3 values"):
        fit.profile([0, 1, 2])
    with pytest.raises(ValueError, match="likelihood 0"):
        fit.profile([1, 0])
