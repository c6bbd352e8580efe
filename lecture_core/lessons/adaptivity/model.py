"""Weights help a wrong model, and only add variance to a right one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.checks import Array
from lecture_core.comparison import Comparison
from lecture_core.fisher import LinearModel
from lecture_core.learners import polynomial_features
from lecture_core.progress import track
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import ModelSettings, scenario_choice, source_size
from lecture_core.teaching.settings import slider
from lecture_core.teaching.studies import wins

SIZES = (20, 50, 100, 200, 500, 1000)
DRAWS = 100
TRUE_DEGREE = 3
_NAMES = {Role.UNWEIGHTED: "No weights", Role.TRUE_WEIGHTS: "True weights"}


@dataclass(frozen=True)
class Specification(ModelSettings):
    scenario: str = scenario_choice("shimodaira", "wide_target", "no_overlap", "no_shift")
    n_source: int = source_size(low=SIZES[0], high=SIZES[-1])
    degree: int = slider(
        "Degree of the fit",
        1,
        5,
        step=1,
        default=1,
        help="The truth is a cubic: from 3 on, the model is right.",
    )


@dataclass(frozen=True, eq=False)
class Result:
    """An error is the target risk less the noise, one for each draw."""

    first: Comparison
    errors: Mapping[Role, Array]
    by_size: Mapping[Role, Array]
    #: The errors with unlimited data.
    limits: Mapping[Role, float]


def run(settings: Specification) -> Result:
    scenario, first = settings.build_scenario(), settings.baseline()
    rows = [errors(replace(settings, n_source=n)) for n in track(SIZES, "Fitting at each sample size")]
    limits = dict.fromkeys(_NAMES, 0.0)
    if settings.degree < TRUE_DEGREE:
        noise = scenario.risk(scenario.regression)
        limits[Role.UNWEIGHTED] = scenario.risk(scenario.best_fit(settings.learner(), "source")) - noise
        limits[Role.TRUE_WEIGHTS] = first.best.risk - noise
    by_size = {role: np.array([row[role] for row in rows]) for role in rows[0]}
    return Result(first, errors(settings), by_size, limits)


@lru_cache(maxsize=256)
def errors(settings: Specification) -> Mapping[Role, Array]:
    scenario = settings.build_scenario()
    batch = scenario.draw_many(DRAWS, settings.n_source, 1, settings.seed)
    powers = np.repeat(batch.x_source, settings.degree, axis=-1).cumprod(axis=-1)
    points, masses = scenario.quadrature()
    design, truth = polynomial_features(points, settings.degree), scenario.regression(points)
    cases: dict[Role, Array | None] = {Role.UNWEIGHTED: None}
    if scenario.has_ratio:
        cases[Role.TRUE_WEIGHTS] = scenario.ratio(batch.x_source)
    return {
        role: (LinearModel.estimate(powers, batch.y_source, weights) @ design.T - truth) ** 2 @ masses
        for role, weights in cases.items()
    }


def _error_chart(settings: Specification, result: Result) -> Chart:
    span = (1e-4, 3) if settings.scenario in ("shimodaira", "no_shift") else (1e-3, 1e3)
    chart = Chart(
        f"Median and middle half of {DRAWS} draws",
        Axis("source points n₁", (17, 1200), log=True),
        Axis("target error (risk − noise)", span, log=True),
        alt="The target error against sample size on log axes. It levels off if the model is wrong.",
    ).shade(settings.n_source / 1.07, settings.n_source * 1.07, Role.TRUTH)
    for role, values in result.by_size.items():
        low, median, high = np.quantile(values, [0.25, 0.5, 0.75], axis=1)
        chart.band(SIZES, low, high, role).line(SIZES, median, role, _NAMES[role])
        chart.points(SIZES, median, role, _NAMES[role], opacity=1, pin=True)
    if settings.degree < TRUE_DEGREE:
        chart.line((17, 1200), [result.limits[Role.TRUE_WEIGHTS]] * 2, Role.TRUTH, "Best of this degree")
    return chart


def present(settings: Specification, result: Result) -> Display:
    first, plain = result.first, result.errors[Role.UNWEIGHTED]
    fits = [Fit(first.unweighted.model, Role.UNWEIGHTED, "No weights")]
    if first.truly_weighted:
        fits.append(Fit(first.truly_weighted.model, Role.TRUE_WEIGHTS, "True weights"))
    charts = [fit_chart(first.scenario, first.sample, fits, title="One draw"), _error_chart(settings, result)]

    readouts = []
    for role, values in result.errors.items():
        readouts += [
            Readout(_NAMES[role], float(np.median(values)), "The median target error at this n₁.", role),
            Readout("… as n₁ → ∞", result.limits[role], "The target error with unlimited data.", role),
        ]
    if settings.degree < TRUE_DEGREE:
        stall = number(result.limits[Role.UNWEIGHTED], 2)
        sentence = f"The model is **wrong**: however large n₁, the unweighted error stalls at **{stall}**. "
    else:
        sentence = "The model is **right**: the unweighted error goes to 0 as n₁ grows. "
    if Role.TRUE_WEIGHTS not in result.errors:
        sentence += f"Here its median is **{number(float(np.median(plain)), 2)}**."
        warning = (
            "Part of the target lies where the source has no density, so there is no ratio to weight by."
        )
        return Display(charts, readouts, sentence, [warning])
    won = wins(result.errors[Role.TRUE_WEIGHTS], plain) / len(plain)
    readouts.append(Readout("Weights win", won, "The share of draws that weights improve.", percent=True))
    if settings.scenario == "no_shift":
        return Display(charts, readouts, sentence + "With no shift, every weight is 1.")
    return Display(charts, readouts, sentence + f"Here weights help in **{won:.0%}** of the draws.")


def script(settings: Specification) -> str:
    weighted = settings.build_scenario().has_ratio
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import fisher, learners, scenarios

        scenario, degree = {settings.scenario_code()}, {settings.degree}
        batch = scenario.draw_many({DRAWS}, n_source={settings.n_source}, n_target=1, seed={settings.seed})
        points, masses = scenario.quadrature("target")


        def study(name, weights, domain):
            powers = batch.x_source ** np.arange(1, degree + 1)
            thetas = fisher.LinearModel.estimate(powers, batch.y_source, weights)
            fits = thetas @ learners.polynomial_features(points, degree).T
            errors = (fits - scenario.regression(points)) ** 2 @ masses
            endless = scenario.best_fit(learners.PolynomialRidge(degree), domain)
            limit = scenario.risk(endless) - scenario.noise**2
            print(f"{{name}}: median {{np.median(errors):.4g}}, with unlimited data {{limit:.4g}}")
            return errors


        plain = study("No weights", None, "source")
        """,
        """
        weighted = study("True weights", scenario.ratio(batch.x_source), "target")
        print(f"Weights win: {np.mean(weighted < plain - 1e-9):.4g}")
        """
        if weighted
        else "",
    )


_SHOWN = ("degree", "n_source", "scenario")
VIEW = View("model", "Right or wrong model", Specification, _SHOWN, run, present, script, slow=True)
