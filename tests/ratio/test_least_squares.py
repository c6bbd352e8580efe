"""LSIF, uLSIF and KuLSIF against refitting, cvxpy and the true ratio."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.problems import CORE
from lecture_core import scenarios
from lecture_core.kernels import Gaussian
from lecture_core.ratio import LSIF, ULSIF, KuLSIF
from lecture_core.ratio.least_squares import bounded_loss, squared_loss
from lecture_core.solvers.kulsif import left_out_of_kernel
from lecture_core.solvers.lsif import constrained_path, cross_validate
from lecture_core.solvers.ulsif import left_out_of_bumps
from lecture_core.weights import ratio_error

TOY = scenarios.shimodaira()
each_method = pytest.mark.parametrize("method", [LSIF, ULSIF, KuLSIF])


def inputs(sample):
    return {"source": sample.x_source, "target": sample.x_target}


def moments(source, target, relative=0.0):
    H = (1 - relative) * source.T @ source / len(source) + relative * target.T @ target / len(target)
    return H, target.mean(axis=0)


def ridge(source, target, penalty, relative=0.0):
    H, h = moments(source, target, relative)
    return np.linalg.solve(H + penalty * np.eye(len(h)), h)


@pytest.mark.parametrize(("n", "m", "dimension"), [(30, 22, 1), (9, 25, 1), (15, 15, 3), (2, 2, 1)])
@pytest.mark.parametrize("relative", [0, 0.4])
@pytest.mark.parametrize("clip", [False, True])
def test_ulsifs_leave_one_out_equals_refitting(n, m, dimension, relative, clip):
    sample, count, penalties = scenarios.one_shifted(dimension).draw(n, m), min(m, 20), np.array([1e-5, 0.1])
    source, target = (Gaussian(2.0)(x, sample.x_target[:count]) for x in inputs(sample).values())
    own = np.arange(count), np.arange(count)
    fast = left_out_of_bumps(source, target, penalties, relative=relative, own=own, clip_coefficients=clip)

    def refit(source, target, point, kept):
        alphas = np.array([ridge(source[:, kept], target[:, kept], p, relative) for p in penalties])
        return (alphas.clip(0) if clip else alphas) @ point[kept]

    bump = np.arange(count)
    at_source = [refit(np.delete(source, i, 0), target, source[i], bump) for i in range(n)]
    at_target = [refit(source, np.delete(target, j, 0), target[j], bump != j) for j in range(m)]
    assert fast.source == pytest.approx(np.array(at_source), rel=1e-5, abs=1e-5)
    assert fast.target == pytest.approx(np.array(at_target), rel=1e-5, abs=1e-5)


def test_ulsifs_scores_are_those_of_refitted_estimators():
    source, target = inputs(TOY.draw(14, 9)).values()
    fixed = {"bandwidth": 0.4, "standardize": False}
    tuning = ULSIF(criterion="squared", **fixed).fit(source=source, target=target).tuning_
    refit = ULSIF(penalty=tuning.grids["penalty"][8], **fixed)
    at_source = [refit.fit(source=np.delete(source, i), target=target).ratio(source[i]) for i in range(14)]
    at_target = [refit.fit(source=source, target=np.delete(target, j)).ratio(target[j]) for j in range(9)]
    assert tuning.losses[8] == pytest.approx(np.mean(np.square(at_source)) / 2 - np.mean(at_target))


def test_kulsifs_leave_one_out_equals_refitting():
    source, target = inputs(TOY.draw(12, 7)).values()
    kernel, refit = Gaussian(0.4), KuLSIF(bandwidth=0.4, penalty=0.01, standardize=False)
    fast = left_out_of_kernel(kernel(source), kernel(source, target), kernel(target), np.array([0.01]))
    for i, x in enumerate(source):
        assert fast.source[i] == pytest.approx(
            refit.fit(source=np.delete(source, i), target=target).ratio(x, clip=False)
        )
    for j, x in enumerate(target):
        assert fast.target[j] == pytest.approx(
            refit.fit(source=source, target=np.delete(target, j)).ratio(x, clip=False)
        )


def test_lsifs_cross_validation_equals_refitting():
    sample, penalties = TOY.draw(40, 23), np.array([0.01])
    source, target = (Gaussian(0.3)(x, sample.x_target[:8]) for x in inputs(sample).values())
    fast = cross_validate(source, target, penalties, (np.arange(8), np.arange(8)))
    for fold in range(5):
        rows, others, kept = (np.arange(size) % 5 != fold for size in (40, 23, 8))
        alpha = constrained_path(*moments(source[rows][:, kept], target[others][:, kept]), penalties)
        assert fast.source[~rows] == pytest.approx(source[~rows][:, kept] @ alpha, abs=1e-6)
        assert fast.target[~others] == pytest.approx(target[~others][:, kept] @ alpha, abs=1e-6)


@each_method
@pytest.mark.parametrize("scenario", [TOY, scenarios.one_shifted(4)])
def test_the_fast_route_agrees_with_cvxpy(method, scenario):
    data = inputs(scenario.draw(60, 40))
    fast, general = (method(bandwidth=1, penalty=0.01, solver=s).fit(**data) for s in ("auto", "cvxpy"))
    assert fast.raw_weights_ == pytest.approx(general.raw_weights_, abs=2e-3)
    assert fast.chi_squared_ == pytest.approx(general.chi_squared_, abs=1e-4)


@given(seed=st.integers(0, 999), bandwidth=st.floats(0.3, 3), penalty=st.floats(0, 0.2))
def test_lsif_meets_its_optimality_conditions(seed, bandwidth, penalty):
    sample = TOY.draw(150, 30, seed)
    H, h = moments(*(Gaussian(bandwidth)(x, sample.x_target) for x in inputs(sample).values()))
    alpha = constrained_path(H, h, np.array([penalty]))[:, 0]
    gradient = H @ alpha - h + penalty
    assert np.linalg.eigvalsh(H).min() > -1e-12
    assert alpha.min() >= 0
    assert gradient.min() > -1e-6
    assert gradient[alpha > 0] == pytest.approx(0, abs=1e-6)


def test_the_slides_ridge_penalty_is_twice_ours():
    sample = TOY.draw(50, 12)
    fit = ULSIF(bandwidth=0.7, penalty=0.2).fit(**inputs(sample))
    H, h = moments(*(Gaussian(0.7)(fit.scaling_(x), fit.centres_) for x in inputs(sample).values()))
    alpha = cp.Variable(12)
    cp.Problem(cp.Minimize(cp.quad_form(alpha, H) / 2 - h @ alpha + 0.1 * cp.sum_squares(alpha))).solve()
    assert fit.coefficients_ == pytest.approx(alpha.value, abs=1e-5)
    assert np.abs(np.linalg.solve(H + 0.1 * np.eye(12), h) - alpha.value).max() > 0.02


def test_kulsif_minimises_the_slides_objective_with_one_coefficient_for_each_pooled_point():
    source, target = inputs(scenarios.one_shifted(3).draw(15, 10)).values()
    K = Gaussian(1.0)(np.vstack([source, target]))
    # The gradient of ½ mean (Ka)² over the source − mean Ka over the target + λ aᵀKa, at λ = 0.05.
    coefficients = np.linalg.solve(K[:15].T @ K[:15] / 15 + 2 * 0.05 * K, K[15:].mean(axis=0))
    fit = KuLSIF(bandwidth=1, penalty=2 * 0.05, standardize=False).fit(source=source, target=target)
    assert fit.ratio(np.vstack([source, target]), clip=False) == pytest.approx(K @ coefficients)
    assert coefficients[15:] == pytest.approx(1 / (10 * 2 * 0.05))
    assert fit.raw_weights_ == pytest.approx(K[:15] @ coefficients)


@pytest.mark.parametrize("loss", [squared_loss, bounded_loss])
@given(relative=st.floats(0, 0.9), factors=st.tuples(st.floats(0, 3), st.floats(0, 3)))
def test_both_losses_are_least_at_the_true_ratio(loss, relative, factors):
    ratio = np.array([1 / 3, 3])
    truth = ratio / (relative * ratio + 1 - relative)
    least, other = (loss(g[[0, 0, 0, 1]], g[[0, 1, 1, 1]], relative) for g in (truth, truth * factors))
    assert least <= other + 1e-12


@each_method
def test_two_values_give_the_exact_ratio_and_divergence(method):
    fit = method(bandwidth=0.5, penalty=1e-7).fit(source=[0, 0, 0, 1], target=[0, 1, 1, 1])
    assert fit.ratio([0, 1]) == pytest.approx([1 / 3, 3], rel=1e-4)
    assert fit.chi_squared_ == pytest.approx(4 / 3, rel=1e-4)


def test_the_relative_ratio_on_two_values():
    fit = ULSIF(bandwidth=0.5, penalty=1e-7, relative=0.5).fit(source=[0, 0, 0, 1], target=[0, 1, 1, 1])
    assert fit.ratio([0, 1]) == pytest.approx([0.5, 1.5], rel=1e-4)
    assert fit.chi_squared_ == pytest.approx(0.25, rel=1e-4)


@each_method
def test_the_tuned_divergence_is_near_the_truth(method):
    def estimates(scenario, *sizes):
        return [method().fit(**inputs(sample)).chi_squared_ for sample in scenario.draw_many(5, *sizes)]

    assert np.median(np.abs(estimates(scenarios.no_shift(), 200, 800))) < 0.05
    assert np.median(estimates(TOY, 200, 200)) == pytest.approx(1.3946, abs=0.45)


@pytest.mark.parametrize("clip", ["output", "coefficients"])
def test_no_weight_is_negative(clip):
    fit = ULSIF(bandwidth=1, penalty=1e-6, clip=clip, standardize=False)
    fit.fit(source=np.linspace(-3, 3, 30), target=np.linspace(-0.2, 0.2, 30))
    assert fit.weights_.min() >= 0
    assert (fit.raw_weights_.min() < 0) == (clip == "output")


@pytest.mark.parametrize("method", [LSIF, ULSIF])
def test_centres_are_distinct(method):
    fit = method(n_centres=10).fit(source=np.arange(12), target=np.arange(10))
    assert len(np.unique(fit.centres_)) == 10


def test_a_sample_of_several_blocks_gives_the_plain_solution():
    sample = TOY.draw(10_500, 12_000)
    fit = ULSIF(bandwidth=1, penalty=0.1, relative=0.2, n_centres=5).fit(**inputs(sample))
    source, target = (Gaussian(1.0)(fit.scaling_(x), fit.centres_) for x in inputs(sample).values())
    assert fit.coefficients_ == pytest.approx(ridge(source, target, 0.1, 0.2))


def test_lsif_says_when_its_penalty_leaves_nothing_or_a_bump_has_no_source():
    with pytest.raises(ValueError, match="penalty=1 makes every coefficient"):
        LSIF(bandwidth=1, penalty=1).fit(**inputs(TOY.draw()))
    fit = LSIF(bandwidth=0.1, penalty=0).fit(source=[0, 1, 2], target=[0, 1, 9])
    assert any("almost no source point" in warning for warning in fit.warnings_)


def test_ulsif_beats_the_best_ulsif_of_other_libraries():
    """Their errors on the same six problems are the lowest of any uLSIF or RuLSIF that we compared."""
    errors = []
    for problem in CORE.values():
        draws = [problem(seed) for seed in range(4)]
        fits = [ULSIF().fit(source=draw.source, target=draw.target) for draw in draws]
        errors.append(
            np.mean([ratio_error(f.weights_, d.true_weights) for f, d in zip(fits, draws, strict=True)])
        )
    assert np.log(np.divide(errors, [0.13, 0.57, 0.16, 0.55, 0.72, 0.16])).mean() < 0
