"""Ball counts against counting by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_core.solvers.ball import count_within


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(1, 3), st.lists(st.integers(0, 6), min_size=1, max_size=3))
def test_points_on_the_rim_count_whatever_the_unit(seed, dimension, radii):
    centres, points = np.random.default_rng(seed).integers(-4, 5, (2, 15, dimension))
    squared = ((centres[:, None] - points) ** 2).sum(axis=2)
    exact = (squared[..., None] <= np.square(radii)).sum(axis=1)
    assert np.array_equal(count_within(0.1 * centres, 0.1 * points, 0.1 * np.array(radii)), exact)


@pytest.mark.parametrize("radii", [[0.5], [0.5, 1.0]])
def test_many_centres_are_counted_in_blocks(radii):
    centres, points = np.random.default_rng(0).normal(size=(2, 700, 2))
    exact = (np.linalg.norm(centres[:, None] - points, axis=2)[..., None] <= radii).sum(axis=1)
    assert np.array_equal(count_within(centres, points, radii), exact)


def test_a_tiny_ball_far_from_the_origin_holds_its_centre():
    points = 1e6 + np.random.default_rng(0).normal(size=(50, 3))
    assert np.array_equal(count_within(points, points, 1e-6), np.ones((50, 1)))
