"""Shifts that nobody arranged: weights from a classifier, a straight line, and the target's verdict."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.datasets import SPLITS
from lecture_core.learners import PolynomialRidge
from lecture_core.ratio import ClassifierRatio
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, slider
from lecture_core.teaching.studies import wins
from lecture_core.weights import effective_sample_size, flatten, normalise

POWERS = np.linspace(0, 1, 21)
RESAMPLES = 20
_MARKERS = 250


@dataclass(frozen=True)
class Natural(Settings):
    power: float = slider(
        r"Power $\gamma$", 0.0, 1.0, step=0.05, default=1.0, help=r"Fit with $w^\gamma$. 0 is no weights."
    )
    split: str = choice(
        "Source to target",
        {name: split.title for name, split in SPLITS.items()},
        default="us_to_other",
        help="Train on the first group, and predict for the second.",
    )
    inputs: str = choice(
        "Inputs",
        {"one": "One", "all": "All"},
        default="one",
        help="What the classifier and the fit both see. The single input was picked for a clear picture.",
    )
    seed: int = random_seed()


class Problem(NamedTuple):
    x: Array
    y: Array
    x_target: Array
    y_target: Array

    def fit_ratio(self) -> ClassifierRatio:
        return ClassifierRatio(features="linear", penalty=1, folds=2).fit(source=self.x, target=self.x_target)

    def errors(self, weights: Array, powers: Array) -> Array:
        """The target's mean squared error under weighted least squares, for each power of the weights."""
        middle, spread = self.x.mean(axis=0), self.x.std(axis=0)
        design, new = (np.c_[np.ones(len(x)), (x - middle) / spread] for x in (self.x, self.x_target))
        weighted = design.T * weights ** powers[:, None, None]
        coefficients = np.linalg.solve(weighted @ design, weighted @ self.y[:, None])[..., 0]
        return np.mean((coefficients @ new.T - self.y_target) ** 2, axis=1)


class Study(NamedTuple):
    """``resamples`` holds problems with their weights, and ``paths`` their errors at ``POWERS``."""

    problem: Problem
    ratio: ClassifierRatio
    on_target: PolynomialRidge
    path: Array
    resamples: list[tuple[Problem, Array]]
    paths: Array

    @property
    def floor(self) -> float:
        return float(np.mean((self.on_target.predict(self.problem.x_target) - self.problem.y_target) ** 2))

    def wins(self, power: float) -> int:
        errors = np.array([p.errors(weights, np.array([0, power])) for p, weights in self.resamples])
        return wins(errors[:, 1], errors[:, 0])


def _columns(split: str, inputs: str) -> list[str]:
    return [SPLITS[split].main_input] if inputs == "one" else SPLITS[split].inputs


def run(settings: Natural) -> Study:
    return _study(settings.split, settings.inputs, settings.seed)


@lru_cache(maxsize=8)
def _study(name: str, inputs: str, seed: int) -> Study:
    split, generator = SPLITS[name], np.random.default_rng(seed)
    wanted = (_columns(name, inputs), split.table.outcome)
    problem = Problem(*(side[c].to_numpy(float) for side in (split.source, split.target) for c in wanted))
    ratio, n, resamples = problem.fit_ratio(), len(problem.y), []
    for rows in generator.integers(n, size=(RESAMPLES, n)):
        again = problem._replace(x=problem.x[rows], y=problem.y[rows])
        resamples.append((again, again.fit_ratio().weights_))
    on_target = PolynomialRidge().fit(problem.x_target, problem.y_target)
    paths = np.array([again.errors(weights, POWERS) for again, weights in resamples])
    return Study(problem, ratio, on_target, problem.errors(ratio.weights_, POWERS), resamples, paths)


def _span(*samples: Array) -> tuple[float, float]:
    values = np.concatenate(samples)
    return values.min() - 0.05 * np.ptp(values), values.max() + 0.05 * np.ptp(values)


def _fit_chart(settings: Natural, study: Study, weights: Array) -> Chart:
    split, (x, y, x_target, y_target) = SPLITS[settings.split], study.problem
    fits = [
        (PolynomialRidge().fit(x, y), Role.UNWEIGHTED, "No weights"),
        (PolynomialRidge().fit(x, y, weights), Role.ESTIMATE, "Weighted"),
    ]
    shown = np.linspace(0, len(y_target) - 1, min(_MARKERS, len(y_target))).astype(int)
    outcome = Axis(f"y: {split.table.outcome}", _span(y, y_target))
    if settings.inputs == "all":
        alt = "Predicted against observed outcome at target rows, with and without weights."
        chart = Chart("Predictions for the target", outcome, Axis("predicted", _span(y, y_target)), alt=alt)
        chart.line(_span(y, y_target), _span(y, y_target), Role.TRUTH, "Exact", width=2)
        for model, role, name in fits:
            chart.points(y_target[shown], model.predict(x_target[shown]), role, name, size=5, pin=True)
        return chart
    ends = _span(x, x_target)
    alt = "Source and target rows with three lines: unweighted, weighted, and fitted to the target itself."
    chart = Chart(
        "Three straight lines", Axis("x: " + split.main_input.replace("_", " "), ends), outcome, alt=alt
    )
    # The heaviest rows steer the line, so thinning must not hide them.
    spaced = np.linspace(0, len(y) - 1, min(_MARKERS, len(y))).astype(int)
    kept = np.union1d(spaced, np.argsort(study.ratio.weights_)[-5:])
    chart.points(x[kept], y[kept], Role.SOURCE, "Source", weights=normalise(weights)[kept], opacity=0.4)
    chart.points(x_target[shown], y_target[shown], Role.TARGET, "Target", size=5, opacity=0.85)
    for model, role, name in (*fits, (study.on_target, Role.TRUTH, "Fit on target")):
        chart.line(ends, model.predict(ends), role, name, width=3.5 if role is Role.ESTIMATE else 2.5)
    return chart


