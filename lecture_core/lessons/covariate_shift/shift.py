"""The target slides away from the source, and a fit to the source stays behind."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.charts.ratio import add_densities, x_grid
from lecture_core.checks import Array
from lecture_core.comparison import Scored
from lecture_core.learners import PolynomialRidge, polynomial_features
from lecture_core.scenarios import Normal, Sample, Scenario, shimodaira
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider

DRAWS = 100
FARTHEST = 1.6
MOVES = tuple(np.linspace(0, FARTHEST, 33).round(2).tolist())


@dataclass(frozen=True)
class Shift(Settings):
    move: float = slider(
        "Move the target",
        0.0,
        FARTHEST,
        step=0.05,
        default=1.0,
        help="At 0 the target is the source. It then moves left and narrows; 1 is Shimodaira's example.",
    )
    n_source: int = source_size()
    degree: int = slider(
        "Degree of the fit",
        1,
        5,
        step=1,
        default=1,
        help="1 is a straight line. The true curve has degree 3.",
    )
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Result:
    """The three curves hold a target risk for each of ``MOVES``; ``spread`` has a low and a high row."""

    scenario: Scenario
    sample: Sample
    fit: Scored
    best: Scored
    source_risk: float
    fit_curve: Array
    best_curve: Array
    spread: Array


def target_law(move: float) -> Normal:
    return Normal(round(0.5 - 0.5 * move, 10), round(0.5 - 0.2 * move, 10))


@lru_cache(maxsize=64)
def moved(move: float) -> Scenario:
    return replace(shimodaira(), target=(target_law(move),), y_range=(-2, 2.5))


@lru_cache(maxsize=256)
def _best(move: float, degree: int) -> Scored:
    model = moved(move).best_fit(PolynomialRidge(degree))
    return Scored(model, moved(move).risk(model))


@lru_cache(maxsize=32)
def _source_fit(n_source: int, degree: int, seed: int) -> tuple[PolynomialRidge, Array, Array]:
    """The fit, its risk along the way, and the spread of that risk. None depends on the target."""
    sample, batch = moved(0).draw(n_source, 1, seed), moved(0).draw_many(DRAWS, n_source, 1, seed)
    model = PolynomialRidge(degree).fit(sample.x_source, sample.y_source)
    design = polynomial_features(batch.x_source.ravel(), degree).reshape(DRAWS, n_source, -1)
    others = (np.linalg.pinv(design) @ batch.y_source[..., None])[..., 0]
    coefficients = np.vstack([model.coefficients_, others])
    risks = np.column_stack([_risks(moved(move), coefficients) for move in MOVES])
    return model, risks[0], np.quantile(risks[1:], [0.05, 0.95], axis=0)


def _risks(scenario: Scenario, coefficients: Array) -> Array:
    """``Scenario.risk`` for many polynomials at once, one a row."""
    points, masses = scenario.quadrature()
    predictions = coefficients @ polynomial_features(points, coefficients.shape[1] - 1).T
    return (predictions - scenario.regression(points)) ** 2 @ masses + scenario.risk(scenario.regression)


def run(settings: Shift) -> Result:
    scenario = moved(settings.move)
    model, curve, spread = _source_fit(settings.n_source, settings.degree, settings.seed)
    return Result(
        scenario,
        scenario.draw(settings.n_source, seed=settings.seed),
        fit=Scored(model, scenario.risk(model)),
        best=_best(settings.move, settings.degree),
        source_risk=scenario.risk(model, "source"),
        fit_curve=curve,
        best_curve=np.array([_best(move, settings.degree).risk for move in MOVES]),
        spread=spread,
    )


def _data_chart(result: Result) -> Chart:
    fits = [Fit(result.fit.model, Role.UNWEIGHTED, "Source fit")]
    chart = fit_chart(result.scenario, result.sample, fits, title="One curve, two places to look at it")
    grid = x_grid(result.scenario, 81)
    chart.line(grid, result.best.model.predict(grid), Role.TRUTH, "Best on target", dash="solid")
    return add_densities(chart, result.scenario, height=0.9, floor=result.scenario.y_range[0])


def _risk_chart(move: float, result: Result) -> Chart:
    across = Axis("move of the target", (-0.04, FARTHEST + 0.04))
    alt = "Target risk of the source fit and of the best fit of its degree, as the target moves away."
    chart = Chart("The cost of the shift", across, Axis("target risk", (0, 1)), alt=alt)
    chart.band(MOVES, result.spread[0], result.spread[1], Role.UNWEIGHTED, "90% of samples")
    chart.line(MOVES, result.fit_curve, Role.UNWEIGHTED, "Source fit")
    chart.line(MOVES, result.best_curve, Role.TRUTH, "Best on target", dash="solid")
    chart.line([move, move], [result.best.risk, result.fit.risk], Role.DANGER, "Excess risk", width=4)
    return chart.points(move, result.fit.risk, Role.UNWEIGHTED, size=11, opacity=1, pin=True)


def _sentence(settings: Shift, result: Result) -> str:
    risk, best = result.fit.risk, result.best.risk
    shape = "line" if settings.degree == 1 else f"degree-{settings.degree} fit"
    scores = f"has target risk **{number(risk)}**, and the best {shape} has **{number(best)}**"
    if settings.move == 0:
        return f"Nothing has moved. The source fit {scores}: any gap is the luck of a finite sample."
    if risk < 1.2 * best:
        return f"The inputs moved, but little is lost: the source fit {scores}."
    return (
        f"The curve did not move, yet the source fit has target risk **{number(risk)}**: "
        f"**{number(risk / best, 2)} times** the best {shape}'s {number(best)}."
    )


def present(settings: Shift, result: Result) -> Display:
    risk, best = result.fit.risk, result.best.risk
    readouts = [
        Readout(
            "Source risk", result.source_risk, "The fit's mean squared error on the source.", Role.SOURCE
        ),
        Readout("Target risk", risk, "The same fit's mean squared error on the target.", Role.UNWEIGHTED),
        Readout("Best in class", best, "The lowest target risk of any fit of this degree.", Role.TRUTH),
        Readout("Excess risk", risk - best, "Target risk minus the best in class.", Role.DANGER),
    ]
    charts = [_data_chart(result), _risk_chart(settings.move, result)]
    return Display(charts, readouts, _sentence(settings, result))


def script(settings: Shift) -> str:
    law = target_law(settings.move)
    return scripts.script(
        f"""
        from lecture_core.learners import PolynomialRidge
        from lecture_core.scenarios import Normal, Scenario

        scenario = Scenario(
            source=(Normal(0.5, 0.5),),
            target=(Normal({law.mean}, {law.sd}),),
            mean_function=lambda x: x[..., 0] ** 3 - x[..., 0],  # shared by both
            noise=0.3,
        )
        sample = scenario.draw(n_source={settings.n_source}, seed={settings.seed})

        fit = PolynomialRidge(degree={settings.degree}).fit(sample.x_source, sample.y_source)
        risk = scenario.risk(fit, "target")
        best = scenario.risk(scenario.best_fit(fit, "target"), "target")

        print(f"Source risk: {{scenario.risk(fit, 'source'):.4g}}")
        print(f"Target risk: {{risk:.4g}}")
        print(f"Best in class: {{best:.4g}}")
        print(f"Excess risk: {{risk - best:.4g}}")
        """
    )


VIEW = View("shift", "The inputs move", Shift, ("move", "n_source", "degree"), run, present, script)
