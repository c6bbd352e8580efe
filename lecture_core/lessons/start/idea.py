"""Shimodaira's picture, with estimated weights raised to a power between 0 and 1."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lecture_core.ratio import KMM
from lecture_core.teaching.comparison import Comparison, compare_estimator, compare_weights
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.lesson import View
from lecture_core.teaching.sample import ON_THE_LINE, SAMPLES_KEPT, ModelSettings, scenario_choice
from lecture_core.teaching.settings import slider
from lecture_core.teaching.standard import standard_display, standard_script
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
def _at_full_power(settings: Idea) -> Comparison:
    return compare_estimator(settings, KMM())


def run(settings: Idea) -> Comparison:
    full = _at_full_power(replace(settings, power=1.0))
    if full.weights is None or full.curve is None:
        return full
    weights = flatten(full.weights, settings.power)
    result = compare_weights(settings, weights, full.curve**settings.power / weights.mean())
    return replace(result, warnings=full.warnings)


def present(settings: Idea, result: Comparison) -> Display:
    display = standard_display(result, "Estimate")
    if settings.power > 0:
        return display
    sentence = (
        f"The weights are off: every blue source point counts the same, and the fit has risk "
        f"**{number(result.unweighted.risk)}** on the orange target, where {number(result.best.risk)} is "
        "possible. **Drag the slider to 1.**"
    )
    return replace(display, sentence=sentence)


def script(settings: Idea) -> str:
    code = f"""
        estimate = KMM().fit(source=sample.x_source, target=sample.x_target)
        w = weights.flatten(estimate.weights_, power={settings.power})
    """
    return standard_script(settings, "from lecture_core.ratio import KMM", code)


VIEW = View("idea", "The idea", Idea, ("power", "scenario", "n_source"), run, present, script)