def _path_chart(study: Study, power: float, error: float) -> Chart:
    low, high = np.quantile(study.paths, [0.1, 0.9], axis=0)
    chart = Chart(
        "How much do the weights repair?",
        Axis("power γ of the weights", (-0.03, 1.03)),
        Axis("target mean squared error", (0, 1.15 * max(high.max(), study.path.max()))),
        alt="Target error as the weights are turned on, with its spread over resamples of the source, "
        "beside the errors of the unweighted fit and of a fit on the target.",
    )
    chart.band(POWERS, low, high, Role.ESTIMATE, "80% of resamples")
    chart.line([0, 1], [study.path[0]] * 2, Role.UNWEIGHTED, "No weights")
    chart.line([0, 1], [study.floor] * 2, Role.TRUTH, "Fit on target")
    chart.line(POWERS, study.path, Role.ESTIMATE, "Weighted", width=3.5)
    return chart.points([power], [error], Role.ESTIMATE, size=13, opacity=1)


def present(settings: Natural, study: Study) -> Display:
    weights, plain, floor = flatten(study.ratio.weights_, settings.power), float(study.path[0]), study.floor
    error = float(study.problem.errors(study.ratio.weights_, np.array([settings.power]))[0])
    effective, wins, n = effective_sample_size(weights), study.wins(settings.power), len(weights)
    readouts = [
        Readout("No weights", plain, "The mean squared error on the target.", Role.UNWEIGHTED),
        Readout("Weighted", error, "The same, for the weighted fit.", Role.ESTIMATE),
        Readout("Fit on target", floor, "The least that any linear fit scores on these rows.", Role.TRUTH),
        Readout("Effective size", effective, f"What the {n:,} weighted source rows are worth."),
        Readout(f"Wins of {RESAMPLES}", wins, "Resamples of the source in which weights beat no weights."),
    ]
    if settings.power == 0:
        change = (
            f"With equal weights the error is **{number(plain)}**; a fit on the target has {number(floor)}"
        )
    else:
        verb = "cut" if error < plain else "raised"
        change = f"Weights {verb} the error from {number(plain)} to **{number(error)}**"
        if error < plain:
            change += (
                f", which is **{(plain - error) / (plain - floor):.0%}** of the way to a fit on the target"
            )
    sentence = f"{change}. The {n:,} source rows count as **{effective:,.0f}**."
    charts = [_fit_chart(settings, study, weights), _path_chart(study, settings.power, error)]
    # The estimator's other warnings advise changes that this view does not offer.
    return Display(charts, readouts, sentence, [text for text in study.ratio.warnings_ if "overlap" in text])


def script(settings: Natural) -> str:
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import datasets, learners, weights
        from lecture_core.ratio import ClassifierRatio

        split = datasets.SPLITS["{settings.split}"]  # split.table.credit says whose it is
        inputs = {"[split.main_input]" if settings.inputs == "one" else "split.inputs"}
        x, x_target = split.source[inputs].to_numpy(), split.target[inputs].to_numpy()
        y, y_target = (side[split.table.outcome].to_numpy() for side in (split.source, split.target))


        def weigh(x):
            classifier = ClassifierRatio(features="linear", penalty=1, folds=2)
            return weights.flatten(classifier.fit(source=x, target=x_target).weights_, {settings.power})


        def error(x, y, w=None):
            return np.mean((learners.PolynomialRidge().fit(x, y, w).predict(x_target) - y_target) ** 2)


        print(f"No weights: {{error(x, y):.4g}}")
        print(f"Weighted: {{error(x, y, weigh(x)):.4g}}")
        print(f"Fit on target: {{error(x_target, y_target):.4g}}")
        print(f"Effective size: {{weights.effective_sample_size(weigh(x)):.4g}}")
        resamples = np.random.default_rng({settings.seed}).integers(len(y), size=({RESAMPLES}, len(y)))
        print("Wins:", sum(error(x[i], y[i], weigh(x[i])) < error(x[i], y[i]) - 1e-9 for i in resamples))
        """
    )


VIEW = View("natural", "Natural shifts", Natural, ("power", "split", "inputs"), run, present, script)
