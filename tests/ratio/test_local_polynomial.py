"""Local polynomials: against their loss, exact cases and ball counts; the fast form against the plain."""

import numpy as np
import pytest
from scipy.optimize import minimize

from lecture_core import scenarios
from lecture_core.ratio import BallRatio, local_polynomial_at, local_polynomial_curves

SAMPLE = scenarios.lipschitz().draw(400, 650)
SOURCE, TARGET = SAMPLE.x_source[:, 0], SAMPLE.x_target[:, 0]
X, RADII = np.linspace(0, 1, 7), np.array([0.05, 0.3, 2])


@pytest.mark.parametrize("degree", [0, 1, 2])
def test_the_plain_form_minimises_the_local_loss(degree):
    def loss(coefficients):
        source, target = (np.polyval(coefficients, x - 0.1) * (x <= 0.6) for x in (SOURCE, TARGET))
        return np.mean(source**2) / 2 - np.mean(target)

    best = minimize(loss, np.zeros(degree + 1), tol=1e-9).x[-1]
    assert local_polynomial_at(0.1, SOURCE, TARGET, 0.5, degree) == pytest.approx(best, abs=1e-4)


def test_a_polynomial_ratio_is_found_exactly_at_an_edge():
    source, target = np.repeat(np.arange(5.0), 7), np.repeat(np.arange(5.0), [1, 2, 5, 10, 17])
    assert local_polynomial_at(0, source, target, 3, 2) == pytest.approx(1 / 7)  # w is (1 + x²) / 7
    assert local_polynomial_at(0, source, target, 3, 1) == pytest.approx(0, abs=1e-12)
    assert local_polynomial_at(0, source, target, 3, 0) == pytest.approx(4.5 / 7)


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-60, 0), (1e3, 1e7)])
def test_the_curves_are_the_plain_form_in_any_units(degree, unit, origin):
    x, source, target = (origin + unit * points for points in (X, SOURCE, TARGET))
    curves = local_polynomial_curves(x, source=source, target=target, radii=unit * RADII, degree=degree)
    plain = [[local_polynomial_at(at, SOURCE, TARGET, radius, degree) for radius in RADII] for at in X]
    assert curves == pytest.approx(np.array(plain), rel=1e-6)


def test_degree_zero_is_the_ratio_of_counts():
    ball = BallRatio(radius=0.1, threshold=0, standardize=False).fit(source=SOURCE, target=TARGET)
    curves = local_polynomial_curves(X, source=SOURCE, target=TARGET, radii=0.1, degree=0)
    assert curves[:, 0] == pytest.approx(ball.ratio(X))


def test_too_few_distinct_source_points_give_zero():
    samples = {"source": [1, 1, 1, 2], "target": [0, 1, 2, 2]}
    curves = local_polynomial_curves([0, 1], **samples, radii=[0.5, 1.5, 2.5], degree=1)
    assert (curves != 0).tolist() == [[False, False, True], [False, True, True]]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"radii": [0.2, 0.1]}, "larger than the last"),
        ({"radii": 0}, "above 0"),
        ({"degree": 1.5}, "degree must be a whole number"),
        ({"degree": -1}, "degree must be at least 0"),
        ({"source": np.ones((5, 2))}, "source has 2 column"),
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises(ValueError, match=message):
        local_polynomial_curves(0, **{"source": SOURCE, "target": TARGET, "radii": 1, "degree": 1} | bad)
