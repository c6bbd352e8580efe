"""Inputs that do not shift leave the ratio alone, and still spoil the two density estimates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.learners import Logistic
from lecture_core.lessons.separate_densities import knobs
from lecture_core.progress import track
from lecture_core.ratio import SeparateDensities
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, random_seed, slider, stops
from lecture_core.teaching.studies import nearest_on
from lecture_core.weights import normalise, ratio_error

DIMENSIONS = (1, 2, 5, 10, 20)
DRAWS = 4
_CASES = {
    Role.ESTIMATE: ("Separate", "each density is estimated for its own sake"),
    Role.RIVAL: ("Shared", "both estimates share one bandwidth or k, tuned for the ratio"),
    Role.SECOND_RIVAL: ("Logistic", "logistic regression estimates the ratio directly"),
    Role.UNWEIGHTED: ("No weights", "w = 1"),
}


@dataclass(frozen=True)
class Nuisance(Settings):
    dimension: int = stops("Inputs $d$", DIMENSIONS, default=5, help="Only the first of them shifts.")
    model: str = knobs.model_choice("kde", "neighbours", "gaussian")
    shift: float = slider("Shift", 0.0, 1.5, step=0.25, default=0.75, help="How far the first input moves.")
    n_source: int = source_size(150, low=60, high=250)
    n_target: int = target_size(150, low=60, high=250)
    seed: int = random_seed()


class Outcome(NamedTuple):
    """The study in one dimension. ``x`` and ``weights`` are the first input and ŵ on the first draw."""

    errors: Mapping[Role, Array]
    mean_weight: float
    x: Array
    weights: Array


def _rules(settings: Nuisance) -> dict[Role, str]:
    """One Gaussian has no smoothing to share."""
    return {Role.ESTIMATE: "separate"} | ({} if settings.model == "gaussian" else {Role.RIVAL: "shared"})


def run(settings: Nuisance) -> Mapping[int, Outcome]:
    return _study(replace(settings, dimension=1))


@lru_cache(maxsize=32)
def _study(settings: Nuisance) -> Mapping[int, Outcome]:
    return {d: _outcome(settings, d) for d in track(DIMENSIONS, "Estimating the ratio in each dimension")}


def _outcome(settings: Nuisance, dimension: int) -> Outcome:
    scenario = scenarios.one_shifted(dimension, settings.shift)
    batch = scenario.draw_many(DRAWS, settings.n_source, settings.n_target, settings.seed)
    errors: dict[Role, list[float]] = {}
    plug_in = []
    for sample in batch:
        source, target = sample.x_source, sample.x_target
        cases = {
            role: SeparateDensities(model=settings.model, rule=rule)
            .fit(source=source, target=target)
            .weights_
            for role, rule in _rules(settings).items()
        }
        cases |= {Role.SECOND_RIVAL: _odds(source, target), Role.UNWEIGHTED: np.ones(len(source))}
        for role, weights in cases.items():
            errors.setdefault(role, []).append(ratio_error(weights, scenario.ratio(source)))
        plug_in.append(cases[Role.ESTIMATE])
    arrays = {role: np.array(values) for role, values in errors.items()}
    return Outcome(arrays, float(np.mean(plug_in)), batch.x_source[0, :, 0], plug_in[0])


def _odds(source: Array, target: Array) -> Array:
    """The odds that a source point came from the target: the ratio, up to a constant."""
    labels = np.repeat([0, 1], [len(source), len(target)])
    chances = Logistic().fit(np.vstack([source, target]), labels).predict_proba(source)
    return chances[:, 1] / chances[:, 0]


def _weights_chart(shift: float, dimension: int, outcome: Outcome) -> Chart:
    grid = np.linspace(-3.2, 3.2, 65)
    chart = Chart(
        f"The weights of one draw, d = {dimension}",
        Axis("first input, x₁", (-3.2, 3.2)),
        Axis("weight, rescaled to mean 1", (-0.3, 8)),
        alt="Each source point's weight against its first input. The true ratio is a curve in that alone.",
    )
    chart.line(grid, scenarios.one_shifted(1, shift).ratio(grid), Role.TRUE_WEIGHTS, "True ratio")
    return chart.points(outcome.x, normalise(outcome.weights), Role.ESTIMATE, "Separate", pin=True)


def _error_chart(dimension: int, study: Mapping[int, Outcome]) -> Chart:
    chart = Chart(
        f"Ratio error, mean of {DRAWS} draws",
        Axis("inputs d", (0.85, 24), log=True, ticks={d: str(d) for d in DIMENSIONS}),
        Axis("ratio error ± standard error", (0, 1.8)),
        alt="The ratio error against the number of inputs, for the plug-in ratio, its rivals and no weights.",
    ).shade(dimension / 1.08, dimension * 1.08, Role.TRUTH)
    for role in study[dimension].errors:
        errors = np.array([outcome.errors[role] for outcome in study.values()])
        spread = errors.std(axis=1, ddof=1) / DRAWS**0.5
        chart.line(DIMENSIONS, errors.mean(axis=1), role, _CASES[role][0], markers=True, error=spread)
    return chart


def present(settings: Nuisance, study: Mapping[int, Outcome]) -> Display:
    d = nearest_on(DIMENSIONS, settings.dimension)
    errors = {role: float(values.mean()) for role, values in study[d].errors.items()}
    readouts = [
        Readout(f"Error, {_CASES[role][0].lower()}", error, f"The ratio error when {_CASES[role][1]}.", role)
        for role, error in errors.items()
    ]
    meaning = "Of the separate estimate, before rescaling. The true ratio averages 1."
    readouts.append(Readout("Mean weight", study[d].mean_weight, meaning, Role.ESTIMATE))
    error, plain, alone = (
        errors[Role.ESTIMATE],
        errors[Role.UNWEIGHTED],
        study[1].errors[Role.ESTIMATE].mean(),
    )
    sentence = (
        f"With {d} input{'s' * (d > 1)}, separate estimates give a ratio error of **{number(error, 2)}**, "
        f"{'**worse** than' if error > plain else 'against'} {number(plain, 2)} with no weights."
    )
    if d > 1:
        sentence += f" The first input alone gives {number(alone, 2)}."
    charts = [_weights_chart(settings.shift, d, study[d]), _error_chart(d, study)]
    return Display(charts, readouts, sentence)


def script(settings: Nuisance) -> str:
    dimension = nearest_on(DIMENSIONS, settings.dimension)
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import learners, scenarios, weights
        from lecture_core.ratio import SeparateDensities

        scenario = scenarios.one_shifted(dimension={dimension}, shift={settings.shift})
        errors, means = {{}}, []
        sizes = {{"n_source": {settings.n_source}, "n_target": {settings.n_target}}}
        for sample in scenario.draw_many({DRAWS}, **sizes, seed={settings.seed}):
            source, target = sample.x_source, sample.x_target
            labels = np.repeat([0, 1], [len(source), len(target)])
            p = learners.Logistic().fit(np.vstack([source, target]), labels).predict_proba(source)
            cases = {{"logistic": p[:, 1] / p[:, 0], "no weights": np.ones(len(source))}}
            for rule in {str(list(_rules(settings).values())).replace("'", '"')}:
                estimator = SeparateDensities(model="{settings.model}", rule=rule)
                cases[rule] = estimator.fit(source=source, target=target).weights_
            for name, w in cases.items():
                errors.setdefault(name, []).append(weights.ratio_error(w, scenario.ratio(source)))
            means.append(cases["separate"].mean())

        for name, values in errors.items():
            print(f"Error, {{name}}: {{np.mean(values):.4g}}")
        print(f"Mean weight: {{np.mean(means):.4g}}")
        """
    )


_SHOWN = ("dimension", "model", "shift", "n_source")
VIEW = View("nuisance", "Idle inputs", Nuisance, _SHOWN, run, present, script, slow=True)
