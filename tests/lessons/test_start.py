from dataclasses import replace

import numpy as np
import pytest

from lecture_core.lessons.start import LESSON
from lecture_core.weights import effective_sample_size, ratio_error
from tests.support.lessons import over_seeds

SEEDS = 20


@pytest.fixture(scope="module")
def full():
    return over_seeds(LESSON.presets["full"], SEEDS)


def test_with_the_weights_off_the_two_fits_agree():
    view = LESSON.views[0]
    result = view.run(view.settings())
    assert result.weighted.risk == pytest.approx(result.unweighted.risk)


def test_the_slider_brings_the_weights_to_the_ratio():
    preset = LESSON.presets["full"]
    errors = [
        np.mean([ratio_error(r.weights, r.true_weights) for r in over_seeds(at_power, SEEDS)])
        for power in (0.0, 0.25, 0.5, 1.0)
        for at_power in [replace(preset, settings=replace(preset.settings, power=power))]
    ]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 0.25 * errors[0]


def test_the_line_turns_from_rising_to_falling(full):
    turned = [r.unweighted.model.coefficients_[1] > 0 > r.weighted.model.coefficients_[1] for r in full]
    assert turned[0]
    assert np.mean(turned) >= 0.9


def test_about_eighty_points_remain(full):
    sizes = [effective_sample_size(result.weights) for result in full]
    assert np.mean(sizes) == pytest.approx(83, abs=8)
    assert sizes[0] < 100
    assert 1 / full[0].scenario.ratio_second_moment == pytest.approx(0.42, abs=0.005)


def test_a_cubic_needs_no_weights():
    results = over_seeds(LESSON.presets["right-model"], SEEDS)
    assert np.median([result.unweighted.risk for result in results]) == pytest.approx(0.09, abs=0.004)
    assert np.median([result.weighted.risk for result in results]) == pytest.approx(0.09, abs=0.008)


def test_without_overlap_every_fit_stays_poor():
    for result in over_seeds(LESSON.presets["no-overlap"], SEEDS):
        assert result.sample.x_target.max() < result.sample.x_source.min()
        assert min(result.weighted.risk, result.unweighted.risk) > 2 * result.best.risk
