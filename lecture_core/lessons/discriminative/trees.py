"""A tree that memorises its sample pushes scores to both dangerous ends."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart
from lecture_core.checks import Array
from lecture_core.propensity import calibrator, ratio_from_scores, scores_from_ratio
from lecture_core.ratio import ClassifierRatio
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.method import fitted
from lecture_core.teaching.sample import SampleSettings, scenario_choice
from lecture_core.teaching.settings import choice, stops
from lecture_core.weights import ratio_error

_TREES = 20
_SCORING = {
    "training": "Its own training points",
    "held_out": "Cross-fitted",
    "sigmoid": "Cross-fitted, sigmoid",
    "isotonic": "Cross-fitted, isotonic",
}


@dataclass(frozen=True)
class Trees(SampleSettings):
    scenario: str = scenario_choice("shimodaira", "two_bumps", "no_shift", "rough")
    leaf: int = stops(
        "Points in a leaf",
        count_stops(1, 100),
        default=3,
        help="The fewest that a leaf may hold. Small leaves let a tree memorise its sample.",
    )
    scoring: str = choice(
        "Scores",
        _SCORING,
        default="training",
        help="A cross-fitted score comes from a tree that never saw the point. The last two also calibrate.",
    )
    classifier: str = choice(
        "Classifier",
        {"tree": "One tree", "forest": f"Forest of {_TREES} (slower)"},
        default="tree",
        help="A forest averages trees that were grown on resamples.",
    )


class Result(NamedTuple):
    """``scores`` are those of the source points. ``logistic`` is the default estimator, for contrast."""

    training_accuracy: float
    held_out_accuracy: float
    scores: Array
    weights: Array
    true_weights: Array
    logistic: ClassifierRatio

    @property
    def error(self) -> float | None:
        return ratio_error(self.weights, self.true_weights) if self.weights.any() else None

    @property
    def logistic_error(self) -> float:
        return ratio_error(self.logistic.weights_, self.true_weights)


def _classifier(settings: Trees) -> Any:
    if settings.classifier == "tree":
        return DecisionTreeClassifier(min_samples_leaf=settings.leaf, random_state=0)
    return RandomForestClassifier(_TREES, min_samples_leaf=settings.leaf, random_state=0)


@lru_cache(maxsize=64)
def _scores(settings: Trees) -> tuple[Array, Array, Array]:
    """The labels, the scores of the training points, and the cross-fitted scores."""
    sample, classifier = settings.draw(), _classifier(settings)
    x = np.vstack([sample.x_source, sample.x_target])
    z = np.repeat([1, 0], [settings.n_source, settings.n_target])
    held_out = np.empty(len(z))
    for seen, unseen in StratifiedKFold(5).split(x, z):  # cross_val_predict, without its overhead
        held_out[unseen] = classifier.fit(x[seen], z[seen]).predict_proba(x[unseen])[:, 1]
    return z, classifier.fit(x, z).predict_proba(x)[:, 1], held_out


def run(settings: Trees) -> Result:
    z, training, held_out = _scores(replace(settings, scoring="training"))
    scores, n1 = training if settings.scoring == "training" else held_out, settings.n_source
    if settings.scoring in ("sigmoid", "isotonic"):
        scores = calibrator(scores, z, settings.scoring)(scores)
    weights = ratio_from_scores(scores[:n1], n_source=n1, n_target=settings.n_target).clip(max=n1)
    truth = settings.build_scenario().ratio(settings.draw().x_source)
    logistic = fitted(settings.draw(), ClassifierRatio)
    return Result(_accuracy(training, z), _accuracy(held_out, z), scores[:n1], weights, truth, logistic)


def _accuracy(scores: Array, z: Array) -> float:
    return float(np.mean((scores > 0.5) == z))


def _ends_chart(settings: Trees, result: Result) -> Chart:
    chart = Chart(
        "Both ends of the score",
        Axis("score p(x) of a source point", (0, 1)),
        Axis("share of the source points", (0, 1.15), ticks={p: f"{p:.0%}" for p in np.linspace(0, 1, 5)}),
        alt="Histograms of the source points' fitted and true scores. Both ends of the axis are shaded.",
    )
    chart.shade(0, 0.1, Role.DANGER).label(0, 1.09, "weights explode", Role.DANGER, xanchor="left")
    chart.shade(0.9, 1, Role.DANGER).label(1, 1.09, "weights vanish", Role.DANGER, xanchor="right")
    truth = scores_from_ratio(result.true_weights, n_source=settings.n_source, n_target=settings.n_target)
    edges = np.arange(11) / 10
    chart.histogram(truth, edges, Role.TRUE_WEIGHTS, "True scores")
    return chart.histogram(result.scores, edges, Role.ESTIMATE, settings.classifier.title())


def _sentence(settings: Trees, result: Result) -> str:
    name, zeros = settings.classifier, int(np.sum(result.scores == 0))
    if result.error is None:
        return f"The {name} gives every source point a score of 1, so **every weight is 0**."
    own, other = number(result.error, 2), number(result.logistic_error, 2)
    if settings.scoring == "training":
        rival = _accuracy(result.logistic.scores_, result.logistic.labels_)
        return (
            f"The {name} labels **{result.training_accuracy:.0%}** of its training points correctly, and "
            f"logistic regression **{rival:.0%}**. Their ratio errors are **{own}** and **{other}**."
        )
    at_zero = f"A score of 0 puts **{zeros}** of the weights at the cap of {settings.n_source:,}. " * (
        zeros > 0
    )
    return f"{at_zero}The {name}'s ratio error is **{own}**, against **{other}** for logistic regression."


def present(settings: Trees, result: Result) -> Display:
    name = settings.classifier.title()
    ratio = ratio_chart(settings.build_scenario(), settings.draw(), result.weights, name=name)
    distance = "Mean distance from the true ratio, of the weights rescaled to mean 1."
    readouts = [
        Readout("Training accuracy", result.training_accuracy, "On the points that it saw.", percent=True),
        Readout("Held-out accuracy", result.held_out_accuracy, "On points that it did not.", percent=True),
        Readout("Ratio error", "all zero" if result.error is None else result.error, distance, Role.ESTIMATE),
        Readout("Error, logistic", result.logistic_error, "The same for the tuned logistic regression."),
        Readout("Mean weight", float(result.weights.mean()), "Before any rescaling. A ratio averages 1."),
        Readout("Largest weight", float(result.weights.max()), "Before any rescaling, and capped at n₁."),
    ]
    return Display([_ends_chart(settings, result), ratio], readouts, _sentence(settings, result))


def script(settings: Trees) -> str:
    classifier, forest = type(_classifier(settings)).__name__, settings.classifier == "forest"
    scores = {"training": "training", "held_out": "held_out"}.get(
        settings.scoring, f'propensity.calibrator(held_out, z, "{settings.scoring}")(held_out)'
    )
    return scripts.script(
        f"""
        import numpy as np
        from sklearn.{"ensemble" if forest else "tree"} import {classifier}
        from sklearn.model_selection import cross_val_predict

        from lecture_core import propensity, scenarios, weights
        from lecture_core.ratio import ClassifierRatio
        """,
        settings.sample_code(),
        f"""
        source, target = sample.x_source, sample.x_target
        n1, n0, w_true = len(source), len(target), scenario.ratio(source)
        x, z = np.vstack([source, target]), np.repeat([1, 0], [n1, n0])
        model = {classifier}({f"{_TREES}, " * forest}min_samples_leaf={settings.leaf}, random_state=0)
        training = model.fit(x, z).predict_proba(x)[:, 1]
        held_out = cross_val_predict(model, x, z, cv=5, method="predict_proba")[:, 1]
        p = {scores}
        w = propensity.ratio_from_scores(p[:n1], n_source=n1, n_target=n0).clip(max=n1)
        logistic = ClassifierRatio().fit(source=source, target=target).weights_

        print(f"Training accuracy: {{np.mean((training > 0.5) == z):.4g}}")
        print(f"Held-out accuracy: {{np.mean((held_out > 0.5) == z):.4g}}")
        if w.any():
            print(f"Ratio error: {{weights.ratio_error(w, w_true):.4g}}")
        print(f"Error, logistic: {{weights.ratio_error(logistic, w_true):.4g}}")
        print(f"Mean weight: {{w.mean():.4g}}, largest: {{w.max():.4g}}")
        """,
    )


VIEW = View(
    "trees", "Overfitting", Trees, ("leaf", "scoring", "classifier", "scenario"), run, present, script
)
