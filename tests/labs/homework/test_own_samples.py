"""On each student's own sample, a method written from the task's words passes, and the usual slips fail."""

import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.marking import marks_for
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.variants import variant_for

pytestmark = pytest.mark.slow
STUDENTS = 12


def kernel(x, t, width=0.3):
    return np.exp(-((x[:, None] - t) ** 2) / (2 * width**2))


def separate_densities(x, t):
    return norm.pdf(x[:, None], t, 0.2).mean(axis=1) / norm.pdf(x[:, None], x, 0.3).mean(axis=1)


def histogram(x, t):
    source, target = ((abs(x[:, None] - each) <= 0.2505).mean(axis=1) for each in (x, t))
    return np.where(source < 0.16, 0, target / source)


def kmm(x, t, width=0.3):
    w, K, kappa = cp.Variable(40), kernel(x, x, width), kernel(x, t, width).mean(axis=1)
    objective = cp.Minimize(cp.quad_form(w, cp.psd_wrap(K)) / 40 - 2 * kappa @ w)
    cp.Problem(objective, [w >= 0, w <= 4, cp.sum(w) == 40]).solve(cp.CLARABEL)
    return w.value


def discriminative(x, t, degree=1):
    features, is_target = np.vander(np.r_[x, t], degree + 1), np.r_[0 * x, 1 + 0 * t]
    theta = minimize(
        lambda theta: np.logaddexp(0, features @ theta).sum() - is_target @ features @ theta,
        np.zeros(degree + 1),
        jac=lambda theta: features.T @ (expit(features @ theta) - is_target),
    ).x
    return np.exp(features[:40] @ theta) * 40 / 25


def semiparametric(x, t):
    return discriminative(x, t, degree=2)


def kullback_leibler(x, t):
    on_source, on_target, alpha = kernel(x, t), kernel(t, t), np.ones(25)
    for _ in range(2000):
        alpha *= (on_target / (on_target @ alpha)[:, None]).mean(axis=0) / on_source.mean(axis=0)
    return on_source @ alpha


def least_squares(x, t):
    basis = kernel(x, t)
    return basis @ np.linalg.solve(basis.T @ basis / 40 + 0.02 * np.eye(25), kernel(t, t).mean(axis=0)).clip(
        0
    )


@pytest.mark.parametrize("name", [name for name in catalogue.current() if name.endswith(".build")])
def test_a_right_solution_always_passes_and_a_slip_never_does(name):
    solve, classmate = globals()[name.removesuffix(".build")], np.ones(40)
    for number in range(STUDENTS):
        variant = variant_for("week-3", Student.named(f"s{number}"), name)
        build = variant.task
        right = solve(*(points[:, 0] for points in build.points))

        def passes(weights, decimals=4, variant=variant):
            return marks_for(variant, {"weights": str(weights.round(decimals).tolist())})[0].is_right

        assert passes(right), number
        assert passes(right, decimals=2), number
        slips = [
            slip(*build.points) if callable(slip) else build.function(*build.points, **build.arguments | slip)
            for slip in build.slips.values()
        ]
        if solve is kmm:
            slips += [
                kmm(*(points[:, 0] for points in build.points), width) for width in (0.3**0.5, 0.3 / 2**0.5)
            ]
        for place, wrong in enumerate(
            [*slips, classmate, right * 25 / 40, right / right.sum(), np.sort(right)]
        ):
            assert not passes(wrong), (number, place)
        classmate = right
