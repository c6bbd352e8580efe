"""Weighted least squares and ridge, with the true ratio mixed in a little at a time."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts.ratio import x_grid
from lecture_core.checks import Array
from lecture_core.learners import Logistic, PolynomialRidge
from lecture_core.teaching import scripts
from lecture_core.teaching.comparison import Comparison, Scored, baselines
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.lesson import View
from lecture_core.teaching.sample import SAMPLES_KEPT, ModelSettings
from lecture_core.teaching.settings import slider, stops
from lecture_core.teaching.standard import (
    breakdowns,
    risk_readouts,
    standard_charts,
    verdict,
    weight_readouts,
)


@dataclass(frozen=True)
class WeightedFit(ModelSettings):
    share: float = slider(
        "Aim at the target, $t$",
        0.0,
        1.0,
        step=0.02,
        default=1.0,
        help="The weights are $1 - t + t\\,w(x)$: equal at 0, and the true ratio at 1.",
    )
    ridge: float = stops(
        r"Ridge penalty $\lambda$",
        (0.0, *log_stops(0.001, 10)),
        default=0.0,
        help="Shrinks every coefficient but the intercept. The logistic model always keeps at least 0.0001.",
    )

    def penalised(self) -> PolynomialRidge | Logistic:
        learner = self.learner()
        return learner.set_params(ridge=max(self.ridge, learner.ridge))


def _score(settings: WeightedFit, weights: Array | None) -> Scored:
    base = baselines(settings)
    model = settings.penalised().fit(base.sample.x_source, base.sample.y_source, weights)
    return Scored(model, base.scenario.risk(model))


@lru_cache(maxsize=SAMPLES_KEPT)
def _both_ends(settings: WeightedFit) -> Comparison:
    base = baselines(settings)
    truly_weighted = None if base.true_weights is None else _score(settings, base.true_weights)
    return replace(base, unweighted=_score(settings, None), truly_weighted=truly_weighted)


def run(settings: WeightedFit) -> Comparison:
    base = _both_ends(replace(settings, share=1.0))

    def mixed(x: Array) -> Array:
        # The ratio is infinite only where no source point can fall.
        return 1 - settings.share + settings.share * np.nan_to_num(base.scenario.ratio(x), posinf=0)

    weights = mixed(base.sample.x_source)
    if not weights.any():
        return base
    curve = mixed(x_grid(base.scenario)) if base.scenario.dimension == 1 else None
    return replace(base, weights=weights, weighted=_score(settings, weights), curve=curve)


def present(settings: WeightedFit, result: Comparison) -> Display:
    charts = standard_charts(result, "Weights used")
    charts[0].title = "The true ratio and the weights used"
    sentence = verdict(result)
    if result.weights is None:
        sentence = f"The target has no density at any source point, so every weight is 0. {sentence}"
    elif settings.share == 0:
        sentence = (
            f"Every point counts the same, so the fit aims at the source. Its target risk is "
            f"**{number(result.unweighted.risk)}**, where {number(result.best.risk)} is possible."
        )
    _, *costs = weight_readouts(result)
    return Display(
        charts, [*risk_readouts(result, "weights used"), *costs], sentence, breakdowns(result.scenario)
    )


def script(settings: WeightedFit) -> str:
    result, learner = run(settings), settings.penalised()
    cases = ['"no weights": None']
    cases += ['"weights used": w'] if result.weighted else []
    cases += ['"true weights": ratio'] if result.truly_weighted else []
    costs = """
        print(f"Effective size: {weights.effective_sample_size(w):.4g}")
        print(f"Largest weight: {weights.normalise(w).max():.4g}")
    """
    return scripts.script(
        "from lecture_core import learners, scenarios, weights",
        settings.sample_code(),
        f"""
        t = {settings.share}
        ratio = scenario.ratio(sample.x_source)
        w = 1 - t + t * ratio

        learner = learners.{type(learner).__name__}(degree={learner.degree}, ridge={learner.ridge})
        cases = {{{", ".join(cases)}}}
        for name, sample_weight in cases.items():
            learner.fit(sample.x_source, sample.y_source, sample_weight)
            print(f"Risk, {{name}}: {{scenario.risk(learner):.4g}}")

        best = scenario.best_fit({settings.learner_code()})
        print(f"Best in class: {{scenario.risk(best):.4g}}")
        """,
        costs if result.weighted else "",
    )


VIEW = View(
    "fit", "Weighted fit", WeightedFit, ("share", "ridge", "scenario", "n_source"), run, present, script
)
