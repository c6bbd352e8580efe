from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import sem

from lecture_core import scenarios
from lecture_core.kernels import BSpline, Gaussian, Laplace, Linear, Sinc
from lecture_core.mmd import (
    mean_embedding,
    mmd,
    mmd_squared,
    normal_mmd_squared,
    permutation_test,
    shuffled_mmd_squared,
    squared_norm,
    witness,
)

samples = st.lists(st.floats(-5, 5), min_size=2, max_size=12)


@pytest.mark.parametrize(
    ("bandwidth", "exact"), [(0.3, 0.2837397559), (0.5, 0.2865179768), (1, 0.1632149905)]
)
def test_the_unbiased_estimate_averages_the_closed_form(bandwidth, exact):
    draws = scenarios.shimodaira().draw_many(300, 20, 30)
    estimates = [mmd_squared(s.x_source, s.x_target, Gaussian(bandwidth), unbiased=True) for s in draws]
    assert np.mean(estimates) == pytest.approx(exact, abs=3.5 * sem(estimates))


def test_true_weights_make_the_unbiased_estimate_average_zero():
    toy = scenarios.shimodaira()
    estimates = [
        mmd_squared(s.x_source, s.x_target, Gaussian(0.5), weights=toy.ratio(s.x_source), unbiased=True)
        for s in toy.draw_many(400, 20, 20)
    ]
    assert abs(np.mean(estimates)) < 3.5 * sem(estimates)


def test_identical_samples():
    assert mmd([0, 1], [0, 1], Gaussian(1)) == 0
    assert mmd_squared([0, 1], [0, 1], Gaussian(1), unbiased=True) == pytest.approx(np.exp(-0.5) - 1)


def test_the_unbiased_estimate_asks_for_two_points():
    with pytest.raises(ValueError, match="two points"):
        mmd_squared([0], [0, 1], Gaussian(1), unbiased=True)


@given(samples, samples)
def test_a_linear_kernel_compares_means(source, target):
    assert mmd(source, target, Linear()) == pytest.approx(abs(np.mean(source) - np.mean(target)), abs=1e-6)


@given(samples, samples, samples)
def test_mmd_is_symmetric_and_obeys_the_triangle_inequality(a, b, c):
    kernel = Gaussian(1)
    assert mmd(a, b, kernel) == pytest.approx(mmd(b, a, kernel), abs=1e-7)
    assert mmd(a, c, kernel) <= mmd(a, b, kernel) + mmd(b, c, kernel) + 1e-7


def test_a_weight_of_two_is_a_repeated_point():
    weighted = mmd([0, 1, 5], [2, 3], Gaussian(1), weights=[2, 1, 0])
    assert weighted == pytest.approx(mmd([0, 0, 1], [2, 3], Gaussian(1)))


def test_an_embedding_computed_in_blocks_is_the_plain_one():
    x = np.random.default_rng(0).normal(size=1600)
    assert mean_embedding(x, x, Gaussian(1)) == pytest.approx(Gaussian(1)(x).mean(axis=1))


@pytest.mark.parametrize("bandwidth", [0.3, 1, 4])
def test_the_closed_form_is_the_double_integral_and_the_fourier_form(bandwidth):
    exact, kernel = normal_mmd_squared(0.5, 0.5, 0, 0.3, bandwidth=bandwidth), Gaussian(bandwidth)
    toy, (x, step) = scenarios.shimodaira(), np.linspace(-4, 5, 301, retstep=True)
    assert squared_norm(
        x, step * (toy.density(x, "target") - toy.density(x, "source")), kernel
    ) == pytest.approx(exact)
    omega = np.linspace(-30, 30, 2001)
    gap = np.exp(0.5j * omega - (0.5 * omega) ** 2 / 2) - np.exp(-((0.3 * omega) ** 2) / 2)
    assert np.trapezoid(abs(gap) ** 2 * kernel.spectrum(omega), omega) == pytest.approx(exact)


def test_sinc_gives_zero_for_laws_that_differ_only_beyond_its_cutoff():
    x, step = np.linspace(-60, 60, 801, retstep=True)
    difference = step * 3 / (4 * np.pi) * np.sinc(x / (2 * np.pi)) ** 4 * np.sin(5 * x)
    assert squared_norm(x, difference, Sinc(2.5)) < 1e-12
    assert squared_norm(x, difference, Sinc(8)) == pytest.approx(0.03370535714)


@given(samples, samples, st.integers(0, 99))
def test_the_witness_attains_the_mmd_and_no_function_of_norm_one_beats_it(source, target, seed):
    kernel = Laplace(1)
    distance = mmd(source, target, kernel)
    gap = witness(target, source, target, kernel).mean() - witness(source, source, target, kernel).mean()
    assert gap == pytest.approx(distance, abs=1e-6)
    centres, heights = np.random.default_rng(seed).normal(size=(2, 5))
    other = (kernel(target, centres).mean(axis=0) - kernel(source, centres).mean(axis=0)) @ heights
    assert other <= (distance + 1e-7) * np.sqrt(squared_norm(centres, heights, kernel))


