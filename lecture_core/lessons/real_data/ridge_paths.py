"""Ridge regression at many penalties for the price of one, and the weightings that it is given."""

from collections.abc import Sequence

import numpy as np

from lecture_core.checks import Array
from lecture_core.ratio import KMM
from lecture_core.weights import normalise


def weightings(source: Array, target: Array, true_weights: Array, bandwidth: float) -> dict[str, Array]:
    weights = {"No weights": np.ones(len(source)), "True weights": true_weights}
    for name, ridge in (("KMM", 0), ("KMM, ridge", 1)):  # as in the talk, with the learner's bandwidth
        kmm = KMM(bandwidth=bandwidth, ridge=ridge, epsilon=0, standardize=False)
        weights[name] = kmm.fit(source=source, target=target).weights_
    return weights


def coefficients(gram: Array, y: Array, weights: Array, penalties: Sequence[float]) -> Array:
    """Those of ``learners.KernelRidge``, with one column for each penalty."""
    counted, result = weights > 0, np.zeros((len(y), len(penalties)))
    root = np.sqrt(normalise(weights)[counted])[:, None]
    values, vectors = np.linalg.eigh(root * gram[counted][:, counted] * root.T)
    shrunk = vectors.T @ (root * y[counted, None]) / (values[:, None] + len(y) * np.array(penalties))
    result[counted] = root * (vectors @ shrunk)
    return result


def leave_one_out(gram: Array, y: Array, penalties: Sequence[float]) -> Array:
    """The unweighted mean squared error at each penalty λ, with nλ fixed as each point is left out."""
    values, vectors = np.linalg.eigh(gram)
    inverse = 1 / (values[:, None] + len(y) * np.array(penalties))
    residuals = vectors @ (inverse * (y @ vectors)[:, None]) / (vectors**2 @ inverse)
    return np.mean(residuals**2, axis=0)
