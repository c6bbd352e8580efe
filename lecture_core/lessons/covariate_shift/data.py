"""Three things one might have from the target: nothing, its inputs, or inputs with labels."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.checks import Array
from lecture_core.learners import PolynomialRidge
from lecture_core.progress import track
from lecture_core.ratio import KMM
from lecture_core.scenarios import Sample
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import ON_THE_LINE, ModelSettings, scenario_choice, source_size
from lecture_core.teaching.settings import stops
from lecture_core.teaching.standard import breakdowns

DRAWS = 11
#: What is known of the target, in the order of every array here.
CASES = (("Nothing", Role.UNWEIGHTED), ("Only x", Role.ESTIMATE), ("x and y", Role.RIVAL))


@dataclass(frozen=True)
class Data(ModelSettings):
    scenario: str = scenario_choice(*ON_THE_LINE)
    n_source: int = source_size(high=400)
    n_target: int = stops(
        "Target points $n_0$",
        count_stops(3, 400),
        default=200,
        help="One fit ignores these points, one sees their $x$, and one sees their $x$ and $y$.",
        carried=True,
    )


@dataclass(frozen=True, eq=False)
class Result:
    """``excess`` has one row a draw and one column a case. The first draw is ``sample``."""

    sample: Sample
    models: list[PolynomialRidge]
    weights: Array
    best_risk: float
    excess: Array

    @property
    def medians(self) -> list[float]:
        return np.median(self.excess, axis=0).tolist()


def _fit_cases(sample: Sample, degree: int) -> tuple[list[PolynomialRidge], Array]:
    weights = KMM().fit(source=sample.x_source, target=sample.x_target).weights_
    models = [
        PolynomialRidge(degree).fit(sample.x_source, sample.y_source),
        PolynomialRidge(degree).fit(sample.x_source, sample.y_source, weights),
        PolynomialRidge(degree).fit(sample.x_target, sample.y_target),
    ]
    return models, weights


@lru_cache(maxsize=32)
def run(settings: Data) -> Result:
    scenario = settings.build_scenario()
    others = scenario.draw_many(DRAWS - 1, settings.n_source, settings.n_target, settings.seed)
    samples = [settings.draw(), *others]
    fits = [_fit_cases(sample, settings.degree) for sample in track(samples, "Fitting each draw")]
    best = scenario.risk(scenario.best_fit(settings.learner()))
    risks = np.array([[scenario.risk(model) for model in models] for models, _ in fits])
    return Result(samples[0], *fits[0], best, risks - best)


def _draws_chart(result: Result) -> Chart:
    ticks = {float(place): name for place, (name, _) in enumerate(CASES)}
    across = Axis("what is known of the target", (-0.5, 2.5), ticks=ticks)
    decades = {10.0**power: f"{10.0**power:g}" for power in range(-3, 2)}
    up = Axis("excess risk", (5e-5, 40), log=True, ticks=decades)
    alt = f"Excess target risk on {DRAWS} draws, knowing nothing of the target, only x, or x and y."
    chart = Chart(f"Over {DRAWS} draws", across, up, alt=alt)
    for place, (_, role) in enumerate(CASES):
        spread = place + np.linspace(-0.22, 0.22, DRAWS)
        chart.points(spread, result.excess[:, place], role, size=8, pin=True)
        chart.line([place - 0.33, place + 0.33], [result.medians[place]] * 2, role, width=4, dash="solid")
    chart.points(
        np.arange(3) - 0.22, result.excess[0], Role.TRUTH, "This draw", size=16, symbol="circle-open"
    )
    return chart


def _against(value: float, baseline: float) -> str:
    verb = (
        "cut it to"
        if value < 0.8 * baseline
        else "**raise** it to"
        if value > 1.25 * baseline
        else "leave it near"
    )
    return f"{verb} **{number(value)}**"


def present(settings: Data, result: Result) -> Display:
    scenario = settings.build_scenario()
    fits = [Fit(model, role, name) for model, (name, role) in zip(result.models, CASES, strict=True)]
    picture = fit_chart(
        scenario, result.sample, fits, result.weights, title="Fits, by what is known of the target"
    )
    meaning = f"Median excess risk over {DRAWS} draws, when this is known of the target."
    readouts = [
        Readout(f"Excess, {name[0].lower()}{name[1:]}", median, meaning, role)
        for (name, role), median in zip(CASES, result.medians, strict=True)
    ]
    readouts.append(Readout("Best in class", result.best_risk, "The target risk at which the excess is 0."))
    nothing, inputs, labelled = result.medians
    sentence = (
        f"With no target data the median excess risk is **{number(nothing)}**. Weights from "
        f"{settings.n_target} unlabelled target points {_against(inputs, nothing)}; the same points with "
        f"labels, used alone, {_against(labelled, nothing)}."
    )
    warnings = breakdowns(scenario)
    if settings.n_target <= settings.degree:
        warnings.append(
            f"{settings.n_target} labelled points cannot determine {settings.degree + 1} coefficients. "
            "The fit to them is one of many that pass through every point."
        )
    return Display([picture, _draws_chart(result)], readouts, sentence, warnings)


def script(settings: Data) -> str:
    return scripts.script(
        """
        import numpy as np

        from lecture_core import learners, scenarios
        from lecture_core.ratio import KMM
        """,
        settings.sample_code(),
        f"""
        others = scenario.draw_many({DRAWS - 1}, {settings.n_source}, {settings.n_target}, {settings.seed})
        learner = {settings.learner_code()}
        best = scenario.risk(scenario.best_fit(learner))

        risks = {{"nothing": [], "only x": [], "x and y": []}}
        for s in [sample, *others]:
            w = KMM().fit(source=s.x_source, target=s.x_target).weights_
            risks["nothing"].append(scenario.risk(learner.fit(s.x_source, s.y_source)))
            risks["only x"].append(scenario.risk(learner.fit(s.x_source, s.y_source, w)))
            risks["x and y"].append(scenario.risk(learner.fit(s.x_target, s.y_target)))

        for known, values in risks.items():
            print(f"Excess, {{known}}: {{np.median(values) - best:.4g}}")
        print(f"Best in class: {{best:.4g}}")
        """,
    )


VIEW = View(
    "data", "What data is needed", Data, ("n_target", "scenario", "n_source"), run, present, script, slow=True
)
