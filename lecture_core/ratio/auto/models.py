"""The candidate models of log w. Each is a sum of terms, and each term gets a penalty of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb, log

import numpy as np
from numpy.typing import NDArray

from lecture_core.checks import Array
from lecture_core.kernels import median_distance
from lecture_core.ratio.auto.screening import changed_pairs, shifted_columns
from lecture_core.solvers.shared.bumps import bumps, choose_centres, squared_distances, whitening

Columns = tuple[int, ...]
Pairs = tuple[tuple[int, int], ...]
_MOST_PRODUCTS = 200
# Prior odds against a model, in nats. Tuning a penalty flatters the evidence, and the flexible
# shapes come in several versions that would otherwise outvote a simple one.
_CHARGES = {"linear": 3.0, "quadratic": 4.5, "additive": 7.0, "kernel": 7.5}
_RANK_CHARGE, _BEND_CHARGE = 1.0, 3.0


@dataclass(frozen=True)
class Lines:
    columns: Columns

    def __call__(self, x: Array) -> Array:
        return x[:, self.columns]


@dataclass(frozen=True)
class Products:
    """xᵢxⱼ for each pair; a square where i = j."""

    pairs: Pairs

    def __call__(self, x: Array) -> Array:
        first, second = np.transpose(self.pairs)
        return x[:, first] * x[:, second] / 2


@dataclass(frozen=True, eq=False)
class Surface:
    """Nyström features of a Gaussian kernel: a ridge on them is a penalty on the RKHS norm."""

    columns: Columns
    centres: Array
    bandwidth: float
    whitening: Array

    @classmethod
    def over(cls, x: Array, columns: Columns, width: float) -> "Surface":
        """``width`` is the bandwidth, in median distances."""
        points = x[:, columns]
        centres = choose_centres(points, 60, seed=0)
        bandwidth = width * median_distance(points, 150)
        return cls(columns, centres, bandwidth, whitening(centres, bandwidth, 1e-4))

    def __call__(self, x: Array) -> Array:
        return bumps(squared_distances(x[:, self.columns], self.centres), self.bandwidth) @ self.whitening


@dataclass(frozen=True, eq=False)
class Bend:
    """A curve in the score of a fitted model. A chance of selection levels off, and its log bends."""

    model: "Model"
    coefficients: Array
    curve: Surface
    #: The curve's straight part, taken out: it would undo the penalty that the score was fitted with.
    slopes: Array

    @classmethod
    def of(cls, model: "Model", coefficients: Array, x: Array) -> "Bend":
        scores = model.design(x) @ coefficients[:, None]
        curve, centred = Surface.over(scores, (0,), 2.0), scores[:, 0] - scores.mean()
        return cls(model, coefficients, curve, centred @ curve(scores) / (centred @ centred + 1e-12))

    def __call__(self, x: Array) -> Array:
        scores = self.model.design(x) @ self.coefficients[:, None]
        return self.curve(scores) - scores * self.slopes


Term = Lines | Products | Surface | Bend


@dataclass(frozen=True)
class Model:
    """``columns`` is None for all of them. ``charge`` is minus the log of the model's prior chance."""

    shape: str
    columns: Columns | None
    ranked: bool
    terms: tuple[Term, ...]
    charge: float

    def design(self, x: Array) -> Array:
        return np.hstack([np.ones((len(x), 1)), *(term(x) for term in self.terms)])

    def groups(self, x: Array) -> NDArray[np.intp]:
        """For each column of the design: 0 for the intercept, then the number of its term."""
        widths = [1, *(term(x[:1]).shape[1] for term in self.terms)]
        return np.repeat(np.arange(len(widths)), widths)

    def bent(self, x: Array, coefficients: Array) -> "Model":
        terms, charge = (*self.terms, Bend.of(self, coefficients, x)), self.charge + _BEND_CHARGE
        return replace(self, shape=f"bent {self.shape}", terms=terms, charge=charge)


@dataclass(frozen=True)
class Focus:
    """Columns that shift by themselves, pairs that shift together, and the charge for picking them."""

    singles: Columns
    pairs: Pairs
    charge: float

    @property
    def columns(self) -> Columns:
        return tuple(sorted({*self.singles, *(column for pair in self.pairs for column in pair)}))


def foci(source_scores: Array, target_scores: Array) -> list[Focus]:
    """Where to look: at all columns, at those that clearly shift, and at one more or the first alone."""
    d = source_scores.shape[1]
    order, clear = shifted_columns(source_scores, target_scores)
    pairs = changed_pairs(source_scores, target_scores)
    every_pair = tuple(combinations(range(d), 2)) if comb(d, 2) <= _MOST_PRODUCTS else pairs
    found = [Focus(tuple(range(d)), every_pair, 0.0)]
    for count in sorted({0 if pairs else 1, clear, min(clear + 1, len(order))}):
        charge = log(comb(d, count)) + log(comb(comb(d, 2), len(pairs)))
        if (count or pairs) and count < d:
            found.append(Focus(tuple(sorted(order[:count])), pairs, charge))
    return found


def candidates(x: Array, focus: Focus, ranked: bool) -> Iterator[Model]:
    columns = focus.columns
    lines, squares = Lines(columns), Products(tuple((j, j) for j in columns))
    products = (Products(focus.pairs),) if focus.pairs else ()

    def model(shape: str, *terms: Term) -> Model:
        named = None if len(columns) == x.shape[1] else columns
        return Model(shape, named, ranked, terms, focus.charge + _CHARGES[shape] + _RANK_CHARGE * ranked)

    yield model("linear", lines)
    yield model("quadratic", lines, squares, *products)
    if 1 < len(columns) <= 8 and focus.singles:
        curves = (Surface.over(x, (j,), 1.0) for j in focus.singles)
        yield model("additive", lines, *curves, *((squares, *products) if focus.charge and products else ()))
    for width in (0.35, 0.7, 1.4) if len(columns) <= 2 else (0.7,):
        yield model("kernel", lines, Surface.over(x, columns, width))
    if len(columns) == 1:
        yield model("kernel", lines, squares, Surface.over(x, columns, 0.5))
