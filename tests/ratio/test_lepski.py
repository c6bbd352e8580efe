"""Lepski's rule: its intervals against SciPy's, and the many-point form against the plain one."""

import numpy as np
import pytest
from scipy.stats import binomtest, norm

from lecture_core import scenarios
from lecture_core.ratio import BallRatio, lepski_at, lepski_curve
from lecture_core.ratio.lepski import wilson_odds

SAMPLE = scenarios.two_bumps().draw(300, 450)
SOURCE, TARGET = SAMPLE.x_source[:, 0], SAMPLE.x_target[:, 0]
RADII = np.geomspace(0.005, 2, 20)


@pytest.mark.parametrize(("in_target", "in_source"), [(7, 3), (0, 5), (40, 90)])
def test_the_intervals_are_wilsons(in_target, in_source):
    odds = np.array(wilson_odds(in_target, in_source, 1.5))
    wilson = binomtest(in_target, in_target + in_source).proportion_ci(2 * norm.cdf(1.5) - 1, "wilson")
    assert odds / (1 + odds) == pytest.approx([wilson.low, wilson.high])


def test_a_ball_without_source_points_has_no_upper_end_and_gives_zero():
    assert np.array(wilson_odds([0, 8], [0, 0], 2)).tolist() == [[0, 2], [np.inf, np.inf]]
    assert lepski_at(50, SOURCE, TARGET, RADII, 2) == (0, 2)


@pytest.mark.parametrize("z", [0.5, 1.5, 3])
def test_the_curve_is_the_plain_rule_at_each_point(z):
    x = np.linspace(-5, 5, 41)
    fit = lepski_curve(x, source=SOURCE, target=TARGET, radii=RADII, z=z)
    plain = np.array([lepski_at(at, SOURCE, TARGET, RADII, z) for at in x])
    assert np.c_[fit.ratio, fit.radius] == pytest.approx(plain)
    assert len(set(fit.chosen)) > 3


def test_it_chooses_among_ball_estimates_that_lie_in_their_intervals():
    fit = lepski_curve(SOURCE, source=SOURCE, target=TARGET, radii=RADII, z=1)
    ball = BallRatio(radius=RADII[10], threshold=0, standardize=False).fit(source=SOURCE, target=TARGET)
    assert fit.estimates[:, 10] == pytest.approx(ball.weights_)
    assert np.all((fit.low <= fit.estimates) & (fit.estimates < fit.high))


def test_an_interval_must_meet_every_earlier_one():
    source, target, radii = (
        np.repeat([0, 1, 2], 100),
        np.repeat([0, 1, 2], [100, 160, 280]),
        np.r_[0.5, 1.5, 2.5],
    )
    fit = lepski_curve(0, source=source, target=target, radii=radii, z=2)
    assert np.all(fit.low[0, 1:] < fit.high[0, :-1])  # each meets its neighbour
    assert fit.radius[0] == lepski_at(0, source, target, radii, 2)[1] == 1.5


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"radii": [0.2, 0.1]}, "larger than the last"),
        ({"radii": [0, 1]}, "above 0"),
        ({"z": 0}, "z must be above 0"),
        ({"source": np.ones((5, 2))}, "source has 2 column"),
        ({"target": [np.nan]}, "target contains NaN"),
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises(ValueError, match=message):
        lepski_curve(0, **{"source": SOURCE, "target": TARGET, "radii": RADII, "z": 1} | bad)
