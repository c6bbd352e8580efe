"""scikit-learn's scorers by name: what each needs, its name in words, and its weighted value."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from typing import Literal

import numpy as np
from scipy.special import xlogy
from sklearn.metrics import get_scorer_names

from lecture_core.checks import Array
from lecture_core.diagnosis import influence
from lecture_core.diagnosis.influence import Scored
from lecture_core.diagnosis.predictions import Predictions

Needs = Literal["numbers", "classes", "scores", "probabilities"]
_TINY = np.finfo(float).eps


@dataclass(frozen=True)
class Metric:
    """``score`` gives the metric as people quote it: an error is positive, and not yet under its root."""

    words: str
    needs: Needs
    score: Callable[[Predictions, Array], Scored]
    bounds: tuple[float, float] = (0, 1)
    #: Whether it is a plain mean over rows. Other metrics of classes rest on the rarest class.
    is_mean: bool = False
    #: Whether lower is better, so that scikit-learn's scorer gives its negative.
    is_error: bool = False
    #: Whether it is the mean squared error, of the outcome or its logarithm, or is R².
    is_squared: bool = False
    is_root: bool = False
    two_classes_only: bool = False
    #: For two classes: whether it is the same whichever is taken as positive.
    is_symmetric: bool = False
    #: Whether it is a share of the rows that are predicted to be in a class, not of those that truly are.
    is_share_of_predicted: bool = False
    #: Why no weighted sample can estimate it, if none can.
    no_estimate: str = ""
    #: The outcome must be above this.
    above: float = -np.inf

    @property
    def title(self) -> str:
        return self.words[0].upper() + self.words[1:]

    def measure(self, found: Predictions, weights: Array) -> Scored:
        """NaN where the metric is undefined, such as an AUC on a single class."""
        with np.errstate(all="ignore"):
            value, influences = self.score(found, weights / weights.sum())
        is_defined = np.isfinite(value) and np.isfinite(influences).all()
        return (value, influences) if is_defined else (np.nan, np.full(len(weights), np.nan))


def find_metric(name: object) -> Metric:
    if isinstance(name, str) and name in METRICS:
        return METRICS[name]
    if name in get_scorer_names():
        raise ValueError(
            f"metric {name!r} compares clusterings or sets of labels, not predictions of a single outcome."
        )
    close = get_close_matches(str(name).lower(), METRICS, 2) or ["accuracy", "roc_auc", "r2"]
    raise ValueError(
        f"metric must be the name of a scikit-learn scorer, such as {' or '.join(map(repr, close))}, "
        f"not {name!r}."
    )


def default_metric(is_class: bool) -> str:
    return "accuracy" if is_class else "neg_mean_absolute_error"


def unsuitable(name: str, classes: int, lowest: float) -> str:
    """Why the metric does not suit an outcome with that many classes (0 for numbers). Empty if it does."""
    metric = METRICS[name]
    if metric.needs == "numbers" and classes:
        return f"metric {name!r} is for numbers, but the outcome has {classes} classes. Try 'accuracy'."
    if metric.needs != "numbers" and not classes:
        return f"metric {name!r} is for classes, but the outcome is a number. Try 'r2'."
    if metric.two_classes_only and classes > 2:
        other = next((n for n in (f"{name}_macro", f"{name}_ovr") if n in METRICS), "balanced_accuracy")
        return f"metric {name!r} is for two classes, but the outcome has {classes}. Try {other!r}."
    if lowest <= metric.above:
        return f"metric {name!r} is not defined for an outcome as low as {lowest:g}."
    return ""


def _error(words: str, loss: Callable[[Predictions], Array], needs: Needs = "numbers") -> Metric:
    return Metric(
        words, needs, lambda p, w: influence.mean(loss(p), w), (0, np.inf), is_mean=True, is_error=True
    )


def _skill(words: str, needs: Needs, losses: Callable[[Predictions, Array], tuple[Array, Array]]) -> Metric:
    return Metric(words, needs, lambda p, w: influence.skill(*losses(p, w), w), (-np.inf, 1))


def _confusion(words: str, metric: Callable[[Array], float], bounds: tuple[float, float] = (0, 1)) -> Metric:
    def score(found: Predictions, weights: Array) -> Scored:
        size = int(max(found.truth.max(), found.predicted.max(), 1)) + 1
        return influence.of_confusion(metric, found, weights, size)

    return Metric(words, "classes", score, bounds)


def _squares(values: Array, weights: Array) -> Array:
    return (values - weights @ values) ** 2


def _log_loss(found: Predictions, probabilities: Array | None) -> Array:
    assert probabilities is not None
    return -np.log((found.indicators * probabilities).sum(axis=1).clip(_TINY))


def _brier(found: Predictions) -> Array:
    """scikit-learn halves it for two classes."""
    return found.brier / (2 if found.indicators.shape[1] == 2 else 1)


def _in_top_two(found: Predictions) -> Array:
    assert found.scores is not None
    return (np.argsort(found.scores, axis=1, kind="stable")[:, -2:] == found.truth[:, None]).any(axis=1) * 1.0


def _second_class(found: Predictions) -> tuple[Array, Array]:
    assert found.scores is not None
    return found.scores[:, 1], found.indicators[:, 1]


def _rate(kind: str, average: str, table: Array) -> float:
    hits, true, called = table.diagonal(), table.sum(axis=1), table.sum(axis=0)
    out_of = {"precision": called, "recall": true, "f1": (true + called) / 2, "jaccard": true + called - hits}
    if average == "micro":
        return hits.sum() / out_of[kind].sum()
    rates = hits / out_of[kind].clip(1e-300)
    if not average:
        return rates[1]
    counts = {"macro": true + called > 0, "weighted": true, "balanced": true > 0}
    return float(np.average(rates, weights=counts[average]))


def _rate_metric(words: str, kind: str, average: str) -> Metric:
    metric = _confusion(words, partial(_rate, kind, average))
    return replace(metric, is_share_of_predicted=kind == "precision")


def _matthews(table: Array) -> float:
    true, called = table.sum(axis=1), table.sum(axis=0)
    spread = (1 - true @ true) * (1 - called @ called)
    return (table.trace() - true @ called) / np.sqrt(spread) if spread > 1e-14 else 0.0


def _likelihood_ratio(called: int, table: Array) -> float:
    return (table[1, called] / table[1].sum()) / (table[0, called] / table[0].sum())


def _all_metrics() -> dict[str, Metric]:
    squared = replace(_error("mean squared error", lambda p: p.errors**2), is_squared=True)
    logs = _error("mean squared log error", lambda p: (np.log1p(p.predicted) - np.log1p(p.truth)) ** 2)
    logs = replace(logs, is_squared=True, above=-1)
    poisson = _error(
        "mean Poisson deviance", lambda p: 2 * (xlogy(p.truth, p.truth / p.predicted) + p.errors)
    )
    gamma = _error(
        "mean gamma deviance", lambda p: 2 * (np.log(p.predicted / p.truth) + p.truth / p.predicted - 1)
    )
    metrics = {
        "accuracy": Metric(
            "accuracy", "classes", lambda p, w: influence.mean(1.0 * (p.errors == 0), w), is_mean=True
        ),
        "balanced_accuracy": _rate_metric("balanced accuracy", "recall", "balanced"),
        "top_k_accuracy": Metric(
            "top-2 accuracy", "scores", lambda p, w: influence.mean(_in_top_two(p), w), is_mean=True
        ),
        "matthews_corrcoef": _confusion("Matthews correlation", _matthews, (-1, 1)),
        "roc_auc": Metric(
            "ROC AUC",
            "scores",
            lambda p, w: influence.auc(*_second_class(p), p.indicators[:, 0], w),
            two_classes_only=True,
            is_symmetric=True,
        ),
        "average_precision": Metric(
            "average precision",
            "scores",
            lambda p, w: influence.average_precision(*_second_class(p), w),
            two_classes_only=True,
        ),
        "neg_log_loss": _error("log loss", lambda p: _log_loss(p, p.probabilities), "probabilities"),
        "neg_brier_score": _error("Brier score", _brier, "probabilities"),
        "d2_log_loss_score": _skill(
            "D² of the log loss",
            "probabilities",
            lambda p, w: (_log_loss(p, p.probabilities), _log_loss(p, w @ p.indicators)),
        ),
        "d2_brier_score": _skill(
            "D² of the Brier score",
            "probabilities",
            lambda p, w: (p.brier, _squares(p.indicators, w).sum(axis=1)),
        ),
        "neg_mean_absolute_error": _error("mean absolute error", lambda p: np.abs(p.errors)),
        "neg_mean_squared_error": squared,
        "neg_root_mean_squared_error": replace(squared, words="root mean squared error", is_root=True),
        "neg_mean_squared_log_error": logs,
        "neg_root_mean_squared_log_error": replace(logs, words="root mean squared log error", is_root=True),
        "neg_mean_absolute_percentage_error": _error(
            "mean absolute relative error", lambda p: np.abs(p.errors) / np.abs(p.truth).clip(_TINY)
        ),
        "neg_mean_poisson_deviance": replace(poisson, above=-1e-300),
        "neg_mean_gamma_deviance": replace(gamma, above=0),
        "neg_median_absolute_error": Metric(
            "median absolute error",
            "numbers",
            lambda p, w: influence.median(np.abs(p.errors), w),
            (0, np.inf),
            is_error=True,
        ),
        "neg_max_error": Metric(
            "largest error",
            "numbers",
            lambda p, w: (np.abs(p.errors[w > 0]).max(), 0 * w),
            (0, np.inf),
            is_error=True,
            no_estimate="The largest error depends on a single row, so no weighted sample can predict it.",
        ),
        "r2": replace(
            _skill("R²", "numbers", lambda p, w: (p.errors**2, _squares(p.truth, w))), is_squared=True
        ),
        "explained_variance": _skill(
            "explained variance", "numbers", lambda p, w: (_squares(p.errors, w), _squares(p.truth, w))
        ),
        "d2_absolute_error_score": _skill(
            "D² of the absolute error",
            "numbers",
            lambda p, w: (np.abs(p.errors), np.abs(p.truth - influence.quantile(p.truth, w))),
        ),
    }
    for name, called in (("positive_likelihood_ratio", 1), ("neg_negative_likelihood_ratio", 0)):
        words = name.removeprefix("neg_").replace("_", " ")
        ratio = _confusion(words, partial(_likelihood_ratio, called), (0, np.inf))
        metrics[name] = replace(ratio, two_classes_only=True, is_error=called == 0)
    rates = {"precision": "precision", "recall": "recall", "f1": "F1 score", "jaccard": "Jaccard index"}
    for kind, words in rates.items():
        metrics[kind] = replace(_rate_metric(words, kind, ""), two_classes_only=True)
        for average in ("macro", "micro", "weighted"):
            metrics[f"{kind}_{average}"] = _rate_metric(f"{words} ({average} average)", kind, average)
    for way, words in (("ovr", "one against the rest"), ("ovo", "one against one")):
        for ending, more in (("", ""), ("_weighted", ", weighted by class")):
            score = partial(influence.mean_auc, pairs=way == "ovo", by_share=bool(ending))
            metrics[f"roc_auc_{way}{ending}"] = Metric(f"ROC AUC ({words}{more})", "scores", score)
    return metrics


METRICS = _all_metrics()
