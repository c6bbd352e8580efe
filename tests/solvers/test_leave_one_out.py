import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_core.kernels import Gaussian, Laplace, Polynomial
from lecture_core.solvers.kmm.leave_one_out import leave_one_out


def refitted(kernel, source, target, ridge, x):
    """w(x) from the optimality conditions of the programme with mean weight 1 and no bounds."""
    n = len(source)
    system = np.block([[kernel(source) + ridge * np.eye(n), -np.ones((n, 1))], [np.ones(n), 0]])
    *weights, multiplier = np.linalg.solve(system, np.append(n * kernel(source, target).mean(axis=1), n))
    return (n * kernel(x, target).mean(axis=1) - kernel(x, source) @ weights + multiplier) / ridge


@pytest.mark.parametrize(
    ("kernel", "dimension"), [(Gaussian(1.0), 1), (Gaussian(1.0), 4), (Laplace(2.0), 1), (Polynomial(2), 2)]
)
def test_closed_form_equals_refitting(kernel, dimension):
    generator = np.random.default_rng(0)
    source, target = generator.normal(size=(30, dimension)), generator.normal(0.5, size=(17, dimension))
    ridges = np.array([0.01, 1.0, 50.0])

    held_out = leave_one_out(kernel, source, target, ridges)

    for column, ridge in enumerate(ridges):
        at_source = [refitted(kernel, np.delete(source, i, 0), target, ridge, source[[i]]) for i in range(30)]
        at_target = [refitted(kernel, source, np.delete(target, j, 0), ridge, target[[j]]) for j in range(17)]
        assert_allclose(held_out.source[:, column], np.ravel(at_source), rtol=1e-3, atol=1e-3)
        assert_allclose(held_out.target[:, column], np.ravel(at_target), rtol=1e-3, atol=1e-3)
        assert_allclose(
            held_out.fitted[:, column], refitted(kernel, source, target, ridge, source), atol=1e-3
        )
