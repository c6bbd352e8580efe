"""Bickel's integrated model beside the two-step method, on Shimodaira's inputs with a binary label."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from scipy.special import expit

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities, x_grid
from lecture_core.comparison import Scored
from lecture_core.integrated import IntegratedModel
from lecture_core.learners import Logistic
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, random_seed, slider, stops

_NO_SHIFT = 1e-6  # a prior so narrow that every weight is 1
_SLIGHT_RIDGE = 1e-9


@dataclass(frozen=True)
class Integrated(Settings):
    shift_prior_sd: float = stops(
        r"Prior spread $\sigma_v$",
        log_stops(0.01, 10.0),
        default=10.0,
        help="How much shift the prior allows. Near 0 it allows none, and every weight is 1.",
    )
    steepness: float = slider(
        "Steepness $s$",
        0.0,
        20.0,
        step=1.0,
        default=6.0,
        help="The log-odds of $y = 1$ are $s(x^3 - x)$. At 0 the labels are coin tosses.",
    )
    degree: int = slider(
        "Degree of the fit", 1, 3, step=1, default=1, help="Of the log-odds of $y$. 3 is the right model."
    )
    n_source: int = source_size()
    n_target: int = target_size()
    seed: int = random_seed()


class Result(NamedTuple):
    scenario: scenarios.Scenario
    best_risk: float
    unweighted: Scored
    two_step: Scored
    joint: Scored


@lru_cache(maxsize=32)
def _problem(steepness: float, degree: int) -> tuple[scenarios.Scenario, float]:
    scenario = replace(
        scenarios.shimodaira(),
        mean_function=lambda x: expit(steepness * (x[..., 0] ** 3 - x[..., 0])),
        noise=None,
    )
    return scenario, scenario.risk(scenario.best_fit(Logistic(degree, ridge=_SLIGHT_RIDGE)))


@lru_cache(maxsize=128)
def _fit(settings: Integrated, joint: bool) -> Scored:
    scenario = _problem(settings.steepness, settings.degree)[0]
    sample = scenario.draw(settings.n_source, settings.n_target, settings.seed)
    model = IntegratedModel(degree=settings.degree, shift_prior_sd=settings.shift_prior_sd, joint=joint)
    model.fit(source=sample.x_source, y=sample.y_source, target=sample.x_target)
    return Scored(model, scenario.risk(model))


def run(settings: Integrated) -> Result:
    unweighted = _fit(replace(settings, shift_prior_sd=_NO_SHIFT), False)
    scenario, best = _problem(settings.steepness, settings.degree)
    return Result(scenario, best, unweighted, _fit(settings, False), _fit(settings, True))


def _charts(result: Result) -> list[Chart]:
    scenario, grid = result.scenario, x_grid(result.scenario)
    across = Axis("x", scenario.x_range)
    alt = "The true ratio, the two-step weights and the integrated model's weights against x."
    weights = Chart("Two kinds of weight", across, Axis("weight", (-0.2, 5)), alt=alt)
    weights.line(grid, scenario.ratio(grid), Role.TRUE_WEIGHTS, "True ratio")
    alt = "The true chance of y = 1 against x, and the fits with no, two-step and integrated weights."
    fits = Chart("The model for y", across, Axis("P(y = 1 | x)", (-0.03, 1.03)), alt=alt)
    add_densities(fits, scenario, height=0.3)
    fits.line(grid, scenario.regression(grid), Role.TRUTH, "Truth")
    fits.line(grid, result.unweighted.model.predict_proba(grid)[:, 1], Role.UNWEIGHTED, "No weights")
    for fit, role, name in (
        (result.joint, Role.ESTIMATE, "Integrated"),
        (result.two_step, Role.RIVAL, "Two-step"),
    ):
        width = 3.5 if role is Role.ESTIMATE else 2.5
        weights.line(grid, fit.model.weight(grid).clip(max=500), role, name, width=width)
        fits.line(grid, fit.model.predict_proba(grid)[:, 1], role, name, width=width)
    return [weights, fits]


def present(settings: Integrated, result: Result) -> Display:
    two_step, joint = (float(fit.model.weights_.mean()) for fit in (result.two_step, result.joint))
    risk, mean = "The expected log-loss on the target.", "The mean weight of the source points."
    readouts = [
        Readout("Risk, no weights", result.unweighted.risk, risk, Role.UNWEIGHTED),
        Readout("Risk, two-step", result.two_step.risk, risk, Role.RIVAL),
        Readout("Risk, integrated", result.joint.risk, risk, Role.ESTIMATE),
        Readout("Best in class", result.best_risk, "The lowest target risk for a model of this degree."),
        Readout("Weight, two-step", two_step, mean, Role.RIVAL),
        Readout("Weight, integrated", joint, mean, Role.ESTIMATE),
    ]
    sentence = (
        f"The integrated weights average **{number(joint, 2)}**; a ratio averages 1. "
        f"The target risk is **{number(result.joint.risk)}**, against **{number(result.two_step.risk)}** "
        f"in two steps and **{number(result.unweighted.risk)}** with no weights."
    )
    return Display(_charts(result), readouts, sentence, result.joint.model.warnings_)


def script(settings: Integrated) -> str:
    return scripts.script(
        f"""
        from dataclasses import replace

        from scipy.special import expit

        from lecture_core import learners, scenarios
        from lecture_core.integrated import IntegratedModel

        scenario = replace(
            scenarios.shimodaira(),
            mean_function=lambda x: expit({settings.steepness} * (x[..., 0] ** 3 - x[..., 0])),
            noise=None,
        )
        sample = scenario.draw({settings.n_source}, {settings.n_target}, seed={settings.seed})
        for name, spread, joint in [
            ("No weights", {_NO_SHIFT}, False),  # a prior that allows no shift
            ("Two-step", {settings.shift_prior_sd}, False),
            ("Integrated", {settings.shift_prior_sd}, True),
        ]:
            model = IntegratedModel(degree={settings.degree}, shift_prior_sd=spread, joint=joint)
            model.fit(source=sample.x_source, y=sample.y_source, target=sample.x_target)
            print(f"{{name}}: risk {{scenario.risk(model):.4g}}, weight {{model.weights_.mean():.4g}}")
        best = scenario.best_fit(learners.Logistic({settings.degree}, ridge={_SLIGHT_RIDGE}))
        print(f"Best in class: {{scenario.risk(best):.4g}}")
        """
    )


_SHOWN = ("shift_prior_sd", "steepness", "degree", "n_source")
VIEW = View("integrated", "One joint fit", Integrated, _SHOWN, run, present, script)
