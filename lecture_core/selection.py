"""Importance-weighted cross-validation: a model's risk on the target, from source labels alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing  # documented and public, despite the underscore

from lecture_core import weights as weight_tools
from lecture_core.checks import Array, as_vector, as_weights, check_choice, check_count, in_row_order
from lecture_core.progress import checkpoint
from lecture_core.summaries import Summarised, brief

__all__ = ["Validation", "cross_validate", "fit_weighted", "takes_weights"]

Rows: TypeAlias = NDArray[np.intp]
#: A fitted model, inputs and outcomes go in; one loss for each row comes out.
Loss: TypeAlias = Callable[[Any, Any, Any], ArrayLike]


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Summarised):
    """The held-out loss of each row, in the order given, and the weight that each row is scored with."""

    losses: Array
    weights: Array
    normalise: bool = True

    def _summary(self) -> tuple[str, dict[str, str]]:
        names = "estimate", "standard_error", "losses", "weights"
        return f"Validation on {len(self.losses):,} rows", {
            name: brief(getattr(self, name)) for name in names
        }

    @property
    def estimate(self) -> float:
        """Σ wᵢℓᵢ / Σ wᵢ, or Σ wᵢℓᵢ / n without ``normalise``."""
        return float(self._masses @ self.losses)

    @property
    def standard_error(self) -> float:
        """It treats the losses as independent and the weights as exact, so it tends to be too small.

        It is ∞ when a single row carries all the weight.
        """
        masses = self._masses
        if not self.normalise:
            return float(np.std(masses * self.losses, ddof=1) * np.sqrt(len(masses)))
        # The delta method for a ratio of means. With equal weights, ``spare`` is the usual (n − 1)/n.
        spare = 1 - masses @ masses
        spread = np.linalg.norm(masses * (self.losses - self.estimate))
        return float(spread / np.sqrt(spare)) if spare > 1e-12 else np.inf

    def scored_with(self, weights: ArrayLike | None) -> "Validation":
        """The same fits under other scoring weights. None gives plain cross-validation."""
        return replace(self, weights=_weights(weights, "weights", len(self.losses)))

    def minus(self, other: "Validation") -> "Validation":
        """This model's losses less another's, row by row. A negative ``estimate`` favours this one.

        Pairing cancels the luck that both share, so use this standard error to compare two models.
        """
        if len(self.losses) != len(other.losses) or not np.allclose(self._masses, other._masses, atol=0):
            raise ValueError("other must be scored on the same rows, with the same score_weights.")
        return replace(self, losses=self.losses - other.losses)

    @property
    def _masses(self) -> Array:
        return (weight_tools.normalise(self.weights) if self.normalise else self.weights) / len(self.weights)


def cross_validate(
    estimator: Any,
    x: Any,
    y: ArrayLike,
    *,
    score_weights: ArrayLike | None = None,
    train_weights: ArrayLike | None = None,
    loss: str | Loss | None = None,
    folds: Any = 5,
    normalise: bool = True,
    random_state: int = 0,
) -> Validation:
    """Estimate the target risk of ``estimator`` as Σ wᵢℓᵢ / Σ wᵢ over the source rows ``x``, ``y``.

    ℓᵢ is the loss at row i of a copy of the estimator that was fitted without that row's fold.

    - ``score_weights``: w, the density ratio at each row. It says where the model will be used, so
      keep it the same for every model that you compare. None gives plain cross-validation.
    - ``train_weights``: part of the model, passed on as in ``fit_weighted``. None is a plain fit.
    - ``loss``: "squared_error", "absolute_error", "zero_one", "log_loss", "brier", or a function of
      ``(fitted model, x, y)`` that returns one loss for each row. The default is "zero_one" for a
      classifier, and otherwise "squared_error". Two different text labels count as 1 apart.
    - ``folds``: a number of shuffled folds, fixed by ``random_state``; a scikit-learn splitter; or
      pairs of (training rows, held-out rows). Each row must be held out exactly once.
    - ``normalise``: False divides by n, as the authors do. With the true ratio that is unbiased for
      a fit to a training fold, but it depends on the weights' scale. Both rank models alike.

    >>> from sklearn.linear_model import LinearRegression
    >>> x, y, w = [0, 1, 2], [0, 0, 3], [1, 1, 0]
    >>> result = cross_validate(LinearRegression(), x, y, score_weights=w, train_weights=w, folds=3)
    >>> result.losses.tolist(), result.estimate, result.scored_with(None).estimate
    ([0.0, 0.0, 9.0], 0.0, 3.0)

    Sugiyama, Krauledat and Müller (2007), Covariate shift adaptation by importance weighted cross
    validation.
    """
    check_choice(normalise, "normalise", (True, False))
    if loss is None:
        loss = "zero_one" if _classifies(estimator) else "squared_error"
    if not callable(loss):
        check_choice(loss, "loss", _LOSSES)
        loss = _LOSSES[loss]
    x, y, score_weights, train_weights = in_row_order(
        x=x, y=y, score_weights=score_weights, train_weights=train_weights
    )
    x, y = _data(x, y)
    scoring = _weights(score_weights, "score_weights", len(y))
    training = None if train_weights is None else as_weights(train_weights, "train_weights", len(y))
    losses = np.empty(len(y))
    for kept, held in _splits(folds, x, y, random_state):
        if training is not None and not training[kept].any():
            raise ValueError("train_weights are all zero once a fold is held out: too few rows carry weight.")
        # Holding out a rare class can leave a single one, which most classifiers refuse to fit.
        is_left_alone = _classifies(estimator) and len(set(y[kept])) == 1 < len(set(y))
        learner = DummyClassifier() if is_left_alone else estimator
        model = _fitted(learner, _take(x, kept), y[kept], None if training is None else training[kept])
        losses[held] = as_vector(loss(model, _take(x, held), y[held]), "The loss on a fold", len(held))
    return Validation(losses, scoring, normalise)


def fit_weighted(estimator: Any, x: Any, y: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """A fitted copy of the estimator, with ``weights`` as its ``sample_weight``, never rescaled.

    In a pipeline they go to the last step, and a search also scores with them. With scikit-learn's metadata
    routing switched on, they go to whichever steps request them.
    """
    x, y, weights = in_row_order(x=x, y=y, weights=weights)
    x, y = _data(x, y)
    return _fitted(estimator, x, y, None if weights is None else as_weights(weights, length=len(y)))


def takes_weights(estimator: Any) -> bool:
    """Whether ``fit_weighted`` has a way to hand weights to this estimator."""
    try:
        _make_weighable(clone(estimator))
    except ValueError:
        return False
    return True


def _classifies(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)


def _fitted(estimator: Any, x: Any, y: NDArray[Any], weights: Array | None) -> Any:
    checkpoint()
    model = clone(estimator)
    return model.fit(x, y) if weights is None else model.fit(x, y, **{_make_weighable(model): weights})


class _WeightedPipeline(Pipeline):
    """A search scores with the weights only if it can hand them on under the name ``sample_weight``."""

    def fit(self, X: Any, y: Any = None, sample_weight: Array | None = None, **params: Any) -> Any:
        if sample_weight is not None:
            params[_make_weighable(self)] = sample_weight
        return super().fit(X, y, **params)


def _make_weighable(model: Any) -> str:
    """The argument of ``fit`` that takes the weights. A pipeline inside a wrapper is replaced, in place."""
    routed = get_config()["enable_metadata_routing"]
    if isinstance(model, Pipeline) and not routed:
        name, last = model.steps[-1]
        return f"{name}__{_make_weighable(last)}"
    parameters = signature(model.fit).parameters
    if "sample_weight" in parameters:
        return "sample_weight"
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        raise ValueError(f"estimator cannot be weighted: {type(model).__name__} takes no sample_weight.")
    # A wrapper, such as a grid search, hands its arguments on to the model inside.
    place = "estimator" if hasattr(model, "estimator") else "regressor"
    if (inner := getattr(model, place, None)) is None or routed:
        return "sample_weight"
    argument = _make_weighable(inner)
    if type(inner) in (Pipeline, _WeightedPipeline):
        setattr(model, place, _WeightedPipeline(**inner.get_params(deep=False)))
    elif argument != "sample_weight":
        raise ValueError(
            f"estimator cannot be weighted: {type(model).__name__} would score its {type(inner).__name__} "
            "without the weights. Switch on scikit-learn's metadata routing."
        )
    return "sample_weight"


def _data(x: Any, y: ArrayLike) -> tuple[Any, NDArray[Any]]:
    """Tables, sparse matrices and text pass through: what is valid is for the estimator to say."""
    if issparse(x):
        x = x.tocsr()
    elif not hasattr(x, "columns"):
        x = np.asarray(x)
        x = x[:, None] if x.ndim == 1 and x.dtype.kind in "biuf" else x
    outcomes = np.asarray(y)
    if outcomes.shape[1:] == (1,):
        outcomes = outcomes[:, 0]
    if outcomes.ndim != 1 or outcomes.shape != x.shape[:1]:
        raise ValueError(
            f"y needs one value for each row of x, but their shapes are {outcomes.shape} and {x.shape}."
        )
    if outcomes.dtype.kind == "O":
        if (missing := pd.isna(outcomes)).any():
            raise ValueError(f"y has no label in row {missing.argmax()}. Drop such rows first.")
        # scikit-learn refuses numbers and flags that are stored as objects.
        outcomes = pd.Series(outcomes, dtype=object).infer_objects().to_numpy()
    if outcomes.dtype.kind == "f":
        as_vector(outcomes, "y")
    return x, outcomes


def _take(x: Any, rows: Rows) -> Any:
    return x[rows] if isinstance(x, np.ndarray) else _safe_indexing(x, rows)


def _weights(values: ArrayLike | None, name: str, n: int) -> Array:
    return np.ones(n) if values is None else as_weights(values, name, n).copy()


def _splits(folds: Any, x: Any, y: NDArray[Any], random_state: int) -> list[tuple[Rows, Rows]]:
    if isinstance(folds, str) or not (hasattr(folds, "split") or isinstance(folds, Iterable)):
        count = check_count(folds, "folds", at_least=2, at_most=len(y))
        folds = KFold(count, shuffle=True, random_state=check_count(random_state, "random_state", at_least=0))
    pairs = folds.split(x, y) if hasattr(folds, "split") else folds
    splits = [(np.asarray(kept), np.asarray(held)) for kept, held in pairs]
    if not splits or not np.array_equal(np.sort(np.concatenate([held for _, held in splits])), range(len(y))):
        raise ValueError("folds must hold out each row exactly once, so that each has one loss.")
    if any(len(kept) == 0 or np.isin(held, kept).any() for kept, held in splits):
        raise ValueError("folds must train on some rows, and on none that the same fold holds out.")
    return splits


def _residuals(model: Any, x: Any, y: NDArray[Any]) -> Array:
    if y.dtype.kind in "OSU":
        return 1.0 * (np.ravel(model.predict(x)) != y)
    return as_vector(model.predict(x), "The prediction") - as_vector(y, "y")


def _probabilities(model: Any, x: Any, loss: str) -> Array:
    if not hasattr(model, "predict_proba"):
        raise ValueError(f"loss={loss!r} needs predict_proba, which {type(model).__name__} lacks.")
    return model.predict_proba(x)


def _log_loss(model: Any, x: Any, y: NDArray[Any]) -> Array:
    chance = (_probabilities(model, x, "log_loss") * (y[:, None] == model.classes_)).sum(axis=1)
    return -np.log(chance.clip(1e-15))  # finite even for a class that the training fold lacked


def _brier(model: Any, x: Any, y: NDArray[Any]) -> Array:
    """Σ (probability − truth)² over the classes. One that the fit never saw has probability 0."""
    probabilities, truth = _probabilities(model, x, "brier"), y[:, None] == model.classes_
    return ((probabilities - truth) ** 2).sum(axis=1) + ~truth.any(axis=1)


_LOSSES: dict[str, Loss] = {
    "squared_error": lambda model, x, y: _residuals(model, x, y) ** 2,
    "absolute_error": lambda model, x, y: np.abs(_residuals(model, x, y)),
    "zero_one": lambda model, x, y: np.ravel(model.predict(x)) != y,
    "log_loss": _log_loss,
    "brier": _brier,
}
