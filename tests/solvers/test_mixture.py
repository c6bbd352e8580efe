"""The mixture solver and its cross-validation, against closed forms and plain refits."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_core.solvers.kliep.mixture import fit_shares, likelihood_gap
from lecture_core.solvers.kliep.search import held_out_scores, make_folds
from lecture_core.solvers.shared.bumps import bumps, squared_distances


def test_disjoint_components_get_their_frequencies():
    components = np.repeat(np.diag([1e-8, 1.0, 1e8]), [1, 3, 6], axis=0)
    assert fit_shares(components) == pytest.approx([0.1, 0.3, 0.6])
    equal = np.full(3, 1 / 3)
    shortfall = np.log(components @ [0.1, 0.3, 0.6]).mean() - np.log(components @ equal).mean()
    assert likelihood_gap(components, equal) >= shortfall > 0


@given(
    st.integers(0, 10**6),
    st.integers(1, 40),
    st.integers(1, 60),
    st.sampled_from([1e-6, 1, 30]),
    st.booleans(),
)
def test_it_converges_on_any_scale_and_from_a_bad_start(seed, rows, count, spread, bad_start):
    components = np.exp(spread * np.random.default_rng(seed).normal(size=(rows, count)))
    shares = fit_shares(components, np.eye(count)[0] if bad_start else None)
    assert shares.min() >= 0
    assert shares.sum() == pytest.approx(1)
    assert likelihood_gap(components, shares) < 1e-6


def test_a_held_out_point_is_a_centre_only_if_a_training_point_ties_with_it():
    target, centres = np.array([0, 1, 1, 2]), np.array([0, 1, 2, 9])
    first, second = make_folds(4, target[:, None] == centres, 2, split_source=True)
    assert first.basis.tolist() == [False, True, True, True]
    assert second.basis.tolist() == [True, True, False, True]


@pytest.mark.parametrize("split_source", [True, False])
def test_held_out_scores_match_plain_refits(split_source):
    generator = np.random.default_rng(0)
    source, target = generator.normal(size=(60, 1)), generator.normal(0.3, 0.6, size=(40, 1))

    def basis(x, centres):
        return np.c_[bumps(squared_distances(x, centres), 0.5), np.ones(len(x))]

    scores = []
    for k in range(4):
        held1, held0 = (np.arange(60) // 15 == k) & split_source, np.arange(40) // 10 == k
        centres = target[~held0]
        mass = basis(source[~held1], centres).mean(axis=0)
        alpha = fit_shares(basis(centres, centres) / mass) / mass
        charge = (basis(source[held1], centres) @ alpha).mean() if split_source else 1
        scores.append(np.log(basis(target[held0], centres) @ alpha).mean() - charge + 1)
    folds = make_folds(60, np.c_[np.eye(40), np.ones(40)] == 1, 4, split_source)
    found = held_out_scores([(basis(source, target), basis(target, target))], folds, 1e-100)
    assert found == pytest.approx([np.mean(scores)], abs=0.005)
