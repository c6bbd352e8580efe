"""How the error of a weighted mean, and the excess risk of a weighted fit, fall with n."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.learners import PolynomialRidge, polynomial_features
from lecture_core.lessons.kmm import knobs
from lecture_core.progress import track
from lecture_core.ratio import KMM
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import View
from lecture_core.teaching.sample import ScenarioSettings, scenario_choice
from lecture_core.teaching.settings import random_seed, slider, stops
from lecture_core.teaching.standard import breakdowns
from lecture_core.teaching.studies import nearest_on, slope

SIZES = (20, 40, 80, 160, 320)


@dataclass(frozen=True)
class Rates(ScenarioSettings):
    scenario: str = scenario_choice("shimodaira", "wide_target", "no_overlap")
    size: int = stops(
        "Sample size $n$", SIZES, default=80, help="Where to read the curves. Both samples have this size."
    )
    ridge: float = knobs.ridge_stops(0.1)
    max_weight: float = knobs.bound_stops(10.0)
    bandwidth: float = knobs.bandwidth_stops(1.0, low=0.3)
    draws: int = slider("Draws", 8, 32, step=4, default=16, help="Independent sets of inputs at each size.")
    seed: int = random_seed()


class Errors(NamedTuple):
    """Each has one row for each of ``SIZES``, and one column for each draw of the inputs."""

    squared_error: Array
    excess_risk: Array

    def curves(self) -> tuple[Array, Array]:
        """The root mean square error of the weighted mean, and the median excess risk, at each size."""
        return np.sqrt(self.squared_error.mean(axis=1)), np.median(self.excess_risk, axis=1)


def run(settings: Rates) -> Mapping[Role, Errors]:
    return _study(replace(settings, size=SIZES[0]))


@lru_cache(maxsize=32)
def _study(settings: Rates) -> Mapping[Role, Errors]:
    scenario = settings.build_scenario()
    points, masses = scenario.quadrature()
    target_mean, noise = masses @ scenario.regression(points), scenario.risk(scenario.regression)
    best, features = scenario.best_fit(PolynomialRidge()).coefficients_, polynomial_features(points, 1)
    moments = features.T * masses @ features

    def expected(x: Array, w: Array) -> tuple[float, float]:
        """Both estimates are linear in y, and w ignores y, so the noise averages out in closed form."""
        curve, root = scenario.regression(x), np.sqrt(w)
        solve = np.linalg.pinv(root[:, None] * polynomial_features(x, 1)) * root
        miss = solve @ curve - best
        return (
            (np.mean(w * curve) - target_mean) ** 2 + noise * np.mean(w**2) / len(w),
            miss @ moments @ miss + noise * np.trace(moments @ solve @ solve.T),
        )

    estimator = KMM(
        bandwidth=settings.bandwidth, ridge=settings.ridge, max_weight=settings.max_weight, epsilon=0
    )
    errors: dict[Role, list[tuple[float, float]]] = {}
    samples = [sample for n in SIZES for sample in scenario.draw_many(settings.draws, n, n, settings.seed)]
    for sample in track(samples, "Solving KMM for each sample"):
        x = sample.x_source
        cases = {Role.UNWEIGHTED: np.ones(len(x))}
        if scenario.has_ratio:
            cases[Role.TRUE_WEIGHTS] = scenario.ratio(x)
        cases[Role.ESTIMATE] = estimator.fit(source=x, target=sample.x_target).weights_
        for role, weights in cases.items():
            errors.setdefault(role, []).append(expected(x, weights))
    return {role: Errors(*np.transpose(rows).reshape(2, len(SIZES), -1)) for role, rows in errors.items()}


def _chart(
    size: int, title: str, quantity: str, means: Mapping[Role, Array], guides: Mapping[str, float]
) -> Chart:
    start, sizes = means[Role.ESTIMATE][0], np.array(SIZES)
    slopes = {name: start * (sizes / sizes[0]) ** power for name, power in guides.items()}
    drawn = np.concatenate([*means.values(), *slopes.values()])
    chart = Chart(
        title,
        Axis("points in each sample, n", (17, 480), log=True, ticks={n: str(n) for n in SIZES}),
        Axis(quantity, (drawn.min() / 1.4, drawn.max() * 1.4), log=True),
        alt=f"The {quantity} against sample size on log axes, with KMM's weights and without.",
    ).shade(size / 1.07, size * 1.07, Role.TRUTH)
    for name, guide in slopes.items():
        chart.line(SIZES, guide, Role.TRUTH, width=2)
        chart.label(SIZES[-1], guide[-1], name, Role.TRUTH, xanchor="left", xshift=6)
    names = {Role.UNWEIGHTED: "No weights", Role.TRUE_WEIGHTS: "True weights", Role.ESTIMATE: "KMM"}
    for role, values in means.items():
        chart.line(SIZES, values, role, names[role], markers=True, width=3.5 if role is Role.ESTIMATE else 2)
    return chart


def present(settings: Rates, study: Mapping[Role, Errors]) -> Display:
    scenario, size = settings.build_scenario(), nearest_on(SIZES, settings.size)
    of_mean, excess = ({role: errors.curves()[k] for role, errors in study.items()} for k in (0, 1))
    charts = [
        _chart(size, "Estimating the target's mean of y", "root mean square error", of_mean, {"1/√n": -0.5}),
        _chart(size, "Fitting a line", "typical excess risk", excess, {"1/√n": -0.5, "1/n": -1}),
    ]
    curves = study[Role.ESTIMATE].curves()
    error, risk = (float(curve[SIZES.index(size)]) for curve in curves)
    error_slope, risk_slope = (slope(SIZES, curve) for curve in curves)
    power = "The power of n that KMM's curve follows: −0.5 is 1/√n, and −1 is 1/n."
    readouts = [
        Readout("Error of the mean", error, "KMM's root mean square error at the chosen n.", Role.ESTIMATE),
        Readout("Slope, mean", error_slope, power),
        Readout(
            "Excess risk", risk, "KMM's target risk less the best line's, for median inputs.", Role.ESTIMATE
        ),
        Readout("Slope, excess risk", risk_slope, power),
    ]
    sentence = (
        f"Doubling n multiplies KMM's error in the mean by about **{2**error_slope:.2f}**, and its excess "
        f"risk by **{2**risk_slope:.2f}**. For 1/√n it is 0.71; for 1/n, 0.50."
    )
    warnings = breakdowns(scenario)
    if not warnings and settings.max_weight < scenario.ratio_bound:
        warnings = [
            f"The true ratio reaches {number(scenario.ratio_bound)}, above B, so the programme rules it out "
            "and the theorem does not apply."
        ]
    return Display(charts, readouts, sentence, warnings)


def script(settings: Rates) -> str:
    size = nearest_on(SIZES, settings.size)
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import learners, scenarios
        from lecture_core.ratio import KMM

        scenario = {settings.scenario_code()}
        points, masses = scenario.quadrature()
        target_mean, noise = masses @ scenario.regression(points), scenario.noise**2
        best = scenario.best_fit(learners.PolynomialRidge()).coefficients_
        features = learners.polynomial_features(points, 1)
        moments = features.T * masses @ features
        estimator = KMM(
            bandwidth={settings.bandwidth}, ridge={settings.ridge},
            max_weight={settings.max_weight}, epsilon=0
        )


        def errors(sample):  # each is a squared bias plus the variance from the noise in y
            x = sample.x_source
            w = estimator.fit(source=x, target=sample.x_target).weights_
            curve, root = scenario.regression(x), np.sqrt(w)
            solve = np.linalg.pinv(root[:, None] * learners.polynomial_features(x, 1)) * root
            miss = solve @ curve - best
            return (
                (np.mean(w * curve) - target_mean) ** 2 + noise * np.mean(w**2) / len(w),
                miss @ moments @ miss + noise * np.trace(moments @ solve @ solve.T),
            )


        sizes = {list(SIZES)}
        batches = [scenario.draw_many({settings.draws}, n, n, seed={settings.seed}) for n in sizes]
        squared, excess = np.transpose([list(map(errors, batch)) for batch in batches])
        curves = np.sqrt(squared.mean(axis=0)), np.median(excess, axis=0)
        for name, curve in zip(["Error of the mean", "Excess risk"], curves):
            slope = np.polyfit(np.log(sizes), np.log(curve), 1)[0]
            print(f"{{name}}: {{curve[sizes.index({size})]:.4g}}, slope {{slope:.4g}}")
        """
    )


_SHOWN = ("size", "ridge", "max_weight", "scenario")
VIEW = View("rates", "Against n", Rates, _SHOWN, run, present, script, slow=True)
