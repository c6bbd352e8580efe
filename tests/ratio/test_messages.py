"""A refusal names its real cause, its advice works, and no two warnings disagree."""

import re

import numpy as np
import pytest

from lecture_core import scenarios
from lecture_core.cautions import GridEdge, NoOverlap, NoUsableWeights, PoorOverlap, Unstable
from lecture_core.ratio import ESTIMATORS, KLIEP, LSIF, BallRatio, RatioEstimator, SeparateDensities, Tuning


def fit(estimator, scenario, n_source=200, n_target=200, seed=0):
    sample = scenario.draw(n_source, n_target, seed)
    return estimator.fit(source=sample.x_source, target=sample.x_target)


@pytest.mark.parametrize(
    ("estimator", "scenario", "sizes", "cause", "mended"),
    [
        (
            KLIEP(min_coverage=10, bandwidth=20),
            scenarios.no_shift(),
            (10, 200),
            "least coverage of 10",
            {"min_coverage": 0},
        ),
        (
            BallRatio(radius=0.3, threshold=0.3),
            scenarios.no_shift(),
            (200, 200),
            r"threshold of 0.3; the fullest holds 0.2",
            {"threshold": 0},
        ),
        (
            BallRatio(radius=1e-7, threshold=0),
            scenarios.no_shift(),
            (200, 200),
            "holds a target point",
            {"radius": 1},
        ),
        (
            SeparateDensities(bandwidth=1e-7),
            scenarios.no_shift(),
            (200, 200),
            "larger bandwidth",
            {"bandwidth": 1},
        ),
    ],
    ids=["coverage", "threshold", "radius", "bandwidth"],
)
def test_where_the_laws_overlap_a_refusal_names_the_setting(estimator, scenario, sizes, cause, mended):
    with pytest.raises(NoUsableWeights, match=cause) as refusal:
        fit(estimator, scenario, *sizes)
    assert not isinstance(refusal.value, NoOverlap)
    assert "overlap" not in str(refusal.value)
    assert fit(estimator.set_params(**mended), scenario, *sizes).weights_.any()


def test_one_gaussian_asks_for_more_points_or_fewer_inputs():
    with pytest.raises(
        NoUsableWeights, match=r"10 target points .* 20 dimensions.* more points or fewer inputs"
    ):
        fit(SeparateDensities(model="gaussian"), scenarios.one_shifted(20, 0), n_target=10)
    assert fit(SeparateDensities(model="gaussian"), scenarios.one_shifted(20, 0)).weights_.any()
    assert fit(SeparateDensities(model="gaussian"), scenarios.one_shifted(2, 0), n_target=10).weights_.any()


def test_without_overlap_no_bandwidth_is_advised():
    assert [type(warning) for warning in fit(LSIF(), scenarios.no_overlap()).warnings_] == [PoorOverlap]


@pytest.mark.parametrize("key", ESTIMATORS)
def test_no_fit_advises_both_a_smaller_and_a_larger_value(key):
    for scenario in (
        scenarios.no_overlap(-0.2),
        scenarios.no_overlap(),
        scenarios.gaussian(0, 0.2, 0.6, 0.1),
    ):
        try:
            warnings = fit(ESTIMATORS[key](), scenario, 60, 60).warnings_
        except NoUsableWeights:
            continue
        smaller = any(isinstance(warning, GridEdge) for warning in warnings)
        assert not (smaller and re.search("larger|wider|too rough|Poor overlap", " ".join(warnings)))


@pytest.mark.parametrize("others", [[], [Unstable("Try a larger bandwidth.")]], ids=["alone", "unstable"])
def test_the_edge_of_a_grid_is_reported_only_where_nothing_asks_for_smoothing(others):
    class Edgy(RatioEstimator):
        def _fit(self, source, target):
            self._choose(Tuning({"bandwidth": np.array([1.0, 2.0])}, np.array([0.0, 1.0])))
            self.warnings_ += others
            return np.ones(len(source))

    (warning,) = fit(Edgy(), scenarios.no_shift()).warnings_
    assert isinstance(warning, Unstable if others else GridEdge)
