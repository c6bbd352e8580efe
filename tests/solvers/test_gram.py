import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_core.kernels import Gaussian, Laplace, Linear, Polynomial
from lecture_core.solvers.shared.gram import DenseGram, ThinGram, gram_and_embedding


@pytest.mark.parametrize(
    ("kernel", "dimension", "form"),
    [
        (Gaussian(1.0), 1, ThinGram),
        (Polynomial(3), 2, ThinGram),
        (Linear(), 5, ThinGram),
        (Gaussian(1.0), 5, DenseGram),
        (Laplace(1.0), 1, DenseGram),
    ],
)
def test_either_form_acts_as_the_kernel_matrix(kernel, dimension, form):
    generator = np.random.default_rng(0)
    source, target = generator.normal(size=(300, dimension)), generator.normal(1, size=(170, dimension))
    vector, shift = generator.normal(size=300), generator.uniform(0.1, 2, 300)
    matrix = kernel(source)

    gram, kappa = gram_and_embedding(kernel, source, target)

    assert isinstance(gram, form)
    assert_allclose(kappa, kernel(source, target).mean(axis=1), atol=1e-10)
    assert_allclose(gram.times(vector), matrix @ vector, atol=1e-8)
    assert_allclose(gram.diagonal(), matrix.diagonal(), atol=1e-10)
    shifted = matrix + np.diag(shift)
    assert_allclose(gram.inverse(shift)(vector), np.linalg.solve(shifted, vector), atol=1e-8)
    rows = np.flatnonzero(vector > -0.5)
    expected = np.linalg.solve(shifted[np.ix_(rows, rows)], vector[rows])
    assert_allclose(gram.inverse(shift[rows], rows)(vector[rows]), expected, atol=1e-8)


def test_an_outlier_does_not_cost_the_other_points_their_accuracy():
    source = np.linspace(-1, 1, 60)[:, None]
    gram, _ = gram_and_embedding(Polynomial(5), source, np.array([[0.0], [100.0]]))
    assert_allclose(gram.times(np.ones(60)), Polynomial(5)(source).sum(axis=1), rtol=1e-8)
