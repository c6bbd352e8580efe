"""Shimodaira's picture, with estimated weights raised to a power between 0 and 1."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lecture_core.comparison import Comparison
from lecture_core.ratio import KMM
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.lesson import View
from lecture_core.teaching.sample import ON_THE_LINE, SAMPLES_KEPT, ModelSettings, scenario_choice
from lecture_core.teaching.settings import slider
from lecture_core.teaching.standard import estimated_curve, standard_display
from lecture_core.weights import flatten


@dataclass(frozen=True)
class Idea(ModelSettings):
    scenario: str = scenario_choice(*ON_THE_LINE)
    power: float = slider(
        "Turn the weights on",
        0.0,
        1.0,
        step=0.02,
        default=0.0,
        help="Each estimated weight is raised to this power: 0 makes them all equal, 1 uses them in full.",
    )


@lru_cache(maxsize=SAMPLES_KEPT)
def estimated(baseline: Comparison) -> Comparison:
    return baseline.with_estimator(KMM())


def experiment(baseline: Comparison, power: float) -> Comparison:
    full = estimated(baseline)
    return full if full.weights is None else full.with_weights(flatten(full.weights, power))


def present(settings: Idea, result: Comparison) -> Display:
    curve = estimated_curve(result)
    if curve is not None and result.weights is not None:
        curve = curve**settings.power / result.weights.mean()
    display = standard_display(result, "Estimate", curve)
    if settings.power > 0:
        return display
    sentence = (
        f"The weights are off: every blue source point counts the same, and the fit has risk "
        f"**{number(result.unweighted.risk)}** on the orange target, where {number(result.best.risk)} is "
        "possible. **Drag the slider to 1.**"
    )
    return replace(display, sentence=sentence)


VIEW = View("idea", "The idea", Idea, ("power", "scenario", "n_source"), experiment, present)
