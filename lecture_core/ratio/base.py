"""What every density-ratio estimator shares: input checks, scaling, tuning, clipping and warnings."""

from collections.abc import Callable, Collection
from typing import Any, ClassVar, Self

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
    NotConverged,
    NotTuned,
    NoUsableWeights,
    OffScale,
    PoorOverlap,
    TooManyRows,
    Unstable,
)
from lecture_core.checks import Array, as_points, as_samples, check_choice, column_names, in_column_order
from lecture_core.ratio.survey import Survey, row_weights
from lecture_core.ratio.tuning import CLEAR_LOSS, Grid, Tuning
from lecture_core.solvers.shared.clarabel import Solution
from lecture_core.summaries import brief, summary_html
from lecture_core.weights import Scaling, effective_sample_size, overlap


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

    #: The most points in each sample that a method with an n × n matrix accepts. None means no limit.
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
        if any(isinstance(w, PoorOverlap | FewEffective | Unstable | NotConverged) for w in self.warnings_):
            # A rougher fit, which the edge of a grid would advise, mends none of those.
            self.warnings_ = [w for w in self.warnings_ if not isinstance(w, GridEdge)]
        return self

    def ratio(self, x: ArrayLike, *, clip: bool = True) -> Array:
        """The estimated ratio at new points. ``clip=False`` keeps any negative values."""
        check_is_fitted(self, "weights_")
        points = as_points(in_column_order(x, "x", self.columns_), "x", self.n_features_in_)
        values = self._ratio(self._prepared(points))
        return np.maximum(values, 0) if clip else values

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        """Once it is fitted, one line on what it found follows scikit-learn's."""
        if not hasattr(self, "weights_"):
            return super().__repr__(N_CHAR_MAX)
        found = [f"{name}={words}" for name, words in self._tuned().items()]
        found.append(f"effective sample size {self._effective_size()}")
        if count := len(self.warnings_):
            found.append(f"{count} {'warning' if count == 1 else 'warnings'} in warnings_")
        return f"<{super().__repr__(N_CHAR_MAX)} fitted: {', '.join(found)}>"

    def _repr_html_(self) -> str:
        if not hasattr(self, "weights_"):
            return summary_html(
                f"{self!r}, not fitted", {name: brief(v) for name, v in self.get_params(False).items()}
            )
        rows = self._tuned() | {"weights_": f"{brief(self.weights_)}, with mean {self.weights_.mean():.3g}"}
        rows |= {
            "effective sample size": self._effective_size(),
            "warnings_": " ".join(self.warnings_) or "none",
        }
        return summary_html(f"{super().__repr__()}, fitted", rows)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """In place of scikit-learn's diagram, which is mostly styles and shows no warnings."""
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _tuned(self) -> dict[str, str]:
        """What each argument that was left at None came to."""
        names = [f"{name}_" for name, value in self.get_params(deep=False).items() if value is None]
        found = {name: getattr(self, name, None) for name in (*names, "choice_")}
        return {name: brief(value) for name, value in found.items() if value is not None}

    def _effective_size(self) -> str:
        return f"{effective_sample_size(self.weights_):,.0f} of {len(self.weights_):,}"

    def _fit(self, source: Array, target: Array) -> Array:
        """Learn the ratio, and return its unclipped values at the source points."""
        raise NotImplementedError

    def _ratio(self, x: Array) -> Array:
        """The unclipped estimate at new points."""
        raise NotImplementedError

    def _tune(self, losses: Callable[..., Array], smallest: int, **grids: Grid) -> list[float]:
        """The arguments named in ``grids``: each as given, or else the best on its grid.

        ``losses`` takes an array of values for each, and scores every combination. ``smallest`` is the size
        of the smallest sample that it leaves points out of.
        """
        values = {name: getattr(self, name) for name in grids}
        free = {name: grid.values for name, grid in grids.items() if values[name] is None}
        if free and self._can_tune(smallest):
            table = losses(
                *(free.get(name, np.array([value], dtype=float)) for name, value in values.items())
            )
            values |= self._choose(Tuning(free, np.reshape(table, [len(grid) for grid in free.values()])))
        return [float(grids[name].untuned if value is None else value) for name, value in values.items()]

    def _can_tune(self, smallest: int) -> bool:
        if smallest < 2:
            self.warnings_.append(NotTuned("Nothing was tuned: a sample of one point has none to leave out."))
        return smallest >= 2

    def _choose(
        self, tuning: Tuning, clear_gain: float = CLEAR_LOSS, closed: Collection[str] = ()
    ) -> dict[str, float]:
        """Keep a finished search, and give its best. A ``closed`` grid has no smaller value to advise."""
        self.tuning_ = tuning
        self.warnings_ += tuning.edge_warnings(clear_gain, closed)
        return tuning.best

    def _accept(self, solution: Solution) -> Array:
        """cvxpy's answer as it is, with a warning if cvxpy does not vouch for it."""
        if solution.status != "optimal":
            short = f'cvxpy stopped with the status "{solution.status}", so better weights may exist.'
            self.warnings_.append(NotConverged(short))
        return solution.value

    def _why_no_weights(self) -> str:
        """The cause, in the method's own terms, where the samples do overlap."""
        return "at these settings the estimate is 0 at every source point. Try a larger bandwidth."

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
        return NoUsableWeights(f"{opening}: {self._why_no_weights()}")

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
            few = (
                "A few points have most of the weight: the effective sample size is "
                f"{effective:.0f} of {n:,}."
            )
            self.warnings_.append(FewEffective(f"{few} The overlap is poor, or the estimate overfits."))
        # A relative ratio averages less than 1 by design.
        if not (0.5 < mean < 2 or getattr(self, "relative", 0)):
            off = f"The weights average {mean:.2g}, and a ratio averages 1."
            self.warnings_.append(OffScale(f"{off} {self.off_scale_cause}"))
