"""What every density-ratio estimator shares: input checks, scaling, clipping and warnings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lecture_core.cautions import (
    Caution,
    FewEffective,
    GridEdge,
    NoOverlap,
    NoSurveyWeights,
    NoUsableWeights,
    OffScale,
    PoorOverlap,
    TooManyRows,
)
from lecture_core.checks import Array, as_points, as_samples, check_choice, column_names, in_column_order
from lecture_core.ratio.survey import Survey, row_weights
from lecture_core.weights import Scaling, effective_sample_size, overlap


@dataclass(frozen=True, eq=False)
class Tuning:
    """A grid search. ``losses`` has one axis for each grid, in order; lower is better, ∞ is unusable."""

    grids: Mapping[str, Array]
    losses: Array

    @property
    def best(self) -> dict[str, float]:
        position = np.unravel_index(np.argmin(self.losses), self.losses.shape)
        return {name: float(grid[i]) for (name, grid), i in zip(self.grids.items(), position, strict=True)}

    def edge_warnings(self, clear_gain: float) -> list[Caution]:
        """One for each rising grid whose first value beats the rest by ``clear_gain``.

        Only that rough end matters: beyond the smooth end, a fit hardly changes.
        """
        return [
            GridEdge(f"Tuning chose the smallest {name} on its grid. Try a smaller one.")
            for axis, (name, grid) in enumerate(self.grids.items())
            if len(grid) > 1 and self.losses.min() < np.delete(self.losses, 0, axis).min() - clear_gain
        ]


class RatioEstimator(BaseEstimator):
    """An estimate of w(x), the target's density over the source's, from a sample of each.

    After ``fit``:

    - ``weights_``: the estimate at the source points, clipped at 0 and never rescaled.
    - ``raw_weights_``: the same before clipping.
    - ``warnings_``: sentences about anything that makes the estimate doubtful, each a ``Caution``.
    - ``tuning_``: the grid search, or None if nothing was tuned.

    A method implements ``_fit`` and ``_ratio``. Both receive checked arrays of shape (n, d), scaled
    to pooled mean 0 and standard deviation 1 and without constant columns, unless the method was
    given ``standardize=False``. If every column is constant, one column of zeros remains.
    """

    #: The most points a side that a method with an n × n matrix accepts. None means no limit.
    max_points: ClassVar[int | None] = None
    #: What is likely to be wrong when the weights average far from 1.
    off_scale_cause: ClassVar[str] = (
        "Either the settings do not suit the data, or something tells the samples apart, if only rounding."
    )
    #: Whether ``_fit`` reads ``_survey``.
    takes_survey_weights: ClassVar[bool] = False
    standardize: bool = True

    def fit(
        self,
        *,
        source: ArrayLike,
        target: ArrayLike,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
    ) -> Self:
        """Fit to two samples of inputs: lists, arrays, or DataFrames matched by column name.

        With survey weights, w is the ratio between the two populations that the rows stand for. To fit a
        model for the target, multiply ``weights_`` by ``source_weights``.
        """
        self.__dict__.pop("weights_", None)  # a failed refit must not leave the old answer standing
        check_choice(self.standardize, "standardize", (True, False))
        self.columns_ = column_names(source)
        given = source, target
        source, target = as_samples(source, target)
        self._survey = Survey(
            row_weights(source_weights, "source_weights", given[0], len(source)),
            row_weights(target_weights, "target_weights", given[1], len(target)),
        )
        if not (self._survey.is_even or self.takes_survey_weights):
            raise NoSurveyWeights(
                f"{type(self).__name__} treats every row as an equal draw, so it takes no source_weights or "
                "target_weights. AutoRatio, ClassifierRatio, KLIEP, NWJ, LSIF and ULSIF take them."
            )
        self._check_size(max(len(source), len(target)))
        self.n_features_in_ = source.shape[1]
        self.warnings_: list[Caution] = []
        self.tuning_: Tuning | None = None
        scaling = Scaling.pooled(source, target)
        self.scaling_ = scaling if self.standardize else Scaling(scaling.centre, np.ones(source.shape[1]))
        varying = np.flatnonzero(np.isfinite(self.scaling_.spread))
        self.columns_used_ = varying if len(varying) else np.array([0])
        self.overlap_ = overlap(source[self._survey.source > 0], target[self._survey.target > 0])

        self.raw_weights_ = self._fit(self._prepared(source), self._prepared(target))
        if not np.isfinite(self.raw_weights_).all() or self.raw_weights_.max() < 1e-10:
            raise self._no_usable_weights()
        self.weights_ = np.maximum(self.raw_weights_, 0)
        self._warn_of_poor_weights()
        return self

    def ratio(self, x: ArrayLike, *, clip: bool = True) -> Array:
        """The estimated ratio at new points. ``clip=False`` keeps any negative values."""
        check_is_fitted(self, "weights_")
        points = as_points(in_column_order(x, "x", self.columns_), "x", self.n_features_in_)
        values = self._ratio(self._prepared(points))
        return np.maximum(values, 0) if clip else values

    def _fit(self, source: Array, target: Array) -> Array:
        """Learn the ratio, and return its unclipped values at the source points."""
        raise NotImplementedError

    def _ratio(self, x: Array) -> Array:
        """The unclipped estimate at new points."""
        raise NotImplementedError

    def _prepared(self, points: Array) -> Array:
        return self.scaling_(points).take(self.columns_used_, axis=1)

    def _check_size(self, n: int) -> None:
        if self.max_points is not None and n > self.max_points:
            raise TooManyRows(
                f"{type(self).__name__} compares every pair of points, so source and target are limited to "
                f"{self.max_points:,} rows each; one has {n:,}. "
                "AutoRatio and ULSIF grow only linearly with the rows."
            )

    def _no_usable_weights(self) -> NoUsableWeights:
        opening = f"{type(self).__name__} found no usable weights"
        if self.overlap_.poor:
            return NoOverlap(f"{opening}: source and target do not overlap enough.")
        return NoUsableWeights(
            f"{opening}: at these settings it sees no overlap between source and target; try more smoothing."
        )

    def _warn_of_poor_weights(self) -> None:
        if self.overlap_.poor:
            uncovered = (
                f"Poor overlap: {self.overlap_.uncovered:.0%} of the target points lie where the source has "
                "no data, and no weights can stand in for them."
            )
            self.warnings_.insert(0, PoorOverlap(uncovered))
            return
        if not (final := self.weights_ * self._survey.source).any():
            raise self._no_usable_weights()
        n, effective, mean = len(final), effective_sample_size(final), final.mean()
        if effective < 0.05 * n:
            few = f"A few points carry the weight: {n:,} count as {effective:.0f}."
            self.warnings_.append(FewEffective(f"{few} The overlap is thin or the estimate is too rough."))
        # A relative ratio averages less than 1 by design.
        if not (0.5 < mean < 2 or getattr(self, "relative", 0)):
            off = f"The weights average {mean:.2g}, and a ratio averages 1."
            self.warnings_.append(OffScale(f"{off} {self.off_scale_cause}"))
