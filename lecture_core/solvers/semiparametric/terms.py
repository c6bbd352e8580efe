"""The terms φ(x) of a polynomial, and a well-behaved basis in which to fit its coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from lecture_core.checks import Array

#: The columns that a term multiplies together: () is 1, (0, 0) is x₀², and (0, 1) is x₀x₁.
Term = tuple[int, ...]

_MAX_PAIRED_COLUMNS = 25  # the number of pairs grows as the square of this
_BLOCK = 8192


def polynomial_terms(points: Array, degree: int) -> list[Term]:
    """1, the powers of each column up to ``degree``, and from degree 2 the products of two columns."""
    # On k distinct values the k-th power repeats the lower ones: a binary column has no square.
    distinct = [len(np.unique(column)) for column in points.T]
    terms: list[Term] = [()]
    for power in range(1, degree + 1):
        terms += [(column,) * power for column, count in enumerate(distinct) if power < count]
    if degree > 1 and len(distinct) <= _MAX_PAIRED_COLUMNS:
        terms += combinations(range(len(distinct)), 2)
    return terms


def evaluate(terms: Sequence[Term], points: Array) -> Array:
    """One row a point, one column a term."""
    values, columns = np.ones((len(terms), len(points))), points.T.copy()
    for row, term in zip(values, terms, strict=True):
        for column in term:
            row *= columns[column]
    return values.T


def polynomial(terms: Sequence[Term], coefficients: Array, points: Array) -> Array:
    """θᵀφ(x) at each point."""
    blocks = (points[first : first + _BLOCK] for first in range(0, len(points), _BLOCK))
    return np.concatenate([evaluate(terms, block) @ coefficients for block in blocks])


@dataclass(frozen=True, eq=False)
class Design:
    """``matrix`` is ``evaluate(terms, points) @ basis``: a column of ones, then centred, independent ones."""

    terms: list[Term]
    basis: Array
    matrix: Array


def build_design(points: Array, degree: int) -> Design:
    """Standardise the terms, then rotate them and drop the directions in which the points do not vary.

    A rotation leaves a ridge penalty as it was, and there remain no more columns than rows.
    """
    terms = polynomial_terms(points, degree)
    matrix = evaluate(terms, points)
    varying = matrix[:, 1:]  # a view: the matrix may be too large to copy
    means = varying.mean(axis=0)
    varying -= means
    spreads = np.sqrt(np.einsum("ij,ij->j", varying, varying) / len(points))
    scales = 1 / np.where(spreads > 1e-9, spreads, np.inf)
    # The many products of two columns get no more say, all together, than the squares.
    scales[[len(set(term)) > 1 for term in terms[1:]]] *= np.sqrt(2 / max(points.shape[1] - 1, 2))
    varying *= scales

    rotation = _directions_of_variation(varying)
    rank = rotation.shape[1]
    for first in range(0, len(points), _BLOCK):
        varying[first : first + _BLOCK, :rank] = varying[first : first + _BLOCK] @ rotation
    basis = np.zeros((len(terms), 1 + rank))
    basis[1:, 1:] = scales[:, None] * rotation
    basis[0] = np.r_[1, -means @ basis[1:, 1:]]
    return Design(terms, basis, matrix[:, : 1 + rank])


def _directions_of_variation(centred: Array) -> Array:
    wide = centred.shape[1] > len(centred)
    squares, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    kept = squares > 1e-12 * squares.max(initial=0)
    return centred.T @ vectors[:, kept] / np.sqrt(squares[kept]) if wide else vectors[:, kept]


def in_original_units(terms: Sequence[Term], rows: Array, centre: Array, spread: Array) -> Array:
    """Turn coefficients of the terms in (x − centre) / spread, one row a term, into those of x."""
    place = {term: row for row, term in enumerate(terms)}
    expanded = np.zeros_like(rows)
    for term, row in zip(terms, rows, strict=True):
        # Multiply out the brackets: each gives either its x or its constant.
        brackets = [(((j,), 1 / spread[j]), ((), -centre[j] / spread[j])) for j in term]
        for picks in product(*brackets):
            lower_term = tuple(j for columns, _ in picks for j in columns)
            expanded[place[lower_term]] += np.prod([factor for _, factor in picks]) * row
    return expanded
