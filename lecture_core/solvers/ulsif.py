"""The least-squares ratio at each point when that point is left out, in closed form for many penalties.

A fit is α = (H + λI)⁻¹h. Leaving out a point with features φ turns H into B − c·φφᵀ and h into g − e·φ,
where B, g, c and e are the same for all points of one sample. With G = (B + λI)⁻¹, Sherman and
Morrison's formula gives the refitted value at that point,

    φᵀα = (φᵀGg − e·φᵀGφ) / (1 − c·φᵀGφ),

and one eigendecomposition of B gives G for every λ.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpstrf

from lecture_core.checks import Array
from lecture_core.solvers.shared.gram import Indices
from lecture_core.solvers.shared.least_squares import LeftOut

_NOWHERE = np.array([], dtype=np.intp)


def left_out_of_bumps(
    source: Array,
    target: Array,
    penalties: Array,
    *,
    relative: float = 0.0,
    own: tuple[Indices, Indices] = (_NOWHERE, _NOWHERE),
    clip_coefficients: bool = False,
) -> LeftOut:
    """uLSIF, from the bumps' values at each sample: one row a point, and at least two rows.

    ``own`` lists target rows and the bumps centred on them. Such a bump leaves with its point.
    """
    n, m = len(source), len(target)
    of_source, of_target, h = source.T @ source, target.T @ target, target.mean(axis=0)
    span = np.eye(len(h)) if clip_coefficients else _span(of_source + of_target)

    def spectrum(matrix: Array) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(span.T @ matrix @ span)
        return np.maximum(values, 0), span @ vectors

    c_source, c_target = (1 - relative) / (n - 1), relative / (m - 1)
    values, vectors = spectrum((1 - relative) / n * of_source + c_target * of_target)
    of_targets = _Side(target, values, vectors, g=h * m / (m - 1), c=c_target, e=1 / (m - 1), own=own)
    if relative:
        values, vectors = spectrum(c_source * of_source + relative / m * of_target)
    else:  # the two samples' B then differ only by a factor
        values = values * n / (n - 1)
    of_sources = _Side(source, values, vectors, g=h, c=c_source, e=0.0)
    return LeftOut(
        of_sources.left_out(penalties, clip_coefficients),
        of_targets.left_out(penalties, clip_coefficients),
        np.sum(values[:, None] / (values[:, None] + penalties), axis=0),
    )


def _span(products: Array) -> Array:
    """An orthonormal basis of the directions in which φ varies. Wide bumps in few dimensions have few."""
    triangle, order, rank, _ = dpstrf(products, lower=True, tol=1e-14 * products.diagonal().max())
    if not 0 < rank < 0.7 * len(products):
        return np.eye(len(products))
    return np.linalg.qr(np.tril(triangle[:, :rank])[np.argsort(order)])[0]


@dataclass(frozen=True, eq=False)
class _Side:
    """One sample's features, the eigenvalues and eigenvectors of its B, and its g, c and e."""

    features: Array
    values: Array
    vectors: Array
    g: Array
    c: float
    e: float
    own: tuple[Indices, Indices] = (_NOWHERE, _NOWHERE)

    def left_out(self, penalties: Array, clip_coefficients: bool) -> Array:
        # Everything below is in the basis of the eigenvectors, where G is diagonal.
        inverse = 1 / (self.values[:, None] + penalties)
        phi, solved = self.features @ self.vectors, inverse * (self.g @ self.vectors)[:, None]
        phi_g, phi_phi = phi @ solved, phi**2 @ inverse

        # Dropping the bump with unit vector u turns G into G − GuuᵀG / uᵀGu.
        rows, u = self.own[0], self.vectors[self.own[1]]
        u_g, u_phi, u_u = u @ solved, (u * phi[rows]) @ inverse, u**2 @ inverse
        outside = np.maximum(1 - (u**2).sum(axis=1), 0) * (u.shape[1] < len(self.g))
        u_u += outside[:, None] / penalties  # beyond the eigenvectors' span, G is I/λ
        phi_g[rows] -= u_phi * u_g / u_u
        phi_phi[rows] -= u_phi**2 / u_u

        estimates = (phi_g - self.e * phi_phi) / np.maximum(1 - self.c * phi_phi, 1e-12)
        if clip_coefficients:  # that needs every refit's coefficients, α = G(g + step·φ)
            steps = self.c * estimates - self.e
            dropped = (u_g + steps[rows] * u_phi) / u_u
            for k in range(len(penalties)):
                pulls = steps[:, k, None] * phi + self.g @ self.vectors
                pulls[rows] -= dropped[:, k, None] * u
                coefficients = pulls @ (self.vectors * inverse[:, k]).T
                estimates[:, k] = np.einsum("ij,ij->i", self.features, np.maximum(coefficients, 0))
        return estimates
