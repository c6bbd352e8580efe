"""The claims of the semi-parametric lesson, over seeds."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad

from lecture_core import scenarios
from lecture_core.charts.ratio import x_grid
from lecture_core.lessons.semiparametric import LESSON, coverage, links, masses, profile
from lecture_core.lessons.semiparametric.example import SEPARATED, Example, best_intercept, pool
from lecture_core.ratio import SemiParametric
from lecture_core.teaching.standard import estimated_curve
from lecture_core.teaching.uncertainty import middle
from lecture_core.weights import ratio_error
from tests.support.displays import check_display, check_script
from tests.support.lessons import over_seeds, readouts

PRESETS = LESSON.presets


def changed(name, **settings):
    return replace(PRESETS[name], settings=replace(PRESETS[name].settings, **settings))


def mean_error(preset, seeds=8):
    return np.mean([ratio_error(result.weights, result.true_weights) for result in over_seeds(preset, seeds)])


def at_slope(pooled, slope):
    return pooled.fit.profile([best_intercept(pooled, slope), slope])


def test_shimodairas_log_ratio_is_the_quadratic_in_the_prose():
    x = np.linspace(-1, 1, 9)
    assert np.log(scenarios.shimodaira().ratio(x)) == pytest.approx(1.011 - 2 * x - 3.556 * x**2, abs=1e-3)


@pytest.mark.parametrize("sd", [0.7, 1.5])
def test_the_log_ratio_of_two_normal_densities(sd):
    x = np.linspace(-1, 2, 9)
    log_ratio = np.log(scenarios.gaussian(0.3, 1.5, 1, sd).ratio(x))
    assert log_ratio == pytest.approx(np.log(1.5 / sd) - (x - 1) ** 2 / (2 * sd**2) + (x - 0.3) ** 2 / 4.5)


def test_degree_one_only_falls_and_overweights_the_leftmost_point():
    for result in over_seeds(PRESETS["straight"], 8):
        leftmost = result.sample.x_source.argmin()
        assert (np.diff(estimated_curve(result)) < 0).all()
        assert result.weights[leftmost] > result.true_weights[leftmost]
    assert mean_error(PRESETS["straight"]) > 1.5 * mean_error(changed("straight", ratio_degree=2))


def test_rough_densities_need_only_degree_one():
    assert mean_error(PRESETS["rough"]) < min(0.12, mean_error(changed("rough", ratio_degree=5)))


def test_two_bumps_need_degree_four():
    for result in over_seeds(PRESETS["two-bumps"], 8):
        assert abs(x_grid(result.scenario)[estimated_curve(result).argmax()]) < 1
    assert mean_error(PRESETS["two-bumps"]) > 0.9
    assert mean_error(changed("two-bumps", ratio_degree=4)) < 0.4


@pytest.mark.parametrize("name", ["few-targets", "narrow-target"])
def test_at_the_likeliest_slope_each_fit_has_its_samples_mean(name):
    for fits in over_seeds(PRESETS[name], 5):
        for fitted, own in (fits.source, fits.target):
            assert (fitted.sum(), fitted @ fits.pooled.x) == pytest.approx((1, own @ fits.pooled.x), abs=1e-6)
            assert fitted.min() > 0


def test_a_wrong_link_leaves_a_gap_that_no_slope_closes():
    right = [fits.gap for fits in over_seeds(changed("narrow-target", spread=1.0), 8)]
    for slope in (None, 0.0, 0.5, 1.5, 2.0, 3.0):
        assert min(fits.gap for fits in over_seeds(changed("narrow-target", slope=slope), 8)) > 1.5 * max(
            right
        )


def test_the_masses_need_g_minus_one():
    pooled = pool(Example(n_source=70).draw())
    at = at_slope(pooled, 1.0)
    assert at.masses == pytest.approx(1 / (70 + 30 * at.ratios))
    assert at.masses.sum() == pytest.approx(1)
    assert np.mean(1 / (1 + at.multiplier * (at.ratios + 1))) < 0.7


def test_summing_over_the_source_estimates_the_inverse_ratio():
    pooled = pool(Example(n_source=70).draw())
    swapped = SemiParametric(degree=1, penalty=0).fit(source=pooled.x[70:], target=pooled.x[:70])
    assert swapped.coefficients_ == pytest.approx(-pooled.fit.coefficients_)


@pytest.mark.parametrize("slope", [None, -0.5, 3.0])
def test_the_valley_is_at_the_targets_share_and_the_two_likelihoods_agree(slope):
    for result in over_seeds(changed("unequal", slope=slope), 3):
        assert result.multiplier == pytest.approx(0.8)
        assert profile.MULTIPLIERS[profile.valley(result).argmin()] == pytest.approx(0.8)
        assert (np.diff(profile.valley(result), 2) > 0).all()
    for seed in range(3):
        empirical, logistic = profile.likelihood_curves(changed("unequal", seed=seed).settings.draw())
        assert logistic == pytest.approx(empirical[::5], abs=1e-7)


def test_the_peak_is_logistic_regressions_slope():
    settings = profile.Saddle()
    shown = readouts(profile.VIEW.display(settings))
    assert shown["Estimated slope"] == pytest.approx(shown["Logistic slope"], abs=1e-5)
    assert shown["Log-likelihood"] >= profile.likelihood_curves(settings.draw())[0].max()


def test_another_intercept_moves_the_multiplier_and_lowers_the_likelihood():
    pairs = zip(
        over_seeds(PRESETS["off-intercept"], 5),
        over_seeds(changed("off-intercept", offset=0), 5),
        strict=True,
    )
    for moved, best in pairs:
        assert moved.multiplier > best.multiplier
        assert moved.log_likelihood < best.log_likelihood
    assert profile.VIEW.run(profile.Saddle(slope=0.4, offset=-0.2)).multiplier < 0


def test_a_ratio_above_one_everywhere_is_impossible():
    result = profile.VIEW.run(PRESETS["impossible"].settings)
    assert result.log_likelihood is result.multiplier is None
    assert (np.diff(profile.valley(result)) < 0).all()


def test_the_likelihood_interval_covers_the_true_slope():
    samples = [pool(Example(seed=seed).draw()) for seed in range(300)]
    covered = [
        pooled.fit.log_likelihood_ - at_slope(pooled, 1.0).log_likelihood < profile.DROP for pooled in samples
    ]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.035)


@pytest.mark.parametrize("view", [masses.VIEW, profile.VIEW], ids=lambda view: view.id)
def test_separated_samples_are_explained(view):
    candidates = (
        view.settings(shift=2.0, spread=0.2, n_source=10, n_target=10, seed=seed) for seed in range(20)
    )
    settings = next(settings for settings in candidates if pool(settings.draw()).likeliest is None)
    display = view.display(settings)
    assert display.warnings == [SEPARATED]
    assert display.tuned == {"slope": 4}
    check_display(display)
    check_script(view.script(settings, display), display)


def test_the_softplus_truth_is_in_the_softplus_model():
    assert quad(links.TRUTHS["softplus"], 0, 1)[0] == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("right", "wrong"), [("softplus", "exponential"), ("exponential", "softplus")])
def test_the_right_link_follows_root_n_and_the_wrong_one_levels_off(right, wrong, seed):
    settings = links.Links(truth=right, seed=seed)
    errors = {link: fits.errors.mean(axis=1) for link, fits in links.VIEW.run(settings).items()}
    assert readouts(links.VIEW.display(settings))[f"Rate, {right}"] == pytest.approx(-0.5, abs=0.15)
    assert errors[wrong][-1] > max(0.85 * errors[wrong][-3], 3 * errors[right][-1])
    assert errors[wrong][0] < 2.5 * errors[right][0]


def test_the_bands_of_the_errors_hold_the_middle_90_percent():
    settings = links.Links()
    chart, result = links.VIEW.display(settings).charts[1], links.VIEW.run(settings)
    bands = [trace["y"] for trace in chart.traces if "fill" in trace]
    for band, fits in zip(bands, result.values(), strict=True):
        low, high = middle(fits.errors, axis=1)
        assert band == pytest.approx([*high, *low[::-1]], rel=1e-3)
    assert chart.key == "band: middle 90%"


@pytest.mark.parametrize(("size", "shift"), [(10, 2.0), (100, 1.0), (100, 0.0)])
def test_the_study_of_coverage_has_the_estimators_own_standard_errors(size, shift):
    fit, rows = SemiParametric(degree=1, penalty=0), []
    for sample in scenarios.one_shifted(1, shift).draw_many(40, size, size, 0):
        with suppress(ValueError):  # separated samples
            fit.fit(source=sample.x_source, target=sample.x_target)
            rows.append([fit.coefficients_ - [-(shift**2) / 2, shift], fit.standard_errors_])
    for coefficient, (misses, errors) in zip(("intercept", "slope"), np.transpose(rows), strict=True):
        result = coverage.experiment(size, coefficient, shift, 40, 0)
        assert result.misses == pytest.approx(misses, rel=1e-4, abs=1e-5)
        assert result.qin.errors == pytest.approx(errors, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("seed", range(2))
def test_qins_intervals_cover_and_logistic_regressions_are_too_wide(seed):
    intercept = coverage.VIEW.run(replace(PRESETS["too-wide"].settings, seed=seed))
    assert intercept.qin.coverage == pytest.approx(0.95, abs=0.03)
    assert intercept.logistic.coverage > 0.99
    assert np.median(intercept.logistic.errors / intercept.qin.errors) > 2
    assert intercept.qin.typical == pytest.approx(intercept.misses.std(), rel=0.12)
    slope = coverage.VIEW.run(replace(PRESETS["slope"].settings, seed=seed))
    assert slope.qin.coverage == slope.logistic.coverage == pytest.approx(0.95, abs=0.03)


def test_with_no_shift_the_intercept_is_of_size_one_over_n_and_not_normal():
    small, large = (coverage.VIEW.run(replace(PRESETS["no-shift"].settings, size=n)) for n in (25, 100))
    assert small.misses.std() / large.misses.std() == pytest.approx(4, rel=0.3)
    assert (large.misses / large.qin.errors).std() < 0.7
