"""``check`` passes what is right, and says what is wrong with the rest."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import minimize

from lecture_core import ratio
from lecture_core.kernels import Gaussian
from lecture_core.notebook import check
from lecture_core.notebook.checking import BUILDS
from lecture_core.teaching.builds import samples

each_key = pytest.mark.parametrize("key", BUILDS)


def test_every_estimator_but_the_blend_has_its_plain_form_as_a_task():
    assert {key: build.function for key, build in BUILDS.items()} == {
        key: getattr(ratio, f"{key}_weights") for key in ratio.ESTIMATORS if key != "auto"
    }
    with pytest.raises(ValueError, match="no plain form"):
        check("auto", ratio.ulsif_weights)
    with pytest.raises(ValueError, match="Did you mean 'ball'"):
        check("Histogram", ratio.ball_weights)
    with pytest.raises(TypeError, match="function itself"):
        check("ulsif", np.ones(40))


@each_key
def test_the_plain_form_passes_with_a_picture(key):
    verdict = check(key, BUILDS[key].function)
    assert verdict.passed is True
    assert len(repr(verdict)) < 300
    assert '<img src="data:image/svg+xml' in verdict._repr_html_()


@pytest.mark.slow
@each_key
def test_each_usual_slip_fails_and_is_named(key):
    build = BUILDS[key]

    def slipped(slip, source, target, **arguments):
        return slip(source, target) if callable(slip) else build.function(source, target, **arguments | slip)

    for message, slip in build.slips.items():
        assert check(key, partial(slipped, slip)).message == message
    shares = check(key, lambda *points, **given: (w := build.function(*points, **given)) / w.sum())
    assert not shares
    assert "add up to 1" in shares.message


@pytest.mark.slow
@each_key
def test_a_function_that_ignores_an_argument_or_the_samples_fails(key):
    build = BUILDS[key]

    def fixed(name, *points, **arguments):
        return build.function(*points, **arguments | {name: build.arguments[name]})

    for name in build.arguments:
        assert f"does not use its argument {name}" in check(key, partial(fixed, name)).message
    assert "does not use the samples" in check(key, lambda *_, **__: build.weights).message


@pytest.mark.parametrize(
    ("factor", "words"), [(0.9, "about 0.27"), (1.1, "about 0.33"), (0.5**0.5, "2 is missing")]
)
def test_kmm_solved_exactly_for_a_wrong_bandwidth_fails(factor, words):
    def mine(source, target, *, bandwidth, max_weight, epsilon, ridge):
        limits = {"max_weight": max_weight, "epsilon": epsilon, "ridge": ridge}
        return ratio.kmm_weights(source, target, bandwidth=factor * bandwidth, **limits)

    verdict = check("kmm", mine)
    assert not verdict.passed
    assert words in verdict.message


@pytest.mark.slow
def test_exact_kmm_weights_are_never_taken_for_those_of_another_bandwidth():
    for seed in range(30):
        build = BUILDS["kmm"].on(samples(seed))
        assert build.judge_weights(build.weights.round(2)).passed


def scipy_kmm(source, target, *, bandwidth, max_weight, epsilon):
    n, K, kappa = len(source), Gaussian(bandwidth)(source), Gaussian(bandwidth)(source, target).mean(axis=1)
    near_one = {"type": "ineq", "fun": lambda w: epsilon + np.array([1, -1]) * (w.mean() - 1)}
    limits = {"bounds": [(0, max_weight)] * n, "constraints": near_one}
    return minimize(lambda w: w @ K @ w / n**2 - 2 * kappa @ w / n, np.ones(n), **limits).x


def scipy_kliep(source, target, *, bandwidth):
    A, B = (Gaussian(bandwidth)(x, target) for x in (source, target))
    limits = {
        "bounds": [(0, None)] * len(B),
        "constraints": {"type": "eq", "fun": lambda a: (A @ a).mean() - 1},
    }
    return A @ minimize(lambda a: -np.log(B @ a + 1e-12).mean(), np.ones(len(B)), **limits).x


def scipy_lsif(source, target, *, bandwidth, penalty):
    A, B = (Gaussian(bandwidth)(x, target) for x in (source, target))

    def loss(a):
        return np.mean((A @ a) ** 2) / 2 - np.mean(B @ a) + penalty * a.sum()

    return A @ minimize(loss, np.zeros(len(B)), bounds=[(0, None)] * len(B)).x


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "function"), [("kmm", scipy_kmm), ("kliep", scipy_kliep), ("lsif", scipy_lsif)]
)
def test_another_solver_at_its_defaults_passes(key, function):
    assert check(key, function)


def changed(change):
    return check("ulsif", lambda *points, **given: change(ratio.ulsif_weights(*points, **given)))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda w: None, "returned nothing"),
        (lambda w: 1.0, "single number 1"),
        (lambda w: w * w[:, None], "shape (40, 40)"),
        (lambda w: w[:25], "number of target points"),
        (lambda w: [], "0 numbers"),
        (lambda w: np.where(np.arange(len(w)) == 3, np.nan, w), "NaN at index 3"),
        (lambda w: w + np.inf, "infinite"),
        (lambda w: w + 0j, "complex"),
        (lambda w: (w, w[:5]), "a tuple, not an array"),
        (lambda w: "1", "a str, not an array"),
        (np.ones_like, "1 for every point"),
        (lambda w: 0 * w, "differ most"),
        (lambda w: w * len(w) / 40, "0.75 times"),
    ],
)
def test_what_is_not_the_weights_gets_a_message(change, words):
    verdict = changed(change)
    assert not verdict.passed
    assert words in verdict.message
    assert "Not passed" in verdict._repr_html_()


def test_a_list_or_a_column_will_do():
    assert changed(list)
    assert changed(lambda w: w[:, None])


def test_a_wrong_signature_is_shown_the_right_one():
    verdict = check("ulsif", lambda source, target, sigma, lam: None)
    assert "(source, target, *, bandwidth, penalty)" in verdict.message


def test_a_function_that_changes_its_input_fails_and_spoils_nothing():
    def centring(source, target, **given):
        source -= 1
        return ratio.ulsif_weights(source, target - 1, **given)

    assert "changed the array source" in check("ulsif", centring).message
    assert check("ulsif", ratio.ulsif_weights)


def test_an_exception_is_shown_with_the_students_lines_and_none_of_ours():
    def mine(source, target, *, bandwidth, penalty):
        try:
            return Gaussian(-bandwidth)(source, target)
        except ValueError as cause:
            raise KeyError("<b>my own</b>") from cause

    verdict = check("ulsif", mine)
    assert isinstance(verdict.error, KeyError)
    assert "return Gaussian(-bandwidth)(source, target)" in repr(verdict)
    assert verdict.traceback.count('File "') == verdict.traceback.count("test_check.py") == 2
    assert "<b>" not in verdict._repr_html_()
    assert (verdict.source.shape, verdict.arguments["penalty"]) == ((40, 1), 0.02)


def test_a_value_that_refuses_to_become_an_array_gets_a_verdict():
    class Tensor:
        def __array__(self, *_, **__):
            raise RuntimeError("It tracks its gradient.")

    verdict = check("ulsif", lambda source, target, **_: Tensor())
    assert not verdict
    assert "returned a Tensor, not an array" in verdict.message