def test_the_witness_of_a_reordered_sample_is_zero():
    x = np.random.default_rng(0).normal(size=50)
    assert not witness([0, 1], x, x[::-1], Gaussian(1)).any()


def test_the_witness_takes_weights_and_matches_columns_by_name():
    source, target = pd.DataFrame({"a": [0, 1], "b": [5, 2]}), pd.DataFrame({"b": [3, 4], "a": [2, 0]})
    named = witness(target, source, target, Gaussian(2), weights=[2, 0])
    assert named == pytest.approx(witness([[2, 3], [0, 4]], [[0, 5]], [[2, 3], [0, 4]], Gaussian(2)))


@pytest.mark.parametrize("sizes", [(3, 4), (4, 3), (3, 3)])
def test_the_permutation_test_agrees_with_listing_every_split(sizes):
    x, kernel, m = np.random.default_rng(1).normal(size=(sum(sizes), 2)), Gaussian(1), sizes[0]
    splits = [list(chosen) for chosen in combinations(range(len(x)), m)]
    scores = np.array([mmd_squared(x[s], np.delete(x, s, axis=0), kernel, unbiased=True) for s in splits])
    test = permutation_test(x[:m], x[m:], kernel, permutations=9999)
    assert test.statistic == pytest.approx(scores[0])
    assert test.null.shape == (9999,)
    assert np.abs(test.null[:, None] - scores).min(axis=1).max() < 1e-12
    assert test.p_value == pytest.approx(np.mean(scores >= scores[0] - 1e-12), abs=0.02)


@pytest.mark.parametrize("kernel", [Gaussian(0.5), BSpline(1)])
def test_the_permutation_test_holds_its_level(kernel):
    draws = scenarios.no_shift().draw_many(1000, 6, 11)
    tests = [
        permutation_test(s.x_source, s.x_target, kernel, permutations=19, seed=i) for i, s in enumerate(draws)
    ]
    for level in (0.05, 0.5):
        rate = np.mean([test.p_value <= level for test in tests])
        assert rate == pytest.approx(level, abs=3.5 * np.sqrt(level * (1 - level) / 1000))


def test_tied_scores_never_reject():
    assert permutation_test([0.1] * 7, [0.1] * 30, Linear()).p_value == 1
    assert permutation_test(range(5), range(5, 10), BSpline(0.5)).p_value == 1


def test_a_permutation_test_computed_in_blocks():
    sample, kernel = scenarios.shimodaira().draw(900, 700), Gaussian(1)
    test = permutation_test(sample.x_source, sample.x_target, kernel, permutations=49)
    assert test.statistic == pytest.approx(
        mmd_squared(sample.x_source, sample.x_target, kernel, unbiased=True)
    )
    assert test.p_value == 1 / 50
    assert abs(test.null.mean()) < 4 * sem(test.null)


@pytest.mark.parametrize("unbiased", [True, False])
@pytest.mark.parametrize("sizes", [(4, 9), (9, 4), (5, 5)])
def test_every_kernel_scores_the_same_shuffles_as_a_plain_loop(sizes, unbiased):
    x, m, generator = np.random.default_rng(1).normal(size=sum(sizes)), sizes[0], np.random.default_rng(3)
    splits = [np.arange(len(x)) < m, *(generator.permutation(len(x)) < m for _ in range(6))]
    for kernel in (Gaussian(0.3), Linear()):
        scores = shuffled_mmd_squared(x[:m], x[m:], kernel, permutations=6, seed=3, unbiased=unbiased)
        assert scores == pytest.approx([mmd_squared(x[s], x[~s], kernel, unbiased=unbiased) for s in splits])


def test_the_seed_fixes_the_shuffles():
    first, again, other = (permutation_test(range(9), range(5), Gaussian(1), seed=s).null for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: permutation_test([0], [0, 1], Linear()), "two points"),
        (lambda: permutation_test([0, 1], [0, 1], Linear(), permutations=0), "permutations"),
        (lambda: permutation_test([0, 1], [0, 1], Linear(), seed=-1), "seed"),
        (lambda: shuffled_mmd_squared([0, 1], [0], Linear(), unbiased=True), "two points"),
        (lambda: squared_norm([0, 1], [1], Linear()), "heights"),
        (lambda: witness([[0, 1]], [0], [1], Linear()), "x has 2 column"),
        (lambda: normal_mmd_squared(0, -1, 0, 1, bandwidth=1), "source_sd"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
